//===- Slices.cpp - Strided slices, and parts of scalable vectors ---------===//

#include "dialects/vector/VectorWriter.h"
#include "passfuzz/Editing.h"

namespace passfuzz::dialects::vector {

using namespace common;

/// The offsets of a strided slice. Its strides verify only if they are all 1.
static Dims offsetsOf(ArrayAttr offsets, size_t rank) {
  Dims numbers;
  for (auto offset : offsets.getAsRange<IntegerAttr>())
    numbers.push_back(offset.getInt());
  numbers.resize(rank);
  return numbers;
}

static LogicalResult extractSlice(Interpreter &in, ExtractStridedSliceOp op) {
  const Tensor &source = in.tensor(op.getSource());
  Dims offsets = offsetsOf(op.getOffsets(), source.rank());
  return setLanes(in, op, [&](Index lane) {
    Dims index = offsets;
    for (auto [subscript, position] : llvm::zip(index, lane))
      subscript += position;
    return source.at(index);
  });
}

static LogicalResult insertSlice(Interpreter &in, InsertStridedSliceOp op) {
  const Tensor &part = in.tensor(op.getValueToStore());
  FailureOr<Tensor> result = updatable(in, op, in.tensor(op.getDest()));
  if (failed(result))
    return failure();
  Slice slice{offsetsOf(op.getOffsets(), result->rank()),
              Dims(result->rank() - part.rank(), 1), Dims(result->rank(), 1)};
  slice.sizes.append(part.shape);
  slice.insert(part.elements, *result);
  return setResult(in, op, std::move(result));
}

/// Where a part of the type `part` starts in a scalable vector, or poison if it
/// does not fit.
static Scalar startOfPart(Interpreter &in, Operation *op, VectorType part,
                          int64_t position, const Tensor &whole) {
  Wide start = Wide(position) * (part.isScalable() ? in.options().vscale : 1);
  if (start >= 0 && start + in.shapeOf(part).front() <= whole.size())
    return Scalar::integer(int64_t(start));
  return in.poison(op,
                   formatv("{0} at position {1} does not fit in {2} lanes",
                           Type(part), position, whole.size()),
                   Fault::OutOfBounds);
}

static LogicalResult extractScalable(Interpreter &in, ScalableExtractOp op) {
  const Tensor &source = in.tensor(op.getSource());
  Scalar start = startOfPart(in, op, op.getType(), op.getPos(), source);
  return setLanes(in, op, [&](Index lane) {
    return start.isPoison() ? start : source.elements[start.asInt() + lane[0]];
  });
}

static LogicalResult insertScalable(Interpreter &in, ScalableInsertOp op) {
  const Tensor &part = in.tensor(op.getValueToStore());
  const Tensor &dest = in.tensor(op.getDest());
  Scalar start =
      startOfPart(in, op, op.getSourceVectorType(), op.getPos(), dest);
  return setLanes(in, op, [&](Index lane) {
    if (start.isPoison())
      return start;
    int64_t inPart = lane[0] - start.asInt();
    return inPart >= 0 && inPart < part.size() ? part.elements[inPart]
                                               : dest.at(lane);
  });
}

static LogicalResult vscale(Interpreter &in, VectorScaleOp op) {
  return in.set(op.getResult(), Scalar::integer(in.options().vscale));
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

/// Shrinks the first `count` axes, and gives where they then start. A scalable
/// one stays whole.
static Dims drawSlice(VectorWriter &w, Axes &axes, size_t count) {
  Dims offsets;
  for (Axis &axis : MutableArrayRef(axes).take_front(count)) {
    int64_t whole = axis.size;
    if (!axis.isScalable && w.random.chance(0.7))
      axis.size = w.random.between(1, whole);
    offsets.push_back(w.random.between(0, whole - axis.size));
  }
  return offsets;
}

static Value writeExtractSlice(VectorWriter &w, StringRef, Value subject) {
  Axes axes = axesOf(subject.getType());
  size_t count =
      w.random.chance(0.7) ? axes.size() : w.random.between(1, axes.size());
  Dims offsets = drawSlice(w, axes, count);
  VectorType slice = vectorOf(axes, getElementTypeOrSelf(subject));
  return w.create<ExtractStridedSliceOp>(
      subject, offsets, slice.getShape().take_front(count), Dims(count, 1));
}

static Value writeInsertSlice(VectorWriter &w, StringRef, Value subject) {
  Axes axes = axesOf(subject.getType());
  Dims offsets = drawSlice(w, axes, axes.size()), ones(axes.size(), 1);
  // A part of the subject goes back to where it was, or to the start.
  if (w.policy.wants("slice.put-back", 0.15)) {
    VectorType slice = vectorOf(axes, getElementTypeOrSelf(subject));
    Value part = w.create<ExtractStridedSliceOp>(subject, offsets,
                                                 slice.getShape(), ones);
    if (w.random.chance(0.4))
      offsets[w.random.below(offsets.size())] = 0;
    return w.create<InsertStridedSliceOp>(part, subject, offsets, ones);
  }
  while (axes.size() > 1 && !axes.front().isScalable && w.random.chance(0.3))
    axes.erase(axes.begin());
  Value part = w.valueOf(vectorOf(axes, getElementTypeOrSelf(subject)));
  return w.create<InsertStridedSliceOp>(part, subject, offsets,
                                        Dims(axes.size(), 1));
}

/// Folders look through insertions for what an extraction takes.
static Value writePieces(VectorWriter &w, StringRef, Value subject) {
  const Feature puts[] = {feature::vectorInsert, feature::vectorInsert,
                          feature::vectorInsertSlice,
                          feature::vectorInsertSlice, feature::vectorTranspose};
  const Feature takes[] = {feature::vectorExtract, feature::vectorExtractSlice};
  for (int count = w.random.between(1, 3); count > 0; --count)
    if (Value next = w.apply(w.random.pick(puts), subject))
      subject = next;
  for (int count = w.random.between(1, 2); count > 0; --count)
    if (Value next = w.apply(w.random.pick(takes), subject))
      subject = next;
  return subject;
}

/// A vector that is put into a scalable one, or taken from one.
static Value throughScalable(VectorWriter &w, VectorType type) {
  if (!w.isScalable || type.getRank() != 1)
    return {};
  int64_t size = type.getDimSize(0);
  Value whole = w.valueOf(vectorOf({{2 * size, true}}, type.getElementType()));
  if (w.random.chance(0.7)) {
    Value part = w.argument(type);
    whole = w.create<ScalableInsertOp>(part, whole, size * w.random.below(2));
  }
  return w.create<ScalableExtractOp>(type, whole, size * w.random.below(2));
}

//===----------------------------------------------------------------------===//
// Editing
//===----------------------------------------------------------------------===//

/// Gives each offset the value `next(old, greatest)`.
template <typename OpT>
static bool moveOffsets(OpT op, function_ref<int64_t(int64_t, int64_t)> next) {
  ArrayRef<int64_t> whole = op.getSourceVectorType().getShape();
  ArrayRef<int64_t> part = op.getType().getShape();
  if (std::is_same_v<OpT, InsertStridedSliceOp>)
    std::swap(whole, part);
  Dims sizes(whole.size() - std::min(part.size(), whole.size()), 1);
  sizes.append(part.begin(), part.end());
  ArrayAttr old = op.getOffsets();
  Dims offsets = offsetsOf(old, old.size());
  for (auto [offset, size, room] : llvm::zip(offsets, sizes, whole))
    offset = next(offset, std::max<int64_t>(room - size, 0));
  op.setOffsetsAttr(Builder(op).getI64ArrayAttr(offsets));
  return op.getOffsets() != old;
}

template <typename OpT>
static void addOffsetHooks(Registry &registry) {
  OpModel &model = registry.model<OpT>();
  model.mutateBy(Change::Attribute, [](OpT op, Mutation &mutation) {
    return moveOffsets(op, [&](int64_t, int64_t greatest) {
      return mutation.random.between(0, greatest);
    });
  });
  model.refit = [](OpT op, ShapeRule) {
    if constexpr (std::is_same_v<OpT, ExtractStridedSliceOp>)
      op.setSizesAttr(Builder(op).getI64ArrayAttr(
          op.getType().getShape().take_front(op.getSizes().size())));
    moveOffsets(op, [](int64_t offset, int64_t greatest) {
      return std::min(offset, greatest);
    });
    return success();
  };
}

void addSliceOps(Registry &registry) {
  registry.define<ExtractStridedSliceOp>(extractSlice);
  registry.define<InsertStridedSliceOp>(insertSlice);
  registry.define<ScalableExtractOp>(extractScalable);
  registry.define<ScalableInsertOp>(insertScalable);
  registry.define<VectorScaleOp>(vscale);
  using types::Any;
  constexpr unsigned scalable = Recipe::Dynamic;
  registry.add<Recipe>({
      {feature::vectorExtractSlice, 2, writeExtractSlice, Any, scalable, 1},
      {feature::vectorInsertSlice, 1.5, writeInsertSlice, Any, scalable, 1},
      {feature::chainPieces, 1.5, writePieces, Any, scalable, 1},
  });
  registry.add(Recipe{featureOf<ScalableExtractOp>, 4, throughScalable});
  registry.add(Recipe{featureOf<ScalableInsertOp>, 4, throughScalable});

  addOffsetHooks<ExtractStridedSliceOp>(registry);
  addOffsetHooks<InsertStridedSliceOp>(registry);
}

} // namespace passfuzz::dialects::vector
