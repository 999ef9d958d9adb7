//===- Layout.cpp - Broadcasts, transpositions and shape casts ------------===//

#include "dialects/vector/VectorWriter.h"
#include "passfuzz/Editing.h"

namespace passfuzz::dialects::vector {

using namespace common;

static LogicalResult broadcast(Interpreter &in, BroadcastOp op) {
  const Datum &source = in.get(op.getSource());
  ArrayRef<int64_t> shape = shapeOf(source);
  return setLanes(in, op, [&](Index index) {
    int64_t position = 0;
    for (auto [subscript, size] :
         llvm::zip(index.take_back(shape.size()), shape))
      position = position * size + (size == 1 ? 0 : subscript);
    return elementsOf(source)[position];
  });
}

static LogicalResult transpose(Interpreter &in, TransposeOp op) {
  const Tensor &source = in.tensor(op.getVector());
  Dims index(source.rank());
  return setLanes(in, op, [&](Index lane) {
    for (auto [from, position] : llvm::zip(op.getPermutation(), lane))
      index[from] = position;
    return source.at(index);
  });
}

static LogicalResult shapeCast(Interpreter &in, ShapeCastOp op) {
  return setResult(
      in, op, reshaped(in, op, in.tensor(op.getSource()), resultShape(in, op)));
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

static Value writeBroadcast(VectorWriter &w, StringRef, Value subject) {
  Axes axes = axesOf(subject.getType());
  for (Axis &axis : axes)
    if (axis.isUnit() && w.random.chance(0.7))
      axis = {w.random.between(2, 3)};
  for (int more = w.random.pick({0, 1, 1, 1, 2}); more > 0; --more)
    axes.insert(axes.begin(), w.drawAxis());
  if (!w.hasRoomFor(axes))
    return {};
  return w.create<BroadcastOp>(vectorOf(axes, getElementTypeOrSelf(subject)),
                               subject);
}

/// A broadcast of a scalar, or of a smaller vector.
static Value ofSmaller(VectorWriter &w, VectorType type) {
  Axes axes = axesOf(type);
  axes.erase(axes.begin(), axes.begin() + w.random.between(0, axes.size()));
  for (Axis &axis : axes)
    if (w.random.chance(0.35))
      axis = {1};
  Type element = type.getElementType();
  bool isScalar = axes.empty() && !w.policy.wants(feature::shapeScalar, 0.1);
  return w.create<BroadcastOp>(
      type, w.valueOf(isScalar ? element : vectorOf(axes, element)));
}

static Value writeTranspose(VectorWriter &w, StringRef, Value subject) {
  return w.create<TransposeOp>(
      subject, w.drawPermutation(vectorTypeOf(subject).getRank()));
}

/// `count` as a product of `rank` sizes.
static Axes drawFactors(VectorWriter &w, int64_t count, size_t rank) {
  Axes axes(rank, {1});
  for (int64_t prime = 2; count > 1; ++prime)
    for (; count % prime == 0; count /= prime)
      axes[w.random.below(rank)].size *= prime;
  return axes;
}

static Value writeShapeCast(VectorWriter &w, StringRef, Value subject) {
  VectorType type = vectorTypeOf(subject);
  Axes axes = axesOf(type);
  if (type.isScalable() || w.random.chance(0.4)) {
    // Only unit dimensions come and go.
    llvm::erase_if(
        axes, [&](Axis axis) { return axis.isUnit() && w.random.chance(0.7); });
    for (int more = w.random.pick({0, 1, 1, 2}); more > 0; --more)
      axes.insert(axes.begin() + w.random.between(0, axes.size()), Axis{1});
  } else if (axes.size() > 1 && w.random.chance(0.3)) {
    w.random.shuffle(axes);
  } else {
    axes = drawFactors(w, type.getNumElements(), w.random.between(1, 3));
  }
  if (axes.size() > VectorWriter::maxRank)
    return {};
  return w.create<ShapeCastOp>(vectorOf(axes, type.getElementType()), subject);
}

static Value writeLayouts(VectorWriter &w, StringRef, Value subject) {
  const Feature ops[] = {feature::vectorBroadcast, feature::vectorShapeCast,
                         feature::vectorTranspose};
  Value last = subject;
  for (int count = w.random.between(2, 4); count > 0; --count)
    if (Value next = w.apply(w.random.pick(ops), last))
      last = next;
  return last == subject ? Value() : last;
}

//===----------------------------------------------------------------------===//
// Editing
//===----------------------------------------------------------------------===//

static bool changePermutation(TransposeOp op, Mutation &mutation) {
  auto swapped = pickEqualAxes(op.getType(), mutation.random);
  if (!swapped)
    return false;
  Dims order(op.getPermutation());
  std::swap(order[swapped->first], order[swapped->second]);
  op.setPermutation(order);
  return true;
}

static LogicalResult refitShapeCast(ShapeCastOp op, ShapeRule) {
  VectorType type = op.getType();
  Dims shape(type.getShape());
  edit::factorize(shape, op.getSourceVectorType().getNumElements());
  op.getResult().setType(VectorType(
      VectorType::Builder(type).setShape(shape, type.getScalableDims())));
  return success();
}

void addLayoutOps(Registry &registry) {
  registry.define<BroadcastOp>(broadcast);
  registry.define<TransposeOp>(transpose);
  registry.define<ShapeCastOp>(shapeCast);
  using types::Any;
  constexpr unsigned scalable = Recipe::Dynamic;
  registry.add<Recipe>({
      {feature::vectorBroadcast, 2, writeBroadcast, Any, scalable},
      {feature::vectorTranspose, 2.5, writeTranspose, Any, scalable, 2},
      {feature::vectorShapeCast, 2.5, writeShapeCast, Any, scalable},
      {feature::chainLayouts, 2.5, writeLayouts, Any, scalable},
  });
  registry.add(Recipe{feature::vectorBroadcast, 2, ofSmaller});

  registry.model<TransposeOp>().mutateBy(Change::Attribute, changePermutation);
  registry.model<ShapeCastOp>().refit = refitShapeCast;
}

} // namespace passfuzz::dialects::vector
