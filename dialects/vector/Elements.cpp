//===- Elements.cpp - Single elements and rows of vectors -----------------===//

#include "dialects/vector/Lanes.h"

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
  // The verifier compares only the ranks.
  if (failed(
          checkSameShape(in, op, shapeOf(in.get(op.getValueToStore())),
                         ArrayRef(dest.shape).drop_front(op.getNumIndices()))))
    return failure();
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
  if (op.getSource().getType().isScalable())
    return in.unsupported(op, "its vector is scalable");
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

void addElementOps(Registry &registry) {
  registry.define<ExtractOp>(extract);
  registry.define<InsertOp>(insert);
  registry.define<FromElementsOp>(fromElements);
  registry.define<ToElementsOp>(toElements);
  registry.define<StepOp>(step);
  registry.define<PrintOp>(print);
}

} // namespace passfuzz::dialects::vector
