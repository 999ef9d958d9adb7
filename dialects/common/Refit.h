//===- Refit.h - Refitting the ops of tensors and memrefs alike -*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_COMMON_REFIT_H
#define PASSFUZZ_DIALECTS_COMMON_REFIT_H

#include "passfuzz/Editing.h"

#include "mlir/Dialect/Utils/ReshapeOpsUtils.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

namespace passfuzz::dialects::common {

/// Sets the static offsets and sizes of `op` to a slice of about `sizes` that
/// lies inside `whole`.
inline void moveInside(OffsetSizeAndStrideOpInterface op, Value whole,
                       Dims sizes) {
  Dims offsets(op.getStaticOffsets());
  edit::fitSlice(edit::sizesOf(whole), offsets, sizes, op.getStaticStrides());
  Builder builder(op->getContext());
  op->setAttr("static_offsets", builder.getDenseI64ArrayAttr(offsets));
  op->setAttr("static_sizes", builder.getDenseI64ArrayAttr(sizes));
}

inline LogicalResult refitCast(Operation *op, ShapeRule) {
  return edit::refine(op->getResult(0), edit::sizesOf(op->getOperand(0)));
}

template <typename OpT>
LogicalResult refitExpansion(OpT op, ShapeRule) {
  auto groups = op.getReassociationIndices();
  Dims sizes(edit::sizesOf(op->getResult(0)));
  for (auto [group, size] : llvm::zip(groups, edit::sizesOf(op->getOperand(0))))
    edit::factorize(MutableArrayRef(sizes).slice(group.front(), group.size()),
                    size);
  op->setAttr("static_output_shape",
              DenseI64ArrayAttr::get(op->getContext(), sizes));
  return edit::refine(op->getResult(0), sizes);
}

template <typename OpT>
LogicalResult refitCollapse(OpT op, ShapeRule) {
  auto groups = op.getReassociationIndices();
  Dims sizes;
  for (const ReassociationIndices &group : groups) {
    ArrayRef<int64_t> merged =
        edit::sizesOf(op->getOperand(0)).slice(group.front(), group.size());
    sizes.push_back(ShapedType::isDynamicShape(merged) ? ShapedType::kDynamic
                                                       : elementCount(merged));
  }
  return edit::refine(op->getResult(0), sizes);
}

} // namespace passfuzz::dialects::common

#endif // PASSFUZZ_DIALECTS_COMMON_REFIT_H
