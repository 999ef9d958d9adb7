"""What the first release stored opens whole, and resuming it files nothing twice."""

# REQUIRES: mlir-22.1.8
# RUN: %python %s %t %inputs/released-campaign

import json
import shutil
import sys
from pathlib import Path

from campaign import enter_scratch, findings, lines, passfuzz

STORED = sys.argv[2]
enter_scratch()
shutil.copytree(STORED, "out")
before = {finding["id"]: finding for finding in findings()}
counts = json.loads(Path("out/campaign.json").read_text())
assert len(before) == 4

page = passfuzz("report", "out", "-o", "-")
assert page.stderr == "" and all(id in page.stdout for id in before)
assert f"{counts['total']['cases']:,}" in page.stdout
verdicts = {Path(row["file"]).parent.name: row["verdict"]
            for row in lines("replay", "out", status=1)}
assert verdicts == {id: finding["verdict"] for id, finding in before.items()}
# It recorded no patterns, so its corpus is run.
assert any(row["tried"] for row in lines("coverage", "out"))

for id in before:
    assert any(row["verdict"] == before[id]["verdict"]
               for row in lines("replay", f"out/crashes/{id}/report.md", status=1)), id

# Eight cases: the original and the reduced one of each finding.
RUN = ["run", "--no-seeds", "--seed", "1", "--jobs", "1", "--runs", "8",
       "--seeds", STORED + "/crashes"]
(known,) = lines(*RUN, "--known", STORED, "--out", "other")
assert known["known_hits"] >= 4 and not known["findings"]

(resumed,) = lines(*RUN, "--fail-on", "new", "--out", "out")
after = {finding["id"]: finding for finding in findings()}
assert after.keys() == before.keys()
assert all(after[id]["hits"] > before[id]["hits"] for id in before), after
assert all(after[id]["seconds"] == before[id]["seconds"] for id in before)
total = json.loads(Path("out/campaign.json").read_text())["total"]
assert total["cases"] == counts["total"]["cases"] + resumed["cases"]
assert total["edges"] >= counts["total"]["edges"]
