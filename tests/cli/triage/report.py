"""The HTML report merges folders, marks changed lines and escapes every text."""

# RUN: %python %s %t

import json
import resource
import subprocess
from html.parser import HTMLParser
from pathlib import Path

from campaign import enter_scratch

HOSTILE = "</pre></script><img src=x onerror='alert(1)'>\"&amp;{{style}}"
BEFORE = "func {\n  %0 = one\n  %1 = add %0\n  return %1\n}\n"
AFTER = "func {\n  %0 = one\n  %1 = new\n  %2 = sub %0\n  return %2\n}\n"


class Page(HTMLParser):
    """The tags of a report, its text, and each table row as its class and cells."""

    def __init__(self, *folders):
        super().__init__()
        self.tags, self.text, self.rows, self.in_cell = [], "", [], False
        self.feed(subprocess.check_output(["passfuzz", "report", *folders, "-o", "-"], text=True))

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        assert "src" not in attributes and attributes.get("href", "#").startswith("#")
        assert not any(name.startswith("on") for name in attributes)
        self.tags.append(tag)
        if tag == "tr":
            self.rows.append([attributes.get("class")])
        if tag == "td":
            self.rows[-1].append("")
            self.in_cell = True

    def handle_endtag(self, tag):
        self.in_cell &= tag != "td"

    def handle_data(self, data):
        self.text += data
        if self.in_cell:
            self.rows[-1][-1] += data

    def row(self, first):
        (cells,) = [row[2:] for row in self.rows if row[1:2] == [first]]
        return cells


def write(path, contents):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(contents if isinstance(contents, str) else json.dumps(contents))


def write_finding(folder, **fields):
    write(f"{folder}/finding.json", {
        "format": 1, "id": "fold-1", "verdict": "miscompile", "evidence": "jit", "pass": "fold",
        "culprit": "", "site": "", "traits": [], "title": "a title", "reason": "a reason",
        "pipeline": "fold", "mlir_version": "22", "tags": [], "before": BEFORE, "after": AFTER,
        "ops": 3, "hits": 1, "seconds": 1, "reduce_seconds": 0, "flaky": False, **fields})


def write_campaign(folder, name, cases, changed, edges):
    tally = {"cases": cases, "defined": cases, "changed": changed, "compared": 0, "edges": edges}
    write(f"{folder}/campaign.json", {
        **json.loads(Path("real/campaign.json").read_text()), "total": tally,
        "passes": {name: tally}, "known_hits": {name: 7},
        "mutators": {name + " mutator": {"tried": 200, "valid": 150, "novel": 3}}})


enter_scratch()
subprocess.run("passfuzz run --pass symbol-dce --generator affine --no-seeds --runs 0 --jobs 1 "
               "--out real --fail-if-untested=false".split(), check=True)
page = Page("real")
assert "no findings" in page.text and page.tags.count("svg") == 3

write_campaign("a", "fold", cases=1000, changed=100, edges=70)
write_campaign("b", "fold", cases=3000, changed=900, edges=50)
write_finding("a/crashes/fold-1", title="larger", ops=9, hits=5, seconds=2)
write_finding("b/crashes/fold-1", title="smaller", ops=3, hits=1200, seconds=90)
write_finding("b/crashes/fold-2", id="fold-2", title="dies", verdict="crash", after="", flaky=True)
write("b/crashes/fold-2/report.md", "# dies\n\n## Stack\n\n```\ninner<T>()\nouter()\n```\n")
page = Page("a", "b", "./a", "b/crashes/fold-1")
assert "2 findings" in page.text and "larger" not in page.text
assert page.row("smaller") == ["miscompile", "fold", "jit", "3", "1,205", "2.0s"]
assert page.row("dies flaky")[0] == "crash" and "inner<T>()\nouter()\n" in page.text
assert page.row("fold") == ["4,000", "25%", "70", "2"]
assert page.row("fold mutator") == ["400", "75%", "1.5%"]
assert [row for row in page.rows if row[0]] == [
    ["same", "func {", "func {"],
    ["same", "  %0 = one", "  %0 = one"],
    ["changed", "  %1 = add %0", "  %1 = new"],
    ["changed", "", "  %2 = sub %0"],
    ["renamed", "  return %1", "  return %2"],
    ["same", "}", "}"]]

for number in range(200):
    write_finding(f"bare/{number}", id=str(number), before=BEFORE * (1 if number else 5000))
page = Page("bare")
assert page.tags.count("details") == 200 and "svg" not in page.tags
assert page.text.count("Only the first lines are shown") == 1

# The same report with harmless and with hostile text has the same tags.
pages = []
for text in ["harmless", HOSTILE]:
    folder = text.replace("/", "")
    texts = "id pass culprit title reason pipeline mlir_version before after".split()
    write_campaign(folder, text, cases=1, changed=1, edges=1)
    write_finding(f"{folder}/crashes/1", tags=[text], **dict.fromkeys(texts, text))
    write(f"{folder}/crashes/1/report.md", f"\n## Stack\n\n```\n{text}\n```\n")
    pages.append(Page(folder))
assert pages[0].tags == pages[1].tags
assert pages[1].text.count(HOSTILE) >= 15

write("a/crashes/fold-1/finding.json", '{"format": 1, "id"')
run = subprocess.run(["passfuzz", "report", "a"], capture_output=True, text=True)
assert run.returncode == 0 and "a/crashes/fold-1/finding.json is not JSON" in run.stderr, run

# The memory of a long report follows the size of the page.
for number in range(1000):
    write_finding(f"many/fold-{number}", id=f"fold-{number}", before=BEFORE * 10, after=AFTER * 10)
before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
subprocess.run(["passfuzz", "report", "many", "-o", "many.html"], check=True)
growth = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss - before
assert growth * 1024 < 10 * Path("many.html").stat().st_size, growth
