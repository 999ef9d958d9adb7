//===- Scalable.cpp - What verifiers skip of scalable types ---------------===//

#include "dialects/vector/Families.h"
#include "passfuzz/semantics/IllFormed.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace passfuzz::dialects::vector {

/// Which dimension of the op's space the dimension `dim` of an operand is. The
/// result counts as one more operand.
static int64_t axisOf(Operation *op, unsigned operand, unsigned dim) {
  bool isResult = operand == op->getNumOperands();
  if (auto transpose = dyn_cast<TransposeOp>(op))
    return isResult ? transpose.getPermutation()[dim] : dim;
  if (auto contraction = dyn_cast<ContractionOp>(op))
    return contraction.getIndexingMapsArray()[operand - isResult]
        .getDimPosition(dim);
  return isa<OuterProductOp>(op) && operand == 1 ? 1 : dim;
}

/// The verifiers of these ops compare only sizes.
static bool mixesScalableDims(Operation *op) {
  if (!isa<BitCastOp, ContractionOp, OuterProductOp, TransposeOp>(op))
    return false;
  SmallVector<Type> types(op->getOperandTypes());
  types.push_back(op->getResult(0).getType());
  if (llvm::none_of(types, [](Type type) {
        return isa<VectorType>(type) && cast<VectorType>(type).isScalable();
      }))
    return false;
  llvm::SmallDenseMap<int64_t, bool> axes;
  for (auto [operand, type] : llvm::enumerate(types))
    if (auto vector = dyn_cast<VectorType>(type))
      for (auto [dim, isScalable] : llvm::enumerate(vector.getScalableDims()))
        if (axes.try_emplace(axisOf(op, operand, dim), isScalable)
                .first->second != isScalable)
          return true;
  return false;
}

void addScalableRule(Registry &registry) {
  addUncheckedRule(
      registry,
      {"vector.bitcast", "vector.contract", "vector.outerproduct",
       "vector.transpose"},
      {"a dimension is scalable in only some of its types", mixesScalableDims});
}

} // namespace passfuzz::dialects::vector
