//===- Packing.cpp - Packing operands, and lowering packs -----------------===//

#include "dialects/transform/Scenarios.h"
#include "passfuzz/OracleHints.h"

namespace passfuzz::dialects::transform {

using mlir::linalg::PackOp;
using mlir::linalg::UnPackOp;

static LogicalResult writePack(StepWriter &w) {
  auto op = w.pick<LinalgOp>([](LinalgOp op) {
    return isStructuredOnTensors(op) && op.getNumLoops() <= 5 &&
           op.hasOnlyProjectedPermutations();
  });
  if (!op)
    return failure();
  SmallVector<int64_t> trips = op.getStaticLoopRanges(), sizes(trips.size());
  // A partial tile is padded with zeros, which few bodies but a sum's tolerate.
  bool padsAnyway = w.hint.empty() && w.random.chance(0.2);
  for (int64_t count = w.random.between(1, 3); count > 0; --count) {
    size_t loop = w.random.below(trips.size());
    sizes[loop] = w.random.between(1, 4);
    if (!padsAnyway && !toleratesPadding(op, int64_t(loop), {}))
      while (sizes[loop] > 1 && (trips[loop] < 0 || trips[loop] % sizes[loop]))
        --sizes[loop];
  }
  return w.apply(op, "packed_sizes = " + list(sizes), 1);
}

static LogicalResult writePackGreedily(StepWriter &w) {
  auto op = w.pick<LinalgOp>([](LinalgOp op) {
    auto dims = mlir::linalg::inferContractionDims(op);
    return op.hasPureTensorSemantics() && succeeded(dims) && !dims->m.empty() &&
           !dims->n.empty() && !dims->k.empty();
  });
  if (!op)
    return failure();
  // Each dimension is either packed, or padded to a multiple.
  SmallVector<int64_t> sizes(3), multiples(3);
  bool padsSome = w.random.chance(0.3);
  for (auto [size, multiple] : llvm::zip(sizes, multiples))
    (padsSome && w.random.chance(0.4) ? multiple : size) =
        w.random.between(1, 4);
  return w.apply(op,
                 "matmul_packed_sizes = " + list(sizes) +
                     (padsSome ? " matmul_padded_sizes_next_multiple_of = " +
                                     list(multiples)
                               : "") +
                     " matmul_inner_dims_order = " + list(w.permutation(3)),
                 1);
}

/// The structured op that alone uses a pack, or that an unpack comes from.
static LinalgOp partnerOf(Operation *op) {
  if (auto unpack = dyn_cast<UnPackOp>(op))
    return unpack.getSource().getDefiningOp<LinalgOp>();
  return op->hasOneUse() ? dyn_cast<LinalgOp>(*op->user_begin()) : nullptr;
}

/// The op gives a packed output a new layout, and undoes that only in an unpack
/// of the result. It takes the two to be each other's inverse.
static bool unpacksItsOutput(const Step &step) {
  return llvm::all_of(step.targets(), [](Operation *target) {
    LinalgOp partner = partnerOf(target);
    if (!partner)
      return true;
    auto unpack = dyn_cast<UnPackOp>(target);
    OpOperand *use =
        unpack ? partner.getDpsInitOperand(
                     cast<OpResult>(unpack.getSource()).getResultNumber())
               : &*target->use_begin();
    if (!partner.isDpsInit(use))
      return true;
    auto pack = use->get().getDefiningOp<PackOp>();
    Value result = partner.getTiedOpResult(use);
    unpack =
        result.hasOneUse() ? dyn_cast<UnPackOp>(*result.user_begin()) : nullptr;
    return pack && unpack &&
           pack.getInnerDimsPos() == unpack.getInnerDimsPos() &&
           pack.getOuterDimsPerm() == unpack.getOuterDimsPerm();
  });
}

static LogicalResult writePackTranspose(StepWriter &w) {
  Operation *op = w.pickNamed("linalg.pack|linalg.unpack", [](Operation *op) {
    return bool(partnerOf(op));
  });
  if (!op)
    return failure();
  auto pack = dyn_cast<PackOp>(op);
  size_t outer = pack ? pack.getSourceRank() : cast<UnPackOp>(op).getDestRank();
  size_t inner = pack ? pack.getInnerDimsPos().size()
                      : cast<UnPackOp>(op).getInnerDimsPos().size();
  std::string order =
      w.maybe(0.7, " outer_perm = " + list(w.permutation(outer)));
  order += w.maybe(order.empty() ? 1 : 0.6,
                   " inner_perm = " + list(w.permutation(inner)));
  std::string target = w.handle(op), partner = w.handle(partnerOf(op));
  return w.line(w.name + " " + target + " with_compute_op(" + partner + ")" +
                order + " : (!op, !op) -> (!op, !op, !op)");
}

static LogicalResult writeLowerPack(StepWriter &w) {
  constexpr StringLiteral type = "!transform.op<\"linalg.pack\">";
  auto op = w.pick<PackOp>();
  if (!op)
    return failure();
  return w.line(
      w.name + " " + w.handle(op, type) +
      attributes({w.maybe(0.4, "lowerPadLikeWithInsertSlice = false")}) +
      " : (" + type +
      R"() -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">,
               !transform.op<"linalg.transpose">))");
}

