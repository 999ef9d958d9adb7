//===- Operands.cpp - Operands, some with bounded ranges ------------------===//

#include "dialects/arith/generator/Operands.h"

namespace passfuzz::dialects::scalars {

int64_t drawLimit(ScalarWriter &s, Type type) {
  if (s.random.chance(0.4))
    return s.random.between(1, 20);
  unsigned bits = s.random.pick({3, 7, 8, 15, 16, 31, 32});
  return (int64_t(1) << std::min(bits, widthOf(type) - 1)) -
         s.random.pick({1, 1, 0});
}

namespace {

Value extended(ScalarWriter &s, StringRef, Type type) {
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

Value clamped(ScalarWriter &s, StringRef, Type type) {
  int64_t high = drawLimit(s, type);
  int64_t low = s.random.pick<int64_t>({0, 1, -high, -high - 1, high - 3});
  Value value = s.variable(type);
  value = s.create("arith.maxsi", {value, s.number(type, low)});
  return s.create("arith.minsi", {value, s.number(type, high)});
}

Value limited(ScalarWriter &s, StringRef, Type type) {
  StringRef name = s.random.pick<StringRef>(
      {"arith.andi", "arith.minui", "arith.remui", "arith.remsi"});
  Value value = s.variable(type);
  return s.create(name, {value, s.number(type, drawLimit(s, type))});
}

Value eitherConstant(ScalarWriter &s, StringRef, Type type) {
  return s.create("arith.select", {s.condition(type), s.drawConstant(type),
                                   s.drawConstant(type)});
}

/// A range that touches the least or the greatest integer.
Value extreme(ScalarWriter &s, StringRef, Type type) {
  ScalarType element = *ScalarType::of(type);
  int64_t slack = s.random.pick({0, 1, 5});
  Value value = s.variable(type);
  if (s.random.chance(0.5))
    return s.create("arith.minsi",
                    {value, s.number(type, element.least() + slack)});
  return s.create("arith.maxsi",
                  {value, s.number(type, element.greatest() - slack)});
}

/// A way to write an integer with a bounded range.
struct Form {
  StringRef name;
  double weight;
  Value (*build)(ScalarWriter &s, StringRef name, Type type);
};

constexpr Form rangeForms[] = {
    {"range.extended", 4, extended},     {"range.clamped", 1, clamped},
    {feature::rangeLimited, 2, limited}, {"range.either", 0.5, eitherConstant},
    {"range.extreme", 0.7, extreme},
};

} // namespace

Value tame(ScalarWriter &s, Type type) {
  Value value = s.input ? s.input(type) : Value();
  return value ? value : s.number(type, s.random.between(1, 7));
}

Value subject(ScalarWriter &s, Type type, Value other) {
  if (!isFloat(type) && widthOf(type) > 1 &&
      s.policy.wants(feature::rangeOperand, 0.12)) {
    const Form &form = s.policy.choose(rangeForms);
    if (Value value = form.build(s, form.name, type))
      return value;
  }
  return s.variable(type, other);
}

SmallVector<Value, 2> operandPair(ScalarWriter &s, Type type) {
  Value first = subject(s, type);
  if (s.random.chance(0.55))
    return {first, subject(s, type, first)};
  Value second = s.drawConstant(type);
  if (s.policy.wants(feature::operandAllConstant, 0.06))
    return {s.drawConstant(type), second};
  if (s.random.chance(0.2))
    return {second, first};
  return {first, second};
}

Value compare(ScalarWriter &s, Value left, Value right) {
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

Value unary(ScalarWriter &s, StringRef name, Type type) {
  if (isIndex(type))
    return {};
  return s.create(name, s.policy.wants(feature::operandAllConstant, 0.06)
                            ? s.drawConstant(type)
                            : subject(s, type));
}

Value binary(ScalarWriter &s, StringRef name, Type type) {
  return s.create(name, operandPair(s, type));
}

Value ternary(ScalarWriter &s, StringRef name, Type type) {
  SmallVector<Value, 3> operands(operandPair(s, type));
  operands.push_back(s.operand(type, operands[0]));
  return s.create(name, operands);
}

} // namespace passfuzz::dialects::scalars
