"""Every fault in tests/dialect is found from seeds that do not show it."""

# RUN: %python %s %t %fx-seeds %fx-plugin --pass fx-planted-
# RUN: %python %s %t %fx-seeds --opt-tool %fx-opt --pass fx-planted-

import json
import subprocess
import sys
from pathlib import Path

from campaign import enter_scratch

FAULTS = ["merge-shifts", "split-shift", "merge-sums", "drop-clamp", "drop-residue",
          "merge-rotations", "inline-repeat", "repeat-to-shift", "clamp-first"]

enter_scratch()
seeds, *where, _, prefix = sys.argv[2:]
flags = [*where, "--lower", "convert-fx-to-arith"]


def passfuzz(*words):
    return subprocess.run(["passfuzz", *words], capture_output=True, text=True)


for fault in FAULTS:
    shown = passfuzz("replay", *flags, "--pass", prefix + fault, seeds)
    assert shown.returncode == 0 and "agree" in shown.stdout, shown

    run = passfuzz("run", *flags, "--seeds", seeds, "--pass", prefix + fault, "--out", fault,
                   "--runs", "12000", "--seed", "1", "--jobs", "1", "--stop-at-first")
    assert run.returncode == 1, run
    [folder] = Path(fault, "crashes").iterdir()
    finding = json.loads((folder / "finding.json").read_text())
    assert (finding["verdict"], finding["pass"]) == ("miscompile", prefix + fault), finding
    assert finding["evidence"] == "jit" and finding["ops"] <= 8, finding
    assert subprocess.run(["bash", folder / "repro.sh"], capture_output=True).returncode == 1
    assert passfuzz("replay", *where, str(folder)).returncode == 1
