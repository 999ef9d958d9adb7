#!/usr/bin/env python3
"""Fuzz the pass of each labelled miscompile from nothing, and see whether its cause is found."""

import argparse
import json
import re
import signal
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from campaigns import CASES, PASSFUZZ, ROOT, header, json_lines


def pass_of(case: Path, catalogue: set[str]) -> str:
    """The pass or transform op that `replay` blames, or else the first one that the case names."""
    blamed = [line.get("pass", "") for line in replay(case)]
    named = re.findall(r"[\w.-]+", header(case, "pipeline"))
    return next((name for name in [*blamed, *named] if name in catalogue), "")


def replay(case: Path, *arguments: str | Path) -> list[dict[str, str]]:
    return json_lines("replay", case, "--pass", header(case, "pipeline"),
                      "--stage", header(case, "stage"), *arguments)


def cause_in(folder: Path, case: Path) -> str | None:
    """The id of the finding in `folder` whose cause the case reduces to."""
    return next((line["known"] for line in replay(case, "--known", folder) if "known" in line),
                None)


def shipped_ids(out: Path) -> set[str]:
    return {json.loads(path.read_text()).get("shipped", "")
            for path in out.glob("crashes/*/finding.json")}


def find_misses(name: str, cases: list[Path], out: Path,
                arguments: list[str]) -> list[Path]:
    """Fuzzes for a minute, or four for `canonicalize`. It stops once it has all the causes."""
    wanted = {case: cause_in(ROOT / "crashes", case) for case in cases}
    with subprocess.Popen(
            [PASSFUZZ, "run", "--no-seeds", *arguments, "--pass", name,
             "--time", "4m" if name == "canonicalize" else "1m", "--out", out],
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as campaign:
        while campaign.poll() is None and not set(wanted.values()) <= shipped_ids(out):
            time.sleep(0.5)
        campaign.send_signal(signal.SIGINT)
    found = shipped_ids(out)
    return [case for case in cases if wanted[case] not in found and not cause_in(out, case)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("passes", nargs="*", help="only these")
    parser.add_argument("--cases", type=Path, default=CASES)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--jobs", default="2")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the campaigns")
    options = parser.parse_args()

    catalogue = {line["pass"] for line in json_lines("passes")}
    by_pass = defaultdict(list)
    for case in sorted(options.cases.rglob("*.mlir")):
        if "miscompile" in header(case, "verdict").split():
            by_pass[pass_of(case, catalogue)].append(case)
    arguments = ["--seed", options.seed, "--jobs", options.jobs]
    tried = missed = 0
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.passes or sorted(by_pass):
            cases, start = by_pass[name], time.monotonic()
            out = (options.keep or Path(scratch)) / name
            misses = find_misses(name, cases, out, arguments) if name else cases
            tried, missed = tried + len(cases), missed + len(misses)
            print(f"{name:56} {len(cases) - len(misses)} of {len(cases)}"
                  f" in {time.monotonic() - start:3.0f} s", *(case.stem for case in misses),
                  flush=True)
    print(f"{tried - missed} of {tried} causes were found again")


if __name__ == "__main__":
    main()
