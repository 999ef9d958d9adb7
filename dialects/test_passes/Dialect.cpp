//===- Dialect.cpp - Patterns that only MLIR's test passes run ------------===//

#include "dialects/builtin/Features.h"
#include "dialects/common/Workloads.h"
#include "dialects/linalg/Features.h"
#include "dialects/test_passes/Link.h"
#include "dialects/vector/Features.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/Targets.h"
#include "passfuzz/semantics/Interpreter.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/LoopUtils.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

namespace passfuzz::dialects::test_passes {

using namespace common;
using namespace feature;

// test-loop-unrolling is left out: transform.loop.unroll reaches the same code.
static std::vector<PassEntry> scalarAndLoopPasses() {
  const std::vector<Workload> whileLoops = {{"affine", {scfWhile}, Stage::Scf}};
  return {
      {.name = "test-math-algebraic-simplification",
       .workloads = {{"affine",
                      {straightFloats, featureOf<mlir::math::PowFOp>,
                       featureOf<mlir::math::FPowIOp>},
                      Stage::Source,
                      3},
                     {"affine",
                      {straightIntegers, featureOf<mlir::math::IPowIOp>}}},
       .rounding = Rounding::Approximated},
      {.name = "test-math-polynomial-approximation",
       .workloads = {{"affine", {straightFloats, feature::math}}},
       .rounding = Rounding::Approximated,
       .dispute = "states no accuracy"},
      {.name = "test-arith-emulate-wide-int",
       .workloads = {{"affine", {straightIntegers, typeI64}}},
       .options = {{"function-prefix=compute"}}},
      // Wider loads would change the types of the arguments too.
      {.name = "test-emulate-narrow-int",
       .workloads = {{"affine", {narrowMemory}}},
       .options = {{"memref-load-bitwidth=8"}, {"arith-compute-bitwidth=1"}}},
      {.name = "test-compose-subview",
       .workloads = {{"affine", {feature::memory, accessView}}}},
      {.name = "test-decompose-affine-ops",
       .workloads = {{"affine", {mapApply, mapCompose, scfNest}}}},
      {.name = "test-affine-loop-unswitch",
       .workloads = {{"affine", {nestLoop, nestIf}}}},
      {.name = "test-parallel-loop-unrolling",
       .workloads = {{"affine", {scfParallel}, Stage::Scf}},
       .options = {{"unroll-factors=2", "unroll-factors=3"}},
       .needsItsStage = true},
      {.name = "test-scf-uplift-while-to-for",
       .workloads = {{"affine",
                      {scfFor, scfNarrowFor, carry},
                      Stage::Scf,
                      2,
                      "scf-for-to-while"},
                     whileLoops.front()}},
      {.name = "test-wrap-scf-while-loop-in-zero-trip-check",
       .workloads = whileLoops,
       .options = {{"", "force-create-check"}},
       .needsItsStage = true},
  };
}

static std::vector<PassEntry> tensorPasses() {
  const std::vector<Workload> generics = {
      onTensors({genericParallel, feature::reshape}, 2),
      onTensors({generic, fusionElementwise})};
  return {
      {.name = "test-linalg-data-layout-propagation",
       .workloads = {onTensors({relayout, genericParallel}, 3),
                     onTensors(
                         {relayoutPadded, relayoutIntoPack, relayoutFromUnpack},
                         3)}},
      {.name = "test-linalg-decompose-ops",
       .workloads = {onTensors({genericParallel})},
       .options = {{"", "remove-dead-args-and-results"}}},
      {.name = "test-linalg-elementwise-fusion-patterns",
       .workloads = generics,
       .options = {{"fuse-generic-ops", "fuse-multiuse-producer",
                    "fuse-with-reshape-by-expansion",
                    "fuse-with-reshape-by-collapsing",
                    "collapse-dimensions-control=0,1"}}},
      {.name = "test-linalg-pad-fusion",
       .workloads = {onTensors({genericParallel, layoutPad})}},
      {.name = "test-linalg-rank-reduce-contraction-ops",
       .workloads = {onTensors(
           {namedContraction, namedBatchMatmul, namedMatmul, shapeUnit})}},
      {.name = "test-linalg-transform-patterns",
       .workloads = {onTensors({relayout, layoutPad, namedTranspose}, 2),
                     onTensors({subsetExtract, layoutPad, namedFill, generic},
                               2)},
       .options = {{"test-bubble-up-extract-slice-op-pattern",
                    "test-decompose-linalg-pack", "test-decompose-pad-tensor",
                    "test-decompose-tensor-unpack",
                    "test-erase-unnecessary-inputs",
                    "test-erase-unused-operands-and-results",
                    "test-fold-into-pack-and-unpack",
                    "test-simplify-pack-unpack-patterns",
                    "test-swap-extract-slice-with-fill-pattern",
                    "test-swap-subtensor-padtensor"}}},
      {.name = "test-tensor-transform-patterns",
       .workloads = {onTensors({subset, feature::reshape, element})},
       .options = {{"test-drop-redundant-insert-slice-rank-expansion",
                    "test-expand-shape-bubbling",
                    "test-fold-consecutive-insert-extract-slice",
                    "test-fold-constant-extract-slice",
                    "test-fold-extract-from-collapse-shape",
                    "test-reassociative-reshape-folding",
                    "test-rewrite-extract-slice-from-collapse-shape"}}},
  };
}

static std::vector<PassEntry> vectorPasses() {
  auto on = [](std::vector<Feature> aim) {
    return std::vector<Workload>{{"vector", std::move(aim)}};
  };
  // Loads and stores of several dimensions, and gathers from a row with gaps.
  auto alsoUnlowered = [](std::vector<Feature> aim, std::vector<Feature> rare) {
    rare.push_back(formUnlowered);
    return std::vector<Workload>{{"vector", std::move(aim), Stage::Source, 2},
                                 {"vector", std::move(rare)}};
  };
  constexpr Rounding reordered = Rounding::ApproximatedAndReassociated;
  return {
      {.name = "test-fold-arith-extf-into-vector-contract-patterns",
       .workloads = on({vectorContract, contractMixed})},
      {.name = "test-scalar-vector-transfer-lowering",
       .workloads = on(
           {vectorTransferRead, vectorTransferWrite, vectorExtract, shapeUnit}),
       .options = {{"", "allow-multiple-uses"}}},
      {.name = "test-vector-break-down-bitcast",
       .workloads = on({vectorBitCast, shapeLarge})},
      {.name = "test-vector-break-down-reduction-patterns",
       .workloads = on({vectorReduction}),
       .rounding = reordered},
      {.name = "test-vector-chained-reduction-folding-patterns",
       .workloads = on({chainReductions}),
       .rounding = reordered},
      {.name = "test-vector-contraction-prepare-for-mmt-lowering",
       .workloads = on({vectorContract, contractKind})},
      {.name = "test-vector-emulate-masked-load-store",
       .workloads = on({vectorMaskedLoad, vectorMaskedStore})},
      {.name = "test-vector-extract-strided-slice-lowering",
       .workloads = on({vectorExtractSlice})},
      {.name = "test-vector-gather-lowering",
       .workloads =
           alsoUnlowered({vectorGather, arrayView}, {vectorGather, arrayView})},
      {.name = "test-vector-linearize",
       .workloads = alsoUnlowered({chainLayouts, chainPieces, lanesElementwise,
                                   vectorCreateMask, vectorLoad},
                                  {vectorLoad, vectorStore, shapeUnit})},
      {.name = "test-vector-reduction-to-contract-patterns",
       .workloads = on({chainMultiplyReduce, vectorContract, vectorBroadcast,
                        vectorTranspose}),
       .rounding = reordered},
      {.name = "test-vector-scan-lowering", .workloads = on({vectorScan})},
      {.name = "test-vector-shuffle-lowering",
       .workloads = on({vectorShuffle})},
      {.name = "test-vector-sink-patterns",
       .workloads = on({chainSink, vectorLoad, vectorExtract})},
      {.name = "test-vector-to-vector-lowering",
       .workloads = on({chainLayouts, vectorBitCast, shapeUnit,
                        vectorTransferRead, vectorTransferWrite}),
       .options = {{"", "unroll"}},
       .rounding = reordered,
       .roundingOption = "unroll"},
      {.name = "test-vector-transfer-flatten-patterns",
       .workloads = on(
           {vectorTransferRead, vectorTransferWrite, arrayExact, arrayView})},
      {.name = "test-vector-transfer-unrolling-patterns",
       .workloads = on(
           {vectorTransferRead, vectorTransferWrite, vectorGather, shapeLarge}),
       .options = {{"", "reverse-unroll-order"}}},
      {.name = "test-vector-transferop-opt",
       .workloads = on(
           {chainWriteRead, chainWriteWrite, chainLoopTransfers, arrayView})},
      {.name = "test-vector-unrolling-patterns",
       .workloads =
           alsoUnlowered({vectorContract, vectorReduction, vectorTranspose,
                          vectorBroadcast, vectorFma, vectorStep,
                          vectorCreateMask, vectorShapeCast, shapeLarge},
                         {vectorLoad, vectorStore, vectorMaskedStore,
                          vectorConstantMask, shapeLarge}),
       .rounding = reordered},
  };
}

static bool hasNegativeBound(Operation *op) {
  auto loop = dyn_cast<mlir::scf::ParallelOp>(op);
  return loop &&
         llvm::any_of(
             llvm::concat<Value>(loop.getLowerBound(), loop.getUpperBound()),
             [](Value bound) {
               return getConstantIntValue(bound).value_or(0) < 0;
             });
}

/// Parametric tiling takes the first arguments of a function for tile sizes,
/// one for each loop of the nest that `op` starts.
static bool hasBadTileSize(Interpreter &in, Operation *op) {
  auto function = dyn_cast<mlir::func::FuncOp>(op->getParentOp());
  auto loop = dyn_cast<mlir::affine::AffineForOp>(op);
  if (!function || !loop)
    return false;
  SmallVector<mlir::affine::AffineForOp> nest;
  mlir::affine::getPerfectlyNestedLoops(nest, loop);
  return llvm::any_of(function.getArguments().take_front(nest.size()),
                      [&](Value size) {
                        return size.getType().isIndex() &&
                               (in.scalar(size).asInt() <= 0 ||
                                in.scalar(size).asInt() > INT32_MAX);
                      });
}

void registerDialect(Registry &registry) {
  if (!linkTestPasses(registry.dialects))
    return;
  registry.add(PassPrecondition{"test-parallel-loop-unrolling",
                                "no bound is negative", hasNegativeBound,
                                "unroll-negative-bound"});
  registry.add(PassAssumption{
      .pass = "test-affine-parametric-tile",
      .rule = "each tile size is positive, and too small to overflow",
      .isBrokenBy = hasBadTileSize});
  for (auto family : {scalarAndLoopPasses, tensorPasses, vectorPasses})
    for (PassEntry &entry : family())
      registry.add(std::move(entry));
}

} // namespace passfuzz::dialects::test_passes
