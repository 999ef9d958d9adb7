//===- GeneralPasses.cpp - Passes for any dialect, arith and math ---------===//

#include "passfuzz/Catalogue.h"

namespace passfuzz {

/// Programs of every generator, for a pass that rewrites them all.
static std::vector<Workload> everywhere() {
  return {{"tosa", {}, Stage::Source, 5},
          {"linalg", {}, Stage::Source, 3},
          {"affine", {}, Stage::Source, 2},
          {"affine", {"straight", "chain"}, Stage::Source, 1.5},
          {"affine", {"map", "expr"}, Stage::Source, 1},
          {"affine", {"scf", "cf", "while"}, Stage::Source, 1},
          {"affine", {"vector", "access.view"}, Stage::Source, 0.7},
          {"affine", {"nest"}, Stage::Scf, 0.4},
          {"tosa", {}, Stage::Linalg, 0.7},
          {"tosa", {}, Stage::Affine, 0.2},
          {"tosa", {}, Stage::ScfParallel, 0.2},
          {"linalg", {}, Stage::Affine, 0.2},
          {"linalg", {}, Stage::Scf, 0.2}};
}

/// Programs in which range analysis learns something.
static std::vector<Workload> boundedIntegers() {
  return {{"affine", {"straight.integers", "range.operand"}, Stage::Source, 4},
          {"affine",
           {"straight.integers", "range", "chain.flagged", "chain.truth-value"},
           Stage::Source,
           2},
          {"affine",
           {"scf", "cf", "scalar.integers", "range.operand"},
           Stage::Source,
           2},
          {"affine", {"map", "scalar.integers"}, Stage::Source, 0.5},
          {"affine", {"nest", "subscript.divided"}, Stage::Scf, 0.5},
          {"tosa", {}, Stage::Scf, 0.3}};
}

/// Programs whose values flow through regions, branches and calls.
static std::vector<Workload> dataFlow() {
  return {{"affine",
           {"call", "operand.all-constant", "carry.dead"},
           Stage::Source,
           2},
          {"affine",
           {"scf", "cf", "carry", "operand.all-constant"},
           Stage::Source,
           2},
          {"affine",
           {"scf.for", "scf.while", "cf.loop", "carry.cursor", "vector.lookup"},
           Stage::Source,
           2},
          {"affine", {"nest", "carry"}, Stage::Source, 1},
          {"tosa", {}, Stage::Source, 0.5},
          {"linalg", {}, Stage::Source, 0.5}};
}

// arith-emulate-unsupported-floats and math-extend-to-supported-types are left
// out: they mark their casts `contract`, which lets any rounding be skipped.
std::vector<PassEntry> generalPasses() {
  const std::vector<Workload> cells = {
      {"affine", {"memory.cell"}, Stage::Scf, 1},
      {"affine",
       {"memory.cell", "scf", "cf"},
       Stage::Scf,
       2,
       "convert-scf-to-cf"}};

  return {
      {.name = "canonicalize",
       .workloads = everywhere(),
       .options = {{"", "", "", "top-down=false"},
                   {"", "", "", "region-simplify=aggressive",
                    "region-simplify=disabled"}}},
      {.name = "cse",
       .workloads =
           {{"affine", {"memory", "nest", "access.again"}, Stage::Source, 2},
            {"affine", {"scf", "cf", "access.again"}, Stage::Source, 1},
            {"affine", {"nest"}, Stage::Scf, 1},
            {"tosa", {}, Stage::Source, 1},
            {"tosa", {}, Stage::Linalg, 1},
            {"tosa", {}, Stage::Scf, 0.3},
            {"linalg", {}, Stage::Source, 1},
            {"linalg", {}, Stage::Affine, 0.3}}},
      {.name = "sccp", .workloads = dataFlow()},
      {.name = "remove-dead-values",
       .workloads = dataFlow(),
       .options = {{"", "", "canonicalize=false"}}},
      {.name = "inline",
       .workloads = {{"affine", {"call", "access.call"}}},
       .options = {{"", "default-pipeline=cse"}, {"", "max-iterations=1"}}},
      {.name = "duplicate-function-elimination",
       .workloads = {{"affine", {"access.call", "call.twin", "call.scalars"}}}},
      {.name = "loop-invariant-code-motion",
       .workloads = {{"affine",
                      {"scf.for", "nest.loop", "bound.symbolic", "map.apply",
                       "expr.symbolic-divisor"},
                      Stage::Source,
                      3},
                     {"affine",
                      {"scf", "nest", "scalar", "bound.symbolic",
                       "bound.empty"},
                      Stage::Source,
                      2},
                     {"affine", {"nest"}, Stage::Scf, 1},
                     {"tosa", {}, Stage::Scf, 0.3},
                     {"linalg", {}, Stage::Affine, 0.3}}},
      {.name = "control-flow-sink",
       .workloads =
           {{"affine", {"scf.if", "branch.late-use"}, Stage::Source, 3},
            {"affine",
             {"scf.if", "scf.index_switch", "nest.if", "scalar.integers"}}}},
      {.name = "mem2reg",
       .workloads = cells,
       .options = {{"", "region-simplify=false"}}},
      {.name = "sroa", .workloads = cells},

      {.name = "int-range-optimizations", .workloads = boundedIntegers()},
      {.name = "arith-int-range-narrowing",
       .workloads = boundedIntegers(),
       .options = {{"int-bitwidths-supported=8", "int-bitwidths-supported=16",
                    "int-bitwidths-supported=32",
                    "int-bitwidths-supported=8,16,32"}}},
      {.name = "arith-unsigned-when-equivalent",
       .workloads = {{"affine",
                      {"straight.integers", "range.operand", "range.limited",
                       "arith.divsi", "arith.remsi", "arith.ceildivsi",
                       "arith.floordivsi", "arith.maxsi", "arith.minsi",
                       "chain.truth-value"},
                      Stage::Source,
                      2},
                     {"affine",
                      {"nest", "subscript.divided", "map.apply"},
                      Stage::Scf}}},
      {.name = "arith-expand",
       .workloads = {{"affine",
                      {"straight.floats", "arith.maximumf", "arith.minimumf",
                       "arith.maxnumf", "arith.minnumf", "constant.identity"},
                      Stage::Source,
                      3},
                     {"affine",
                      {"straight.integers", "arith.ceildivsi",
                       "arith.ceildivui", "arith.floordivsi"},
                      Stage::Source,
                      2},
                     {"affine",
                      {"straight.floats", "type.half", "chain.round-trip"}},
                     {"tosa", {}, Stage::Linalg, 0.1}},
       .options = {{"", "include-bf16"}}},
      {.name = "math-expand-ops",
       .workloads =
           {{"affine", {"straight.floats", "math"}, Stage::Source, 5},
            {"affine", {"straight.integers", "math"}, Stage::Source, 0.5},
            {"tosa", {}, Stage::Linalg, 0.3}},
       .rounding = Rounding::Approximated},
  };
}

} // namespace passfuzz
