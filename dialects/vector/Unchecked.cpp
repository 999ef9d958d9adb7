//===- Unchecked.cpp - Rules that the verifiers skip ----------------------===//

#include "dialects/vector/Families.h"
#include "passfuzz/semantics/IllFormed.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace passfuzz::dialects::vector {

/// Which dimension of the op's space the dimension `dim` of an operand is. The
/// results count as further operands.
static int64_t axisOf(Operation *op, unsigned operand, unsigned dim) {
  bool isResult = operand == op->getNumOperands();
  if (auto transpose = dyn_cast<TransposeOp>(op))
    return isResult ? transpose.getPermutation()[dim] : dim;
  if (auto contraction = dyn_cast<ContractionOp>(op))
    return contraction.getIndexingMapsArray()[operand - isResult]
        .getDimPosition(dim);
  if (auto insert = dyn_cast<InsertOp>(op); insert && operand == 0)
    return dim + insert.getNumIndices();
  // The initial value and the second result lack the scanned dimension.
  if (auto scan = dyn_cast<ScanOp>(op); scan && operand % 2 == 1)
    return dim + (dim >= scan.getReductionDim());
  return isa<OuterProductOp>(op) && operand == 1 ? 1 : dim;
}

/// The verifiers of these ops, and of elementwise ones, compare only sizes.
constexpr StringRef looseOps[] = {
    "vector.bitcast",    "vector.compressstore", "vector.contract",
    "vector.expandload", "vector.gather",        "vector.insert",
    "vector.maskedload", "vector.maskedstore",   "vector.outerproduct",
    "vector.scan",       "vector.scatter",       "vector.transpose"};

static bool mixesScalableDims(Operation *op) {
  if (!op->hasTrait<OpTrait::Elementwise>() &&
      !llvm::is_contained(looseOps, op->getName().getStringRef()))
    return false;
  SmallVector<Type> types(op->getOperandTypes());
  llvm::append_range(types, op->getResultTypes());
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

/// The verifier compares only the ranks.
static bool insertsOtherShape(Operation *op) {
  auto insert = dyn_cast<InsertOp>(op);
  auto part =
      insert ? dyn_cast<VectorType>(insert.getValueToStoreType()) : nullptr;
  return part &&
         part.getShape() != insert.getDestVectorType().getShape().drop_front(
                                insert.getNumIndices());
}

static bool reducesMissingDim(Operation *op) {
  auto reduction = dyn_cast<MultiDimReductionOp>(op);
  return reduction &&
         llvm::any_of(reduction.getReductionDims(), [&](int64_t dim) {
           return dim < 0 || dim >= reduction.getSourceVectorType().getRank();
         });
}

static bool splitsScalableVector(Operation *op) {
  auto split = dyn_cast<ToElementsOp>(op);
  return split && split.getSource().getType().isScalable();
}

void addUncheckedRules(Registry &registry) {
  addUncheckedRule(registry, {"vector.to_elements"},
                   {"its vector is scalable", splitsScalableVector});
  addUncheckedRule(
      registry, {"vector.insert"},
      {"its part has another shape than the place for it", insertsOtherShape});
  addUncheckedRule(
      registry, {"vector.multi_reduction"},
      {"it reduces a dimension that its vector lacks", reducesMissingDim});
  addUncheckedRule(
      registry, looseOps,
      {"a dimension is scalable in only some of its types", mixesScalableDims});
}

} // namespace passfuzz::dialects::vector
