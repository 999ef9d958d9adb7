//===- Statements.cpp - Statements on scalars alone -----------------------===//

#include "dialects/affine/generator/Statements.h"
#include "dialects/arith/Families.h"

namespace passfuzz::dialects::arith {

using namespace loops;

static bool computeSome(LoopWriter &w, Type type) {
  for (int64_t count = w.random.between(1, 2); count > 0; --count)
    w.scalars.compute(type);
  return true;
}

static bool onIntegers(LoopWriter &w) {
  return computeSome(w, w.element.isIntOrIndex() && w.random.chance(0.8)
                            ? w.element
                            : w.scalars.drawIntegerType());
}

/// Floats that end up in integers would lose most of what they show.
static bool onFloats(LoopWriter &w) {
  if (w.element.isFloat())
    return computeSome(w, w.element);
  return w.ownsSignature && w.here.depth == 0 &&
         computeSome(w, w.scalars.drawFloatType());
}

static bool onBooleans(LoopWriter &w) {
  w.scalars.condition(w.element);
  if (w.random.chance(0.5)) {
    w.scalars.condition(w.element);
    w.scalars.compute(w.builder.getI1Type());
  }
  return true;
}

static bool onCounter(LoopWriter &w) {
  if (w.here.counters.empty())
    return false;
  w.scalars.offer(w.scalars.convert(w.random.pick(w.here.counters), w.element));
  return computeSome(w, w.element);
}

void addStatements(Registry &registry) {
  registry.add<Recipe>({
      {feature::scalarIntegers, 3, onIntegers},
      {"scalar.floats", 1.5, onFloats},
      {"scalar.booleans", 0.5, onBooleans},
      {"scalar.counter", 2, onCounter},
  });
}

} // namespace passfuzz::dialects::arith
