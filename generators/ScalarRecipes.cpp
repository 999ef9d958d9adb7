//===- ScalarRecipes.cpp - The arith, math and index recipes --------------===//

#include "generators/Scalars.h"

#include "semantics/Inputs.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/TypeUtilities.h"

namespace passfuzz {
namespace {

struct Recipe {
  /// The name of the op, for a recipe of one op.
  StringRef name;
  double weight;
  /// Gives null, and writes nothing, if `type` does not suit it.
  Value (*build)(Scalars &s, StringRef name, Type type);
};

unsigned widthOf(Type type) { return ScalarType::of(type)->width; }
bool isIndex(Type type) { return getElementTypeOrSelf(type).isIndex(); }
bool isFloat(Type type) { return ScalarType::of(type)->isFloat(); }

Type shapedLike(Type type, Type element) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.clone(element) : element;
}

Type integerLike(Scalars &s, Type type, unsigned width) {
  return shapedLike(type, s.builder.getIntegerType(width));
}

/// A value from outside if there is one. Tame inputs are small and positive,
/// which suits every op; computed values may be anything.
Value tame(Scalars &s, Type type) {
  Value value = s.input ? s.input(type) : Value();
  return value ? value : s.number(type, s.random.between(1, 7));
}

//===----------------------------------------------------------------------===//
// Integers with bounded ranges
//===----------------------------------------------------------------------===//

/// Often next to a power of two, where a narrower type stops holding a value.
int64_t drawLimit(Scalars &s, Type type) {
  if (s.random.chance(0.4))
    return s.random.between(1, 20);
  unsigned bits = s.random.pick({3, 7, 8, 15, 16, 31, 32});
  return (int64_t(1) << std::min(bits, widthOf(type) - 1)) -
         s.random.pick({1, 1, 0});
}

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

/// The first operand of an op.
Value subject(Scalars &s, Type type, Value other = {}) {
  if (!isFloat(type) && widthOf(type) > 1 &&
      s.policy.wants("range.operand", 0.12)) {
    const Recipe &recipe = s.policy.choose(rangeRecipes);
    if (Value value = recipe.build(s, recipe.name, type))
      return value;
  }
  return s.variable(type, other);
}

/// Two operands, of which the first is seldom constant.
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

//===----------------------------------------------------------------------===//
// Single ops
//===----------------------------------------------------------------------===//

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

Value withFlags(Value value, arith::IntegerOverflowFlags flags) {
  Operation *op = value.getDefiningOp();
  op->setInherentAttr(
      StringAttr::get(op->getContext(), "overflowFlags"),
      arith::IntegerOverflowFlagsAttr::get(op->getContext(), flags));
  return value;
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

//===----------------------------------------------------------------------===//
// Chains that folders look for
//===----------------------------------------------------------------------===//

/// Two related ops in a row, often on the same second operand.
Value related(Scalars &s, StringRef, Type type) {
  static const std::vector<StringRef> integerGroups[] = {
      {"arith.addi", "arith.subi"},
      {"arith.addi", "arith.subi", "arith.muli"},
      {"arith.andi", "arith.ori", "arith.xori"},
      {"arith.maxsi", "arith.minsi", "arith.maxui", "arith.minui"}};
  static const std::vector<StringRef> floatGroups[] = {
      {"arith.addf", "arith.subf"},
      {"arith.mulf", "arith.divf"},
      {"arith.maximumf", "arith.minimumf", "arith.maxnumf", "arith.minnumf"}};
  std::vector<StringRef> group =
      isFloat(type) ? s.random.pick(floatGroups) : s.random.pick(integerGroups);
  StringRef name = s.random.pick(group);
  SmallVector<Value, 2> first = operandPair(s, type);
  SmallVector<Value, 2> second = {s.create(name, first),
                                  s.random.chance(0.4) ? s.random.pick(first)
                                                       : s.drawConstant(type)};
  if (s.random.chance(0.3))
    std::swap(second[0], second[1]);
  return s.create(s.random.chance(0.5) ? name : s.random.pick(group), second);
}

/// An op, then the op that would undo it but for rounding and overflow.
Value undone(Scalars &s, StringRef, Type type) {
  constexpr std::pair<StringRef, StringRef> pairs[] = {
      {"arith.muli", "arith.divsi"}, {"arith.muli", "arith.divui"},
      {"arith.divsi", "arith.muli"}, {"arith.muli", "arith.remsi"},
      {"arith.shli", "arith.shrsi"}, {"arith.shli", "arith.shrui"},
      {"arith.shrui", "arith.shli"}};
  auto [there, back] = s.random.pick(pairs);
  Value amount = tame(s, type);
  return s.create(
      back, {s.create(there, {subject(s, type, amount), amount}), amount});
}

Value unaryPair(Scalars &s, StringRef, Type type) {
  constexpr StringRef names[] = {"arith.negf", "math.absf",  "math.ceil",
                                 "math.floor", "math.trunc", "math.round"};
  Value value = s.create(s.random.pick(names), s.variable(type));
  return s.create(s.random.pick(names), value);
}

/// Ops with overflow flags and large constants, on a value that is first
/// clamped so that the flags hold for every input.
Value flagged(Scalars &s, StringRef, Type type) {
  ScalarType element = *ScalarType::of(type);
  bool isSigned = s.random.chance(0.7), upward = s.random.chance(0.5);
  auto draw = [&] {
    Flavor flavor = s.random.pick({Flavor::Wide, Flavor::Wide, Flavor::Small});
    return APInt(element.width, drawScalar(element, flavor, s.random).asInt(),
                 /*isSigned=*/true);
  };
  APInt ends[] = {draw(), APInt::getZero(element.width)};
  if (isSigned)
    ends[1].setSignBit();
  if (upward)
    ends[1].flipAllBits();
  Value value =
      s.create(isSigned ? (upward ? "arith.maxsi" : "arith.minsi")
                        : (upward ? "arith.maxui" : "arith.minui"),
               {s.variable(type), s.number(type, ends[0].getSExtValue())});

  using Checked = APInt (APInt::*)(const APInt &, bool &) const;
  constexpr std::tuple<StringRef, Checked, Checked> steps[] = {
      {"arith.addi", &APInt::sadd_ov, &APInt::uadd_ov},
      {"arith.subi", &APInt::ssub_ov, &APInt::usub_ov},
      {"arith.muli", &APInt::smul_ov, &APInt::umul_ov}};
  for (int attempt = 0, written = 0; attempt < 20 && written < 2; ++attempt) {
    auto [name, ifSigned, ifUnsigned] = s.random.pick(steps);
    Checked apply = isSigned ? ifSigned : ifUnsigned;
    APInt amount = draw();
    bool overflows[2];
    APInt first = (ends[0].*apply)(amount, overflows[0]);
    APInt second = (ends[1].*apply)(amount, overflows[1]);
    if (overflows[0] || overflows[1])
      continue;
    ends[0] = first;
    ends[1] = second;
    value = withFlags(
        s.create(name, {value, s.number(type, amount.getSExtValue())}),
        isSigned ? arith::IntegerOverflowFlags::nsw
                 : arith::IntegerOverflowFlags::nuw);
    ++written;
  }
  return value;
}

/// Casts through one or two other types.
Value roundTrip(Scalars &s, StringRef, Type type) {
  auto drawType = [&] {
    return shapedLike(type, s.random.chance(isFloat(type) ? 0.75 : 0.1)
                                ? s.drawFloatType()
                                : s.drawIntegerType());
  };
  Type start = s.random.chance(0.6) ? type : drawType();
  // An `index` input that is only cast may be large.
  Value value = s.input && s.random.chance(0.5) ? s.input(start) : Value();
  if (!value)
    value = s.variable(start);
  Type middle = drawType();
  if (middle == start || middle == type)
    middle = integerLike(s, type, widthOf(type) == 16 ? 8 : 16);
  return s.convert(s.convert(value, middle), type);
}

/// An op on two widened values, narrowed again.
Value widened(Scalars &s, StringRef, Type type) {
  if (widthOf(type) == 64)
    return {};
  Type wide = isFloat(type) ? shapedLike(type, s.builder.getF64Type())
                            : integerLike(s, type, 2 * widthOf(type));
  SmallVector<Value, 2> operands = operandPair(s, type);
  for (Value &operand : operands)
    operand = s.convert(operand, wide);
  if (isFloat(type))
    return s.convert(s.create("arith.mulf", operands), type);
  Value value = s.create(
      s.random.pick<StringRef>({"arith.muli", "arith.muli", "arith.addi",
                                "arith.andi", "arith.ori", "arith.xori"}),
      operands);
  if (s.random.chance(0.6))
    value =
        s.create(s.random.pick<StringRef>({"arith.shrui", "arith.shrsi"}),
                 {value, s.number(wide, widthOf(type) - s.random.below(2))});
  return s.convert(value, type);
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

/// A select between the values that its condition compares.
Value selectCompared(Scalars &s, StringRef, Type type) {
  SmallVector<Value, 2> arms = operandPair(s, type);
  Value condition = compare(s, arms[0], arms[1]);
  s.random.shuffle(arms);
  Value value = s.create("arith.select", {condition, arms[0], arms[1]});
  if (s.random.chance(0.7))
    return value;
  arms = {value, s.operand(type, value)};
  s.random.shuffle(arms);
  return s.create("arith.select", {condition, arms[0], arms[1]});
}

Value truthValue(Scalars &s, StringRef, Type type) {
  Type compared =
      s.random.chance(0.25) ? shapedLike(type, s.drawFloatType()) : type;
  return s.convert(s.condition(compared), type);
}

Value multiplyAdd(Scalars &s, StringRef, Type type) {
  Value product = binary(s, "arith.mulf", type);
  return s.create("arith.addf", {product, s.operand(type, product)});
}

constexpr Recipe integerRecipes[] = {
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
    {"math.ipowi", 0.3, integerPower},
    {"index.add", 2, onIndex<binary>},
    {"index.sub", 2, onIndex<binary>},
    {"index.mul", 2, onIndex<binary>},
    {"index.and", 1, onIndex<binary>},
    {"index.or", 1, onIndex<binary>},
    {"index.xor", 1, onIndex<binary>},
    {"index.maxs", 1, onIndex<binary>},
    {"index.mins", 1, onIndex<binary>},
    {"index.maxu", 1, onIndex<binary>},
    {"index.minu", 1, onIndex<binary>},
    {"index.divs", 1, onIndex<divide>},
    {"index.divu", 1, onIndex<divide>},
    {"index.rems", 1, onIndex<divide>},
    {"index.remu", 1, onIndex<divide>},
    {"index.ceildivs", 1, onIndex<divide>},
    {"index.ceildivu", 1, onIndex<divide>},
    {"index.floordivs", 1, onIndex<divide>},
    {"index.shl", 1, onIndex<shift>},
    {"index.shrs", 1, onIndex<shift>},
    {"index.shru", 1, onIndex<shift>},
    {"chain.related", 4, related},
    {"chain.undone", 1, undone},
    {"chain.flagged", 1.5, flagged},
    {"chain.round-trip", 3, roundTrip},
    {"chain.widened", 1, widened},
    {"chain.select-compared", 1.5, selectCompared},
    {"chain.truth-value", 2, truthValue},
};

constexpr Recipe floatRecipes[] = {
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
    {"math.rsqrt", 0.3, ofPositive},
    {"math.cbrt", 0.2, unary},
    {"math.exp", 0.3, unary},
    {"math.exp2", 0.3, unary},
    {"math.expm1", 0.2, unary},
    {"math.log", 0.3, ofPositive},
    {"math.log2", 0.2, ofPositive},
    {"math.log10", 0.2, ofPositive},
    {"math.log1p", 0.2, ofPositive},
    {"math.powf", 0.5, floatPower},
    {"math.fpowi", 0.4, floatPower},
    {"math.sin", 0.2, unary},
    {"math.cos", 0.2, unary},
    {"math.tan", 0.2, unary},
    {"math.asin", 0.2, ofFraction},
    {"math.acos", 0.2, ofFraction},
    {"math.atan", 0.2, unary},
    {"math.atan2", 0.2, binary},
    {"math.sinh", 0.2, unary},
    {"math.cosh", 0.2, unary},
    {"math.tanh", 0.3, unary},
    {"math.asinh", 0.2, unary},
    {"math.acosh", 0.2, ofPositive},
    {"math.atanh", 0.2, ofFraction},
    {"math.erf", 0.2, unary},
    {"chain.related", 3, related},
    {"chain.unary-pair", 1, unaryPair},
    {"chain.multiply-add", 1, multiplyAdd},
    {"chain.round-trip", 2, roundTrip},
    {"chain.widened", 0.5, widened},
    {"chain.select-compared", 1.5, selectCompared},
};

constexpr Recipe booleanRecipes[] = {
    {"arith.andi", 1, binary},     {"arith.ori", 1, binary},
    {"arith.xori", 1, binary},     {"arith.select", 1, select},
    {"chain.related", 1, related}, {"chain.select-compared", 1, selectCompared},
};

} // namespace

Value Scalars::condition(Type type) {
  Type boolean = integerLike(*this, type, 1);
  if (random.chance(0.4))
    for (Value value : llvm::reverse(pool))
      if (value.getType() == boolean)
        return value;
  if (policy.wants("operand.constant-condition", 0.05))
    return drawConstant(boolean);
  SmallVector<Value, 2> operands = operandPair(*this, type);
  Value value = compare(*this, operands[0], operands[1]);
  if (policy.wants("chain.negated", 0.1))
    value = create("arith.xori", {value, number(boolean, 1)});
  offer(value);
  return value;
}

Value Scalars::compute(Type type) {
  ArrayRef<Recipe> recipes = integerRecipes;
  if (isFloat(type))
    recipes = floatRecipes;
  else if (widthOf(type) < 8)
    recipes = booleanRecipes;

  Value value;
  for (int attempt = 0; attempt < 8 && !value; ++attempt) {
    const Recipe &recipe = policy.choose(recipes);
    value = recipe.build(*this, recipe.name, type);
  }
  if (!value)
    value = related(*this, {}, type);
  offer(value);
  return value;
}

std::vector<StringRef> scalarOps() {
  std::vector<StringRef> names = {"arith.constant",   "arith.cmpi",
                                  "arith.cmpf",       "arith.extsi",
                                  "arith.extui",      "arith.trunci",
                                  "arith.index_cast", "arith.index_castui",
                                  "arith.extf",       "arith.truncf"};
  for (const Recipe &recipe :
       llvm::concat<const Recipe>(integerRecipes, floatRecipes))
    if (!recipe.name.starts_with("chain.") &&
        !llvm::is_contained(names, recipe.name))
      names.push_back(recipe.name);
  return names;
}

} // namespace passfuzz
