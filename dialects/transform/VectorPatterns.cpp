//===- VectorPatterns.cpp - Patterns that lower and simplify vectors ------===//

#include "dialects/transform/Patterns.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace passfuzz::dialects::transform {

using namespace mlir::vector;

#define SET(NAME) "transform.apply_patterns.vector." NAME
#define STEP(NAME) "apply_patterns.vector." NAME

constexpr Rounding fused = Rounding::ApproximatedAndReassociated;
constexpr StringLiteral transfers = "vector.transfer";

static bool hasSeveralDimensions(Operation *op) {
  auto isWide = [](Type type) {
    auto vector = dyn_cast<VectorType>(type);
    return vector && vector.getRank() > 1;
  };
  return llvm::any_of(op->getOperandTypes(), isWide) ||
         llvm::any_of(op->getResultTypes(), isWide);
}

static bool isOnBuffer(Operation *op) {
  return isa<MemRefType>(cast<VectorTransferOpInterface>(op).getShapedType());
}

static bool isUnitTransferOnBuffer(Operation *op) {
  return isOnBuffer(op) && hasUnitDimension(op);
}

static bool isPermuted(Operation *op) {
  return !cast<VectorTransferOpInterface>(op)
              .getPermutationMap()
              .isMinorIdentity();
}

static bool mayOverhang(Operation *op) {
  return cast<VectorTransferOpInterface>(op).hasOutOfBoundsDim();
}

static void distrustForcedBounds(const Step &step, Require require) {
  std::string text;
  llvm::raw_string_ostream(text) << *step.op;
  if (StringRef(text).contains("force-in-bounds"))
    distrust(step, require);
}

/// Linalg programs with the features `aim`, vectorized and then taken through
/// `STEPS`.
#define VECTORIZED(STEPS, ...)                                                 \
  onTensors({__VA_ARGS__}, PASSFUZZ_VECTORIZE "," STEPS)
#define MASKED(STEPS, ...)                                                     \
  onTensors({__VA_ARGS__},                                                     \
            PASSFUZZ_TILE ":small?,structured.vectorize:masked," STEPS)

static void addArithmeticLowerings(Registry &registry) {
  addPatternSets(
      registry,
      {{SET("lower_contraction"),
        "vector.contract",
        {onVectors({feature::vectorContract}),
         onVectors({feature::vectorContract, feature::contractKind,
                    feature::contractMixed}),
         onVectors({feature::vectorContract, feature::maskRegion,
                    feature::shapeUnit}),
         VECTORIZED(STEP("reduction_to_contract"), feature::namedContraction)},
        {"lowering_strategy = \"dot\"", "lowering_strategy = \"outerproduct\"",
         "lowering_strategy = \"parallelarith\""},
        fused},
       {SET("lower_outerproduct"),
        "vector.outerproduct",
        {onVectors({feature::vectorOuterProduct, feature::contractKind,
                    feature::maskRegion}),
         onVectors({feature::vectorContract}, STEP("lower_contraction"))},
        {},
        fused},
       {SET("lower_multi_reduction"),
        "vector.multi_reduction",
        {onVectors({feature::vectorMultiReduction, feature::contractKind}),
         MASKED("", feature::namedReduce, feature::genericReduction)},
        {"lowering_strategy = \"innerparallel\"",
         "lowering_strategy = \"innerreduction\""},
        Rounding::Reassociated},
       {SET("lower_scan"),
        "vector.scan",
        {onVectors({feature::vectorScan, feature::contractKind})},
        {},
        Rounding::Reassociated},
       {SET("reduction_to_contract"),
        "vector.multi_reduction|vector.contract",
        {onVectors({feature::chainMultiplyReduce}),
         onTensors({feature::namedContraction}, "structured.vectorize"),
         MASKED(STEP("transfer_permutation_patterns") "?",
                feature::namedContraction)},
        {},
        fused},
       {.name = SET("fold_arith_extension"),
        .roots = "vector.contract",
        .scenarios = {onVectors(
            {feature::vectorContract, feature::contractMixed})},
        .rounding = fused,
        .accept = uses<mlir::arith::ExtFOp, mlir::arith::ExtSIOp>},
       {.name = SET("elementwise_to_vector"),
        .roots = "arith.mul",
        .scenarios = {onVectors(
            {feature::chainSink, feature::chainMultiplyReduce})},
        .accept = uses<BroadcastOp, TransposeOp>},
       {.name = SET("sink_ops"),
        .roots = "arith.|math.|vector.fma|vector.extract",
        .scenarios = {onVectors({feature::chainSink}),
                      VECTORIZED(STEP("transfer_permutation_patterns"),
                                 feature::generic, feature::mapPermuted)},
        .accept = uses<BroadcastOp, TransposeOp>},
       {.name = SET("sink_mem_ops"),
        .roots = "vector.extract|vector.store",
        .scenarios = {onVectors({feature::vectorLoad, feature::vectorExtract}),
                      onVectors({feature::vectorStore, feature::vectorBroadcast,
                                 feature::shapeUnit})},
        .accept = follows<LoadOp, BroadcastOp>},
       {SET("rewrite_narrow_types"),
        "vector.bitcast|arith.trunci",
        {onVectors({feature::chainNarrow})}}});
}

