//===- Movement.cpp - Recipes of ops that move, fill and reduce -----------===//

#include "dialects/linalg/Editing.h"
#include "dialects/linalg/Recipes.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace passfuzz::dialects::linalg {

using namespace tensors;

LinalgOp writeTranspose(TensorWriter &w, Value source) {
  Dims permutation = iota(tensorTypeOf(source).getRank());
  // A swap of neighbours mostly keeps the tiles of a pack behind the rest.
  if (permutation.size() > 1 && w.random.chance(0.5)) {
    size_t d = w.random.between(1, permutation.size() - 1);
    std::swap(permutation[d - 1], permutation[d]);
  } else {
    w.random.shuffle(permutation);
  }
  Dims shape(applyPermutation(w.shapeOf(source), permutation));
  // Unlike the other named ops, this one demands that dynamic sizes correspond.
  Type type = tensorTypeOf(source).clone(
      applyPermutation(tensorTypeOf(source).getShape(), permutation));
  Value output = w.castTo(w.destination(elementOf(source), shape), type);
  return w.create<TransposeOp>(source, output, permutation);
}

static LinalgOp writeTranspose(TensorWriter &w) {
  return writeTranspose(w, w.input(2));
}

static LinalgOp writeBroadcast(TensorWriter &w) {
  Value source = w.input();
  Dims shape = w.shapeOf(source), declared(tensorTypeOf(source).getShape()),
       added;
  for (size_t d = 0;
       shape.size() < TensorWriter::maxRank &&
       (added.empty() || (d <= shape.size() && w.random.chance(0.3)));) {
    d = w.random.between(d, shape.size());
    int64_t size = std::min(w.drawSize(),
                            std::max<int64_t>(w.room / elementCount(shape), 1));
    shape.insert(shape.begin() + d, size);
    declared.insert(declared.begin() + d, size);
    added.push_back(d++);
  }
  Value output = w.castTo(w.destination(elementOf(source), shape),
                          tensorTypeOf(source).clone(declared));
  return w.create<BroadcastOp>(source, output, added);
}

LinalgOp writeCopy(TensorWriter &w) {
  Value source = w.input();
  NamedAttrList attributes;
  drawSignedness(w, attributes);
  Type element = drawResultType(w, elementOf(source));
  return createNamed(w, "linalg.copy", source,
                     w.destination(element, w.shapeOf(source)), attributes);
}

static LinalgOp writeFill(TensorWriter &w) {
  Type element = w.drawElementType();
  Value value = w.scalar(element);
  return w.create<FillOp>(value, w.destination(element, w.drawShape()));
}

LinalgOp writeMovement(TensorWriter &w) {
  return w.random.pick<LinalgOp (*)(TensorWriter &)>(
      {writeTranspose, writeBroadcast, writeCopy, writeFill})(w);
}

static LinalgOp writeRandomFill(TensorWriter &w) {
  Type real = w.builder.getF64Type();
  Value inputs[] = {w.scalars.number(real, w.random.between(-8, 0)),
                    w.scalars.number(real, w.random.between(1, 8)),
                    w.scalar(w.builder.getI32Type())};
  Dims shape = w.drawShape(2);
  shape.truncate(2);
  return createNamed(w, "linalg.fill_rng_2d", inputs,
                     w.destination(w.builder.getF32Type(), shape));
}

static void reduce(TensorWriter &w) {
  Value source = w.input(1);
  Dims from = w.shapeOf(source), reduced, shape, declared;
  size_t certain = w.random.below(from.size());
  for (auto [d, size] : llvm::enumerate(from)) {
    if (d == certain || w.random.chance(0.25)) {
      reduced.push_back(d);
      continue;
    }
    shape.push_back(size);
    declared.push_back(tensorTypeOf(source).getDimSize(d));
  }
  SmallVector<Value> sources = {source}, outputs;
  if (w.random.chance(0.2))
    sources.push_back(
        w.castTo(w.tensor(elementOf(source), from), source.getType()));
  while (outputs.size() < sources.size())
    outputs.push_back(w.castTo(w.accumulator(elementOf(source), shape),
                               tensorTypeOf(source).clone(declared)));
  auto op = w.create<ReduceOp>(
      sources, outputs, reduced, [&](OpBuilder &, Location, ValueRange x) {
        SmallVector<Value> totals;
        for (auto [value, total] : llvm::zip(x, x.drop_front(sources.size())))
          totals.push_back(combine(w, value, total));
        w.create<YieldOp>(totals);
      });
  for (Value result : op->getResults())
    w.offer(result, shape);
}

static bool changePermutation(TransposeOp op, Mutation &mutation) {
  Dims order(op.getPermutation());
  mutation.random.shuffle(order);
  if (!op.hasPureTensorSemantics() || ArrayRef(order) == op.getPermutation())
    return false;
  op.setPermutation(order);
  return true;
}

/// The dimension is 1 in the input and in the output, so what led to it in the
/// output can take the place of what it led to.
static LogicalResult dropAxis(TransposeOp op, int64_t axis) {
  Dims order(op.getPermutation());
  *llvm::find(order, axis) = order[axis];
  order.erase(order.begin() + axis);
  for (int64_t &d : order)
    d -= d > axis;
  op.setPermutation(order);
  return success();
}

void addMovement(Registry &registry) {
  registry.add<Recipe>(
      {{feature::namedTranspose, 1.5, offering<writeTranspose>},
       {feature::namedBroadcast, 1.2, offering<writeBroadcast>},
       {feature::namedCopy, 0.8, offering<writeCopy>},
       {feature::namedFill, 0.8, offering<writeFill>},
       {"named.fill-rng", 0.08, offering<writeRandomFill>},
       {feature::namedReduce, 1, reduce}});
  registry.add(WrittenOps::by<TensorWriter>(
      {"linalg.broadcast", "linalg.copy", "linalg.fill", "linalg.fill_rng_2d",
       "linalg.reduce", "linalg.transpose"}));

  addProperties<CopyOp, FillOp>(registry, OpModel::AnyRank);
  addCastEdits(registry.model<CopyOp>());
  registry.model<TransposeOp>()
      .mutateBy(Change::Attribute, changePermutation)
      .dropAxis = dropAxis;
}

} // namespace passfuzz::dialects::linalg
