#!/usr/bin/env python3
"""Checks the patches of tests/patches as a pull request would, and says which fail.

Each is applied to a copy of tests/patches/tool and built. Its own tests must pass.
Exits with 0 if every slip fails the check and every sound patch passes it.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PATCHES = Path(__file__).resolve().parent.parent / "tests/patches"


def build(source: Path, llvm: Path, header: Path) -> Path:
    tool = source / "demo-opt"
    compiler = [str(llvm / "bin/clang++"), "-std=c++17", "-DNDEBUG", "-isystem",
                str(llvm / "include")]
    if not header.exists():
        subprocess.run([*compiler, "-xc++-header", "-fpch-instantiate-templates",
                        PATCHES / "tool/Demo.h", "-o", header], check=True)
    subprocess.run([*compiler, "-include-pch", header, source / "demo-opt.cpp", "-o", tool,
                    "-fuse-ld=lld", f"-L{llvm}/lib", f"-Wl,-rpath,{llvm}/lib", "-lMLIR", "-lLLVM"],
                   check=True)
    return tool


def run_tests(source: Path, llvm: Path) -> None:
    for test in source.glob("test/*.mlir"):
        output = subprocess.check_output([source / "demo-opt", test, "-demo-simplify"])
        subprocess.run([llvm / "bin/FileCheck", test], input=output, check=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--passfuzz", default="build/bin/passfuzz")
    parser.add_argument("--llvm", type=Path, default=Path("/usr/lib/llvm-22"))
    parser.add_argument("--options", default="--time 1m", help="for passfuzz check")
    parser.add_argument("names", nargs="*", help="default: all")
    options = parser.parse_args()
    passfuzz = Path(shutil.which(options.passfuzz) or options.passfuzz).absolute()
    names = options.names or sorted(path.stem for path in PATCHES.glob("*.patch"))

    wrong = 0
    with tempfile.TemporaryDirectory() as folder:
        header = Path(folder, "Demo.pch")
        base = build(shutil.copytree(PATCHES / "tool", Path(folder, "base")), options.llvm, header)
        for name in names:
            source = shutil.copytree(PATCHES / "tool", Path(folder, name))
            patch = PATCHES / f"{name}.patch"
            subprocess.run(["patch", "--quiet", "-p1", "-i", patch], cwd=source, check=True)
            tool = build(source, options.llvm, header)
            run_tests(source, options.llvm)
            command = [str(passfuzz), "check", "--opt-tool", str(tool), "--since", str(base),
                       "--diff", str(patch), "test"]
            subprocess.run(command, cwd=source, capture_output=True, check=True)
            start = time.monotonic()
            check = subprocess.run(command + options.options.split(), cwd=source, text=True,
                                   stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
            is_right = check.returncode == int(name.startswith("slip"))
            wrong += not is_right
            found = [line for line in check.stdout.splitlines() if " after " in line]
            print(f"{name:22} exit {check.returncode} in {time.monotonic() - start:3.0f}s",
                  *found[:1], "" if is_right else "WRONG\n" + check.stdout, flush=True)
    print(f"{len(names) - wrong} of {len(names)} right")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
