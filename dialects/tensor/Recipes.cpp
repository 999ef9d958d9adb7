//===- Recipes.cpp - Recipes of the tensor dialect ------------------------===//

#include "dialects/linalg/Recipes.h"
#include "dialects/common/tensors/TensorWriter.h"
#include "dialects/tensor/Families.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace passfuzz::dialects::tensor {

using namespace common::tensors;

static bool isSmall(ArrayRef<int64_t> shape) {
  return elementCount(shape) <= TensorWriter::maxElements &&
         shape.size() <= TensorWriter::maxRank;
}

static Dims staticSizes(ArrayRef<OpFoldResult> sizes) {
  return Dims(decomposeMixedValues(sizes).first);
}

static void extract(TensorWriter &w) {
  Value source = w.input();
  w.offer(w.create<ExtractOp>(source, w.drawPosition(w.shapeOf(source))));
}

static void insert(TensorWriter &w) {
  Value target = w.input();
  Dims shape = w.shapeOf(target);
  Value element = w.scalar(elementOf(target));
  w.offer(w.create<InsertOp>(element, target, w.drawPosition(shape)), shape);
}

/// A stride means nothing where the size is 1. Any but 1 is rare there, because
/// expand-strided-metadata crashes on it if the dimension is dropped, and then
/// the pass under test is not judged.
static SmallVector<OpFoldResult> stridesOf(TensorWriter &w,
                                           const DrawnSlice &slice) {
  SmallVector<OpFoldResult> strides = w.mixed(slice.strides);
  if (!w.policy.wants("stride.needless", 0.05))
    for (auto [stride, size] : llvm::zip(strides, slice.sizes))
      if (size == 1)
        stride = w.builder.getIndexAttr(1);
  return strides;
}

static Value takeSlice(TensorWriter &w, Value source, const DrawnSlice &slice) {
  SmallVector<OpFoldResult> offsets = w.mixed(slice.offsets),
                            sizes = w.mixed(slice.sizes),
                            strides = stridesOf(w, slice);
  Dims shape, declared;
  for (auto [size, known] : llvm::zip(slice.sizes, staticSizes(sizes)))
    if (known != 1 || !w.policy.wants("slice.drops-rank", 0.5)) {
      shape.push_back(size);
      declared.push_back(known);
    }
  return w.note(w.create<ExtractSliceOp>(tensorTypeOf(source).clone(declared),
                                         source, offsets, sizes, strides),
                shape);
}

/// The shape of `part` is that of `slice`, less any sizes of 1.
static Value putSlice(TensorWriter &w, Value part, Value target,
                      const DrawnSlice &slice) {
  Dims shape = w.shapeOf(part);
  SmallVector<OpFoldResult> own = w.sizesLike(tensorTypeOf(part), shape), sizes;
  size_t next = 0;
  for (int64_t size : slice.sizes)
    sizes.push_back(next < shape.size() && shape[next] == size
                        ? own[next++]
                        : w.builder.getIndexAttr(1));
  SmallVector<OpFoldResult> offsets = w.mixed(slice.offsets),
                            strides = stridesOf(w, slice);
  return w.offer(w.create<InsertSliceOp>(part, target, offsets, sizes, strides),
                 w.shapeOf(target));
}

static void extractSlice(TensorWriter &w) {
  Value source = w.input(1);
  Value part = takeSlice(w, source, w.drawSlice(w.shapeOf(source)));
  w.offer(part, w.shapeOf(part));
}

static void insertSlice(TensorWriter &w) {
  Value target = w.input(1);
  DrawnSlice slice = w.drawSlice(w.shapeOf(target));
  Dims shape = slice.sizes;
  llvm::erase_if(shape, [&](int64_t size) {
    return size == 1 && w.policy.wants("slice.drops-rank", 0.5);
  });
  putSlice(w, w.tensor(elementOf(target), shape), target, slice);
}

/// Puts `part` into a larger tensor.
static void embed(TensorWriter &w, Value part) {
  DrawnSlice slice = {{}, w.shapeOf(part), {}};
  if (w.policy.wants("slice.drops-rank", 0.3))
    slice.sizes.insert(
        slice.sizes.begin() + w.random.below(slice.sizes.size() + 1), 1);
  Dims shape;
  for (int64_t size : slice.sizes) {
    slice.offsets.push_back(w.random.pick({0, 0, 1, 2}));
    slice.strides.push_back(w.policy.wants("slice.strided", 0.15) ? 2 : 1);
    shape.push_back(slice.offsets.back() + (size - 1) * slice.strides.back() +
                    w.random.pick({1, 1, 2}));
  }
  if (isSmall(shape))
    putSlice(w, part, w.tensor(elementOf(part), shape), slice);
}

/// Embeds an output that was empty, and so could be the slice itself.
static void embedComputed(TensorWriter &w) {
  Value source = w.input(1);
  Dims shape = w.shapeOf(source);
  Value output = w.empty(elementOf(source), shape);
  embed(w, w.offer(w.create<linalg::AddOp>(ValueRange{source, source}, output)
                       .getResult(0),
                   shape));
}

