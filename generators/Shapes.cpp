//===- Shapes.cpp - Keeping shapes in step with an edit -------------------===//

#include "generators/Editing.h"

#include "mlir/Interfaces/CastInterfaces.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"

#include <numeric>

namespace passfuzz::edit {

Dims likelyShape(Value value) {
  auto type = dyn_cast<ShapedType>(value.getType());
  if (!type) {
    for (const ParameterType &entry :
         Registry::of(value.getContext()).all<ParameterType>())
      if (std::optional<Dims> shape = entry.shapeOf(value.getType()))
        return *shape;
    return {};
  }
  if (type.hasStaticShape())
    return Dims(type.getShape());
  Operation *op = value.getDefiningOp();
  Dims hidden;
  if (isa_and_present<CastOpInterface>(op) && op->getNumOperands() == 1)
    hidden = likelyShape(op->getOperand(0));
  if (!type.hasRank())
    return hidden;
  Dims shape(type.getShape());
  for (auto [d, size] : llvm::enumerate(shape))
    if (ShapedType::isDynamic(size))
      size = d < hidden.size() ? hidden[d] : 1;
  return shape;
}

ArrayRef<int64_t> sizesOf(Value value) {
  return cast<ShapedType>(value.getType()).getShape();
}

LogicalResult refine(Value value, ArrayRef<int64_t> shape) {
  Dims sizes(sizesOf(value));
  if (sizes.size() != shape.size())
    return failure();
  for (auto [size, known] : llvm::zip(sizes, shape)) {
    if (ShapedType::isDynamic(known) || size == known)
      continue;
    if (known <= 0)
      return failure();
    if (ShapedType::isStatic(size))
      size = known;
  }
  value.setType(cast<ShapedType>(value.getType())
                    .cloneWith(ArrayRef(sizes), getElementTypeOrSelf(value)));
  return success();
}

void factorize(MutableArrayRef<int64_t> sizes, int64_t count) {
  if (sizes.empty() || count <= 0 ||
      llvm::any_of(sizes, [](int64_t size) { return size <= 0; }))
    return;
  for (int64_t &size : sizes.drop_back()) {
    size = std::gcd(size, count);
    count /= size;
  }
  sizes.back() = count;
}

void fitSlice(ArrayRef<int64_t> whole, Dims &offsets, Dims &sizes,
              ArrayRef<int64_t> strides) {
  for (auto [room, offset, size, stride] :
       llvm::zip(whole, offsets, sizes, strides)) {
    if (room <= 0 || size <= 0 || stride <= 0)
      continue;
    size = std::min(size, (room - 1) / stride + 1);
    offset = std::min(offset, room - 1 - (size - 1) * stride);
  }
}

/// Makes `op` agree with its operands. `rule` is for sizes in its attributes.
static LogicalResult refit(Operation *op, ShapeRule rule) {
  auto isUnranked = llvm::IsaPred<UnrankedTensorType, UnrankedMemRefType>;
  if (llvm::any_of(op->getOperandTypes(), isUnranked) ||
      llvm::any_of(op->getResultTypes(), isUnranked))
    return success();
  if (auto *hook = hookOf(op, &OpModel::refit))
    return (*hook)(op, rule);
  if (auto styled = dyn_cast<DestinationStyleOpInterface>(op))
    for (auto [result, init] :
         llvm::zip(op->getResults(), styled.getDpsInits()))
      result.setType(init.getType());
  return success();
}

/// -1 for a type that has none.
static int64_t rankOf(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped && shaped.hasRank() ? shaped.getRank() : -1;
}

LogicalResult refitAll(ModuleOp module, ShapeRule rule) {
  for (Operation *op : opsIn(module)) {
    auto ranks = llvm::map_to_vector(op->getResultTypes(), rankOf);
    if (failed(refit(op, rule)))
      return failure();
    // The accessors of an op take the ranks of its operands on trust.
    for (auto [result, rank] : llvm::zip_equal(op->getResults(), ranks))
      if (rankOf(result.getType()) != rank &&
          !llvm::all_of(result.getUsers(), llvm::IsaPred<func::ReturnOp>))
        return failure();
  }
  updateFunctionTypes(module);
  return success();
}

LogicalResult propagateShapes(ModuleOp module) {
  return refitAll(module, [](ArrayRef<int64_t> shape) { return Dims(shape); });
}

} // namespace passfuzz::edit
