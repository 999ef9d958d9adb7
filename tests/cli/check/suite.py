"""check judges each function under each RUN line, and fails only for the passes under test."""

# RUN: %python %s %t

import json
import xml.etree.ElementTree as xml
from pathlib import Path

from campaign import PLANTED, enter_scratch, lines, passfuzz

ADD = """func.func @add(%x: i32, %y: i32) -> i32 {
  %r = arith.addi %x, %y : i32
  return %r : i32
}
"""
SAME = "func.func @same(%x: i32) -> i32 {\n  return %x : i32\n}\n"
MATMUL = """!t = tensor<4x4xi8>
func.func @product(%a: !t, %b: !t, %c: !t) -> !t {
  %r = linalg.matmul ins(%a, %b : !t, !t) outs(%c : !t) -> !t
  return %r : !t
}
"""
LIBRARY = """!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @generalize(%root: !op {transform.readonly}) {
    %m = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    transform.structured.generalize %m : (!op) -> !op
    transform.yield
  }
}
"""


def write(name, commands, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("".join(f"// {'RUN'}: {command}\n" for command in commands) + text)


def check(*arguments, status):
    return passfuzz("check", PLANTED, *arguments, status=status)


enter_scratch()
write("test/wrong.mlir", ["my-opt %s -split-input-file -planted-sound-commute | FileCheck %s",
                          "my-opt %s -split-input-file -planted-wrong-result | FileCheck %s",
                          "my-opt %s | my-opt"], SAME + "// -----\n" + ADD)
write("test/library.mlir", [], LIBRARY)
write("test/preload.mlir", ["my-opt %s -transform-interpreter=entry-point=generalize "
                            "-transform-preload-library="
                            "transform-library-paths=%p%{fs-sep}library.mlir"], MATMUL)

rows = lines("check", PLANTED, "test", status=1)
assert [(row["entry"], row["line"], row["run_line"], row["verdict"], row["changed"])
        for row in rows] == [
    ("product", 3, 1, "agree", True), ("same", 4, 1, "agree", False), ("add", 8, 1, "agree", True),
    ("same", 4, 2, "agree", False), ("add", 8, 2, "miscompile", True)], rows

text = check("test", "--junit", "junit.xml", "--sarif", "log.sarif", status=1).stdout
for part in ("test/wrong.mlir:8: @add: miscompile\n  RUN line 2: my-opt %s", "input:", "2  checked",
             "2  unchanged", "1  failed", "1    it runs no pass", "1    the file has no RUN line"):
    assert part in text, (part, text)
assert [xml.parse("junit.xml").getroot().get(key) for key in ("tests", "failures")] == ["5", "1"]
(result,) = json.loads(Path("log.sarif").read_text())["runs"][0]["results"]
place = result["locations"][0]["physicalLocation"]
assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("test/wrong.mlir", 8)

# An accepted failure stays so when its test moves, and hides no other.
check("test", "--accept", "test/accepted", "--update-accepted", status=0)
assert "\nwrong.mlir @add miscompile planted-wrong-result\n" in Path("test/accepted").read_text()
write("test/wrong.mlir", ["my-opt %s -planted-wrong-result"], "\n\n" + ADD)
rows = lines("check", PLANTED, "test", "--accept", "test/accepted", status=0)
assert [(row["verdict"], row["excused"]) for row in rows if "excused" in row] == [
    ("miscompile", "accepted in test/accepted")], rows
write("test/wrong.mlir", ["my-opt %s -planted-crash"], ADD)
assert "a failure that is gone" in check("test", "--accept", "test/accepted", status=1).stderr

# A section that cannot be read costs the others nothing.
write("bad/typo.mlir", ["my-opt %s -split-input-file -planted-sound-commute"],
      "func.fun\n// -----\n" + ADD)
done = check("bad", status=2)
assert "typo.mlir:2" in done.stderr and "1  checked" in done.stdout

# Nothing that was checked is no clean exit.
write("idle/round-trip.mlir", ["my-opt %s | my-opt"], ADD)
check("idle", status=3)
write("idle/declines.mlir", ["my-opt %s -planted-decline"], ADD)
assert "declines every program" in check("idle", status=3).stdout
check("idle", "--fail-if-untested=false", status=0)

# The transform ops of MLIR's own tests.
write("own/consume.mlir", ["mlir-opt %s -transform-interpreter=entry-point=generalize"],
      MATMUL + LIBRARY.replace("transform.yield", "transform.test_transform_op\ntransform.yield"))
assert [row["verdict"] for row in lines("check", "own")] == ["agree"]

# Only the stock tool has the test dialect.
write("stock/test.mlir", ["mlir-opt %s -split-input-file -cse"], """
func.func @twice(%x: i32) -> i32 {
  %a = arith.muli %x, %x : i32
  %b = arith.muli %x, %x : i32
  %r = arith.addi %a, %b : i32
  return %r : i32
}
func.func @other() {
  test.format_literal_op keyword_$. -> :, = <> () []( ) ? + * {
  } {foo.some_attr}
  return
}
""")
assert [row["changed"] for row in lines("check", "stock")] == [True, False]

# This option dies on an op of no dialect, which a `test` op is only in passfuzz's own process.
write("filter/test.mlir",
      ["mlir-opt %s -allow-unregistered-dialect -one-shot-bufferize=dialect-filter=tensor"],
      'func.func @use(%x: i8) {\n  "test.use"(%x) : (i8) -> ()\n  return\n}\n')
assert [row["verdict"] for row in lines("check", "filter")] == ["agree"]

# A step that applies patterns to the whole module rewrites the schedule too.
write("root/patterns.mlir", ["mlir-opt %s -transform-interpreter"], MATMUL + """
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    transform.structured.vectorize_children_and_apply_patterns %root
      : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
""")
assert [(row["verdict"], row["changed"]) for row in lines("check", "root")] == [("agree", True)]

# The interpreter has no buffers of buffers.
write("nested/buffers.mlir", ["mlir-opt %s -mem2reg"], """
func.func @nested(%m: memref<i8>) -> memref<i8> {
  %slot = memref.alloca() : memref<memref<i8>>
  memref.store %m, %slot[] : memref<memref<i8>>
  %same = memref.load %slot[] : memref<memref<i8>>
  return %same : memref<i8>
}
""")
(row,) = lines("check", "nested", "--fail-if-untested=false")
assert "lacks the type memref<memref<i8>>" in row["reason"], row

# A suite for a tool that was not given says what to do.
write("own/a.mlir", ["my-opt %s -my-pass", "my-run %s"], ADD)
write("own/b.mlir", ["my-opt %s -my-pass"], ADD)
result = check("own", status=2)
assert "names my-opt: give that tool with --opt-tool" in result.stderr, result.stderr
for part in ("2    unknown pass 'my-pass'", "1    it runs no opt tool"):
    assert part in result.stdout, (part, result.stdout)
