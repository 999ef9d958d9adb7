//===- Arithmetic.cpp - Arithmetic and loops around vector ops ------------===//

#include "dialects/arith/generator/Operands.h"
#include "dialects/vector/VectorWriter.h"

namespace passfuzz::dialects::vector {

constexpr StringLiteral integerOps[] = {
    "arith.addi", "arith.subi", "arith.muli",  "arith.xori",
    "arith.andi", "arith.ori",  "arith.maxsi", "arith.minui"};
constexpr StringLiteral floatOps[] = {"arith.addf", "arith.subf", "arith.mulf",
                                      "arith.maximumf"};
// These are exact, and defined on all values.
constexpr StringLiteral integerFunctions[] = {"math.absi", "math.ctlz"};
constexpr StringLiteral floatFunctions[] = {"math.absf", "math.floor"};

Value combineLanes(VectorWriter &w, Value left, Value right) {
  ArrayRef<StringLiteral> ops = integerOps;
  if (getElementTypeOrSelf(left).isFloat())
    ops = floatOps;
  // The first few keep every change of an operand in sight.
  return w.scalars.create(
      w.random.pick(w.random.chance(0.6) ? ops.take_front(3) : ops),
      {left, right});
}

/// An op of one operand or two, whose result may have other elements.
static Value anyElementwise(VectorWriter &w, Value left, Value right) {
  if (w.random.chance(0.55))
    return combineLanes(w, left, right);
  if (w.random.chance(0.5))
    return w.scalars.convert(left,
                             vectorTypeOf(left).clone(w.drawAnyElement()));
  Value condition = w.random.chance(0.5)
                        ? scalars::compare(w.scalars, left, right)
                    : w.random.chance(0.3) ? w.argument(w.builder.getI1Type())
                                           : w.maskFor(left.getType());
  return w.create<arith::SelectOp>(condition, left, right);
}

static Value writeElementwise(VectorWriter &w, StringRef, Value subject) {
  return anyElementwise(w, subject, w.valueOf(subject.getType()));
}

static Value writeFunction(VectorWriter &w, StringRef, Value subject) {
  return w.scalars.create(w.random.pick(scalars::isFloat(subject.getType())
                                            ? floatFunctions
                                            : integerFunctions),
                          subject);
}

/// Rewrites move a broadcast or a transposition past an op whose operands all
/// have it.
static Value writeSink(VectorWriter &w, StringRef, Value subject) {
  Value left =
      w.apply(w.random.pick({feature::vectorBroadcast, feature::vectorTranspose,
                             feature::vectorShapeCast}),
              subject);
  if (!left)
    return {};
  if (w.random.chance(0.25))
    return anyElementwise(w, left, w.constant(left.getType()));
  Value other = w.valueOf(subject.getType());
  Operation *right = w.builder.clone(*left.getDefiningOp());
  right->setOperand(0, other);
  return anyElementwise(w, left, right->getResult(0));
}

static Value writeLoop(VectorWriter &w, StringRef, Value subject) {
  VectorType type = vectorTypeOf(subject);
  Value end =
      w.random.chance(0.5) ? w.unknownIndex() : w.index(w.random.between(0, 4));
  const Feature steps[] = {
      feature::vectorInsert,       feature::vectorInsertSlice,
      feature::vectorBroadcast,    feature::vectorShapeCast,
      feature::vectorTranspose,    feature::vectorShuffle,
      feature::vectorTransferWrite};
  return w.loop(end, 1, subject, [&](Value, Value carried) -> Value {
    // Only a row or a lane of the vector matters to the next trip.
    if (type.getRank() > 0 && !type.isScalable() && w.random.chance(0.25)) {
      Dims position;
      for (int64_t size :
           type.getShape().take_front(w.random.between(1, type.getRank())))
        position.push_back(w.random.below(size));
      Value part = w.create<ExtractOp>(carried, position);
      if (w.random.chance(0.6))
        part = combineLanes(w, part, w.valueOf(part.getType()));
      return w.create<BroadcastOp>(type, part);
    }
    Value next = w.apply(w.random.pick(steps), carried);
    if (!next || next.getType() != type)
      next = carried;
    return combineLanes(w, next, w.fresh(type));
  });
}

static Value ofComparison(VectorWriter &w, VectorType type) {
  if (!type.getElementType().isInteger(1))
    return {};
  Type compared = type.clone(w.drawElement());
  Value left = w.valueOf(compared);
  return scalars::compare(w.scalars, left, w.valueOf(compared));
}

static Value ofConstant(VectorWriter &w, VectorType type) {
  // Folders look for masks that are all set, or all clear.
  if (type.getElementType().isInteger(1) && w.random.chance(0.5))
    return w.scalars.number(type, w.random.chance(0.6));
  return w.constant(type);
}

void addArithmetic(Registry &registry) {
  using types::Numbers;
  constexpr unsigned scalable = Recipe::Dynamic;
  registry.add<Recipe>({
      {feature::lanesElementwise, 3, writeElementwise, Numbers, scalable},
      {"lanes.function", 0.3, writeFunction, Numbers, scalable},
      {feature::chainSink, 1, writeSink, Numbers, scalable},
      {feature::lanesLoop, 0.6, writeLoop, Numbers, scalable},
  });
  registry.add<Recipe>({
      {"lanes.argument", 4,
       [](VectorWriter &w, VectorType type) { return w.argument(type); }},
      {"lanes.constant", 2, ofConstant},
      {"lanes.comparison", 1, ofComparison, types::I1},
  });
  registry.add(WrittenOps::by<VectorWriter>(
      {std::begin(integerOps), std::end(integerOps)}));
  registry.add(
      WrittenOps::by<VectorWriter>({std::begin(floatOps), std::end(floatOps)}));
  for (ArrayRef<StringLiteral> names :
       {ArrayRef(integerFunctions), ArrayRef(floatFunctions)})
    registry.add(WrittenOps::by<VectorWriter>({names.begin(), names.end()}));
}

} // namespace passfuzz::dialects::vector
