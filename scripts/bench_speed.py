#!/usr/bin/env python3
"""Measure passfuzz beside the script loop: mlir-opt | mlir-runner, with and without the pass."""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

from campaigns import PASSFUZZ, json_lines, run_campaign

TOOLS = Path("/usr/lib/llvm-22")
TO_LLVM = ("lower-affine,convert-vector-to-scf,expand-strided-metadata,lower-affine,"
           "convert-scf-to-cf,convert-math-to-llvm,convert-math-to-libm,convert-vector-to-llvm,"
           "convert-to-llvm,reconcile-unrealized-casts")
FROM_TOSA = ("func.func(tosa-to-scf),tosa-to-mlprogram,func.func(tosa-to-linalg-named,"
             "tosa-to-linalg,tosa-to-tensor,tosa-to-arith{include-apply-rescale=true}),cse,"
             "convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries},"
             "convert-linalg-to-loops,")
WORKLOADS = [("tosa", "canonicalize", "canonicalize", FROM_TOSA + TO_LLVM),
             ("affine", "affine-loop-unroll", "func.func(affine-loop-unroll)", TO_LLVM)]
MODES: list[tuple[str, int, list[str]]] = [
    ("one job", 1, []), ("--screen", 1, ["--screen"]), ("two jobs", 2, [])]


def run_with_stock_tools(text: str, pipeline: str) -> bool:
    # mlir-runner compiles the whole module, but cannot pass arguments. An empty
    # entry point spares the script loop even the run, which flatters it slightly.
    lowered = subprocess.run(
        [TOOLS / "bin/mlir-opt", f"--pass-pipeline=builtin.module({pipeline})"],
        input=text + "func.func @main() { return }\n", capture_output=True, text=True)
    return lowered.returncode == 0 and 0 == subprocess.run(
        [TOOLS / "bin/mlir-runner", "--entry-point-result=void",
         f"--shared-libs={TOOLS}/lib/libmlir_c_runner_utils.so"],
        input=lowered.stdout, capture_output=True, text=True).returncode


def script_loop_rate(programs: list[Path], under_test: str, lowering: str) -> float:
    """Comparisons a second, over the programs that both sides can run."""
    times = []
    for program in programs:
        text, start = program.read_text(), time.monotonic()
        if all(run_with_stock_tools(text, pipeline)
               for pipeline in (lowering, f"{under_test},{lowering}")):
            times.append(time.monotonic() - start)
    return len(times) / sum(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time", default="1m", help="for each campaign")
    parser.add_argument("--programs", type=int, default=40, help="for the script loop")
    options = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))

    for generator, name, under_test, lowering in WORKLOADS:
        print(f"{generator} with {name}")
        os.sched_setaffinity(0, cores[:1])
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as known:
            json_lines("gen", "--generator", generator, "--count", str(options.programs),
                       "-o", folder)
            baseline = script_loop_rate(sorted(Path(folder).iterdir()), under_test, lowering)
            print(f"  script loop      {baseline:6.1f} comparisons/s", flush=True)
            start = time.monotonic()
            rows = json_lines("replay", "--pass", name, "--inputs", "8", folder)
            print(f"  replay, the same {len(rows) / (time.monotonic() - start):6.1f} programs/s")

            # A long campaign soon knows its shallow bugs, so these are told them.
            focus = ["--pass", name, "--generator", generator, "--time", options.time]
            subprocess.run([PASSFUZZ, "run", *focus, "--screen", "--jobs", "1", "--out", known],
                           capture_output=True)
            for label, jobs, flags in MODES:
                os.sched_setaffinity(0, cores[:jobs])
                campaign = run_campaign(
                    [*focus, "--seed", "1", "--jobs", str(jobs), "--known", known, *flags])
                seconds, cases = campaign.summary["seconds"], campaign.summary["cases"]
                compared = campaign.summary["compared"] / seconds
                print(f"  {label:16} {compared:6.1f} comparisons/s ({compared / baseline:.1f}x),"
                      f" {cases / seconds:.0f} cases/s ({cases / seconds / baseline:.1f}x)")
                phases = campaign.statistics["phase_seconds"]
                phases["triage"] = campaign.statistics["triage_seconds"]
                phases["harness"] -= phases["triage"]
                print("    ms a case:", ", ".join(
                    f"{phase} {1000 * spent / cases:.2f}" for phase, spent in phases.items()),
                    flush=True)


if __name__ == "__main__":
    main()
