#!/usr/bin/env python3
"""Time replay and reduce on MobileNet v1 in TOSA, with one wrong fold in its middle."""

import json
import random
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from campaigns import PASSFUZZ, PLANTED

# The channels and the stride of each depthwise and pointwise pair.
BLOCKS = [(64, 1), (128, 2), (128, 1), (256, 2), (256, 1), (512, 2), *[(512, 1)] * 5,
          (1024, 2), (1024, 1)]


def tensor(*shape: int) -> str:
    return f"tensor<{'x'.join(map(str, shape))}xf32>"


class Model:
    """A chain of ops on a square image."""

    def __init__(self) -> None:
        self.random = random.Random(1)
        self.lines: list[str] = []
        self.size, self.channels = 224, 3
        self.last = ("%image", self.type())

    def type(self) -> str:
        return tensor(1, self.size, self.size, self.channels)

    def constant(self, values: str, of_type: str) -> tuple[str, str]:
        name = f"%{len(self.lines)}"
        self.lines.append(
            f'{name} = "tosa.const"() <{{values = dense<{values}> : {of_type}}}> : () -> {of_type}')
        return name, of_type

    def weights(self, *shape: int, fan_in: int) -> tuple[str, str]:
        count = shape[0] * shape[1] * shape[2] * shape[3]
        values = [self.random.gauss(0, (2 / fan_in) ** 0.5) for _ in range(count)]
        return self.constant(f'"0x{struct.pack(f"<{count}f", *values).hex()}"', tensor(*shape))

    def apply(self, op: str, *operands: tuple[str, str], attributes: str = "") -> None:
        names, types = zip(self.last, *operands)
        self.last = (f"%{len(self.lines)}", self.type())
        self.lines.append(f"{self.last[0]} = tosa.{op} {', '.join(names)} {{{attributes}}}"
                          f" : ({', '.join(types)}) -> {self.last[1]}")

    def convolve(self, op: str, weights: tuple[str, str], channels: int, pad: int,
                 stride: int = 1) -> None:
        zero, bias = self.constant("0.0", tensor(1)), self.constant("0.1", tensor(channels))
        self.size, self.channels = self.size // stride, channels
        low = pad if stride == 1 else 0
        self.apply(op, weights, bias, zero, zero, attributes=(
            f"acc_type = f32, dilation = array<i64: 1, 1>, stride = array<i64: {stride}, {stride}>,"
            f" pad = array<i64: {low}, {pad}, {low}, {pad}>"))
        self.apply("clamp", attributes="min_val = 0.0 : f32, max_val = 6.0 : f32")


def reverse_twice(model: Model) -> None:
    model.apply("reverse", attributes="axis = 1 : i32")
    model.apply("reverse", attributes="axis = 2 : i32")


def replace_nan(model: Model) -> None:
    """MLIR 22 drops a clamp to the infinities, though this one has to replace NaN."""
    model.apply("sub", model.constant("0.1", tensor(1, 1, 1, 1)))
    model.apply("rsqrt")
    model.apply("clamp", attributes=(
        "min_val = 0xFF800000 : f32, max_val = 0x7F800000 : f32, nan_mode = IGNORE"))
    model.apply("sigmoid")


FAULTS: list[tuple[Callable[[Model], None], list[str]]] = [
    (replace_nan, ["--pass", "canonicalize"]),
    (reverse_twice, [*PLANTED, "--pass", "planted-05-reverse-pair"])]


def write_model(add_fault: Callable[[Model], None]) -> str:
    model = Model()
    image = model.last[1]
    model.convolve("conv2d", model.weights(32, 3, 3, 3, fan_in=27), 32, pad=1, stride=2)
    for number, (channels, stride) in enumerate(BLOCKS):
        before = model.channels
        model.convolve("depthwise_conv2d", model.weights(3, 3, before, 1, fan_in=9), before,
                       pad=1, stride=stride)
        model.convolve("conv2d", model.weights(channels, 1, 1, before, fan_in=before), channels,
                       pad=0)
        if number == len(BLOCKS) // 2:
            add_fault(model)
    result, of_type = model.last
    return "\n".join([f"func.func @model(%image: {image}) -> {of_type} {{", *model.lines,
                      f"return {result} : {of_type}", "}"])


def main() -> None:
    for add_fault, options in FAULTS:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model.mlir")
            path.write_text(write_model(add_fault))
            for command in ("replay", "reduce"):
                start = time.monotonic()
                run = subprocess.run([str(PASSFUZZ), command, "--json", str(path), *options],
                                     stdout=subprocess.PIPE, text=True)
                if run.returncode != 1:
                    raise SystemExit(f"{command} shows no fault: {run.stdout[:300]}")
                row = json.loads(run.stdout)
                print(f"{add_fault.__name__}: {command} {time.monotonic() - start:.0f} s,",
                      f"{row['ops']} ops" if command == "reduce" else row["verdict"], flush=True)


if __name__ == "__main__":
    main()
