//===- Passes.cpp - Passes for any dialect --------------------------------===//

#include "dialects/builtin/Families.h"
#include "dialects/builtin/Features.h"
#include "dialects/common/Workloads.h"
#include "dialects/complex/Features.h"
#include "dialects/linalg/Features.h"
#include "dialects/memref/Features.h"
#include "dialects/vector/Workloads.h"

namespace passfuzz::dialects::builtin {

using namespace common;

/// Programs of every generator, for a pass that rewrites them all.
static std::vector<Workload> everywhere() {
  return {
      {"tosa", {}, Stage::Source, 5},
      {"linalg", {}, Stage::Source, 3},
      onVectors({}, 2),
      onVectors({feature::chainLayouts, feature::chainPieces}),
      onTransfers({feature::arrayTensor, feature::arrayExact}),
      onTensors({feature::relayout, feature::source, feature::tileWhole}, 1),
      onTensors({feature::controlForall, feature::buffers, feature::fusion,
                 feature::size},
                0.7),
      {"affine", {}, Stage::Source, 2},
      {"affine", {feature::straight, feature::chain}, Stage::Source, 1.5},
      {"affine", {feature::map, feature::expr}, Stage::Source, 1},
      {"affine",
       {feature::scf, feature::cf, feature::whileLoop},
       Stage::Source,
       1},
      {"affine", {feature::vector, feature::accessView}, Stage::Source, 0.7},
      {"affine", {feature::buffer, feature::bytesViewed}, Stage::Source, 0.5},
      {"affine", {feature::complexExpression}, Stage::Source, 0.5},
      {"affine", {feature::narrow}, Stage::Source, 0.3},
      {"affine", {feature::nest}, Stage::Scf, 0.4},
      {"tosa", {}, Stage::Linalg, 0.7},
      {"tosa", {}, Stage::Affine, 0.2},
      {"tosa", {}, Stage::ScfParallel, 0.2},
      {"linalg", {}, Stage::Affine, 0.2},
      {"linalg", {}, Stage::Scf, 0.2}};
}

/// Programs whose values flow through regions, branches and calls.
static std::vector<Workload> dataFlow() {
  return {
      {"affine",
       {feature::call, feature::operandAllConstant, feature::carryDead},
       Stage::Source,
       2},
      {"affine",
       {feature::scf, feature::cf, feature::carry, feature::operandAllConstant},
       Stage::Source,
       2},
      {"affine",
       {feature::scfFor, feature::scfWhile, feature::cfLoop,
        feature::carryCursor, feature::vectorLookup},
       Stage::Source,
       2},
      {"affine", {feature::nest, feature::carry}, Stage::Source, 1},
      onVectors({feature::lanesLoop}, 0.5),
      {"tosa", {}, Stage::Source, 0.5},
      {"linalg", {}, Stage::Source, 0.5}};
}

void addPasses(Registry &registry) {
  const std::vector<Workload> cells = {
      {"affine", {feature::memoryCell}, Stage::Scf, 1},
      {"affine",
       {feature::memoryCell, feature::scf, feature::cf},
       Stage::Scf,
       2,
       "convert-scf-to-cf"}};

  registry.add<PassEntry>({
      {.name = "canonicalize",
       .workloads = everywhere(),
       .options = {{"", "", "", "top-down=false"},
                   {"", "", "", "region-simplify=aggressive",
                    "region-simplify=disabled"}}},
      {.name = "cse",
       .workloads = {{"affine",
                      {feature::memory, feature::nest, feature::accessAgain},
                      Stage::Source,
                      2},
                     {"affine",
                      {feature::scf, feature::cf, feature::accessAgain},
                      Stage::Source,
                      1},
                     {"affine", {feature::nest}, Stage::Scf, 1},
                     {"tosa", {}, Stage::Source, 1},
                     {"tosa", {}, Stage::Linalg, 1},
                     {"tosa", {}, Stage::Scf, 0.3},
                     onTransfers({}, 0.7),
                     {"linalg", {}, Stage::Source, 1},
                     {"linalg", {}, Stage::Affine, 0.3}}},
      {.name = "sccp", .workloads = dataFlow()},
      {.name = "remove-dead-values",
       .workloads = dataFlow(),
       .options = {{"", "", "canonicalize=false"}}},
      {.name = "inline",
       .workloads = {{"affine", {feature::call, feature::accessCall}}},
       .options = {{"", "default-pipeline=cse"}, {"", "max-iterations=1"}}},
      {.name = "loop-invariant-code-motion",
       .workloads =
           {{"affine",
             {feature::scfFor, feature::nestLoop, feature::boundSymbolic,
              feature::mapApply, feature::exprSymbolicDivisor},
             Stage::Source,
             3},
            {"affine",
             {feature::scf, feature::nest, feature::scalar,
              feature::boundSymbolic, feature::boundEmpty},
             Stage::Source,
             2},
            {"affine", {feature::nest}, Stage::Scf, 1},
            onVectors({feature::lanesLoop, feature::chainLoopTransfers}),
            {"tosa", {}, Stage::Scf, 0.3},
            {"linalg", {}, Stage::Affine, 0.3}}},
      {.name = "control-flow-sink",
       .workloads = {{"affine",
                      {feature::scfIf, feature::branchLateUse},
                      Stage::Source,
                      3},
                     {"affine",
                      {feature::scfIf, feature::scfIndexSwitch, feature::nestIf,
                       feature::scalarIntegers}}}},
      {.name = "mem2reg",
       .workloads = cells,
       .options = {{"", "region-simplify=false"}}},
      {.name = "sroa", .workloads = cells},
  });
}

} // namespace passfuzz::dialects::builtin
