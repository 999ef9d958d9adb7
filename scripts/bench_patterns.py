#!/usr/bin/env python3
"""Count the pattern classes that a campaign's corpus fires in stock mlir-opt, and time --focus."""

import argparse
import json
import os
import random
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from campaigns import BUILD, TOOLS, Json, json_lines, run_campaign

# The libraries of a CPU code generator: each dialect's own, and the conversions out of it.
FAMILIES: dict[str, tuple[list[str], list[str]]] = {
    "tosa": (["Tosa"], ["TosaToArith", "TosaToLinalg", "TosaToMLProgram", "TosaToSCF",
                        "TosaToTensor"]),
    "affine": (["Affine"], ["AffineToStandard"]),
    "arith, math, index": (["Arith", "Math", "Index"], []),
    "scf, cf": (["SCF", "ControlFlow"], ["SCFToControlFlow"]),
    "tensor": (["Tensor"], []),
    "memref, bufferization": (["MemRef", "Bufferization"], ["BufferizationToMemRef"]),
    "linalg": (["Linalg"], []),
    "vector": (["Vector"], ["VectorToSCF"]),
    "complex": (["Complex"], ["ComplexToStandard"]),
}
BASE_CLASSES = {"ConversionPattern", "OpConversionPattern", "vector::MaskableOpRewritePattern",
                "detail::OpOrInterfaceRewritePatternBase"}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True, errors="replace", timeout=60).stdout


def class_of(name: str) -> str:
    """A C++ name without its template arguments and the namespaces that passfuzz leaves out."""
    replaced = 1
    while replaced:
        name, replaced = re.subn(r"<[^<>]*>", "", name)
    return re.sub(r"\(anonymous namespace\)::|\{anonymous\}::|\bmlir::", "", name)


def classes_in(dialects: list[str], conversions: list[str]) -> set[str]:
    parts = ["Dialect", "Transforms", "TransformOps"]
    names = conversions + [dialect + part for dialect in dialects for part in parts]
    libraries = [TOOLS / f"lib/libMLIR{name}.a" for name in names]
    symbols = output_of(TOOLS / "bin/llvm-nm", "--demangle", "--defined-only", "--format=posix",
                        *filter(Path.exists, libraries))
    methods = (re.match(r"([\w:]+)::matchAndRewrite\w*\([^()]*\) const [TtW] ", class_of(symbol))
               for symbol in symbols.splitlines() if "::matchAndRewrite" in symbol)
    return {method[1] for method in methods if method} - BASE_CLASSES


def fired_in_stock_tool(case: str) -> set[str]:
    log = output_of(TOOLS / "bin/mlir-opt", "--run-reproducer", "--mlir-disable-threading", case,
                    f"--load-dialect-plugin={BUILD}/tests/PatternLog.so", "-o", os.devnull)
    return {class_of(name) for name in re.findall(r"^fired .*pattern: (.*)", log, re.MULTILINE)}


def count_classes(fired: list[Json], list_rest: bool) -> None:
    """Runs only each pattern's example, so the whole corpus may fire more."""
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as cores:
        examples = {row["example"] for row in fired}
        confirmed = set[str]().union(*cores.map(fired_in_stock_tool, examples))
    families = {name: classes_in(*libraries) for name, libraries in FAMILIES.items()}
    families["all"] = set().union(*families.values())
    for name, classes in families.items():
        count = len(classes & confirmed)
        print(f"{name:24}{count:4} of {len(classes):3}  {count / len(classes):.0%}")
        if list_rest and name != "all":
            print("   ", *sorted(classes - confirmed))


def time_focus(fired: list[Json], count: int, seed: int, worker_seconds: float) -> None:
    """Ten seconds from nothing on one core, beside the campaign's own rate for one core."""
    print(f"{'cases a second in which it fires':60}{'--focus':>8}{'without':>9}")
    for row in random.Random(seed).sample(fired, count):
        summary = run_campaign(["--focus", row["pattern"], "--time", "10s", "--jobs", "1",
                                "--seed", str(seed)]).summary
        aimed = summary["focus"][0]["fired"] / summary["seconds"]
        unaimed = row["fired"] / worker_seconds
        print(f"{row['pattern'][:58]:60}{aimed:8.2f}{unaimed:9.3f}{aimed / unaimed:8.1f}x",
              flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("campaign", type=Path, help="the folder of a campaign without --pass")
    parser.add_argument("--rest", action="store_true", help="list the classes that did not fire")
    parser.add_argument("--focus", type=int, metavar="N", help="aim at N fired patterns instead")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    fired = [row for row in json_lines("coverage", options.campaign)
             if row["kind"] == "pattern" and row["example"]]
    if options.focus:
        statistics = json.loads((options.campaign / "campaign.json").read_text())
        time_focus(fired, options.focus, options.seed, statistics["worker_seconds"])
    else:
        count_classes(fired, options.rest)


if __name__ == "__main__":
    main()
