"""Each wrong interface in tests/dialect/Ix.cpp is found from seeds that do not show it."""

# RUN: %python %s %t %ix-seeds %ix

import json
import os
import subprocess
import sys
from pathlib import Path

from campaign import enter_scratch

FAULTS = {"abs-range": ("int-range", "range of ix.abs"),
          "halve-range": ("int-range", "range of ix.halve"),
          "align-bound": ("value-bounds", "bound of ix.align"),
          "join-size": ("value-bounds", "size bound of ix.join"),
          "copy-alias": ("alias", "NoAlias of ix.copy"),
          "div-speculation": ("speculation", "speculatability of ix.div"),
          "add-to-read": ("speculation", "undeclared read of ix.add_to"),
          "move-write": ("speculation", "undeclared write of ix.move")}

enter_scratch()
seeds, *flags = sys.argv[2:]
campaign = ["run", *flags, "--seeds", seeds, "--seed", "1", "--jobs", "1", "--json"]


def call(*words):
    return subprocess.run(words, capture_output=True, text=True)


for fault, (analysis, culprit) in FAULTS.items():
    os.environ["PLANTED_CLAIM"] = fault
    shown = call("passfuzz", "replay", *flags, "--analysis", analysis, seeds)
    assert shown.returncode == 0, shown

    run = call("passfuzz", *campaign, "--analysis", analysis, "--out", fault, "--runs", "12000",
               "--stop-at-first")
    assert run.returncode == 1, run
    [folder] = Path(fault, "crashes").iterdir()
    finding = json.loads((folder / "finding.json").read_text())
    assert (finding["verdict"], finding["culprit"]) == ("unsound", culprit), finding
    assert finding["evidence"] == "jit" and finding["ops"] <= 4, finding
    for planted, status in (fault, 1), ("", 0):
        os.environ["PLANTED_CLAIM"] = planted
        for command in [folder / "repro.sh"], ["passfuzz", "replay", *flags, folder]:
            again = call(*command)
            assert again.returncode == status, again

# No op of this seed gives another a range.
os.environ["PLANTED_CLAIM"] = "halve-range"
Path("halve.mlir").write_text("""func.func @f(%x: i32) -> i32 {
  %half = ix.halve %x : (i32) -> i32
  return %half : i32
}""")
run = call("passfuzz", "run", *flags, "--seeds", "halve.mlir", "--analysis", "int-range", "--seed",
           "1", "--jobs", "1", "--runs", "500", "--stop-at-first", "--out", "bare")
assert run.returncode == 1 and "range of ix.halve" in run.stdout, run
assert next(Path("bare").glob("crashes/*/repro.mlir")).read_text().count("ix.halve") == 1

del os.environ["PLANTED_CLAIM"]
run = call("passfuzz", *campaign, "--analysis", "int-range,value-bounds,alias,speculation",
           "--out", "right", "--runs", "1500")
assert run.returncode == 0 and json.loads(run.stdout)["claims"] > 1000, run
