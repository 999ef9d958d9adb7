#!/usr/bin/env python3
"""Measure passfuzz beside the script loop: mlir-opt | mlir-runner, with and without the pass."""

import argparse
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from campaigns import TOOLS, json_lines, run_campaign

TO_LLVM = ("lower-affine,convert-vector-to-scf,expand-strided-metadata,lower-affine,"
           "convert-scf-to-cf,convert-math-to-llvm,convert-math-to-libm,convert-vector-to-llvm,"
           "convert-to-llvm,reconcile-unrealized-casts")
FROM_TENSORS = ("convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries},"
                "convert-linalg-to-loops,")
FROM_TOSA = ("func.func(tosa-to-scf),tosa-to-mlprogram,func.func(tosa-to-linalg-named,"
             "tosa-to-linalg,tosa-to-tensor,tosa-to-arith{include-apply-rescale=true}),cse,")


@dataclass
class Workload:
    generator: str
    name: str
    """The value for --pass."""
    pipeline: str
    """The same for mlir-opt."""
    lowering: str


WORKLOADS = {
    "tosa": Workload("tosa", "canonicalize", "canonicalize", FROM_TOSA + FROM_TENSORS + TO_LLVM),
    "affine": Workload("affine", "affine-loop-unroll", "func.func(affine-loop-unroll)", TO_LLVM),
    "scalar": Workload("affine", "arith-expand", "arith-expand", TO_LLVM),
    "vector": Workload("vector", "canonicalize", "canonicalize", FROM_TENSORS
                       + "func.func(lower-vector-multi-reduction,lower-vector-mask)," + TO_LLVM),
    "schedule": Workload("linalg", "transform.structured.tile_using_for", "transform-interpreter",
                         "test-transform-dialect-erase-schedule," + FROM_TENSORS + TO_LLVM),
}
MODES: dict[str, list[str]] = {"default": [], "--screen": ["--screen"]}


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


def measure(workload: Workload, duration: str, programs: int) -> None:
    scope = ["--generator", workload.generator, "--pass", workload.name]
    with tempfile.TemporaryDirectory() as folder:
        # A schedule is written for its program.
        json_lines("gen", *(scope if workload.name.startswith("transform.") else scope[:2]),
                   "--count", str(programs), "-o", folder)
        baseline = script_loop_rate(
            sorted(Path(folder).iterdir()), workload.pipeline, workload.lowering)
    print(f"  script loop {baseline:6.1f} comparisons/s", flush=True)

    for label, flags in MODES.items():
        campaign = run_campaign([*scope, "--time", duration, "--seed", "1", "--jobs", "1", *flags])
        seconds, cases = campaign.summary["seconds"], campaign.summary["cases"]
        compared = campaign.summary["compared"] / seconds
        print(f"  {label:11} {compared:6.1f} comparisons/s ({compared / baseline:.1f}x),"
              f" {cases / seconds:.0f} cases/s ({cases / seconds / baseline:.1f}x)")
        phases = campaign.statistics["phase_seconds"]
        phases["triage"] = campaign.statistics["triage_seconds"]
        phases["harness"] -= phases["triage"]
        if effort := campaign.statistics.get("effort"):
            print("    a case has:", ", ".join(
                f"{effort[key] / cases:.1f} {key}" for key in ("ops", "inputs", "elements")))
            if effort.get("small_seconds"):
                print(f"    small programs: {effort['small'] / effort['small_seconds']:.0f}/s"
                      f" in {effort['small_seconds']:.0f} s,"
                      f" {effort['small_changed'] / effort['small']:.0%} changed")
        print("    ms a case:", ", ".join(
            f"{phase} {1000 * spent / cases:.2f}" for phase, spent in phases.items()), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", help=f"only these, of {', '.join(WORKLOADS)}")
    parser.add_argument("--time", default="1m", help="for each campaign")
    parser.add_argument("--programs", type=int, default=40, help="for the script loop")
    options = parser.parse_args()
    for name in options.workloads or WORKLOADS:
        print(f"{name}: {WORKLOADS[name].name}")
        measure(WORKLOADS[name], options.time, options.programs)


if __name__ == "__main__":
    main()
