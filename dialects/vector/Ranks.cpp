//===- Ranks.cpp - How vector ops lose a unit dimension -------------------===//

#include "dialects/vector/Families.h"
#include "passfuzz/OpModel.h"

namespace passfuzz::dialects::vector {

using Loses = function_ref<bool(Type)>;

template <typename Range>
static auto without(const Range &range, int64_t position) {
  auto rest = llvm::to_vector(range);
  if (size_t(position) < rest.size())
    rest.erase(rest.begin() + position);
  return rest;
}

/// `dims` without `axis`, and with those after it renumbered.
static Dims renumbered(ArrayRef<int64_t> dims, int64_t axis) {
  Dims rest;
  for (int64_t d : dims)
    if (d != axis)
      rest.push_back(d - (d > axis));
  return rest;
}

template <typename OpT>
static LogicalResult dropFromTransfer(OpT op, int64_t axis, Loses loses) {
  AffineMap map = op.getPermutationMap();
  if (loses(op.getVectorType())) {
    map = map.dropResult(axis);
    op.setInBoundsAttr(
        Builder(op).getArrayAttr(without(op.getInBounds(), axis)));
  }
  if (loses(op.getShapedType())) {
    if (map.isFunctionOfDim(axis))
      return failure();
    map = compressDims(map, llvm::SmallBitVector(map.getNumDims()).set(axis));
    op.getIndicesMutable().erase(axis);
  }
  op.setPermutationMap(map);
  return success();
}

static LogicalResult dropFromTranspose(TransposeOp op, int64_t axis, Loses) {
  // What led to it in the result takes the place of what it led to.
  Dims order(op.getPermutation());
  std::iter_swap(llvm::find(order, axis), order.begin() + axis);
  op.setPermutation(renumbered(order, axis));
  return success();
}

static LogicalResult dropFromReduction(MultiDimReductionOp op, int64_t axis,
                                       Loses loses) {
  if (loses(op.getSourceVectorType()))
    op.setReductionDims(renumbered(op.getReductionDims(), axis));
  return success();
}

/// A position that is no number is left for the verifier to refuse.
template <typename OpT>
static LogicalResult dropFromPosition(OpT op, VectorType whole, int64_t axis,
                                      Loses loses) {
  if (loses(whole))
    op.setStaticPosition(without(op.getStaticPosition(), axis));
  return success();
}

static LogicalResult dropFromSlice(ExtractStridedSliceOp op, int64_t axis,
                                   Loses) {
  for (StringAttr name : {op.getOffsetsAttrName(), op.getSizesAttrName(),
                          op.getStridesAttrName()})
    op->setAttr(name, Builder(op).getArrayAttr(
                          without(op->getAttrOfType<ArrayAttr>(name), axis)));
  return success();
}

void addRankHooks(Registry &registry) {
  registry.model<MaskOp>().is(OpModel::AnyRank);
  registry.model<TransferReadOp>().dropAxisOfSome =
      dropFromTransfer<TransferReadOp>;
  registry.model<TransferWriteOp>().dropAxisOfSome =
      dropFromTransfer<TransferWriteOp>;
  registry.model<TransposeOp>().dropAxisOfSome = dropFromTranspose;
  registry.model<MultiDimReductionOp>().dropAxisOfSome = dropFromReduction;
  registry.model<ExtractStridedSliceOp>().dropAxisOfSome = dropFromSlice;
  registry.model<ExtractOp>().dropAxisOfSome = [](ExtractOp op, int64_t axis,
                                                  Loses loses) {
    return dropFromPosition(op, op.getSourceVectorType(), axis, loses);
  };
  registry.model<InsertOp>().dropAxisOfSome = [](InsertOp op, int64_t axis,
                                                 Loses loses) {
    return dropFromPosition(op, op.getDestVectorType(), axis, loses);
  };
  registry.model<CreateMaskOp>().dropAxisOfSome = [](Operation *op,
                                                     int64_t axis, Loses) {
    op->eraseOperand(axis);
    return success();
  };
  registry.model<ConstantMaskOp>().dropAxisOfSome = [](ConstantMaskOp op,
                                                       int64_t axis, Loses) {
    op.setMaskDimSizes(without(op.getMaskDimSizes(), axis));
    return success();
  };
}

} // namespace passfuzz::dialects::vector
