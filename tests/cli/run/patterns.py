"""A campaign records which patterns fired, and can be aimed at one."""

# RUN: %python %s %t

from pathlib import Path

from campaign import PLANTED, SEEDED, enter_scratch, lines, passfuzz

enter_scratch()
Path("add.mlir").write_text("""
func.func @f(%a: i32) -> i32 {
  %one = arith.constant 1 : i32
  %b = arith.addi %a, %one : i32
  %c = arith.addi %b, %one : i32
  %d = arith.muli %c, %one : i32
  return %d : i32
}""")


def table(*arguments):
    return {row["pattern"]: row for row in lines("coverage", *arguments)}


(summary,) = lines("run", *SEEDED, "--pass", "canonicalize,cse", "--generator", "affine",
                   "--stage", "source", "--seeds", "add.mlir", "--runs", "1", "--out", "one")
assert summary["passes"] == {"canonicalize": {"reached": 1, "changed": 1},
                             "cse": {"reached": 1, "changed": 0}}, summary
assert summary["patterns"]["fired"] == 1 and summary["patterns"]["offered"] > 300, summary
for rows in table("one"), table("add.mlir", "--pass", "canonicalize"):
    counts = {name: (row["root"], row["tried"], row["fired"]) for name, row in rows.items()}
    assert counts["AddIAddConstant"] == ("arith.addi", 1, 1)
    assert counts["AddISubConstantRHS"] == ("arith.addi", 1, 0)
    assert counts["XOrINotCmpI"] == ("arith.xori", 0, 0)
    assert counts["fold of arith.muli"] == ("arith.muli", 1, 1)
    assert "arith.addi" in Path(rows["AddIAddConstant"]["example"]).read_text()
assert not table("one", "--pass", "cse")
assert "canonicalize, cse" in passfuzz("coverage", "one", "--pass", "sccp", status=2).stderr
assert "canonicalize: 1 cases reached it, and it changed 1" in passfuzz("coverage", "one").stdout
assert "AddIAddConstant" in passfuzz("report", "one", "-o", "-").stdout

# A plugin's patterns count too, and a focus makes a rare one common.
RUN = ["run", *SEEDED, PLANTED, "--pass", "planted-patterns", "--generator", "affine",
       "--stage", "source", "--runs", "5", "--out", "plugin"]
passfuzz(*RUN, status=None)
assert table("plugin")["planted::DropIdempotent"]["root"] == "(any)"
error = passfuzz(*RUN, "--focus", "DropIdempotant", status=2).stderr
assert "did you mean DropIdempotent" in error, error
assert "arith.addi" in passfuzz(*RUN, "--focus", "arith.adi", status=2).stderr

RUN = ["run", *SEEDED, "--pass", "canonicalize", "--generator", "affine", "--runs", "700"]
passfuzz(*RUN, "--out", "blind", status=None)
(aimed,) = lines(*RUN, "--focus", "SubIRHSAddConstant", "--out", "aimed", status=None)
(focus,) = aimed["focus"]
assert focus["fired"] == table("aimed")["SubIRHSAddConstant"]["fired"]
assert focus["fired"] >= 5 * max(table("blind")["SubIRHSAddConstant"]["fired"], 2), focus
assert 0 < focus["compared"] <= focus["fired"] <= focus["tried"]

text = passfuzz("run", *SEEDED, "--pass", "lower-affine", "--focus", "affine.if", "--runs", "60",
                "--fail-if-untested", "--out", "op", status=None).stdout
assert int(text.split("affine.if: tried in ")[1].split()[0]) >= 30, text

# New programs have the chains of tensor ops that these patterns need, with no search.
for name, patterns in {
    "tensor.drop_redundant_insert_slice_rank_expansion":
        ["DropRedundantRankExpansionOnInsertSliceOfExtractSlice"],
    "tensor.reassociative_reshape_folding":
        ["FoldExpandOfRankReducingExtract", "FoldInsertOfRankReducingInsert"],
    "tensor.rewrite_as_constant": ["GenerateToConstant", "PadOpToConstant"],
    "linalg.fold_pack_unpack_into_empty": ["FoldEmptyTensorWithUnPackOp"],
}.items():
    passfuzz("gen", "--pass", f"transform.apply_patterns.{name}", "--count", "150", "-o", name)
    fired = " ".join(pattern for pattern, row in table(name).items() if row["fired"])
    assert all(pattern in fired for pattern in patterns), (name, fired)

# The programs that are written for a pass have the forms that its patterns look for.
for name, options, patterns in [
    ("math-uplift-to-fma", "", ["UpliftFma"]),
    ("math-sincos-fusion", "", ["SincosFusionPattern"]),
    ("memref-emulate-wide-int", "", ["ConvertMemRefAlloc", "ConvertMemRefStore"]),
    ("resolve-shaped-type-result-dims", "", ["IterArgsToInitArgs"]),
    ("scf-for-loop-canonicalization", "--generator=linalg",
     ["DimOfIterArgFolder<tensor::DimOp>", "DimOfLoopResultFolder<tensor::DimOp>"]),
]:
    passfuzz("gen", "--pass", name, *options.split(), "--count", "400", "-o", name)
    rows = table(name, "--pass", name)
    assert all(rows[pattern]["fired"] for pattern in patterns), name

# An outside tool's patterns are read from its log, in a campaign and for given programs.
TOOL = ["--opt-tool", "mlir-opt", "--pass", "canonicalize"]
passfuzz("run", *SEEDED, *TOOL, "--generator", "affine", "--stage", "source", "--seeds", "add.mlir",
         "--runs", "1", "--out", "outside")
for rows in table("outside"), table("add.mlir", *TOOL):
    counts = {name: (row["root"], row["tried"], row["fired"]) for name, row in rows.items()}
    assert counts["AddIAddConstant"] == ("arith.addi", 1, 1), counts
    assert counts["AddISubConstantRHS"] == ("arith.addi", 1, 0), counts
    assert sum(fired for _, _, fired in counts.values()) == 1, counts
