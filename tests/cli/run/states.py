"""Marks survive resuming and merging, and each report format shows them."""

# RUN: %python %s %t %inputs/add-arguments.mlir

import json
import sys
import xml.etree.ElementTree as xml
from pathlib import Path

from campaign import PLANTED, SEEDED, enter_scratch, findings, lines, passfuzz

SEED = sys.argv[2]
NOTE = "<b>a|b</b> ``` \x01 \uffff ]]>"
enter_scratch()


def run(fault, out, *options, status=1):
    (summary,) = lines("run", PLANTED, *SEEDED, "--pass", "planted-" + fault, "--seeds", SEED,
                       "--generator", "affine", "--stage", "source", "--runs", "1", "--out", out,
                       *options, status=status)
    return {finding["pass"].removeprefix("planted-"): finding for finding in summary["findings"]}


def report(kind, *arguments):
    return passfuzz("report", "--format", kind, *arguments).stdout


crash = run("crash", "a", "--fail-on", "new,under-test")["crash"]
invalid = run("invalid-ir", "a")["invalid-ir"]
run("crash", "b")
assert "unknown state 'gone'" in passfuzz("mark", crash["path"], "gone", status=2).stderr
assert "not the folder of a finding" in passfuzz("mark", "a", "fixed", status=2).stderr
passfuzz("mark", crash["path"], "reported", "--url", "https://example.org/1", "--note", NOTE)
passfuzz("mark", invalid["id"], "fixed", "--out", "a")

resumed = run("crash", "a", "--fail-on", "new", status=0)
assert [resumed["crash"][key] for key in ("state", "note", "hits")] == ["reported", NOTE, 2]
run("decline", "a", "--fail-on", "under-test", status=3)

(sarif,) = json.loads(report("sarif", "a"))["runs"]
(result,) = sarif["results"]
assert result["ruleId"] == "crash" and "example.org/1" in result["suppressions"][0]["justification"]
assert Path(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]).exists()
assert all(rule[key]["text"] for rule in sarif["tool"]["driver"]["rules"]
           for key in ("shortDescription", "fullDescription", "help"))
assert len(result["locations"][0]["physicalLocation"]["region"]) == 4
assert result["partialFingerprints"]["primaryLocationLineHash"]
path = Path("b/crashes", crash["id"], "finding.json")
path.write_text(json.dumps(json.loads(path.read_text()) | {"reason": "{0} [x]"}))
(other,) = json.loads(report("sarif", "b"))["runs"][0]["results"]
assert other["suppressions"] == [] and other["message"]["text"].endswith(r"{{0}} \[x\]")
tests = {test.get("name"): [part.tag for part in test]
         for test in xml.fromstring(report("junit", "a")).iter("testcase")}
assert tests[crash["id"]] == ["skipped"] and tests[invalid["id"]] == []
assert xml.fromstring(report("junit", "b")).get("failures") == "1"
assert r"\<b\>a\|b\</b\> \`\`\`" in report("markdown", "a")

Path("ids").write_text(f"# Accepted for now.\n{crash['id']}  reported\n")
assert crash["id"] not in report("markdown", "a", "--known", "ids")
assert not run("crash", "c", "--known", "ids", status=0)
assert "is not the id" in passfuzz("report", "a", "--known", SEED, status=2).stderr

# A finding stands for those that were joined to it, also after a merge.
for folder, other in [("a", "elsewhere-00000000"), ("b", invalid["id"])]:
    path = Path(folder, "crashes", crash["id"], "finding.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"joined": [other]}))
assert not run("invalid-ir", "e", "--known", "b", status=0)

passfuzz("merge", "b", "a", "./a", "--out", "joined")
assert {other for finding in findings("joined") for other in finding["joined"]} == {
    "elsewhere-00000000", invalid["id"]}
assert {finding["id"]: finding["hits"] for finding in findings("joined")} == {
    crash["id"]: 3, invalid["id"]: 1}
assert run("decline", "joined")["crash"]["url"] == "https://example.org/1"

# A fixed finding that comes back is news, and comes first.
assert run("invalid-ir", "joined", "--fail-on", "new")["invalid-ir"]["state"] == "regression"
assert run("invalid-ir", "d", "--known", "a")["invalid-ir"]["state"] == "regression"
table = report("markdown", "joined")
assert table.index(invalid["id"]) < table.index(crash["id"])

# A reduction that was cut short is finished by the next run.
path = Path("b/crashes", crash["id"], "finding.json")
path.write_text(json.dumps(json.loads(path.read_text()) | {"unfinished": True, "ops": 99}))
assert run("decline", "b")["crash"]["ops"] == crash["ops"]
assert not json.loads(path.read_text())["unfinished"]
