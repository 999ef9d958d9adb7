"""SIGKILL, of a worker or of the supervisor, loses and tears nothing that was saved."""

# REQUIRES: edges
# RUN: %python %s %t

import contextlib
import json
import os
import signal
import subprocess
from pathlib import Path

from campaign import FINDING_FILES, PLANTED, Campaign, corpus, enter_scratch, findings, wait_until

# A fault of its own for each round, so that each has something to save.
FAULTS = ["wrong-result", "crash", "invalid-ir", "trap", "patterns", "heap-overrun"]

entries, ids = {}, set()


def check_folder():
    """What was saved is still there, and all that is there is whole."""
    now = {path: path.read_text() for path in corpus()}
    assert entries.items() <= now.items(), "a corpus entry is lost or changed"
    entries.update(now)
    folders = list(Path("out/crashes").iterdir())
    assert ids <= {folder.name for folder in folders}, "a finding is lost"
    ids.update(folder.name for folder in folders)

    assert all(text.endswith("#-}\n") for text in now.values())
    json.loads(Path("out/campaign.json").read_text())
    for folder in folders:
        assert json.loads((folder / "finding.json").read_text())["id"] == folder.name
        assert all((folder / name).stat().st_size > 0 for name in FINDING_FILES)
        assert (folder / "repro.mlir").read_text().endswith("#-}\n")


def kill(pid):
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)


enter_scratch()
for number, fault in enumerate(FAULTS):
    with Campaign("--pass", f"cse,planted-{fault}", "--generator", "affine", "--stage", "source",
                  "--seed", str(number), "--jobs", "2") as campaign:
        campaign.run_until(campaign.workers, "it has a worker")
        victim = campaign.workers()[0]
        kill(victim)
        campaign.run_until(lambda: "died of SIGKILL, and is replaced" in campaign.log.read_text(),
                           "the death is noted")
        campaign.run_until(lambda: len(set(campaign.workers()) - {victim}) == 2, "it is replaced")

        # The moments: as it starts, as it fills the corpus, and as it saves a finding. What is
        # checked holds wherever near them the signal lands.
        if number % 3 == 1:
            campaign.run_until(lambda: len(corpus()) > len(entries) or len(findings()) > len(ids),
                               "it saves something")
        elif number % 3 == 2:
            campaign.run_until(lambda: len(findings()) > len(ids), "it saves a finding")
        entries.update((path, path.read_text()) for path in corpus())
        ids.update(finding["id"] for finding in findings())
        kill(campaign.supervisor.pid)
        wait_until(lambda: not campaign.processes(), "no process outlives the supervisor")
    check_folder()

with Campaign("--pass", "planted-decline", "--generator", "affine", "--stage", "source",
              "--jobs", "1", "--runs", "5") as campaign:
    status, summary = campaign.finish()
check_folder()
assert status == 1 and len(ids) >= 2 and entries
assert {finding["id"] for finding in summary["findings"]} == ids
assert not list(Path("out").rglob("*partial"))

for finding in summary["findings"]:
    replay = subprocess.run(["passfuzz", "replay", PLANTED, finding["path"]])
    assert replay.returncode == 1 or finding["flaky"], finding
