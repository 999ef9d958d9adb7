#!/usr/bin/env python3
"""Write the counts and tables of docs/findings.md, and the counts of README.md, from crashes/.

A finding keeps the words that its row has. A new one gets its title, for you to reword.
"""

import argparse
import hashlib
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from campaigns import PASSFUZZ, ROOT

CRASHES = ROOT / "crashes"
HEADINGS = {"plain": "Plain faults of shipped passes",
            "test-only": "Faults that only test passes reach",
            "disputable": "Disputable findings",
            "analysis": "Faults of analyses"}
ROW = re.compile(r"^\| \[[^]]*\]\(\.\./crashes/([^/]*)/report\.md\) \| (.*?) \|", re.M)
# What a report says of the listed finding that it matched.
MATCH_NOTES = re.compile(r"^(- It is not new: .*\n|This has been reported: .*\n\n)", re.M)
Finding = dict[str, Any]


def load(folder: Path) -> Finding:
    finding: Finding = json.loads((folder / "finding.json").read_text())
    return finding


def save(finding: Finding) -> None:
    text = json.dumps(finding, indent=2, sort_keys=True, ensure_ascii=False)
    (CRASHES / finding["id"] / "finding.json").write_text(text + "\n")


def standing(finding: Finding) -> str:
    passes = [finding["pass"], *finding["other_passes"]]
    if finding["tags"]:
        return "disputable"
    return "test-only" if all(name.startswith("test-") for name in passes) else "plain"


def section(finding: Finding) -> str:
    """Many false claims also stand among the faults of passes, and must not count twice."""
    return "analysis" if finding["pass"].startswith("analysis.") else standing(finding)


def is_wrong_code(finding: Finding) -> bool:
    return finding["verdict"] in ("miscompile", "lowering")


def add(folder: Path) -> str:
    """Copies in a finding, as one that differs from any that passfuzz took it for."""
    if not all((folder / name).is_file() for name in ("finding.json", "repro.mlir")):
        sys.exit(f"error: {folder} is not the folder of a finding")
    finding, reproducer = load(folder), (folder / "repro.mlir").read_bytes()
    listed = [path for path in CRASHES.glob("*/*.mlir") if path.name != "original.mlir"]
    if same := [path for path in listed if path.read_bytes() == reproducer]:
        sys.exit(f"error: {same[0].parent.name} already has this reproducer")
    old_id: str = finding["id"]
    new_id = old_id
    if (CRASHES / old_id).exists() or any(path.stem == old_id for path in listed):
        new_id = old_id[:-8] + hashlib.sha256(reproducer).hexdigest()[:8]
    shutil.copytree(folder, CRASHES / new_id,
                    ignore=shutil.ignore_patterns("repro.sh", "regression.mlir"))
    for path in (CRASHES / new_id).iterdir():
        text = path.read_text().replace(old_id, new_id)
        path.write_text(MATCH_NOTES.sub("", text) if finding["shipped"] else text)
    if finding["shipped"]:
        save(load(CRASHES / new_id) | {"shipped": "", "upstream": ""})
    return new_id


def join(host_id: str, other_id: str) -> None:
    """The host takes over the other's ids and reproducers, so that --known still covers them."""
    host, other = load(CRASHES / host_id), load(CRASHES / other_id)
    shutil.copy(CRASHES / other_id / "repro.mlir", CRASHES / host_id / f"{other_id}.mlir")
    for name in [other_id, *other["joined"]]:
        if (CRASHES / other_id / f"{name}.mlir").exists():
            shutil.copy(CRASHES / other_id / f"{name}.mlir", CRASHES / host_id)
    host["joined"] = sorted({*host["joined"], other_id, *other["joined"]} - {host_id})
    host["other_passes"] = sorted(
        {*host["other_passes"], other["pass"], *other["other_passes"]} - {host["pass"]})
    host["upstream"] = host["upstream"] or other["upstream"]
    host["standing"] = standing(host)
    # The new form may still fail.
    host.pop("fixed_in", None)
    save(host)
    shutil.rmtree(CRASHES / other_id)


def note_fixes(tool: str) -> None:
    """Notes the findings whose reproducers all pass with a newer mlir-opt."""
    banner = subprocess.run([tool, "--version"], check=True, capture_output=True, text=True).stdout
    version = int(re.findall(r"version (\d+)", banner)[0])
    for folder in sorted(path.parent for path in CRASHES.glob("*/finding.json")):
        finding = load(folder)
        if finding.get("fixed_in", version) < version or section(finding) == "analysis":
            continue
        forms = [path for path in folder.glob("*.mlir") if path.name != "original.mlir"]
        if all(passes(form, tool) for form in forms):
            save(finding | {"fixed_in": version})
        elif finding.pop("fixed_in", None):
            save(finding)


