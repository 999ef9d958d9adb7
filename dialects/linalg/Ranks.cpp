//===- Ranks.cpp - How linalg ops lose a unit dimension -------------------===//

#include "dialects/linalg/Families.h"
#include "passfuzz/OpModel.h"

namespace passfuzz::dialects::linalg {

using Loses = function_ref<bool(Type)>;

/// A loop that no operand is left to bound is refused by the verifier: it has
/// to be dropped first.
static LogicalResult dropFromGeneric(GenericOp op, int64_t axis, Loses loses) {
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  for (auto [map, type] : llvm::zip_equal(maps, op.getOperandTypes()))
    if (loses(type))
      map = map.dropResult(axis);
  op.setIndexingMapsAttr(Builder(op).getAffineMapArrayAttr(maps));
  op->removeAttr(LinalgDialect::kMemoizedIndexingMapsAttrName);
  return success();
}

/// For an outer dimension that is not tiled.
template <typename OpT>
static LogicalResult dropFromPack(OpT op, int64_t axis, Loses loses) {
  Dims tiled(op.getInnerDimsPos()), order(op.getOuterDimsPerm());
  if (!loses(op.getSourceType()) || !loses(op.getDestType()) ||
      llvm::is_contained(tiled, axis) ||
      axis >= int64_t(std::min(op.getSourceRank(), op.getDestRank())))
    return failure();
  if (!order.empty()) {
    *llvm::find(order, axis) = order[axis];
    order.erase(order.begin() + axis);
  }
  for (int64_t &d : llvm::concat<int64_t>(tiled, order))
    d -= d > axis;
  op.setInnerDimsPos(tiled);
  if (!order.empty())
    op.setOuterDimsPerm(ArrayRef(order));
  return success();
}

void addRankHooks(Registry &registry) {
  registry.model<GenericOp>().dropAxisOfSome = dropFromGeneric;
  registry.model<PackOp>().dropAxisOfSome = dropFromPack<PackOp>;
  registry.model<UnPackOp>().dropAxisOfSome = dropFromPack<UnPackOp>;
}

} // namespace passfuzz::dialects::linalg
