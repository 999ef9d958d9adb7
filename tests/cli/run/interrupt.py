"""Ctrl-C ends a campaign with a summary, and the next one resumes it."""

# REQUIRES: edges
# RUN: %python %s %t

import json
import signal
import subprocess
from pathlib import Path

from campaign import Campaign, corpus, enter_scratch, findings

OPTIONS = ["--pass", "cse,planted-crash", "--generator", "affine", "--stage", "source"]


def saved_cases():
    return json.loads(Path("out/campaign.json").read_text())["total"]["cases"]


enter_scratch()
with Campaign(*OPTIONS, "--seed", "1", "--jobs", "2") as campaign:
    campaign.run_until(lambda: findings() and corpus(), "it has a finding and a corpus")
    assert len(campaign.workers()) == 2

    second = subprocess.run("passfuzz run --pass cse --runs 1 --out out".split(),
                            capture_output=True, text=True)
    assert second.returncode == 2 and "out is in use by another campaign" in second.stderr, second

    status, first = campaign.interrupt()
    assert status == 1 and "stopping" in campaign.log.read_text()
assert saved_cases() == first["cases"] > 0
assert sorted(path.name for path in Path("out").glob("[!.]*")) == [
    "campaign.json", "corpus", "crashes", "runs"]
entries = corpus()

with Campaign(*OPTIONS, "--seed", "1", "--jobs", "1", "--runs", str(len(entries) + 20)) as campaign:
    status, resumed = campaign.finish()
assert status == 1 and saved_cases() == first["cases"] + resumed["cases"]
assert set(entries) <= set(corpus())
(before,), (after,) = ([finding for finding in summary["findings"] if finding["verdict"] == "crash"]
                       for summary in (first, resumed))
assert (after["path"], after["seconds"]) == (before["path"], before["seconds"])
assert after["hits"] > before["hits"]

# Earlier findings count, whatever this run fuzzes and however it is stopped.
with Campaign("--pass", "planted-decline", "--jobs", "1") as campaign:
    campaign.run_until(campaign.workers, "it has a worker")
    status, last = campaign.interrupt(signal.SIGTERM)
assert status == 1 and after["id"] in [finding["id"] for finding in last["findings"]]
