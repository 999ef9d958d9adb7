"""A run counts once however its folder is merged, and a fixed finding that is hit again is back."""

# RUN: %python %s %t %inputs/add-arguments.mlir %inputs/released-campaign

import json
import shutil
import sys
from pathlib import Path

from campaign import PLANTED, SEEDED, Campaign, enter_scratch, findings, lines, passfuzz

SEED, RELEASED = sys.argv[2:]
OPTIONS = ["--pass", "planted-crash", "--seeds", SEED, "--generator", "affine", "--stage", "source"]
enter_scratch()


def run(out):
    return lines("run", PLANTED, *SEEDED, *OPTIONS, "--runs", "1", "--out", out, status=1)[0]


def counts(out):
    total = json.loads(Path(out, "campaign.json").read_text())["total"]
    return total["cases"], sum(finding["hits"] for finding in findings(out))


def states(*folders):
    sarif = json.loads(passfuzz("report", "--format", "sarif", *folders).stdout)
    return [result["properties"]["state"] for result in sarif["runs"][0]["results"]]


(finding,) = run("a")["findings"]
run("b")
shutil.copytree("a", "copy")
passfuzz("merge", "a", "copy", "b", "--out", "all")
passfuzz("merge", "a", "b", "--out", "all")
assert counts("all") == (2, 2)
run("a")
run("copy")
passfuzz("merge", "a", "copy", "--out", "all")
assert counts("all") == (4, 4)

# As a kill leaves it: the counts are there, and the findings not yet.
shutil.rmtree("all/crashes")
passfuzz("merge", "a", "b", "copy", "--out", "all")
assert counts("all") == (4, 4)

# A released folder keeps no record of its runs.
for _ in range(2):
    passfuzz("merge", RELEASED, "--out", "old")
assert counts("old") == counts(RELEASED)

passfuzz("mark", finding["path"], "fixed")
assert states("a", "b") == []
run("later")
assert states("a", "later") == states("later", "a") == ["regression"]
passfuzz("merge", "later", "--out", "a")
assert states("a") == ["regression"]

with Campaign(*OPTIONS, "--jobs", "1") as campaign:
    campaign.run_until(findings, "it saves the finding")
    passfuzz("mark", finding["id"], "fixed", "--out", "out")
    campaign.run_until(lambda: "regression: " in campaign.log.read_text(), "it is reopened")
    status, summary = campaign.interrupt()
assert status == 1 and summary["findings"][0]["state"] == "regression"