static void addLayoutLowerings(Registry &registry) {
  addPatternSets(
      registry,
      {{.name = SET("lower_bitcast"),
        .roots = "vector.bitcast",
        .scenarios = {onVectors({feature::vectorBitCast})},
        .accept = hasSeveralDimensions},
       {.name = SET("lower_broadcast"),
        .roots = "vector.broadcast",
        .scenarios = {onVectors(
            {feature::vectorBroadcast, feature::chainLayouts})},
        .accept = hasSeveralDimensions},
       {SET("lower_shape_cast"),
        "vector.shape_cast",
        {onVectors({feature::vectorShapeCast}),
         onVectors({feature::vectorShapeCast, feature::shapeScalable})}},
       {SET("lower_transpose"),
        "vector.transpose",
        {onVectors({feature::vectorTranspose}),
         onVectors({feature::vectorTranspose, feature::shapeLarge})},
        {"lowering_strategy = \"eltwise\"",
         "lowering_strategy = \"shuffle_1d\"",
         "lowering_strategy = \"shuffle_16x16\""}},
       {.name = SET("lower_interleave"),
        .roots = "vector.interleave|vector.deinterleave",
        .scenarios = {onVectors(
            {feature::vectorInterleave, feature::vectorDeinterleave})},
        .accept = hasSeveralDimensions},
       {.name = SET("interleave_to_shuffle"),
        .roots = "vector.interleave",
        .scenarios = {onVectors({feature::vectorInterleave},
                                STEP("lower_interleave"))}},
       {.name = SET("unroll_from_elements"),
        .roots = "vector.from_elements",
        .scenarios = {onVectors({feature::vectorFromElements})},
        .accept = hasSeveralDimensions},
       {.name = SET("unroll_to_elements"),
        .roots = "vector.to_elements",
        .scenarios = {onVectors({feature::vectorToElements})},
        .accept = hasSeveralDimensions},
       {.name = SET("cast_away_vector_leading_one_dim"),
        .roots = "vector.",
        .scenarios = {onVectors({feature::shapeUnit}),
                      onVectors({feature::shapeUnit,
                                 feature::vectorTransferRead,
                                 feature::vectorTransferWrite,
                                 feature::transferOverhanging}),
                      onVectors({feature::shapeUnit, feature::vectorContract,
                                 feature::maskRegion}),
                      onTensors({feature::named},
                                PASSFUZZ_TILE ":unit,structured.vectorize")},
        .rounding = fused,
        .accept = hasUnitDimension},
       {.name = SET("drop_unit_dims_with_shape_cast"),
        .roots = "arith.|math.|vector.transpose|scf.for",
        .scenarios = {onVectors({feature::shapeUnit, feature::lanesElementwise,
                                 feature::lanesLoop,
                                 feature::vectorTranspose})},
        .accept = hasUnitDimension}});
}

