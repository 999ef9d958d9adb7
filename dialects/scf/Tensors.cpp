//===- Tensors.cpp - Tensors carried through scf ops ----------------------===//

#include "dialects/scf/Tensors.h"

#include "dialects/scf/Families.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace passfuzz::dialects::scf {

using namespace tensors;

/// Makes `target` depend on `value`, by updates that can be done in place.
static Value absorb(TensorWriter &w, Value target, Value value) {
  Dims shape = w.shapeOf(target);
  if (isa<TensorType>(value.getType())) {
    if (elementOf(value) == elementOf(target) && w.shapeOf(value) == shape)
      return w.difference(value, target, target);
    value =
        w.create<tensor::ExtractOp>(value, w.drawPosition(w.shapeOf(value)));
  }
  SmallVector<Value> position = w.drawPosition(shape);
  Value old = w.create<tensor::ExtractOp>(target, position);
  return w.note(
      w.create<tensor::InsertOp>(w.scalars.mix(old, value), target, position),
      shape);
}

Value updateTensor(TensorWriter &w, Value target, TensorWriter::Unused unused) {
  for (int count = w.random.between(1, 2); count > 0; --count)
    w.step();
  for (Value value : unused())
    target = absorb(w, target, value);
  return target;
}

/// Updates the same slice on each trip, which passes hoist. At times it writes
/// the slice first, and what it reads back goes into another.
static Value updateFixedSlice(TensorWriter &w, Value target, Value counter) {
  DrawnSlice slice = w.drawSlice(w.shapeOf(target));
  auto attributes = [&](ArrayRef<int64_t> values) {
    return getAsIndexOpFoldResult(w.builder.getContext(), values);
  };
  SmallVector<OpFoldResult> offsets = attributes(slice.offsets),
                            sizes = attributes(slice.sizes),
                            strides = attributes(slice.strides);
  bool readsBack = w.policy.wants("slice.read-back", 0.15);
  if (readsBack)
    target = w.note(
        w.create<tensor::InsertSliceOp>(
            w.create<tensor::SplatOp>(w.scalar(elementOf(target)), slice.sizes),
            target, offsets, sizes, strides),
        w.shapeOf(target));
  Value part =
      w.note(w.create<tensor::ExtractSliceOp>(target, offsets, sizes, strides),
             slice.sizes);
  for (size_t d = 0; readsBack && d < offsets.size(); ++d)
    offsets[d] = w.builder.getIndexAttr(w.random.below(
        w.shapeOf(target)[d] - (slice.sizes[d] - 1) * slice.strides[d]));
  part = absorb(w, part,
                w.random.chance(0.5) ? counter
                                     : w.fresh(elementOf(target), slice.sizes));
  return w.note(
      w.create<tensor::InsertSliceOp>(part, target, offsets, sizes, strides),
      w.shapeOf(target));
}

static void loop(TensorWriter &w, bool onFixedSlices) {
  if (w.depth >= maxTensorDepth)
    return;
  SmallVector<Value> starts = {w.input(onFixedSlices)};
  if (w.policy.wants("carry.second", 0.2))
    starts.push_back(w.input(onFixedSlices));
  // An unknown trip count, perhaps zero, or a constant one.
  Value end = w.policy.wants(feature::boundSymbolic, 0.3)
                  ? w.drawPosition(4)[0]
                  : w.index(w.random.pick({0, 1, 2, 2, 3, 3}));
  Value start = w.index(0), step = w.index(1);
  auto op = w.create<ForOp>(start, end, step, starts);

  w.inside(op.getBody(), [&](TensorWriter::Unused unused) {
    Value counter = w.offer(op.getInductionVar());
    SmallVector<Value> carried(op.getRegionIterArgs());
    for (auto [value, first] : llvm::zip(carried, starts))
      w.offer(value, w.shapeOf(first));
    for (Value &value : carried) {
      if (!onFixedSlices)
        value = updateTensor(w, value, unused);
      for (int count = onFixedSlices ? w.random.pick({1, 1, 2}) : 0; count > 0;
           --count)
        value = updateFixedSlice(w, value, counter);
    }
    w.create<YieldOp>(carried);
  });
  for (auto [result, first] : llvm::zip(op.getResults(), starts))
    w.offer(result, w.shapeOf(first));
}

static void branch(TensorWriter &w) {
  if (w.depth >= maxTensorDepth)
    return;
  Value source = w.input();
  Dims shape = w.shapeOf(source);
  Value tested = w.scalar(w.builder.getI32Type());
  Value limit = w.scalars.number(tested.getType(), 4);
  Value condition =
      w.create<arith::CmpIOp>(arith::CmpIPredicate::slt, tested, limit);
  auto op =
      w.create<IfOp>(source.getType(), condition, /*withElseRegion=*/true);
  for (Block *block : {op.thenBlock(), op.elseBlock()})
    w.inside(block, [&](TensorWriter::Unused unused) {
      // A branch that only forwards a tensor makes the result an alias of it.
      Value value = source;
      if (block == op.elseBlock() && w.random.chance(0.5))
        value = w.castTo(w.tensor(elementOf(source), shape), source.getType());
      if (w.random.chance(0.5))
        value = updateTensor(w, value, unused);
      w.create<YieldOp>(value);
    });
  w.offer(op.getResult(0), shape);
}

void addTensorRecipes(Registry &registry) {
  registry.add<Recipe>(
      {{"control.for", 1.2, [](TensorWriter &w) { loop(w, false); }},
       {feature::controlForOnSlice, 0.5,
        [](TensorWriter &w) { loop(w, true); }},
       {"control.if", 1, branch}});
  registry.add(
      WrittenOps::by<TensorWriter>({"scf.for", "scf.if", "scf.yield"}));
}

} // namespace passfuzz::dialects::scf
