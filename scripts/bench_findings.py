#!/usr/bin/env python3
"""Time the first finding in each pass that is known to have a fault, on one core."""

import argparse
import statistics
from pathlib import Path

from campaigns import BUILD, first_finding, planted_faults

# Each has a live fault in MLIR 22.1.8.
FAULTY_PASSES = """
affine-data-copy-generate affine-loop-coalescing affine-loop-fusion
affine-loop-invariant-code-motion affine-loop-tile affine-loop-unroll affine-loop-unroll-jam
affine-parallelize affine-scalrep affine-super-vectorize arith-expand arith-int-range-narrowing
canonicalize fold-memref-alias-ops int-range-optimizations linalg-fuse-elementwise-ops
linalg-specialize-generic-ops loop-invariant-code-motion math-expand-ops remove-dead-values sccp
scf-for-loop-peeling scf-for-loop-range-folding scf-for-loop-specialization
scf-parallel-loop-fusion scf-parallel-loop-tiling tosa-optional-decompositions
tosa-reduce-transposes
""".split()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("passes", nargs="*", help="only these")
    parser.add_argument("--planted", action="store_true", help="the test plugin's faults instead")
    parser.add_argument("--time", help="for each pass (default: 2m, or 1m with --planted)")
    parser.add_argument("--seeds", nargs="+", default=["1"])
    parser.add_argument("--beside", type=Path, metavar="BUILD",
                        help="time another build too, turn by turn, with its plugin for both")
    options = parser.parse_args()

    builds = [BUILD, *([options.beside] if options.beside else [])]
    plugin = ["--load-pass-plugin", str(builds[-1] / "tests/PlantedPasses.so")]
    names = options.passes or (planted_faults(plugin[1]) if options.planted else FAULTY_PASSES)
    arguments = ["--time", options.time or ("1m" if options.planted else "2m")]
    arguments += plugin if options.planted else []

    def seconds(build: Path, name: str, seed: str) -> float:
        finding = first_finding(name, [*arguments, "--seed", seed], build)
        return float(finding["seconds"] if finding else "inf")

    times: dict[Path, list[float]] = {build: [] for build in builds}
    for name in names:
        for seed in options.seeds:
            for build in builds:
                times[build].append(seconds(build, name, seed))
        print(f"{name:36}", " | ".join(
            " ".join(f"{time:5.1f}" for time in times[build][-len(options.seeds):])
            for build in builds), flush=True)
    for build, figures in times.items():
        found = [time for time in figures if time < float("inf")]
        print(f"{build}: {len(found)} of {len(figures)} runs gave a finding, in a median of"
              f" {statistics.median(figures):.2f} s and {sum(found):.0f} s in all")


if __name__ == "__main__":
    main()