static void addMemoryLowerings(Registry &registry) {
  const std::vector<Scenario> masks = {
      onVectors({feature::vectorCreateMask, feature::vectorConstantMask,
                 feature::maskOutOfRange}),
      MASKED("", feature::named, feature::sizeDynamic)};
  const std::vector<Scenario> unitTransfers = {
      onVectors({feature::vectorTransferRead, feature::vectorTransferWrite,
                 feature::shapeUnit}),
      onVectors({feature::vectorTransferRead, feature::vectorTransferWrite,
                 feature::shapeUnit, feature::arrayExact,
                 feature::transferMasked}),
      onTensors({feature::buffers},
                PASSFUZZ_TILE ":unit,structured.vectorize")};
  const Scenario anyTransfer =
      onVectors({feature::vectorTransferRead, feature::vectorTransferWrite,
                 feature::transfer});
  const Scenario bufferized = MASKED(
      STEP("lower_masked_transfers") "," PASSFUZZ_ONE_SHOT, feature::named);

  addPatternSets(
      registry,
      {{SET("lower_create_mask"), "vector.create_mask|vector.constant_mask",
        masks},
       {SET("lower_masks"), "vector.create_mask|vector.constant_mask", masks},
       {SET("materialize_masks"),
        "vector.create_mask|vector.transfer",
        {masks[0],
         onVectors({feature::vectorTransferRead, feature::vectorTransferWrite,
                    feature::transferOverhanging})}},
       {.name = SET("lower_masked_transfers"),
        .roots = "vector.transfer|vector.gather",
        .scenarios =
            {onVectors({feature::maskRegion, feature::vectorTransferRead,
                        feature::vectorTransferWrite, feature::vectorGather}),
             masks[1]},
        .accept = [](Operation *op) { return isa<MaskOp>(op->getParentOp()); }},
       {SET("lower_gather"),
        "vector.gather",
        {onVectors({feature::vectorGather, feature::arrayView}),
         VECTORIZED("", feature::genericGather)}},
       {.name = SET("transfer_permutation_patterns"),
        .roots = transfers,
        .scenarios = {onVectors({feature::vectorTransferRead,
                                 feature::vectorTransferWrite,
                                 feature::transferTransposed,
                                 feature::transferBroadcast}),
                      anyTransfer,
                      MASKED(STEP("lower_masked_transfers"), feature::generic,
                             feature::mapPermuted)},
        .accept = isPermuted},
       {.name = SET("lower_transfer"),
        .roots = transfers,
        .scenarios = {onVectors({feature::vectorTransferRead,
                                 feature::vectorTransferWrite}),
                      onVectors({feature::vectorTransferRead,
                                 feature::vectorTransferWrite,
                                 feature::transfer},
                                STEP("transfer_to_scf"))},
        .options = {"max_transfer_rank = 1", "max_transfer_rank = 3"},
        .accept =
            [](Operation *op) {
              return isOnBuffer(op) && !mayOverhang(op) && !isPermuted(op);
            }},
       // Rolled loops down to rank 0 view a padded vector as dense elements.
       {.name = SET("transfer_to_scf"),
        .roots = transfers,
        .scenarios = {anyTransfer, bufferized},
        .options = {"", "full_unroll = true",
                    "max_transfer_rank = 0 full_unroll = true",
                    "max_transfer_rank = 2"},
        .accept =
            [](Operation *op) {
              return isOnBuffer(op) && hasSeveralDimensions(op);
            }},
       {.name = SET("split_transfer_full_partial"),
        .roots = transfers,
        .scenarios = {onVectors({feature::vectorTransferRead,
                                 feature::vectorTransferWrite,
                                 feature::transferOverhanging})},
        .options = {"split_transfer_strategy = \"vector-transfer\"",
                    "split_transfer_strategy = \"linalg-copy\""},
        .preconditions = {{"forced-in-bounds",
                           "transfers that are forced in bounds are in bounds",
                           nullptr, distrustForcedBounds}},
        .accept =
            [](Operation *op) {
              return isOnBuffer(op) && mayOverhang(op) && !isPermuted(op);
            }},
       {.name = SET("rank_reducing_subview_patterns"),
        .roots = transfers,
        .scenarios = unitTransfers,
        .accept = isUnitTransferOnBuffer},
       {.name = SET("drop_inner_most_unit_dims_from_xfer_ops"),
        .roots = transfers,
        .scenarios = unitTransfers,
        .accept = [](Operation *op) {
          auto transfer = cast<VectorTransferOpInterface>(op);
          return isOnBuffer(op) && hasSeveralDimensions(op) &&
                 transfer.getVectorType().getShape().back() == 1 &&
                 transfer.getShapedType().getShape().take_back().equals(1);
        }}});
}

void addVectorPatterns(Registry &registry) {
  addArithmeticLowerings(registry);
  addLayoutLowerings(registry);
  addMemoryLowerings(registry);
}

} // namespace passfuzz::dialects::transform
