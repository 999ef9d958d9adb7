//===- Elements.cpp - Single elements and rows of vectors -----------------===//

#include "dialects/vector/VectorWriter.h"
#include "passfuzz/Editing.h"

#include "mlir/Dialect/UB/IR/UBOps.h"

namespace passfuzz::dialects::vector {

using namespace common;

/// Where the part that an extract or insert names starts in `whole`. A position
/// that is poison or out of bounds gives poison, and an open one an open value.
template <typename OpT>
static Scalar startOfPart(Interpreter &in, OpT op, const Tensor &whole) {
  int64_t start = 0;
  auto next = op.getDynamicPosition().begin();
  ArrayRef<int64_t> position = op.getStaticPosition();
  for (auto [fixed, size] : llvm::zip(position, whole.shape)) {
    Scalar subscript = ShapedType::isDynamic(fixed) ? in.scalar(*next++)
                                                    : Scalar::integer(fixed);
    if (!subscript.isExact())
      return subscript;
    if (subscript.asInt() < 0 || subscript.asInt() >= size)
      return in.poison(
          op,
          formatv("position {0} is outside a dimension of size {1}",
                  subscript.asInt(), size),
          Fault::OutOfBounds);
    start = start * size + subscript.asInt();
  }
  return Scalar::integer(
      start * elementCount(ArrayRef(whole.shape).drop_front(position.size())));
}

/// Sets every lane of the result to poison, or fails for an open position.
static LogicalResult setBadPart(Interpreter &in, Operation *op,
                                const Scalar &start) {
  if (!start.isPoison())
    return in.concrete(op, start);
  return setLanes(in, op, [&](Index) { return start; });
}

static LogicalResult extract(Interpreter &in, ExtractOp op) {
  const Tensor &source = in.tensor(op.getSource());
  Scalar start = startOfPart(in, op, source);
  if (!start.isExact())
    return setBadPart(in, op, start);
  int64_t next = start.asInt();
  return setLanes(in, op, [&](Index) { return source.elements[next++]; });
}

static LogicalResult insert(Interpreter &in, InsertOp op) {
  const Tensor &dest = in.tensor(op.getDest());
  Scalar start = startOfPart(in, op, dest);
  if (!start.isExact())
    return setBadPart(in, op, start);
  FailureOr<Tensor> result = updatable(in, op, dest);
  if (succeeded(result))
    llvm::copy(elementsOf(in.get(op.getValueToStore())),
               result->elements.begin() + start.asInt());
  return setResult(in, op, std::move(result));
}

static LogicalResult fromElements(Interpreter &in, FromElementsOp op) {
  auto next = op.getElements().begin();
  return setLanes(in, op, [&](Index) { return in.scalar(*next++); });
}

static LogicalResult toElements(Interpreter &in, ToElementsOp op) {
  const std::vector<Scalar> &lanes = in.tensor(op.getSource()).elements;
  return in.set(op.getResults(), Data(lanes.begin(), lanes.end()));
}

static LogicalResult step(Interpreter &in, StepOp op) {
  return setLanes(in, op, [](Index lane) { return Scalar::integer(lane[0]); });
}

static LogicalResult print(Interpreter &in, PrintOp op) {
  Value source = op.getSource();
  return source ? in.print(op, in.get(source), source.getType()) : success();
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

/// A position along the first `count` axes. Only one along the last axis lowers
/// if it is not a number.
static SmallVector<OpFoldResult>
drawPosition(VectorWriter &w, ArrayRef<Axis> axes, size_t count) {
  SmallVector<OpFoldResult> position;
  for (auto [d, axis] : llvm::enumerate(axes.take_front(count))) {
    if (d + 1 == axes.size() ? w.random.chance(0.4) : w.wantsUnlowered())
      position.push_back(w.position(axis.size));
    else
      position.push_back(w.builder.getIndexAttr(w.random.below(axis.size)));
  }
  return position;
}

static size_t drawDepth(VectorWriter &w, ArrayRef<Axis> axes) {
  return axes.empty() || w.random.chance(0.04)
             ? 0
             : w.random.between(1, axes.size());
}

static Value writeExtract(VectorWriter &w, StringRef, Value subject) {
  Axes axes = axesOf(subject.getType());
  return w.create<ExtractOp>(subject,
                             drawPosition(w, axes, drawDepth(w, axes)));
}

/// A row of a new vector, as unrolling leaves one.
static Value ofLarger(VectorWriter &w, VectorType type) {
  Axes axes = axesOf(type);
  axes.insert(axes.begin(), w.drawAxis());
  if (type.getRank() == 0 || !w.hasRoomFor(axes))
    return {};
  Value whole = w.fresh(vectorOf(axes, type.getElementType()));
  return w.create<ExtractOp>(whole, drawPosition(w, axes, 1));
}

static Value writeInsert(VectorWriter &w, StringRef, Value subject) {
  Axes axes = axesOf(subject.getType()), outer = axes;
  Type element = getElementTypeOrSelf(subject);
  outer.insert(outer.begin(), w.drawAxis());
  if (!axes.empty() && w.hasRoomFor(outer) && w.random.chance(0.3)) {
    Value dest = w.valueOf(vectorOf(outer, element));
    return w.create<InsertOp>(subject, dest, drawPosition(w, outer, 1));
  }
  size_t depth = drawDepth(w, axes);
  Value part =
      w.valueOf(vectorOrScalar(ArrayRef(axes).drop_front(depth), element));
  return w.create<InsertOp>(part, subject, drawPosition(w, axes, depth));
}

/// Inserts every row or element, in any order, into poison or another vector.
static Value insertAll(VectorWriter &w, VectorType type) {
  if (type.getRank() == 0 || type.getScalableDims().front() ||
      type.getDimSize(0) > 4)
    return {};
  Type part = vectorOrScalar(ArrayRef(axesOf(type)).drop_front(),
                             type.getElementType());
  Value whole = w.random.chance(0.5) ? Value(w.create<mlir::ub::PoisonOp>(type))
                                     : w.valueOf(type);
  for (int64_t row : w.drawPermutation(type.getDimSize(0)))
    whole = w.create<InsertOp>(w.valueOf(part), whole, row);
  return whole;
}

/// The elements of `vector` in row-major order, or those of one of its rows.
static SmallVector<Value> takeApart(VectorWriter &w, Value vector) {
  if (VectorType type = vectorTypeOf(vector);
      type.getRank() == 2 && w.policy.wants("lanes.any-row", 0.3)) {
    OpFoldResult row = w.position(type.getDimSize(0));
    return llvm::map_to_vector(
        llvm::seq(type.getDimSize(1)), [&](int64_t lane) -> Value {
          return w.create<ExtractOp>(
              vector,
              ArrayRef<OpFoldResult>{row, w.builder.getIndexAttr(lane)});
        });
  }
  if (w.random.chance(0.65))
    return SmallVector<Value>(w.create<ToElementsOp>(vector).getResults());
  SmallVector<Value> elements;
  (void)forEachIndex(vectorTypeOf(vector).getShape(), [&](Index lane) {
    elements.push_back(w.create<ExtractOp>(vector, lane));
    return success();
  });
  return elements;
}

/// Takes one vector or several apart, and builds another of their elements.
static Value writeRegrouping(VectorWriter &w, StringRef, Value subject) {
  VectorType type = vectorTypeOf(subject);
  if (type.getNumElements() > 12)
    return {};
  SmallVector<Value> elements = takeApart(w, subject);
  for (int more = w.random.pick({0, 0, 1, 2}); more > 0; --more)
    llvm::append_range(elements, takeApart(w, w.valueOf(type)));
  if (w.random.chance(0.5)) {
    w.random.shuffle(elements);
    elements[w.random.below(elements.size())] = w.random.pick(elements);
  }
  if (w.random.chance(0.5)) {
    elements.erase(elements.begin(),
                   elements.begin() + w.random.below(elements.size()));
    elements.truncate(w.random.between(1, elements.size()));
  }
  int64_t count = elements.size();
  Dims shape = {count};
  if (count == type.getNumElements() && w.random.chance(0.5))
    shape = Dims(type.getShape());
  else if (count % 2 == 0 && w.random.chance(0.25))
    shape = {2, count / 2};
  return w.create<FromElementsOp>(VectorType::get(shape, type.getElementType()),
                                  elements);
}

static Value ofScalars(VectorWriter &w, VectorType type) {
  if (type.isScalable() || type.getNumElements() > 8)
    return {};
  Type element = type.getElementType();
  SmallVector<Value> few, elements;
  for (int count = w.random.between(1, 3); count > 0; --count)
    few.push_back(w.valueOf(element));
  while (int64_t(elements.size()) < type.getNumElements())
    elements.push_back(w.random.pick(few));
  return w.create<FromElementsOp>(type, elements);
}

/// The numbers of the lanes; for a mask, those compared with a bound.
static Value laneNumbers(VectorWriter &w, VectorType type) {
  if (type.getRank() != 1)
    return {};
  VectorType indices = type.clone(w.builder.getIndexType());
  Value numbers = w.create<StepOp>(indices);
  if (!type.getElementType().isInteger(1))
    return w.scalars.convert(numbers, type);
  Value bound = w.random.chance(0.6)
                    ? w.scalars.number(
                          indices, w.random.between(-1, type.getDimSize(0) + 1))
                    : w.create<BroadcastOp>(indices, w.unknownIndex());
  if (w.random.chance(0.3))
    std::swap(numbers, bound);
  return w.create<arith::CmpIOp>(
      arith::CmpIPredicate(
          w.random.between(0, arith::getMaxEnumValForCmpIPredicate())),
      numbers, bound);
}

static Value writePrint(VectorWriter &w, StringRef, Value subject) {
  w.create<PrintOp>(subject);
  return subject;
}

//===----------------------------------------------------------------------===//
// Editing
//===----------------------------------------------------------------------===//

/// The vector in which an extract or insert names a position.
static VectorType wholeOf(Operation *op) {
  return vectorTypeOf(op->getOperand(isa<InsertOp>(op)));
}

/// Gives each number of the position the value `next(old, size)`.
template <typename OpT>
static bool movePosition(OpT op, function_ref<int64_t(int64_t, int64_t)> next) {
  Dims position(op.getStaticPosition());
  for (auto [number, size] : llvm::zip(position, wholeOf(op).getShape()))
    if (number >= 0)
      number = next(number, size);
  bool changes = ArrayRef(position) != op.getStaticPosition();
  op.setStaticPosition(position);
  return changes;
}

template <typename OpT>
static void addPositionHooks(Registry &registry) {
  OpModel &model = registry.model<OpT>();
  model.mutateBy(Change::Attribute, [](OpT op, Mutation &mutation) {
    return movePosition(
        op, [&](int64_t, int64_t size) { return mutation.random.below(size); });
  });
  model.refit = [](OpT op, ShapeRule) {
    movePosition(op, [](int64_t number, int64_t size) {
      return std::min(number, size - 1);
    });
    return success();
  };
}

static LogicalResult refitElements(FromElementsOp op, ShapeRule) {
  SmallVector<Value> old(op.getElements()), elements;
  for (int64_t i = 0; i < op.getType().getNumElements(); ++i)
    elements.push_back(old[i % old.size()]);
  op->setOperands(elements);
  return success();
}

void addElementOps(Registry &registry) {
  registry.define<ExtractOp>(extract);
  registry.define<InsertOp>(insert);
  registry.define<FromElementsOp>(fromElements);
  registry.define<ToElementsOp>(toElements);
  registry.define<StepOp>(step);
  registry.define<PrintOp>(print);
  registry.add<Recipe>({
      {feature::vectorExtract, 3, writeExtract, types::Any, Recipe::Dynamic},
      {feature::vectorInsert, 2.5, writeInsert, types::Any, Recipe::Dynamic},
      {feature::vectorToElements, 1.2, writeRegrouping},
      {featureOf<PrintOp>, 0.15, writePrint, types::I32 | types::F32, 0, 0, 2},
  });
  registry.add<Recipe>({{feature::vectorInsert, 0.6, insertAll},
                        {feature::vectorExtract, 1, ofLarger},
                        {feature::vectorFromElements, 0.8, ofScalars},
                        {feature::vectorStep, 0.6, laneNumbers}});

  addPositionHooks<ExtractOp>(registry);
  addPositionHooks<InsertOp>(registry);
  registry.model<FromElementsOp>().refit = refitElements;
  registry.add(PrintWriter{[](OpBuilder &builder, Value value) -> Operation * {
    return PrintOp::create(builder, value.getLoc(), value);
  }});
}

} // namespace passfuzz::dialects::vector
