//===- Arrays.cpp - Memrefs and tensors for vectors to access -------------===//

#include "dialects/vector/Arrays.h"
#include "passfuzz/semantics/Constants.h"
#include "passfuzz/semantics/Inputs.h"
#include "passfuzz/semantics/Layout.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace passfuzz::dialects::vector {

namespace memref = mlir::memref;
namespace tensor = mlir::tensor;

static Array remember(VectorWriter &w, Value value, ArrayRef<int64_t> shape) {
  w.arrays.push_back({value, Dims(shape)});
  return w.arrays.back();
}

static DenseElementsAttr drawContents(VectorWriter &w, RankedTensorType type) {
  return toAttribute(drawTensor(*ScalarType::of(type), type.getShape(),
                                Flavor::Small, w.random),
                     type);
}

static Value addGlobal(VectorWriter &w, MemRefType type) {
  auto module =
      w.builder.getBlock()->getParentOp()->getParentOfType<ModuleOp>();
  OpBuilder detached(type.getContext());
  auto global = memref::GlobalOp::create(
      detached, detached.getUnknownLoc(), "cells",
      detached.getStringAttr("private"), type,
      drawContents(
          w, RankedTensorType::get(type.getShape(), type.getElementType())),
      /*constant=*/false, /*alignment=*/IntegerAttr());
  StringAttr name =
      SymbolTable(module).insert(global, module.getBody()->begin());
  return w.create<memref::GetGlobalOp>(type, name.getValue());
}

static Value addLocal(VectorWriter &w, MemRefType type) {
  IntegerAttr alignment = w.builder.getI64IntegerAttr(64);
  Value buffer = w.random.chance(0.6)
                     ? Value(w.create<memref::AllocaOp>(type, alignment))
                     : w.create<memref::AllocOp>(type, alignment);
  w.create<memref::CopyOp>(w.argument(type), buffer);
  return buffer;
}

/// An array that is no view of another.
static Array addWhole(VectorWriter &w, const ArrayNeeds &needs,
                      ArrayRef<int64_t> shape) {
  if (needs.isTensor) {
    auto type = RankedTensorType::get(shape, needs.element);
    return remember(w,
                    w.policy.wants("array.constant", 0.12)
                        ? w.scalars.constant(drawContents(w, type))
                        : w.argument(type),
                    shape);
  }
  auto type = MemRefType::get(shape, needs.element);
  bool isGlobal = w.policy.wants(feature::arrayGlobal, 0.12);
  if (!isGlobal && !w.policy.wants(feature::arrayLocal, 0.15))
    return remember(w, w.argument(type), shape);
  OpBuilder::InsertionGuard guard(w.builder);
  w.leaveLoops();
  w.hiddenBuffers.push_back(isGlobal ? addGlobal(w, type) : addLocal(w, type));
  return remember(w, w.hiddenBuffers.back(), shape);
}

/// A subview or a slice of a new array, which may have a dimension more.
static Value addPart(VectorWriter &w, const ArrayNeeds &needs,
                     ArrayRef<int64_t> shape) {
  Dims sizes(shape), whole;
  // Dropping the last dimension would leave gaps in the rows.
  int64_t dropsUpTo = int64_t(shape.size()) - needs.needsUnitStride;
  // Where a unit dimension stays too, MLIR often mistakes which one went.
  double drops = shape.empty() ? 1 : llvm::is_contained(shape, 1) ? 0.08 : 0.4;
  if (dropsUpTo >= 0 && w.random.chance(drops))
    sizes.insert(sizes.begin() + w.random.between(0, dropsUpTo), 1);
  SmallVector<OpFoldResult> offsets, strides;
  for (auto [d, size] : llvm::enumerate(sizes)) {
    bool isDense = needs.needsUnitStride && d + 1 == sizes.size();
    int64_t stride = !isDense && size > 1 && w.random.chance(0.15) ? 2 : 1;
    int64_t slack = w.random.pick({0, 0, 1, 2});
    whole.push_back((size - 1) * stride + 1 + slack);
    offsets.push_back(getAsOpFoldResult(w.position(slack + 1)));
    strides.push_back(w.builder.getIndexAttr(stride));
  }
  Array source = addWhole(w, needs, whole);
  SmallVector<OpFoldResult> extents =
      getAsIndexOpFoldResult(w.builder.getContext(), sizes);
  if (needs.isTensor)
    return w.create<tensor::ExtractSliceOp>(
        RankedTensorType::get(shape, needs.element), source.value, offsets,
        extents, strides);
  return w.create<memref::SubViewOp>(
      memref::SubViewOp::inferRankReducedResultType(
          shape, cast<MemRefType>(source.type()), offsets, extents, strides),
      source.value, offsets, extents, strides);
}

