#!/usr/bin/env python3
"""Add edge counters to the pass code of a relinked libMLIR, with BOLT."""

import argparse
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

# The archives whose code decides what a pass does to a program.
PASS_CODE = re.compile(
    r"libMLIR("
    r"(Affine|Arith|Bufferization|ControlFlow|Func|Index|Linalg|Math|MemRef|SCF"
    r"|Tensor|Tosa|Vector)(Dialect|Transforms|Utils|Analysis)"
    r"|Tosa(ToArith|ToLinalg|ToSCF|ToTensor)|AffineToStandard|SCFToControlFlow"
    r"|ControlFlowToSCF|VectorToSCF|TensorToLinalg|BufferizationToMemRef"
    r"|Analysis|Presburger|Transforms|TransformUtils|DialectUtils"
    r"|InferIntRangeCommon|ValueBoundsOpInterface|LoopLikeInterface|IR)\.a"
)
AFFINE_ALGEBRA = re.compile(r"(AffineExpr|AffineMap|IntegerSet)\.cpp\.o")

# Edges here depend on addresses, on sizes or on nothing that a pass decides.
# They would fill the corpus with cases that are new only by accident.
NOISE = re.compile(
    r"^(\S+ )?(std::|__gnu_cxx::|llvm::(?!function_ref|TypeSwitch))"
    r"|::(parse|print|verify|build|create|initialize|register)(?![A-Z]\w*Loop)\w*\("
    r"|__mlir_ods_local_|Properties|InherentAttr|Adaptor(Base)?::|TypeIDResolver"
    r"|RegisteredOperationName::(Model|insert)|Storage(Uniquer)?::|::~|_GLOBAL__|Diagnostic"
    r"|DynamicAPInt|getAsm\w+Names|InterfaceMap|RewritePatternSet::add"
)

LOCK_INCQ = re.compile(rb"\xf0\x48\xff\x05(....)", re.S)
NOP_INCB = b"\x66\x90\xfe\x05"


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def pass_functions(tools: Path, archive: Path) -> set[str]:
    """The functions of one archive to instrument, as BOLT names them."""
    listing = [tools / "llvm-nm", "--defined-only", "--no-sort", "-A", "-P", archive]
    names = set()
    for mangled, readable in zip(
        output(*listing).splitlines(), output(*listing, "-C").splitlines()
    ):
        member, name, kind = mangled.rsplit(" ", 4)[:3]
        if archive.name == "libMLIRIR.a" and not AFFINE_ALGEBRA.search(member):
            continue
        if kind in "TtW" and not NOISE.search(readable.removeprefix(member + " ")):
            names |= {name, name + "/1"}  # BOLT numbers local symbols
    return names


def pack_counters(tools: Path, library: Path) -> int:
    """Turn each `lock incq words[i]` into `incb bytes[i]`, in the same section.

    Passes run on one thread here, and the lock is most of a counter's cost. Bytes
    are an eighth as much to clear and to scan around each pass.
    """
    table = re.findall(
        r"\] (\S+) +PROGBITS +(\w+) (\w+) (\w+)", output(tools / "llvm-readelf", "-SW", library)
    )
    sections = {name: [int(field, 16) for field in fields] for name, *fields in table}
    counters, _, counters_size = sections[".bolt.instr.counters"]
    image = bytearray(library.read_bytes())
    sites = []
    for name, (address, offset, size) in sections.items():
        if name.startswith(".text"):
            for site in LOCK_INCQ.finditer(image, offset, offset + size):
                target = address + site.end() - offset + struct.unpack("<i", site[1])[0]
                if counters <= target < counters + counters_size:
                    sites.append((site.start(), target))
    for start, target in sites:
        (distance,) = struct.unpack_from("<i", image, start + 4)
        packed = counters + (target - counters) // 8
        struct.pack_into("<4si", image, start, NOP_INCB, distance + packed - target)
    library.write_bytes(image)
    return len(sites)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tools", type=Path, required=True, help="LLVM's bin folder")
    parser.add_argument("--runtime", type=Path, required=True)
    parser.add_argument("--input", type=Path, required=True)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("archives", type=Path, nargs="+")
    options = parser.parse_args()

    functions: set[str] = set()
    for archive in options.archives:
        if PASS_CODE.fullmatch(archive.name):
            functions |= pass_functions(options.tools, archive)

    with tempfile.TemporaryDirectory(dir=options.output.parent) as scratch:
        listing, library = Path(scratch, "functions"), Path(scratch, "library")
        listing.write_text("\n".join(sorted(functions)) + "\n")
        bolt = subprocess.run(
            [options.tools / "llvm-bolt", options.input, "-o", library, "--instrument",
             "--conservative-instrumentation", "--instrument-calls=false",
             f"--funcs-file-no-regex={listing}",
             f"--runtime-instrumentation-lib={options.runtime}"],
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        if bolt.returncode != 0:
            print(bolt.stdout[-4000:], file=sys.stderr)
            return 1
        edges = pack_counters(options.tools, library)
        library.replace(options.output)
    print(f"-- {edges} edges of MLIR's pass code are counted")
    return 0


if __name__ == "__main__":
    sys.exit(main())
