#!/usr/bin/env python3
"""Add edge counters to the pass code of a relinked libMLIR, with BOLT."""

import argparse
import re
import struct
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

# The archives whose code decides what a pass does to a program.
PASS_CODE = re.compile(
    r"libMLIR("
    r"(Affine|Arith|Bufferization|Complex|ControlFlow|Func|Index|Linalg|Math|MemRef|MLProgram"
    r"|Quant|SCF|Tensor|Tosa|Vector)(Dialect|Transforms|TransformOps|Utils|Analysis)"
    r"|(Async|EmitC|GPU|LLVMIR|ShapeOps|SparseTensor)Transforms|GPUTransformOps"
    r"|(GPU|LLVM|Shape|SPIRV)Dialect|(LLVMCommon|SPIRV)Conversion|SPIRVToLLVM|ShapeToStandard"
    r"|(Arith|Complex|ControlFlow|Func|Index|Math|MemRef|SCF|Vector)To(EmitC|LLVM|SPIRV)"
    r"|SCFTo(GPU|OpenMP)"
    r"|TosaTo(Arith|Linalg|MLProgram|SCF|Tensor)|AffineToStandard|SCFToControlFlow"
    r"|ControlFlowToSCF|VectorToSCF|TensorToLinalg|BufferizationToMemRef"
    r"|ComplexTo(Standard|Libm)|ComplexDivisionConversion|MathToFuncs|TensorTilingInterfaceImpl"
    r"|TensorInferTypeOpInterfaceImpl|SubsetOpInterface|MemorySlotInterfaces"
    r"|Analysis|Presburger|Transforms|TransformUtils|DialectUtils"
    r"|InferIntRangeCommon|ValueBoundsOpInterface|LoopLikeInterface|IR)\.a"
)
# Of these archives, only some members do.
PASS_MEMBERS = {
    "libMLIRIR.a": re.compile(r"(AffineExpr|AffineMap|IntegerSet)\.cpp\.o"),
    "libMLIRLLVMDialect.a": re.compile(r"LLVMMemorySlot\.cpp\.o"),
    "libMLIRSPIRVDialect.a": re.compile(r"Canonicalization\.cpp\.o"),
}

# Edges here depend on addresses, on sizes or on nothing that a pass decides.
# They would fill the corpus with cases that are new only by accident.
NOISE = re.compile(
    r"^([^\s(]+ )?(std::|__gnu_cxx::|llvm::(?!function_ref|TypeSwitch))"
    r"|::(parse|print|verify|build|create|initialize|register)(?![A-Z]\w*Loop)\w*\("
    r"|__mlir_ods_local_|Properties|InherentAttr|Adaptor(Base)?::|TypeIDResolver"
    r"|RegisteredOperationName::(Model|insert)|Storage(Uniquer)?::|::~|_GLOBAL__|Diagnostic"
    r"|DynamicAPInt|getAsm\w+Names|InterfaceMap|RewritePatternSet::add"
)

# What BOLT puts on an edge: save the flags, `lock incq counter`, restore them.
COUNT_EDGE = re.compile(
    rb"\x50\xb8\0{4}\x9f\x50\xb8\0{4}\x0f\x90\xc0"
    rb"\xf0\x48\xff\x05(....)"
    rb"\x80\xc0\x7f\x58\x9e\x58",
    re.S,
)
NOP = b"\x66\x66\x66\x2e\x0f\x1f\x84\0\0\0\0\0"


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def pass_functions(tools: Path, archive: Path) -> set[str]:
    """The functions of one archive to instrument, by their symbols."""
    listing = [str(tools / "llvm-nm"), "--defined-only", "--no-sort", "-A", "-P", str(archive)]
    names = set()
    for mangled, readable in zip(
        output(*listing).splitlines(), output(*listing, "-C").splitlines()
    ):
        member, name, kind = mangled.rsplit(" ", 4)[:3]
        if archive.name in PASS_MEMBERS and not PASS_MEMBERS[archive.name].search(member):
            continue
        if kind in "TtW" and not NOISE.search(readable.removeprefix(member + " ")):
            names.add(name)
    return names


def bolt_names(tools: Path, library: Path, symbols: set[str]) -> list[str]:
    """BOLT numbers the local symbols of one name: `NAME/1`, `NAME/2` and so on."""
    listing = output(tools / "llvm-nm", "--defined-only", "--no-sort", "-P", library)
    rows = (line.split() for line in listing.splitlines())
    copies = Counter(name for name, kind, *_ in rows if kind == "t" and name in symbols)
    numbered = [f"{name}/{n + 1}" for name, count in copies.items() for n in range(count)]
    return sorted([*symbols, *numbered])


def pack_counters(tools: Path, library: Path) -> int:
    """Turn each update of `words[i]` into `movb $1, bytes[i]`, in the same section.

    The fuzzer asks only whether an edge was reached. A store needs no lock and
    leaves the flags alone, and bytes are an eighth as much to clear and to scan.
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
            for site in COUNT_EDGE.finditer(image, offset, offset + size):
                target = address + site.end(1) - offset + struct.unpack("<i", site[1])[0]
                if counters <= target < counters + counters_size:
                    packed = counters + (target - counters) // 8
                    distance = packed - (address + site.start() - offset + 7)
                    store = struct.pack("<2siB", b"\xc6\x05", distance, 1)
                    sites.append((site.span(), store + NOP + NOP[1:]))
    for (start, end), code in sites:
        assert len(code) == end - start
        image[start:end] = code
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
        listing.write_text("\n".join(bolt_names(options.tools, options.input, functions)) + "\n")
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
        if edges == 0:
            print("BOLT's counters do not look as expected: is this x86-64?", file=sys.stderr)
            return 1
        library.replace(options.output)
    print(f"-- {edges} edges of MLIR's pass code are counted")
    return 0


if __name__ == "__main__":
    sys.exit(main())