def passes(reproducer: Path, tool: str) -> bool:
    """A tool that lacks the pass, or cannot read the program, has fixed nothing."""
    run = subprocess.run([PASSFUZZ, "replay", "--opt-tool", tool, reproducer], capture_output=True)
    return run.returncode == 0


def row(finding: Finding, causes: dict[str, str]) -> str:
    notes = [tag.split(":")[0] for tag in finding["tags"]]
    if finding["evidence"] != "jit":
        notes.append("interpreter only")
    if forms := len(finding["joined"]):
        notes.append(f"{forms} more form{'s' * (forms > 1)}")
    if "fixed_in" in finding:
        notes.append(f"fixed in {finding['fixed_in']}")
    if finding["upstream"]:
        notes.append(f"[upstream]({finding['upstream']})")
    cause = causes.get(finding["id"], finding["title"].replace("|", "/"))
    return (f"| [{finding['pass']}](../crashes/{finding['id']}/report.md) | {cause} | "
            f"{finding['verdict']} | {', '.join(notes)} |\n")


def replace(pattern: str, new: str, text: str) -> str:
    text, count = re.subn(pattern, lambda _: new, text, count=1, flags=re.S | re.M)
    if count == 0:
        sys.exit(f"error: nothing matches {pattern}")
    return text


def write_page(page: str, findings: list[Finding]) -> str:
    causes = dict(ROW.findall(page))
    counts = "| | wrong code | other | all | fixed since |\n|---|--:|--:|--:|--:|\n"
    for kind, heading in HEADINGS.items():
        some = [finding for finding in findings if section(finding) == kind]
        some.sort(key=lambda finding: (not is_wrong_code(finding), finding["pass"], finding["id"]))
        wrong = sum(map(is_wrong_code, some))
        fixed = "not known" if kind == "analysis" else sum("fixed_in" in one for one in some)
        counts += (f"| [{heading}](#{heading.lower().replace(' ', '-')}) | {wrong} | "
                   f"{len(some) - wrong} | {len(some)} | {fixed} |\n")
        start = page.index(f"## {heading}\n")
        table = "| pass | cause | verdict | notes |\n|---|---|---|---|\n"
        table += "".join(row(finding, causes) for finding in some)
        page = page[:start] + replace(r"^\| pass \|.*?\n(?!\|)", table, page[start:])
    plain = {finding["id"] for finding in findings
             if section(finding) == "plain" and "fixed_in" not in finding}
    if stale := set(re.findall(r"^\| \d+ \|.*?crashes/([^/]*)/", page, re.M)) - plain:
        sys.exit(f"error: the first table lists {', '.join(stale)}, which is fixed or not plain")
    return replace(r"^\| \| wrong code.*?\n(?!\|)", counts, page)


def write_readme(readme: str, findings: list[Finding]) -> str:
    plain = [finding for finding in findings if section(finding) == "plain"]
    kinds = [section(finding) for finding in findings]
    return replace(
        r"^- `crashes/` holds .*?\n(?! )",
        f"- `crashes/` holds [what passfuzz has found](docs/findings.md): {len(plain)} plain "
        f"faults of shipped passes, {sum(map(is_wrong_code, plain))} of them wrong code,\n"
        f"  {kinds.count('test-only')} that only test passes reach, and "
        f"{kinds.count('disputable')} disputable findings.\n", readme)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only fail if a page is out of date")
    parser.add_argument("--add", nargs="+", metavar="FOLDER", type=Path, default=[],
                        help="first copy these findings into crashes/, and print their ids")
    parser.add_argument("--join", nargs="+", metavar="ID", default=[],
                        help="first join the later findings to the first, as forms of its cause")
    parser.add_argument("--newer", metavar="TOOL",
                        help="first note which findings this newer mlir-opt has fixed")
    options = parser.parse_args()
    for folder in options.add:
        print(add(folder))
    for other in options.join[1:]:
        join(options.join[0], other)
    if options.newer:
        note_fixes(options.newer)
    findings = [load(path.parent) for path in CRASHES.glob("*/finding.json")]
    status = 0
    for name, write in (("docs/findings.md", write_page), ("README.md", write_readme)):
        old = (ROOT / name).read_text()
        new = write(old, findings)
        if new != old and options.check:
            print(f"{name} is out of date: run scripts/findings.py", file=sys.stderr)
            status = 1
        elif new != old:
            (ROOT / name).write_text(new)
    return status


if __name__ == "__main__":
    sys.exit(main())