/// A new memref in which two dimensions of `shape` are one, or one is two.
static Value addReshaped(VectorWriter &w, const ArrayNeeds &needs,
                         ArrayRef<int64_t> shape) {
  bool expands = shape.size() > 1 && w.random.chance(0.6);
  int64_t groupCount = shape.size() - expands;
  int64_t pair = w.random.below(groupCount);
  SmallVector<ReassociationIndices> groups;
  for (int64_t group = 0, d = 0; group < groupCount; ++group) {
    groups.push_back({d++});
    if (group == pair)
      groups.back().push_back(d++);
  }
  if (expands)
    return w.create<memref::ExpandShapeOp>(
        shape, addWhole(w, needs, common::collapse(shape, groups)).value,
        groups);
  Dims split(shape);
  int64_t factor =
      shape[pair] % 2 == 0 ? 2 : w.random.pick<int64_t>({1, shape[pair]});
  split[pair] /= factor;
  split.insert(split.begin() + pair, factor);
  return w.create<memref::CollapseShapeOp>(addWhole(w, needs, split).value,
                                           groups);
}

static Value hideSizes(VectorWriter &w, const Array &array) {
  Dims sizes(array.type().getShape());
  for (int64_t &size : sizes)
    if (w.random.chance(0.7))
      size = ShapedType::kDynamic;
  if (array.isTensor())
    return w.create<tensor::CastOp>(array.type().clone(sizes), array.value);
  auto type = cast<MemRefType>(array.type());
  return w.create<memref::CastOp>(
      MemRefType(MemRefType::Builder(type).setShape(sizes)), array.value);
}

static bool meets(const Array &array, const ArrayNeeds &needs) {
  if (array.type().getElementType() != needs.element ||
      array.isTensor() != needs.isTensor)
    return false;
  if (auto type = dyn_cast<MemRefType>(array.type());
      type && needs.needsUnitStride && !type.isLastDimUnitStride())
    return false;
  return needs.isExact
             ? array.shape == needs.shape
             : llvm::equal(array.shape, needs.shape, std::greater_equal());
}

Array drawArray(VectorWriter &w, const ArrayNeeds &needs) {
  for (const Array &array : llvm::reverse(w.arrays))
    if (meets(array, needs) && w.random.chance(0.55))
      return array;
  Dims shape = needs.shape;
  for (int64_t &size : shape)
    size += needs.isExact || elementCount(shape) > 64
                ? 0
                : w.random.pick({0, 0, 1, 2, 3});
  Array array;
  if (!needs.isTensor && w.policy.wants("array.strided", 0.06))
    array = remember(w,
                     w.argument(withDynamicLayout(
                         MemRefType::get(shape, needs.element),
                         needs.needsUnitStride || w.random.chance(0.7))),
                     shape);
  else if (!w.policy.wants(feature::arrayView, 0.2))
    array = addWhole(w, needs, shape);
  else if (needs.isTensor || shape.empty() || w.random.chance(0.7))
    array = remember(w, addPart(w, needs, shape), shape);
  else
    array = remember(w, addReshaped(w, needs, shape), shape);
  if (!shape.empty() && w.policy.wants(feature::arrayDynamic, 0.12))
    return remember(w, hideSizes(w, array), shape);
  return array;
}

Array addArrayOfAnySize(VectorWriter &w, const ArrayNeeds &needs) {
  Dims sizes = needs.shape;
  for (int64_t &size : MutableArrayRef(sizes).take_back(2))
    size = ShapedType::kDynamic;
  Type type = MemRefType::get(sizes, needs.element);
  if (needs.isTensor)
    type = RankedTensorType::get(sizes, needs.element);
  llvm::replace(sizes, ShapedType::kDynamic, int64_t(1));
  return {w.argument(type), sizes};
}

Array aliasOf(VectorWriter &w, const Array &array) {
  if (array.isTensor())
    return array;
  if (auto global = array.value.getDefiningOp<memref::GetGlobalOp>())
    return {w.builder.clone(*global)->getResult(0), array.shape};
  if (array.shape.empty() || w.random.chance(0.5))
    return {hideSizes(w, array), array.shape};
  return {w.create<memref::SubViewOp>(array.value, Dims(array.shape.size(), 0),
                                      array.shape, Dims(array.shape.size(), 1)),
          array.shape};
}

Array offerUpdated(VectorWriter &w, const Array &old, Value tensor) {
  return remember(w, w.offer(tensor), old.shape);
}

Place drawPlace(VectorWriter &w, ArrayRef<Axis> axes, Type element,
                bool isTensor) {
  Dims span(w.random.chance(0.4), 1);
  for (Axis axis : axes)
    span.push_back(axis.size * (axis.isScalable ? 4 : 1));
  Place place{drawArray(w, {.element = element,
                            .shape = span,
                            .isTensor = isTensor,
                            .needsUnitStride = true})};
  for (auto [size, extent] : llvm::zip(place.array.shape, span))
    place.subscripts.push_back(w.position(size - extent + 1));
  return place;
}

} // namespace passfuzz::dialects::vector
