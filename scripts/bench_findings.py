#!/usr/bin/env python3
"""Time the first finding in each pass that is known to have a fault, on one core."""

import argparse

from campaigns import PLANTED, first_finding, planted_faults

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
    parser.add_argument("--seed", default="1")
    options = parser.parse_args()

    names = options.passes or (planted_faults() if options.planted else FAULTY_PASSES)
    arguments = ["--time", options.time or ("1m" if options.planted else "2m")]
    arguments += ["--seed", options.seed, *(PLANTED if options.planted else [])]
    found = 0
    for name in names:
        finding = first_finding(name, arguments)
        found += finding is not None
        outcome = f"{finding['seconds']:5.1f} s  {finding['title']}" if finding else " none"
        print(f"{name:36}{outcome}", flush=True)
    print(f"{found} of {len(names)} passes gave a finding")


if __name__ == "__main__":
    main()