/// Embeds the result of an insertion that covers its whole target.
static void embedTwice(TensorWriter &w) {
  Value part = w.input(1);
  DrawnSlice whole = {{}, w.shapeOf(part), {}};
  if (whole.sizes.size() < TensorWriter::maxRank && w.random.chance(0.4))
    whole.sizes.insert(
        whole.sizes.begin() + w.random.below(whole.sizes.size() + 1), 1);
  whole.offsets.assign(whole.sizes.size(), 0);
  whole.strides.assign(whole.sizes.size(), 1);
  embed(w,
        putSlice(w, part, w.destination(elementOf(part), whole.sizes), whole));
}

/// Moves a vector from a slice into another tensor. Either end may overhang.
static void transfer(TensorWriter &w) {
  Value source = w.input(1);
  if (Value part = takeSlice(w, source, w.drawSlice(w.shapeOf(source)));
      tensorTypeOf(part).getRank() > 0)
    source = part;
  Type element = elementOf(source);
  Dims shape = w.shapeOf(source);
  Dims lanes(ArrayRef(shape).take_back(w.random.between(1, 2)));
  bool coversAll = w.random.chance(0.5);
  auto drawStart = [&] {
    return coversAll ? SmallVector<Value>(shape.size(), w.index(0))
                     : w.drawPosition(shape);
  };
  SmallVector<bool> inBounds(lanes.size(), coversAll);
  Value padding = w.scalar(element);
  Value moved = w.create<vector::TransferReadOp>(
      VectorType::get(lanes, element), source, drawStart(), padding, inBounds);
  Value target = w.tensor(element, shape);
  Value written =
      w.create<vector::TransferWriteOp>(moved, target, drawStart(), inBounds)
          .getResult();
  w.offer(written, shape);
  if (w.random.chance(0.5))
    embed(w, written);
}

/// Takes a slice, computes on it and puts it back, as tiled code does.
static void updateSlice(TensorWriter &w) {
  Value target = w.input(1);
  DrawnSlice slice = w.drawSlice(w.shapeOf(target));
  Value part = takeSlice(w, target, slice);
  Dims shape = w.shapeOf(part);
  if (w.random.chance(0.8)) {
    Value other = w.tensor(elementOf(part), shape);
    Value output =
        w.random.chance(0.5) ? part : w.empty(elementOf(part), shape);
    part = w.note(
        w.create<linalg::SubOp>(ValueRange{part, other}, output).getResult(0),
        shape);
  }
  putSlice(w, part, target, slice);
}

/// Gives `region` a body that computes an element from its subscripts.
static void yieldFromSubscripts(TensorWriter &w, Region &region, int64_t rank,
                                Type element) {
  Value value = w.scalar(element);
  OpBuilder::InsertionGuard guard(w.builder);
  Block *body = w.builder.createBlock(&region);
  for (int64_t d = 0; d < rank; ++d)
    value = w.scalars.mix(value, body->addArgument(w.builder.getIndexType(),
                                                   w.builder.getUnknownLoc()));
  w.create<YieldOp>(value);
}

static void pad(TensorWriter &w) {
  Value source = w.input(1);
  Dims shape = w.shapeOf(source), before, after;
  for (int64_t &size : shape) {
    before.push_back(w.random.pick({0, 0, 1, 2}));
    after.push_back(w.random.pick({0, 0, 1, 2}));
    size += before.back() + after.back();
  }
  if (!isSmall(shape))
    return;
  SmallVector<OpFoldResult> low = w.mixed(before), high = w.mixed(after);
  bool nofold = w.policy.wants("pad.nofold", 0.1);
  PadOp op;
  if (w.policy.wants("pad.by-subscript", 0.15)) {
    op = w.create<PadOp>(Type(), source, low, high, nofold);
    yieldFromSubscripts(w, op.getRegion(), shape.size(), elementOf(source));
  } else {
    // Folders look for a pad value that a pad or a fill before it has too.
    Value value;
    if (auto earlier = source.getDefiningOp<PadOp>())
      value = earlier.getConstantPaddingValue();
    else if (auto fill = source.getDefiningOp<linalg::FillOp>())
      value = fill.value();
    if (!value || w.random.chance(0.4))
      value = w.scalar(elementOf(source));
    op = w.create<PadOp>(Type(), source, low, high, value, nofold);
  }
  w.offer(op, shape);
}

static void generate(TensorWriter &w) {
  Dims shape = w.drawShape(1);
  auto [declared, sizes] = decomposeMixedValues(w.mixed(shape));
  Type element = w.drawElementType();
  auto op =
      w.create<GenerateOp>(RankedTensorType::get(declared, element), sizes);
  yieldFromSubscripts(w, op.getBody(), shape.size(), element);
  w.offer(op, shape);
}

static void castSizes(TensorWriter &w) {
  Value source = w.input(1);
  w.offer(w.recast(source, 0.5), w.shapeOf(source));
}

