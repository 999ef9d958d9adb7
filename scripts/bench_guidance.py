#!/usr/bin/env python3
"""Compare --guidance edges with --guidance none, by edges and by time to planted faults."""

import argparse
import os
import statistics
from concurrent.futures import ThreadPoolExecutor

from campaigns import BUILD, PLANTED, first_finding, planted_faults, run_campaign

PASSES = ["canonicalize", "affine-loop-fusion", "affine-simplify-structures",
          "int-range-optimizations", "linalg-fuse-elementwise-ops", "tosa-reduce-transposes"]
MODES = ["edges", "none"]
SEEDS = ["1", "2", "3"]


def edges_reached(name: str, arguments: list[str]) -> float:
    return float(run_campaign(["--pass", name, "--jobs", "1", *arguments]).summary["edges"])


def seconds_to_fault(name: str, arguments: list[str]) -> float:
    finding = first_finding(name, arguments)
    return float(finding["seconds"] if finding else "inf")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("passes", nargs="*", help="only these")
    parser.add_argument("--planted", action="store_true", help="time planted faults instead")
    parser.add_argument("--counted", action="store_true",
                        help="take them from the target counted-passes, which has edge counters")
    parser.add_argument("--time", default="30s", help="for each campaign")
    options = parser.parse_args()
    measure = seconds_to_fault if options.planted else edges_reached
    names = options.passes or (planted_faults() if options.planted else PASSES)
    plugin = [PLANTED[0], str(BUILD / "tests/CountedPasses.so")] if options.counted else PLANTED

    def run(name: str, mode: str, seed: str) -> float:
        limits = ["--screen", "--time", options.time, *(plugin if options.planted else [])]
        return measure(name, [*limits, "--guidance", mode, "--seed", seed])

    print(f"{'median, and each seed':36}" + "".join(f"{mode:34}" for mode in MODES))
    wins, digits = 0, 1 if options.planted else 0
    # The modes alternate, so that both meet the same load.
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as cores:
        runs = {(name, mode, seed): cores.submit(run, name, mode, seed)
                for name in names for seed in SEEDS for mode in MODES}
        for name in names:
            row, medians = f"{name:36}", []
            for mode in MODES:
                figures = [runs[name, mode, seed].result() for seed in SEEDS]
                medians.append(statistics.median(figures))
                each = " ".join(f"{figure:.{digits}f}" for figure in figures)
                row += f"{medians[-1]:<8.{digits}f}{f'({each})':26}"
            print(row, flush=True)
            wins += medians[0] < medians[1] if options.planted else medians[0] > medians[1]
    print(f"guidance wins on {wins} of {len(names)}")


if __name__ == "__main__":
    main()
