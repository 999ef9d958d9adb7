#!/usr/bin/env python3
"""Plant a fault in passes that have known ones, and see whether `--known crashes` hides it."""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# The kinds of fault are those of tests/plugin/Sabotage.cpp.
FAULTS = {
    "affine-loop-tile": "loop", "affine-loop-unroll": "loop", "affine-loop-unroll-jam": "loop",
    "affine-loop-fusion": "loop", "affine-super-vectorize": "loop",
    "scf-for-loop-range-folding": "loop", "scf-for-loop-peeling": "loop",
    "canonicalize": "pattern", "arith-int-range-narrowing": "pattern", "affine-scalrep": "pattern",
}


def finds(passfuzz: Path, name: str, arguments: list[str], environment: dict[str, str]) -> str:
    """Fuzzes until a finding that stock MLIR lacks. Says after how many cases and seconds."""
    cases, seconds = 0, 0.0
    with tempfile.TemporaryDirectory() as scratch:
        known = ["--known", str(ROOT / "crashes")]
        while seconds < 60:
            out = f"{scratch}/{cases}"
            command = [str(passfuzz), "run", "--pass", name, "--jobs", "1", "--json", "--out", out,
                       "--stop-at-first", "--time", f"{60 - seconds}s", *known, *arguments]
            summary = json.loads(
                subprocess.run(command, env=environment, capture_output=True).stdout)
            cases += summary["cases"]
            seconds += summary["seconds"]
            for finding in summary["findings"]:
                replay = [str(passfuzz), "replay", finding["path"]]
                if subprocess.run(replay, capture_output=True).returncode == 0:
                    return f"{cases:5} cases, {seconds:4.1f} s"
            known += ["--known", out]
    return f"{cases:5} cases, hidden"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("passes", nargs="*", default=list(FAULTS))
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--passfuzz", type=Path, help="default: that of the build")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--fault", help="plant this kind in every pass, such as 'nested'")
    options = parser.parse_args()
    passfuzz = options.passfuzz or options.build / "bin/passfuzz"
    plugin = str(options.build / "tests/Sabotage.so")
    ways = [["--load-pass-plugin", plugin],
            ["--opt-tool", str(ROOT / "tests/cli/helpers/sabotaged-opt.sh")]]
    print(f"{'':28} {'in process':20} through --opt-tool")
    for name in options.passes:
        environment = os.environ | {
            "SABOTAGE_PLUGIN": plugin, "SABOTAGED_PASS": name,
            "SABOTAGE": options.fault or FAULTS[name],
            "PATH": os.environ["PATH"] + ":/usr/lib/llvm-22/bin"}
        print(f"{name:28}", "  ".join(
            finds(passfuzz, name, [*way, "--seed", options.seed], environment) for way in ways),
            flush=True)


if __name__ == "__main__":
    main()