static void concat(TensorWriter &w) {
  SmallVector<Value> parts = {w.input(1)};
  Dims shape = w.shapeOf(parts[0]), total = shape;
  int64_t axis = w.random.below(shape.size());
  for (int count = w.random.pick({0, 1, 1, 1, 1, 2, 2}); count > 0; --count) {
    shape[axis] = w.random.chance(0.5) ? shape[axis] : w.drawSize();
    Dims grown = total;
    grown[axis] += shape[axis];
    if (!isSmall(grown))
      break;
    total = grown;
    parts.push_back(w.tensor(elementOf(parts[0]), shape));
  }
  w.random.shuffle(parts);
  w.offer(w.create<ConcatOp>(axis, parts), total);
}

static void collapse(TensorWriter &w) {
  Value source = w.input(2);
  Dims from = w.shapeOf(source), shape;
  size_t joined = w.random.between(1, from.size() - 1);
  SmallVector<ReassociationIndices> groups;
  for (auto [d, size] : llvm::enumerate(from)) {
    if (d == 0 || (d != joined && w.random.chance(0.7))) {
      groups.emplace_back();
      shape.push_back(1);
    }
    groups.back().push_back(d);
    shape.back() *= size;
  }
  w.offer(w.create<CollapseShapeOp>(source, groups), shape);
}

static int64_t drawDivisor(TensorWriter &w, int64_t size) {
  return w.random.pick(llvm::filter_to_vector(
      llvm::seq_inclusive<int64_t>(1, size),
      [&](int64_t divisor) { return size % divisor == 0; }));
}

static void expand(TensorWriter &w) {
  Value source = w.input(1);
  Dims from = w.shapeOf(source), shape, declared;
  size_t split = w.random.below(from.size());
  SmallVector<ReassociationIndices> groups;
  for (auto [d, size] : llvm::enumerate(from)) {
    Dims factors = {size};
    if (d == split || w.random.chance(0.2)) {
      factors.push_back(drawDivisor(w, size));
      factors[0] /= factors[1];
    }
    size_t start = shape.size();
    llvm::append_range(shape, factors);
    llvm::append_range(declared, factors);
    llvm::append_range(groups.emplace_back(),
                       llvm::seq<int64_t>(start, shape.size()));
    if (tensorTypeOf(source).isDynamicDim(d))
      declared[start + w.random.below(factors.size())] = ShapedType::kDynamic;
  }
  if (!isSmall(shape))
    return;
  RankedTensorType type = tensorTypeOf(source).clone(declared);
  w.offer(
      w.create<ExpandShapeOp>(type, source, groups, w.sizesLike(type, shape)),
      shape);
}

static void reshape(TensorWriter &w) {
  Value source = w.input(1);
  Dims shape = {elementCount(w.shapeOf(source))};
  for (int more = w.random.between(0, 2); more > 0; --more) {
    shape.push_back(drawDivisor(w, shape[0]));
    shape[0] /= shape.back();
  }
  SmallVector<Value> sizes;
  for (int64_t size : shape)
    sizes.push_back(w.dynamicSize(size));
  // Few such reshapes with a dynamic result can be lowered.
  Dims declared = w.policy.wants("result.dynamic-reshape", 0.03)
                      ? Dims(shape.size(), ShapedType::kDynamic)
                      : shape;
  Value list = w.create<FromElementsOp>(sizes);
  w.offer(
      w.create<ReshapeOp>(tensorTypeOf(source).clone(declared), source, list),
      shape);
}

/// An arith op on whole tensors.
static void arithmetic(TensorWriter &w) {
  Value lhs = w.input();
  Dims shape = w.shapeOf(lhs);
  Value rhs = w.castTo(w.tensor(elementOf(lhs), shape), lhs.getType());
  w.offer(linalg::combine(w, lhs, rhs), shape);
}

void addRecipes(Registry &registry) {
  registry.add<Recipe>(
      {{"element.extract", 2, extract},
       {"element.insert", 1.5, insert},
       {"element.generate", 0.4, generate},
       {"subset.extract", 2, extractSlice},
       {"subset.insert", 1.5, insertSlice},
       {"subset.embed", 0.8, [](TensorWriter &w) { embed(w, w.input(1)); }},
       {feature::subsetEmbedComputed, 0.3, embedComputed},
       {feature::subsetEmbedTwice, 0.3, embedTwice},
       {feature::subsetTransfer, 0.6, transfer},
       {feature::subsetUpdate, 1, updateSlice},
       {feature::layoutPad, 2, pad},
       {"layout.concat", 1.2, concat},
       {"layout.cast", 1, castSizes},
       {"reshape.collapse", 1.5, collapse},
       {"reshape.expand", 1.5, expand},
       {"reshape.any", 0.5, reshape},
       {feature::arithOnTensors, 0.6, arithmetic}});
  registry.add(WrittenOps::by<TensorWriter>(
      {"tensor.cast", "tensor.collapse_shape", "tensor.concat", "tensor.dim",
       "tensor.empty", "tensor.expand_shape", "tensor.extract",
       "tensor.extract_slice", "tensor.from_elements", "tensor.generate",
       "tensor.insert", "tensor.insert_slice", "tensor.pad", "tensor.reshape",
       "tensor.splat", "tensor.yield", "vector.transfer_read",
       "vector.transfer_write"}));
}

} // namespace passfuzz::dialects::tensor
