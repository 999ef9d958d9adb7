//===- Lanes.cpp - What the meanings of vector ops share ------------------===//

#include "dialects/vector/Lanes.h"

namespace passfuzz::dialects::vector {

using namespace common;

Dims resultShape(Interpreter &in, Operation *op) {
  auto type = dyn_cast<VectorType>(op->getResult(0).getType());
  return type ? in.shapeOf(type) : Dims();
}

LogicalResult setLanes(Interpreter &in, Operation *op,
                       function_ref<FailureOr<Scalar>(Index)> lane) {
  if (isa<VectorType>(op->getResult(0).getType()))
    return setResult(in, op, tabulate(in, op, resultShape(in, op), lane));
  return setResult(in, op, lane({}));
}

Scalar maskBit(Interpreter &in, Operation *op, Index lane) {
  MaskOp mask = maskAround(op);
  return mask ? in.tensor(mask.getMask()).at(lane) : Scalar::boolean(true);
}

Scalar selectLane(const Scalar &bit, const Scalar &on, const Scalar &off) {
  if (bit.isPoison())
    return bit;
  if (bit.isExact())
    return bit.asBool() ? on : off;
  return (on.isPoison() ? off : on).opened();
}

FailureOr<Destination> Destination::of(Interpreter &in, Operation *op,
                                       Value base) {
  Destination destination(in, op, base);
  if (in.get(base).isTensor()) {
    FailureOr<Tensor> copy = updatable(in, op, in.tensor(base));
    if (failed(copy))
      return failure();
    destination.copy = std::move(*copy);
  }
  return destination;
}

LogicalResult Destination::store(Index index, const Scalar &value) {
  if (!copy)
    return in->memory().store(op, in->memRef(base), index, value);
  if (failed(in->checkBounds(op, index, copy->shape)))
    return failure();
  copy->at(index) = value;
  return success();
}

LogicalResult Destination::finish() {
  if (!copy || op->getNumResults() == 0)
    return success();
  return in->set(Value(op->getResult(0)), std::move(*copy));
}

FailureOr<Combiner> combinerOf(Interpreter &in, Operation *op,
                               CombiningKind kind, ScalarType type) {
  using enum CombiningKind;
  struct Row {
    CombiningKind kind;
    bool isFloat;
    Combiner combiner;
  };
  constexpr Row rows[] = {
      {ADD, false, Combiner::addi},        {MUL, false, Combiner::muli},
      {MINUI, false, Combiner::minu},      {MINSI, false, Combiner::mins},
      {MAXUI, false, Combiner::maxu},      {MAXSI, false, Combiner::maxs},
      {AND, false, Combiner::andi},        {OR, false, Combiner::ori},
      {XOR, false, Combiner::xori},        {ADD, true, Combiner::addf},
      {MUL, true, Combiner::mulf},         {MINNUMF, true, Combiner::minnumf},
      {MAXNUMF, true, Combiner::maxnumf},  {MINIMUMF, true, Combiner::minimumf},
      {MAXIMUMF, true, Combiner::maximumf}};
  for (const Row &row : rows)
    if (row.kind == kind && row.isFloat == type.isFloat())
      return row.combiner;
  return in.unsupported(op, "its kind does not suit its elements");
}

void MaskedReduction::add(const Scalar &term, const Scalar &bit) {
  isOpen |= bit.isOpen();
  if (bit.isOpen() || (bit.isExact() && !bit.asBool()))
    return;
  const Scalar &counted = bit.isPoison() ? bit : term;
  if (terms)
    terms->add(counted);
  else
    terms.emplace(combiner, type, counted);
}

Scalar MaskedReduction::result() const {
  if (!terms)
    return anyValue(type);
  return isOpen ? terms->result().opened() : terms->result();
}

} // namespace passfuzz::dialects::vector
