//===- SingleOps.cpp - The arith, math and index ops ----------------------===//

#include "generators/scalars/Recipes.h"

namespace passfuzz::scalars {
namespace {

Value unary(Scalars &s, StringRef name, Type type) {
  if (isIndex(type))
    return {};
  return s.create(name, s.policy.wants("operand.all-constant", 0.06)
                            ? s.drawConstant(type)
                            : subject(s, type));
}

Value binary(Scalars &s, StringRef name, Type type) {
  return s.create(name, operandPair(s, type));
}

Value ternary(Scalars &s, StringRef name, Type type) {
  SmallVector<Value, 3> operands(operandPair(s, type));
  operands.push_back(s.operand(type, operands[0]));
  return s.create(name, operands);
}

Value select(Scalars &s, StringRef name, Type type) {
  SmallVector<Value, 2> arms = operandPair(s, type);
  return s.create(name, {s.condition(type), arms[0], arms[1]});
}

/// An op that may promise not to overflow.
Value wrapping(Scalars &s, StringRef name, Type type) {
  using Flags = arith::IntegerOverflowFlags;
  if (!s.policy.wants("operand.overflow-flags", 0.1))
    return binary(s, name, type);
  Flags flags =
      s.random.pick({Flags::nsw, Flags::nuw, Flags::nsw | Flags::nuw});
  return withFlags(s.create(name, {tame(s, type), tame(s, type)}),
                   name == "arith.subi" ? Flags::nsw : flags);
}

Value divide(Scalars &s, StringRef name, Type type) {
  Value dividend = subject(s, type), divisor;
  if (s.random.chance(0.3))
    divisor = tame(s, type);
  else if (s.random.chance(0.2))
    divisor =
        s.create("arith.ori", {subject(s, type, dividend), s.number(type, 1)});
  else if (s.random.chance(0.2))
    divisor = s.number(type, drawLimit(s, type));
  else
    divisor =
        s.number(type, s.random.pick({1, 2, 3, 4, 5, 7, 8, -1, -2, -3, -5}));
  return s.create(name, {dividend, divisor});
}

Value shift(Scalars &s, StringRef name, Type type) {
  // An `index` may be 32 bits wide elsewhere, so folders stop at 31.
  int64_t most = isIndex(type) ? 31 : widthOf(type) - 1;
  Value value = subject(s, type), amount;
  if (s.random.chance(0.2))
    amount = tame(s, type);
  else if (s.random.chance(0.3))
    amount =
        s.create("arith.andi", {s.variable(type, value), s.number(type, most)});
  else
    amount =
        s.number(type, s.random.pick<int64_t>({0, 1, 2, 3, most / 2, most}));
  return s.create(name, {value, amount});
}

/// An op whose second result is the carry or the high half.
Value twoResults(Scalars &s, StringRef name, Type type) {
  if (isIndex(type))
    return {};
  OperationState state(s.builder.getUnknownLoc(), name);
  state.addOperands(operandPair(s, type));
  state.addTypes(
      {type, name == "arith.addui_extended" ? integerLike(s, type, 1) : type});
  Operation *op = s.builder.create(state);
  if (s.random.chance(0.6))
    s.offer(op->getResult(0));
  return s.convert(op->getResult(1), type);
}

Value integerPower(Scalars &s, StringRef name, Type type) {
  if (isIndex(type))
    return {};
  Value base = subject(s, type);
  return s.create(name, {base, s.number(type, s.random.between(0, 5))});
}

template <auto Build>
Value onIndex(Scalars &s, StringRef name, Type type) {
  return type.isIndex() ? Build(s, name, type) : Value();
}

Value fromFloat(Scalars &s, StringRef name, Type type) {
  if (isIndex(type))
    return {};
  return s.create(name, tame(s, shapedLike(type, s.drawFloatType())), type);
}

Value fromInteger(Scalars &s, StringRef name, Type type) {
  unsigned width = s.random.pick({1, 8, 16, 32, 32, 64});
  return s.create(name, subject(s, integerLike(s, type, width)), type);
}

Value bitcast(Scalars &s, StringRef name, Type type) {
  return s.create(name, s.variable(integerLike(s, type, widthOf(type))), type);
}

/// A function that is NaN below zero.
Value ofPositive(Scalars &s, StringRef name, Type type) {
  Value value = s.variable(type);
  return s.create(name,
                  s.random.chance(0.5) ? s.create("math.absf", value) : value);
}

/// A function that is NaN outside -1..1.
Value ofFraction(Scalars &s, StringRef name, Type type) {
  Value value = s.variable(type);
  return s.create(name, s.create("arith.divf", {value, s.number(type, 16)}));
}

Value floatPower(Scalars &s, StringRef name, Type type) {
  Type exponentType = name == "math.fpowi" ? integerLike(s, type, 32) : type;
  Value base = s.variable(type);
  Value exponent = s.random.chance(0.5) && exponentType == type
                       ? s.operand(type, base)
                       : s.number(exponentType, s.random.between(-3, 5));
  return s.create(name, {base, exponent}, type);
}

constexpr Recipe integerTable[] = {
    {"arith.addi", 4, wrapping},
    {"arith.subi", 3, wrapping},
    {"arith.muli", 3, wrapping},
    {"arith.andi", 1, binary},
    {"arith.ori", 1, binary},
    {"arith.xori", 1.5, binary},
    {"arith.maxsi", 1, binary},
    {"arith.minsi", 1, binary},
    {"arith.maxui", 1, binary},
    {"arith.minui", 1, binary},
    {"arith.divsi", 1, divide},
    {"arith.divui", 1, divide},
    {"arith.remsi", 1, divide},
    {"arith.remui", 1, divide},
    {"arith.ceildivsi", 1, divide},
    {"arith.ceildivui", 1, divide},
    {"arith.floordivsi", 1, divide},
    {"arith.shli", 1, shift},
    {"arith.shrsi", 1, shift},
    {"arith.shrui", 1, shift},
    {"arith.select", 1.5, select},
    {"arith.addui_extended", 0.5, twoResults},
    {"arith.mulsi_extended", 0.5, twoResults},
    {"arith.mului_extended", 0.5, twoResults},
    {"arith.fptosi", 0.4, fromFloat},
    {"arith.fptoui", 0.3, fromFloat},
    {"math.absi", 0.5, unary},
    {"math.ctlz", 0.5, unary},
    {"math.cttz", 0.4, unary},
    {"math.ctpop", 0.4, unary},
    {"math.ipowi", 0.5, integerPower},
    {"index.add", 3, onIndex<binary>},
    {"index.sub", 3, onIndex<binary>},
    {"index.mul", 3, onIndex<binary>},
    {"index.and", 2, onIndex<binary>},
    {"index.or", 2, onIndex<binary>},
    {"index.xor", 2, onIndex<binary>},
    {"index.maxs", 2, onIndex<binary>},
    {"index.mins", 2, onIndex<binary>},
    {"index.maxu", 2, onIndex<binary>},
    {"index.minu", 2, onIndex<binary>},
    {"index.divs", 2, onIndex<divide>},
    {"index.divu", 2, onIndex<divide>},
    {"index.rems", 2, onIndex<divide>},
    {"index.remu", 2, onIndex<divide>},
    {"index.ceildivs", 2, onIndex<divide>},
    {"index.ceildivu", 2, onIndex<divide>},
    {"index.floordivs", 2, onIndex<divide>},
    {"index.shl", 2, onIndex<shift>},
    {"index.shrs", 2, onIndex<shift>},
    {"index.shru", 2, onIndex<shift>},
};

constexpr Recipe floatTable[] = {
    {"arith.addf", 4, binary},
    {"arith.subf", 3, binary},
    {"arith.mulf", 4, binary},
    {"arith.divf", 2, binary},
    {"arith.remf", 0.7, binary},
    {"arith.negf", 1.5, unary},
    {"arith.maximumf", 1.2, binary},
    {"arith.minimumf", 1.2, binary},
    {"arith.maxnumf", 1.2, binary},
    {"arith.minnumf", 1.2, binary},
    {"arith.select", 1.5, select},
    {"arith.sitofp", 0.7, fromInteger},
    {"arith.uitofp", 0.7, fromInteger},
    {"arith.bitcast", 0.3, bitcast},
    {"math.absf", 1, unary},
    {"math.copysign", 0.7, binary},
    {"math.fma", 0.7, ternary},
    {"math.ceil", 0.7, unary},
    {"math.floor", 0.7, unary},
    {"math.round", 0.7, unary},
    {"math.roundeven", 0.7, unary},
    {"math.trunc", 0.7, unary},
    {"math.sqrt", 0.5, ofPositive},
    {"math.rsqrt", 0.5, ofPositive},
    {"math.cbrt", 0.5, unary},
    {"math.exp", 0.5, unary},
    {"math.exp2", 0.5, unary},
    {"math.expm1", 0.5, unary},
    {"math.log", 0.5, ofPositive},
    {"math.log2", 0.5, ofPositive},
    {"math.log10", 0.5, ofPositive},
    {"math.log1p", 0.5, ofPositive},
    {"math.powf", 0.5, floatPower},
    {"math.fpowi", 0.4, floatPower},
    {"math.sin", 0.5, unary},
    {"math.cos", 0.5, unary},
    {"math.tan", 0.5, unary},
    {"math.asin", 0.5, ofFraction},
    {"math.acos", 0.5, ofFraction},
    {"math.atan", 0.5, unary},
    {"math.atan2", 0.5, binary},
    {"math.sinh", 0.5, unary},
    {"math.cosh", 0.5, unary},
    {"math.tanh", 0.5, unary},
    {"math.asinh", 0.5, unary},
    {"math.acosh", 0.5, ofPositive},
    {"math.atanh", 0.5, ofFraction},
    {"math.erf", 0.5, unary},
};

constexpr Recipe booleanTable[] = {
    {"arith.andi", 1, binary},
    {"arith.ori", 1, binary},
    {"arith.xori", 1, binary},
    {"arith.select", 1, select},
};

} // namespace

Family singleOps() { return {booleanTable, integerTable, floatTable}; }

} // namespace passfuzz::scalars
