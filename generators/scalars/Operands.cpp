//===- Operands.cpp - Operands, some with bounded ranges ------------------===//

#include "generators/scalars/Recipes.h"

namespace passfuzz::scalars {

int64_t drawLimit(Scalars &s, Type type) {
  if (s.random.chance(0.4))
    return s.random.between(1, 20);
  unsigned bits = s.random.pick({3, 7, 8, 15, 16, 31, 32});
  return (int64_t(1) << std::min(bits, widthOf(type) - 1)) -
         s.random.pick({1, 1, 0});
}

namespace {

Value extended(Scalars &s, StringRef, Type type) {
  unsigned width = s.random.pick({1, 8, 8, 8, 16, 32});
  if (width >= widthOf(type))
    return {};
  Value narrow = s.variable(integerLike(s, type, width));
  bool isSigned = s.random.chance(0.5);
  if (isIndex(type))
    return s.create(isSigned ? "arith.index_cast" : "arith.index_castui",
                    narrow, type);
  return s.create(isSigned ? "arith.extsi" : "arith.extui", narrow, type);
}

Value clamped(Scalars &s, StringRef, Type type) {
  int64_t high = drawLimit(s, type);
  int64_t low = s.random.pick<int64_t>({0, 1, -high, -high - 1, high - 3});
  Value value = s.variable(type);
  value = s.create("arith.maxsi", {value, s.number(type, low)});
  return s.create("arith.minsi", {value, s.number(type, high)});
}

Value limited(Scalars &s, StringRef, Type type) {
  StringRef name = s.random.pick<StringRef>(
      {"arith.andi", "arith.minui", "arith.remui", "arith.remsi"});
  Value value = s.variable(type);
  return s.create(name, {value, s.number(type, drawLimit(s, type))});
}

Value eitherConstant(Scalars &s, StringRef, Type type) {
  return s.create("arith.select", {s.condition(type), s.drawConstant(type),
                                   s.drawConstant(type)});
}

/// A range that touches the least or the greatest integer.
Value extreme(Scalars &s, StringRef, Type type) {
  ScalarType element = *ScalarType::of(type);
  int64_t slack = s.random.pick({0, 1, 5});
  Value value = s.variable(type);
  if (s.random.chance(0.5))
    return s.create("arith.minsi",
                    {value, s.number(type, element.least() + slack)});
  return s.create("arith.maxsi",
                  {value, s.number(type, element.greatest() - slack)});
}

constexpr Recipe rangeRecipes[] = {
    {"range.extended", 4, extended}, {"range.clamped", 1, clamped},
    {"range.limited", 2, limited},   {"range.either", 0.5, eitherConstant},
    {"range.extreme", 0.7, extreme},
};

} // namespace

Value tame(Scalars &s, Type type) {
  Value value = s.input ? s.input(type) : Value();
  return value ? value : s.number(type, s.random.between(1, 7));
}

Value subject(Scalars &s, Type type, Value other) {
  if (!isFloat(type) && widthOf(type) > 1 &&
      s.policy.wants("range.operand", 0.12)) {
    const Recipe &recipe = s.policy.choose(rangeRecipes);
    if (Value value = recipe.build(s, recipe.name, type))
      return value;
  }
  return s.variable(type, other);
}

SmallVector<Value, 2> operandPair(Scalars &s, Type type) {
  Value first = subject(s, type);
  if (s.random.chance(0.55))
    return {first, subject(s, type, first)};
  Value second = s.drawConstant(type);
  if (s.policy.wants("operand.all-constant", 0.06))
    return {s.drawConstant(type), second};
  if (s.random.chance(0.2))
    return {second, first};
  return {first, second};
}

Value compare(Scalars &s, Value left, Value right) {
  Location loc = s.builder.getUnknownLoc();
  if (isFloat(left.getType()))
    return arith::CmpFOp::create(
        s.builder, loc,
        arith::CmpFPredicate(
            s.random.between(0, arith::getMaxEnumValForCmpFPredicate())),
        left, right);
  return arith::CmpIOp::create(s.builder, loc,
                               arith::CmpIPredicate(s.random.between(
                                   0, arith::getMaxEnumValForCmpIPredicate())),
                               left, right);
}

Value withFlags(Value value, arith::IntegerOverflowFlags flags) {
  Operation *op = value.getDefiningOp();
  op->setInherentAttr(
      StringAttr::get(op->getContext(), "overflowFlags"),
      arith::IntegerOverflowFlagsAttr::get(op->getContext(), flags));
  return value;
}

} // namespace passfuzz::scalars
