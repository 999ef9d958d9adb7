#!/usr/bin/env python3
"""Compare --guidance edges with --guidance none, by edges and by time to planted faults."""

import argparse
import statistics

from campaigns import PLANTED, first_finding, planted_faults, run_campaign

PASSES = ["canonicalize", "affine-loop-fusion", "affine-simplify-structures",
          "int-range-optimizations", "linalg-fuse-elementwise-ops", "tosa-reduce-transposes"]
MODES = ["edges", "none"]
SEEDS = ["1", "2", "3"]


def edges_reached(name: str, arguments: list[str]) -> float:
    return float(run_campaign(["--pass", name, "--jobs", "1", *arguments]).summary["edges"])


def seconds_to_fault(name: str, arguments: list[str]) -> float:
    finding = first_finding(name, [*PLANTED, *arguments])
    return float(finding["seconds"] if finding else "inf")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("passes", nargs="*", help="only these")
    parser.add_argument("--planted", action="store_true", help="time planted faults instead")
    parser.add_argument("--time", default="1m", help="for each campaign")
    options = parser.parse_args()
    measure = seconds_to_fault if options.planted else edges_reached

    print(f"{'median, and each seed':36}" + "".join(f"{mode:34}" for mode in MODES))
    for name in options.passes or (planted_faults() if options.planted else PASSES):
        print(f"{name:36}", end="")
        for mode in MODES:
            figures = [
                measure(name, ["--screen", "--time", options.time, "--guidance", mode, "--seed", s])
                for s in SEEDS]
            each = " ".join(f"{figure:.0f}" for figure in figures)
            print(f"{statistics.median(figures):<8.0f}{f'({each})':26}", end="", flush=True)
        print()


if __name__ == "__main__":
    main()
