//===- Reshape.cpp - Changing shapes throughout a program -----------------===//

#include "mutators/Reshape.h"

#include "generators/Editing.h"
#include "mutators/Retype.h"

#include "mlir/Interfaces/LoopLikeInterface.h"

namespace passfuzz {
using namespace edit;

/// The shape of `type` if it is ranked and of that kind.
static std::optional<ArrayRef<int64_t>> shapeOf(Type type, Shaped kind) {
  if (kind == Shaped::Vectors ? !isa<VectorType>(type)
                              : !isa<RankedTensorType, MemRefType>(type))
    return std::nullopt;
  return cast<ShapedType>(type).getShape();
}

static LogicalResult mapShapes(ModuleOp module, Shaped kind, ShapeRule rule) {
  return mapTypes(
      module,
      [&](Type type) -> Type {
        std::optional<ArrayRef<int64_t>> shape = shapeOf(type, kind);
        if (!shape)
          return type;
        Dims changed = rule(*shape);
        auto buffer = dyn_cast<MemRefType>(type);
        if (buffer && changed.size() != shape->size())
          return MemRefType::get(changed, buffer.getElementType());
        return cast<ShapedType>(type).cloneWith(ArrayRef(changed),
                                                getElementTypeOrSelf(type));
      },
      [](Value value) { return isParameter(value); });
}

//===--- Sizes and ranks ---===//

SmallVector<Extent> extentsOf(ModuleOp module) {
  SmallVector<Extent> anywhere, byAxis;
  auto note = [](SmallVector<Extent> &extents, const Extent &extent) {
    if (!llvm::is_contained(extents, extent))
      extents.push_back(extent);
  };
  forEachValue(module, [&](Value value) {
    for (Shaped kind : {Shaped::TensorsAndBuffers, Shaped::Vectors}) {
      std::optional<ArrayRef<int64_t>> shape = shapeOf(value.getType(), kind);
      if (!shape || isParameter(value))
        continue;
      for (auto [axis, size] : llvm::enumerate(*shape)) {
        if (size <= 1)
          continue;
        note(anywhere, {kind, size, std::nullopt});
        note(byAxis, {kind, size, axis});
      }
    }
  });
  // A size that only one axis has is covered already.
  for (const Extent &extent : byAxis)
    if (llvm::count_if(byAxis, [&](const Extent &other) {
          return other.kind == extent.kind && other.size == extent.size;
        }) > 1)
      anywhere.push_back(extent);
  return anywhere;
}

LogicalResult resize(ModuleOp module, const Extent &extent, int64_t size) {
  auto rule = [&](ArrayRef<int64_t> shape) {
    Dims sizes(shape);
    for (auto [axis, old] : llvm::enumerate(sizes))
      if (old == extent.size && extent.axis.value_or(axis) == axis)
        old = size;
    return sizes;
  };
  if (failed(mapShapes(module, extent.kind, rule)))
    return failure();
  return extent.kind == Shaped::Vectors ? success() : refitAll(module, rule);
}

/// Takes dimension `axis` out of the subscripts or the attributes of `op`.
static LogicalResult dropAxisOf(Operation *op, int64_t axis) {
  if (isConstant(op) || isTerminator(op) || has(op, OpModel::AnyRank) ||
      op->hasTrait<OpTrait::Elementwise>() ||
      isa<func::CallOp, LoopLikeOpInterface>(op))
    return success();
  if (auto *hook = hookOf(op, &OpModel::dropAxis))
    return (*hook)(op, axis);
  std::optional<Access> access = Access::of(op);
  if (!access)
    return success(isUnknown(op));
  // An op with segments has more operands or attributes that follow the rank.
  if (access->map || op->hasTrait<OpTrait::AttrSizedOperandSegments>() ||
      size_t(axis) >= access->indices.size())
    return failure();
  op->eraseOperand(access->indices[axis].getOperandNumber());
  return success();
}

LogicalResult dropUnitAxis(ModuleOp module, int64_t rank, int64_t axis) {
  auto hasRank = [&](Type type) {
    auto shape = shapeOf(type, Shaped::TensorsAndBuffers);
    return shape && int64_t(shape->size()) == rank;
  };
  bool found = false, allUnit = true;
  forEachValue(module, [&](Value value) {
    if (hasRank(value.getType())) {
      found = true;
      allUnit &= sizesOf(value)[axis] == 1;
    }
  });
  if (!found || !allUnit)
    return failure();
  for (Operation *op : opsIn(module))
    if ((llvm::any_of(op->getOperandTypes(), hasRank) ||
         llvm::any_of(op->getResultTypes(), hasRank)) &&
        failed(dropAxisOf(op, axis)))
      return failure();
  return mapShapes(module, Shaped::TensorsAndBuffers,
                   [&](ArrayRef<int64_t> shape) {
                     Dims sizes(shape);
                     if (int64_t(sizes.size()) == rank)
                       sizes.erase(sizes.begin() + axis);
                     return sizes;
                   });
}

} // namespace passfuzz
