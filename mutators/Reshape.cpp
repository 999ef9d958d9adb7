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

SmallVector<Extent> extentsOf(ModuleOp module, int64_t least) {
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
        if (size < least)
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
  auto map = [&](Type type) -> Type {
    std::optional<ArrayRef<int64_t>> shape = shapeOf(type, extent.kind);
    return shape ? cast<ShapedType>(type).cloneWith(ArrayRef(rule(*shape)),
                                                    getElementTypeOrSelf(type))
                 : type;
  };
  if (failed(mapTypes(module, map, [](Value v) { return isParameter(v); })))
    return failure();
  return extent.kind == Shaped::Vectors ? success() : refitAll(module, rule);
}

LogicalResult resizeWithConstants(ModuleOp module, const Extent &extent,
                                  int64_t size) {
  bool found = false;
  for (Operation *op : opsIn(module)) {
    if (!isConstant(op) || !op->getResultTypes()[0].isIndex() ||
        integerOf(op->getResult(0)) != extent.size)
      continue;
    Tensor contents = *contentsOf(op);
    contents.elements = {Scalar::integer(size)};
    setContents(op, contents);
    found = true;
  }
  return found ? resize(module, extent, size) : failure();
}

bool UnitAxis::isIn(Type type) const {
  auto shape = shapeOf(type, kind.value_or(isa<VectorType>(type)
                                               ? Shaped::Vectors
                                               : Shaped::TensorsAndBuffers));
  int64_t own = shape ? shape->size() : 0;
  return own > std::max<int64_t>(axis, 1) && own == rank.value_or(own);
}

/// Whether `value` may have size 1 along `axis`. Only an op can be asked to
/// give up a dynamic size.
static bool mayBeUnit(Value value, int64_t axis) {
  if (auto vector = dyn_cast<VectorType>(value.getType());
      vector && vector.getScalableDims()[axis])
    return false;
  int64_t size = cast<ShapedType>(value.getType()).getDimSize(axis);
  return size == 1 || (ShapedType::isDynamic(size) && isa<OpResult>(value));
}

SmallVector<UnitAxis> unitAxesOf(ModuleOp module) {
  constexpr int64_t highestRank = 6;
  SmallVector<Value> values;
  forEachValue(module, [&](Value value) {
    if (isa<ShapedType>(value.getType()) && !isParameter(value))
      values.push_back(value);
  });
  SmallVector<UnitAxis> units;
  SmallVector<std::pair<int64_t, SmallVector<Value>>, 0> seen;
  auto offer = [&](UnitAxis unit) {
    std::pair having{unit.axis, SmallVector<Value>(llvm::make_filter_range(
                                    values, [&](Value v) {
                                      return unit.isIn(v.getType());
                                    }))};
    if (having.second.empty() || llvm::is_contained(seen, having) ||
        !llvm::all_of(having.second,
                      [&](Value value) { return mayBeUnit(value, unit.axis); }))
      return;
    seen.push_back(std::move(having));
    units.push_back(unit);
  };
  for (int64_t rank = highestRank + 1; rank > 1; --rank)
    for (int64_t axis = 0; axis < std::min(rank, highestRank); ++axis)
      for (std::optional<Shaped> kind :
           {std::optional<Shaped>(), std::optional(Shaped::TensorsAndBuffers),
            std::optional(Shaped::Vectors)})
        offer({axis, kind,
               rank > highestRank ? std::nullopt : std::optional(rank)});
  return units;
}

/// Takes the dimension out of the subscripts or the attributes of `op`.
static LogicalResult dropAxisOf(Operation *op, const UnitAxis &unit) {
  auto loses = [&](Type type) { return unit.isIn(type); };
  SmallVector<Type> types(op->getOperandTypes());
  llvm::append_range(types, op->getResultTypes());
  llvm::erase_if(types, std::not_fn(loses));
  if (types.empty() || isConstant(op) || isTerminator(op) ||
      has(op, OpModel::AnyRank) || op->hasTrait<OpTrait::Elementwise>() ||
      isa<func::CallOp, LoopLikeOpInterface>(op) || has(op, OpModel::Choice))
    return success();
  if (auto *hook = hookOf(op, &OpModel::dropAxisOfSome))
    return (*hook)(op, unit.axis, loses);
  // Many ops take vectors of any rank, and the verifier refuses the others.
  if (llvm::all_of(types, llvm::IsaPred<VectorType>))
    return success();
  if (auto *hook = hookOf(op, &OpModel::dropAxis)) {
    // Such a hook counts on one rank.
    auto rankOf = [](Type type) { return cast<ShapedType>(type).getRank(); };
    return llvm::all_equal(llvm::map_range(types, rankOf))
               ? (*hook)(op, unit.axis)
               : failure();
  }
  std::optional<Access> access = Access::of(op);
  if (!access)
    return success(isUnknown(op));
  // An op with segments has more operands or attributes that follow the rank.
  if (access->map || op->hasTrait<OpTrait::AttrSizedOperandSegments>() ||
      size_t(unit.axis) >= access->indices.size())
    return failure();
  op->eraseOperand(access->indices[unit.axis].getOperandNumber());
  return success();
}

LogicalResult dropUnitAxis(ModuleOp module, const UnitAxis &unit) {
  for (Operation *op : opsIn(module))
    if (failed(dropAxisOf(op, unit)))
      return failure();
  auto map = [&](Type type) -> Type {
    if (!unit.isIn(type))
      return type;
    if (auto vector = dyn_cast<VectorType>(type))
      return VectorType(VectorType::Builder(vector).dropDim(unit.axis));
    Dims sizes(cast<ShapedType>(type).getShape());
    sizes.erase(sizes.begin() + unit.axis);
    if (isa<MemRefType>(type))
      return MemRefType::get(sizes, getElementTypeOrSelf(type));
    return cast<ShapedType>(type).clone(sizes);
  };
  return mapTypes(module, map, [](Value value) { return isParameter(value); });
}

} // namespace passfuzz
