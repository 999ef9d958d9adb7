#!/usr/bin/env python3
"""Replay generated programs with no pass, and count how the interpreter and the JIT fare."""

import argparse
import re
import tempfile
from collections import Counter
from pathlib import Path

from campaigns import json_lines

SHAPE_OP = re.compile(r"tosa\.(dim|(?!const_)\w+_shape)\b")
OP_NAME = re.compile(r'(?<![\w#!@.])"?([a-z_]+\.[a-z_0-9]+)')


def measure(generator: str, count: int, seed: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        json_lines("gen", "--generator", generator, "--count", str(count), "--seed", seed,
                   "-o", folder)
        rows = json_lines("replay", "--pass", "builtin.module()", "--inputs", "8", folder)
        texts = {row["file"]: Path(row["file"]).read_text() for row in rows}

    lowerable = [row for row in rows if not SHAPE_OP.search(texts[row["file"]])]
    ops = {name for text in texts.values() for name in OP_NAME.findall(text)}
    print(f"{generator}: {len(rows)} of {count} programs verify, with {len(ops)} kinds of op")
    print(f"  lower and run: {sum(row['ran'] for row in lowerable)} of {len(lowerable)}"
          " without shape ops")
    share = sum(row["open_elements"] for row in rows) / sum(row["elements"] for row in rows)
    print(f"  open result elements: {share:.2%}")
    outcomes = Counter((row["verdict"], row.get("pass", "")) for row in rows)
    for (verdict, blamed), programs in outcomes.most_common():
        print(f"  {programs:6} {verdict}{' in ' + blamed if blamed else ''}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("generators", nargs="*", default=["tosa", "affine", "linalg", "vector"])
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--seed", default="1")
    options = parser.parse_args()
    for generator in options.generators:
        measure(generator, options.count, options.seed)


if __name__ == "__main__":
    main()
