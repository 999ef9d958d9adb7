#!/usr/bin/env python3
"""Compare the search with --guidance none, by edges or by the time to planted faults."""

import argparse
import math
import os
import statistics
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from campaigns import BUILD, PLANTED, first_finding, planted_faults, run_campaign

PASSES = ["canonicalize", "affine-loop-fusion", "affine-simplify-structures",
          "int-range-optimizations", "linalg-fuse-elementwise-ops", "tosa-reduce-transposes"]
# The search has been tuned on the faults with lower numbers.
FIRST_BLIND_FAULT = 146


def edges_reached(name: str, arguments: list[str], build: Path) -> float:
    return float(run_campaign(["--pass", name, "--jobs", "1", *arguments], build).summary["edges"])


def seconds_to_fault(name: str, arguments: list[str], build: Path) -> float:
    finding = first_finding(name, arguments, build)
    return float(finding["seconds"] if finding else "inf")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("passes", nargs="*", help="only these")
    parser.add_argument("--planted", action="store_true", help="time the blind faults instead")
    parser.add_argument("--counted", action="store_true",
                        help="take them from a plugin that has edge counters")
    parser.add_argument("--time", default="30s", help="for each campaign")
    parser.add_argument("--other-time", help="for those that the search is compared with")
    parser.add_argument("--seeds", nargs="+", default=["1", "2", "3"])
    parser.add_argument("--beside", type=Path, metavar="BUILD", help="compare with that build too")
    options = parser.parse_args()
    measure = seconds_to_fault if options.planted else edges_reached
    names = options.passes or (
        [name for name in planted_faults() if int(name.split("-")[1]) >= FIRST_BLIND_FAULT]
        if options.planted else PASSES)
    plugin = [PLANTED[0], str(BUILD / "tests/CountedPasses.so")] if options.counted else PLANTED
    other_time = ["--time", options.other_time or options.time]
    ways = {"guided": (["--time", options.time], BUILD),
            "none": ([*other_time, "--guidance", "none"], BUILD)}
    if options.beside:
        ways["beside"] = (other_time, options.beside)

    def run(name: str, way: str, seed: str) -> float:
        arguments, build = ways[way]
        return measure(name, [*arguments, *(plugin if options.planted else []), "--seed", seed],
                       build)

    digits = 1 if options.planted else 0
    print(f"{'':36}" + "".join(f"{way:32}" for way in ways))
    # The ways alternate, so that all meet the same load.
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as cores:
        runs = {(name, way, seed): cores.submit(run, name, way, seed)
                for name in names for seed in options.seeds for way in ways}
        for name in names:
            cells = (" ".join(f"{runs[name, way, seed].result():.{digits}f}"
                              for seed in options.seeds) for way in ways)
            print(f"{name:36}" + "".join(f"{cell:32}" for cell in cells), flush=True)
    for way in ways:
        figures = [run.result() for (_, its_way, _), run in runs.items() if its_way == way]
        print(f"{way}: the median is {statistics.median(figures):.{digits}f}, and "
              f"{figures.count(math.inf)} of {len(figures)} runs found nothing")


if __name__ == "__main__":
    main()
