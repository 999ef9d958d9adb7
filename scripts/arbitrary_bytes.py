#!/usr/bin/env python3
"""Write byte strings of the kinds that reach a target past its custom mutator.

Noise alone would be turned away unread, so most are damaged cases.
"""

import argparse
import random
from pathlib import Path


def damage(case: bytes, other: bytes, rng: random.Random) -> bytes:
    start = rng.randrange(len(case) + 1)
    end = min(len(case), start + rng.choice([1, 1, 2, 8, 200]))
    there = rng.randrange(len(other))
    patch = rng.choice([
        b"",
        rng.randbytes(end - start),
        case[start:end] * rng.choice([2, 50]),
        other[there:][:rng.randrange(1, 100)],
        rng.choice([b"0", b"-1", b"?", b"9223372036854775807"]),
    ])
    return case[:start] + patch + case[end:]


def draw(cases: list[bytes], rng: random.Random) -> bytes:
    if rng.random() < 0.4:
        return rng.randbytes(rng.choice([1, 7, 64, 4096]))
    case = rng.choice(cases)
    for _ in range(rng.choice([1, 2, 4, 16])):
        case = damage(case, rng.choice(cases), rng)
    return case


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, required=True)
    parser.add_argument("--cases", type=Path, required=True, help="a folder of cases")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()

    cases = [path.read_bytes() for path in sorted(options.cases.iterdir())]
    rng = random.Random(options.seed)
    options.folder.mkdir(parents=True)
    for number in range(options.count):
        (options.folder / f"{number:05}").write_bytes(draw(cases, rng))


if __name__ == "__main__":
    main()
