#!/usr/bin/env python3
"""Measure how replay's time and memory grow with a program's op count and tensor size."""

import argparse
import itertools
import json
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from campaigns import PASSFUZZ

USUAL_OPS, USUAL_ELEMENTS = 12, 48
WIDTH = 4
COPIES = 16


def tosa_program(ops: int, rows: int) -> str:
    """A chain in which canonicalize folds one op in six."""
    t, column = f"tensor<{rows}x{WIDTH}xi32>", f"tensor<{rows}x1xi32>"
    lines = [f"func.func @compute(%a: {t}, %x0: {t}) -> {t} {{"]
    for i in range(ops // 6):
        lines += [
            f"%m{i} = tosa.reduce_max %x{i} {{axis = 1 : i32}} : ({t}) -> {column}",
            f"%b{i} = tosa.bitwise_xor %a, %m{i} : ({t}, {column}) -> {t}",
            f"%r{i} = tosa.reverse %b{i} {{axis = 0 : i32}} : ({t}) -> {t}",
            f"%c{i} = tosa.cast %r{i} : ({t}) -> {t}",
            f"%n{i} = tosa.bitwise_not %c{i} : ({t}) -> {t}",
            f"%x{i + 1} = tosa.minimum %n{i}, %x{i} : ({t}, {t}) -> {t}"]
    return "\n".join([*lines, f"return %x{ops // 6} : {t}", "}"])


def affine_program(ops: int, rows: int) -> str:
    """A series of nests, each of which reads what the last one wrote."""
    t = f"memref<{rows}x{WIDTH}xi32>"
    lines = [f"func.func @compute(%m0: {t}, %m1: {t}) {{"]
    for i in range(ops // 6):
        source, target = f"%m{i % 2}", f"%m{1 - i % 2}"
        lines += [
            f"affine.for %i = 0 to {rows} {{ affine.for %j = 0 to {WIDTH} {{",
            f"%a = affine.load {source}[{rows - 1} - %i, %j] : {t}",
            f"%b = affine.load {target}[%i, %j] : {t}",
            "%c = arith.addi %a, %b : i32",
            f"affine.store %c, {target}[%i, %j] : {t}",
            "} }"]
    return "\n".join([*lines, "return", "}"])


WORKLOADS: list[tuple[str, Callable[[int, int], str]]] = [
    ("canonicalize", tosa_program), ("affine-loop-unroll", affine_program)]


def peak_megabytes(pid: int) -> float:
    """The peak resident memory so far of a process and its children, summed."""
    try:
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return 0
    return (int(peak[1]) / 1024 if peak else 0) + sum(peak_megabytes(int(c)) for c in children)


def replay(name: str, paths: list[Path]) -> tuple[list[float], float]:
    """The seconds from each verdict to the next, which leaves start-up out, and the peak MB."""
    command: list[str | Path] = [PASSFUZZ, "replay", "--json", "--inputs", "8", "--pass", name]
    times, megabytes = [], 0.0
    with subprocess.Popen([*command, *paths], stdout=subprocess.PIPE, text=True) as run:
        for line in run.stdout or []:
            times.append(time.monotonic())
            megabytes = max(megabytes, peak_megabytes(run.pid))
            # A program that is given up on would look fast.
            if (row := json.loads(line))["verdict"] != "agree" or row["reason"]:
                raise SystemExit(f"replay did not judge the program in full: {line}")
    return [later - earlier for earlier, later in itertools.pairwise(times)], megabytes


def measure(name: str, text: str) -> tuple[float, float]:
    """The median milliseconds for one copy of the program, and the peak MB."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.mlir") for number in range(COPIES)]
        for path in paths:
            path.write_text(text)
        seconds, megabytes = replay(name, paths)
    return 1000 * statistics.median(seconds), megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--factor", type=int, default=10)
    factor = parser.parse_args().factor

    for name, write in WORKLOADS:
        print(name)
        usual = None
        for more_ops, more_elements in [(1, 1), (factor, 1), (1, factor), (factor, factor)]:
            ops, elements = USUAL_OPS * more_ops, USUAL_ELEMENTS * more_elements
            spent, memory = measure(name, write(ops, elements // WIDTH))
            usual = usual or (spent, memory)
            print(f"  {ops:5} ops, {elements:5} elements ({more_ops * more_elements}x the work):"
                  f" {spent:7.1f} ms ({spent / usual[0]:.1f}x),"
                  f" {memory:4.0f} MB ({memory / usual[1]:.2f}x)", flush=True)


if __name__ == "__main__":
    main()
