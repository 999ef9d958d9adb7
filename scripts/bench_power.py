#!/usr/bin/env python3
"""Fuzz an older MLIR, and count the faults that upstream has fixed since."""

import argparse
from collections import Counter
from pathlib import Path

from campaigns import CASES, Json, header, json_lines

FINDINGS = {"miscompile", "lowering", "crash", "hang", "invalid-ir"}


def fate(finding: Json) -> str:
    """What passfuzz's own MLIR makes of a finding."""
    verdicts = {line["verdict"] for line in json_lines("replay", finding["path"])}
    if verdicts & FINDINGS:
        return "still there"
    return "fixed" if verdicts and verdicts <= {"agree", "declined"} else "not judged"


def is_found_again(case: Path, tool: str, out: Path) -> bool:
    """Whether the case reduces to the cause of one of the campaign's findings."""
    lines = json_lines("replay", case, "--opt-tool", tool, "--known", out,
                       "--pass", header(case, "pipeline"), "--stage", header(case, "stage"))
    return any("known" in line for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", help="the older mlir-opt")
    parser.add_argument("out", type=Path, help="the campaign's folder; one that exists is resumed")
    parser.add_argument("--time", default="30m")
    parser.add_argument("--jobs", default="2")
    parser.add_argument("--labels", metavar="VERSION",
                        help="also look for the labelled cases that this version gets wrong: 19")
    options = parser.parse_args()

    summary, = json_lines("run", "--opt-tool", options.tool, "--no-seeds", "--seed", "1",
                          "--time", options.time, "--jobs", options.jobs, "--out", options.out)
    print(f"{summary['cases']} cases, {len(summary['findings'])} findings")
    fates = Counter((fate(finding), finding["verdict"]) for finding in summary["findings"])
    for (name, verdict), count in sorted(fates.items()):
        print(f"  {name:12} {verdict:11} {count:4}")

    if options.labels:
        cases = [case for case in sorted(CASES.rglob("*.mlir"))
                 if FINDINGS & set(header(case, f"verdict-{options.labels}").split())]
        missed = [case for case in cases if not is_found_again(case, options.tool, options.out)]
        print(f"{len(cases) - len(missed)} of {len(cases)} labelled faults were found again")
        for case in missed:
            print("  missed:", case.stem)


if __name__ == "__main__":
    main()
