//===- Integer.cpp - Functions of integers --------------------------------===//

#include "dialects/arith/generator/Operands.h"
#include "dialects/common/Elementwise.h"
#include "dialects/math/Families.h"
#include "passfuzz/OpModel.h"

namespace passfuzz::dialects::math {

using namespace common;
using namespace scalars;

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

using E = const Element &;

/// A negative power is 1 divided by the positive one, rounded toward zero.
static Scalar wrappingPower(const Element &e) {
  if (e.y() < 0 && e.x() != 1 && e.x() != -1)
    return e.wrap(0);
  uint64_t result = 1, square = e.x();
  for (uint64_t bits = e.uy(); bits; bits >>= 1, square *= square)
    if (bits & 1)
      result *= square;
  return e.wrap(result);
}

static FailureOr<Scalar> checkedPower(const Element &e) {
  bool mayDivideByZero = !e.a().isPoison() && !e.b().isPoison() &&
                         (e.a().isOpen() || e.x() == 0) &&
                         (e.b().isOpen() || e.y() < 0);
  if (!mayDivideByZero)
    return applyIntegerRule(e, wrappingPower);
  if (e.a().isOpen() || e.b().isOpen())
    return e.in.undecided(e.op, "open-power",
                          "it may raise zero to a negative power");
  return e.in.undefined(e.op, "zero is raised to the power " + Twine(e.y()));
}

constexpr NamedRule integerRules[] = {
    {"math.absi", [](E e) { return e.wrap(e.x() < 0 ? -e.ux() : e.ux()); }},
    {"math.ctlz",
     [](E e) { return e.wrap(e.type.width - llvm::bit_width(e.ux())); }},
    {"math.cttz",
     [](E e) {
       return e.wrap(std::min<int>(llvm::countr_zero(e.ux()), e.type.width));
     }},
    {"math.ctpop", [](E e) { return e.wrap(llvm::popcount(e.ux())); }},
};

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

static Value writeIntegerPower(ScalarWriter &s, StringRef name, Type type) {
  if (isIndex(type))
    return {};
  Value base = subject(s, type);
  return s.create(name, {base, s.number(type, s.random.between(0, 5))});
}

void addIntegerOps(Registry &registry) {
  addIntegerRules(registry, integerRules);
  registry.define("math.ipowi", [](Interpreter &in, Operation *op) {
    return mapElements(in, op, checkedPower);
  });

  registry.add<Recipe>({
      {"math.absi", 0.5, scalars::unary, types::Integers},
      {"math.ctlz", 0.5, scalars::unary, types::Integers},
      {"math.cttz", 0.4, scalars::unary, types::Integers},
      {"math.ctpop", 0.4, scalars::unary, types::Integers},
      {"math.ipowi", 0.5, writeIntegerPower, types::Integers},
  });
  registry.add(
      Siblings{.names = {"math.absi", "math.ctpop", "math.ctlz", "math.cttz"}});
}

} // namespace passfuzz::dialects::math
