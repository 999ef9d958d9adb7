"""passfuzz loses no file of its user's, waits for none, and leaves no process behind."""

# RUN: %python %s %t %inputs/add-arguments.mlir

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from campaign import PLANTED, SEEDED, Campaign, corpus, enter_scratch, passfuzz, wait_until

SEED = sys.argv[2]
SOUND = ["--pass", "planted-sound-identity", "--generator", "affine", "--stage", "source"]
enter_scratch()


def script(name, text):
    Path(name).write_text("#!/bin/sh\n" + text)
    Path(name).chmod(0o755)
    return os.path.abspath(name)


# Folders that link to themselves, and a pipe that nobody writes to.
Path("seeds").mkdir()
shutil.copy(SEED, "seeds")
for link in ("a", "b"):
    Path("seeds", link).symlink_to(".")
os.mkfifo("seeds/pipe.mlir")
Path(".scratch").mkdir()
Path(".scratch/mine").write_text("mine")
passfuzz("run", PLANTED, *SEEDED, *SOUND, "--seeds", "seeds", "--runs", "5", "--out", ".")
assert Path(".scratch/mine").read_text() == "mine"
assert "neither a file nor a folder" in passfuzz(
    "run", "--seeds", "seeds/pipe.mlir", status=2).stderr

Path("page.html").write_text("old")
Path("page.html.partial").write_text("mine")
Path("link.html").symlink_to("page.html")
passfuzz("report", ".", "-o", "link.html")
assert Path("link.html").is_symlink() and "<html" in Path("page.html").read_text()
assert Path("page.html.partial").read_text() == "mine"

# Exit status 1 would mean a finding.
assert subprocess.run(["passfuzz", "replay", "--opt-tool", "mlir-opt", "--pass", "cse", SEED],
                      env={**os.environ, "TMPDIR": "absent"}).returncode == 0

# A death in our own code fails the run, and keeps its case.
with Campaign(*SOUND, "--jobs", "1") as campaign:
    campaign.run_until(corpus, "it has made a case")
    os.kill(campaign.workers()[0], signal.SIGSEGV)
    campaign.run_until(lambda: list(Path("out").glob("internal-errors/*/case.mlir")), "it is saved")
    assert campaign.interrupt()[0] == 4

# A script that leaves a child behind each time.
shutil.rmtree("out")
inner = script("inner", 'exec mlir-opt "$@"')
tool = script("tool", f'sleep 1000 > /dev/null 2>&1 &\n{inner} "$@"')
through_tool = ["--opt-tool", tool, "--pass", "cse", "--generator", "affine", "--jobs", "1"]
with Campaign(*through_tool) as campaign:
    campaign.run_until(campaign.workers, "it has a worker")
    campaign.supervisor.kill()
    wait_until(lambda: not campaign.processes(), "no process outlives passfuzz")

# A tool that is gone is an error, however much was tested before.
shutil.rmtree("out", ignore_errors=True)
with Campaign(*through_tool) as campaign:
    campaign.run_until(lambda: os.path.isdir("out/corpus"), "it has started")
    os.remove(inner)
    assert campaign.supervisor.wait() == 2 and "no longer runs" in campaign.log.read_text()