static LogicalResult writeLowerUnpack(StepWriter &w) {
  constexpr StringLiteral type = "!transform.op<\"linalg.unpack\">";
  auto op = w.pick<UnPackOp>();
  if (!op)
    return failure();
  return w.line(
      w.name + " " + w.handle(op, type) +
      attributes({w.maybe(0.4, "lowerUnpadLikeWithExtractSlice = false")}) +
      " : (" + type +
      R"() -> (!transform.op<"tensor.empty">, !transform.op<"linalg.transpose">,
               !transform.op<"tensor.collapse_shape">,
               !transform.op<"tensor.extract_slice">))");
}

static bool isPaddedPack(Operation *op) {
  return isa<PackOp>(op) && cast<PackOp>(op).getPaddingValue();
}

void addPacking(Registry &registry) {
  registry.add(Dispute{
      "zero padding: the op does not say that zeros must be neutral in the "
      "body, though it pads partial tiles with them",
      [](const DisputedFinding &finding) {
        return finding.pass.starts_with("transform.structured.pack") &&
               finding.after && !finding.hasOp(isPaddedPack) &&
               anyOp(finding.after, isPaddedPack);
      }});
  registry.add(Dispute{
      "unpack left out: given a pack, the op is documented to transpose only "
      "that and its consumer",
      [](const DisputedFinding &finding) {
        return !finding.isWrongCode &&
               finding.pass == "transform.structured.pack_transpose" &&
               finding.hasOp(llvm::IsaPred<mlir::linalg::UnPackOp>);
      }});
  constexpr StringLiteral packed =
      "structured.pack:exact|structured.pack_greedily";
  addTransforms(
      registry,
      {{.name = "transform.structured.pack",
        .write = writePack,
        .scenarios = {onTensors({feature::namedContraction}, "", contractions),
                      onTensors({feature::generic, feature::bodyIndex}),
                      onTensors({feature::named, feature::sizeDynamic})},
        .preconditions = {positiveSizes},
        .rounding = Rounding::Reassociated},
       {.name = "transform.structured.pack_greedily",
        .write = writePackGreedily,
        .scenarios = {onTensors(
                          {feature::namedMatmul, feature::namedBatchMatmul}),
                      onTensors({feature::lookalikeContraction})},
        .preconditions = {positiveSizes},
        .rounding = Rounding::Reassociated},
       {.name = "transform.structured.pack_transpose",
        .write = writePackTranspose,
        .scenarios = {onTensors({feature::namedMatmul}, packed, contractions),
                      onTensors({feature::generic}, packed)},
        .preconditions = {{"pack-transpose-chain",
                           "an output is packed before the op, and unpacked "
                           "alike after it",
                           unpacksItsOutput}}},
       {.name = "transform.structured.lower_pack",
        .write = writeLowerPack,
        .scenarios =
            {onTensors({feature::relayoutPack, feature::relayoutPadded}),
             onTensors({feature::relayoutPack, feature::tileWhole,
                        feature::shapeUnit}),
             onTensors({feature::namedMatmul},
                       "structured.pack:exact,structured.pack_transpose?")}},
       {.name = "transform.structured.lower_unpack",
        .write = writeLowerUnpack,
        .scenarios = {
            onTensors({feature::relayoutUnpack}),
            onTensors({feature::relayoutUnpack, feature::tileWhole,
                       feature::shapeUnit}),
            onTensors({feature::namedMatmul},
                      "structured.pack:exact,structured.pack_transpose?")}}});
}

} // namespace passfuzz::dialects::transform
