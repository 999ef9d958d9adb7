"""Each rule that the documentation of a scalar, loop or TOSA op states makes a run undefined."""

# RUN: %python %s

import json
import subprocess

CONSTANTS = """
  %zero = arith.constant 0 : T  %one = arith.constant 1 : T  %two = arith.constant 2 : T
  %minus = arith.constant -1 : T  %width = arith.constant WIDTH : T
  %least = arith.constant LEAST : T  %greatest = arith.constant GREATEST : T"""

ON_I8 = [
    *(f"arith.{op} %one, %zero" for op in
      ("divui", "divsi", "ceildivui", "ceildivsi", "floordivsi", "remui", "remsi")),
    *(f"arith.{op} %least, %minus" for op in ("divsi", "ceildivsi", "floordivsi")),
    *(f"arith.{op} %one, %width" for op in ("shli", "shrui", "shrsi")),
    *(f"arith.{op} %one, %two exact" for op in ("divui", "divsi", "shrui", "shrsi")),
    *(f"arith.{op} %greatest, %two overflow<nsw>" for op in ("addi", "muli", "shli")),
    *(f"arith.{op} %minus, %two overflow<nuw>" for op in ("addi", "muli", "shli")),
    "arith.subi %least, %one overflow<nsw>",
    "arith.subi %zero, %one overflow<nuw>",
]
ON_INDEX = [
    *(f"index.{op} %one, %zero" for op in
      ("divs", "divu", "ceildivs", "ceildivu", "floordivs", "rems", "remu")),
    *(f"index.{op} %least, %minus" for op in ("divs", "ceildivs", "floordivs")),
    *(f"index.{op} %one, %width" for op in ("shl", "shrs", "shru")),
    "affine.linearize_index [%greatest, %one] by (%two) : index",
    "affine.apply affine_map<()[s] -> (4 floordiv s)>()[%zero]",
]
BODIES = [
    ("i8", "%w = arith.constant 200 : i16  %r = arith.trunci %w overflow<nsw> : i16 to i8"),
    ("i8", "%w = arith.constant 300 : i16  %r = arith.trunci %w overflow<nuw> : i16 to i8"),
    ("i8", "%c = ub.poison : i1  %r = arith.select %c, %one, %one : i8"),
    ("index", "%r, %s = affine.delinearize_index %one into (%zero) : index, index"),
    ("index", "%r, %s = affine.delinearize_index %one into (%minus) : index, index"),
    ("index", "%r = scf.for %i = %zero to %two step %zero iter_args(%x = %one) -> index"
              " { scf.yield %i : index }"),
    ("index", "%m = memref.alloca() : memref<index>  scf.parallel (%i) = (%zero) to (%two)"
              " step (%one) { memref.store %i, %m[] : memref<index> }"
              "  %r = memref.load %m[] : memref<index>"),
    ("i8", """%t = tensor.splat %one : tensor<1x2x1xi8>
       %i = tensor.from_elements %z32, %z32 : tensor<1x2xi32>
       %s = tosa.scatter %t, %i, %t
         : (tensor<1x2x1xi8>, tensor<1x2xi32>, tensor<1x2x1xi8>) -> tensor<1x2x1xi8>
       %r = tensor.extract %s[%z, %z, %z] : tensor<1x2x1xi8>"""),
]


def program(kind, body):
    width = 8 if kind == "i8" else 64
    constants = CONSTANTS
    for word, value in [("WIDTH", width), ("LEAST", -2 ** (width - 1)),
                        ("GREATEST", 2 ** (width - 1) - 1), ("T", kind)]:
        constants = constants.replace(word, str(value))
    return f"""func.func @main() -> {kind} {{ {constants}
      %z = arith.constant 0 : index  %z32 = arith.constant 0 : i32
      {body}
      return %r : {kind} }}"""


bodies = [*(("i8", f"%r = {op} : i8") for op in ON_I8),
          *(("index", f"%r = {op}") for op in ON_INDEX), *BODIES]
replay = subprocess.run(["passfuzz", "replay", "--json", "--pass", "builtin.module()", "-"],
                        input="\n// -----\n".join(program(*body) for body in bodies),
                        capture_output=True, text=True)
verdicts = [json.loads(line)["verdict"] for line in replay.stdout.splitlines()]
assert len(verdicts) == len(bodies), replay.stderr
wrong = [(body, verdict) for body, verdict in zip(bodies, verdicts) if verdict != "undefined"]
assert not wrong, wrong
