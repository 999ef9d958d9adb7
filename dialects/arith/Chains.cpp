//===- Chains.cpp - Runs of ops that folders look for ---------------------===//

#include "dialects/arith/Families.h"
#include "dialects/arith/Features.h"
#include "dialects/arith/generator/Operands.h"
#include "passfuzz/semantics/Inputs.h"

namespace passfuzz::dialects::arith {

using namespace scalars;

namespace {

/// Two related ops in a row, often on the same second operand.
Value related(ScalarWriter &s, StringRef, Type type) {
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
Value undone(ScalarWriter &s, StringRef, Type type) {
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

Value unaryPair(ScalarWriter &s, StringRef, Type type) {
  constexpr StringRef names[] = {"arith.negf", "math.absf",  "math.ceil",
                                 "math.floor", "math.trunc", "math.round"};
  Value value = s.create(s.random.pick(names), s.variable(type));
  return s.create(s.random.pick(names), value);
}

/// Ops with overflow flags and large constants, on a value that is first
/// clamped so that the flags hold for every input.
Value flagged(ScalarWriter &s, StringRef, Type type) {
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
        isSigned ? IntegerOverflowFlags::nsw : IntegerOverflowFlags::nuw);
    ++written;
  }
  return value;
}

/// A sum or a product of values with so few bits that both flags hold.
Value roomy(ScalarWriter &s, StringRef, Type type) {
  bool isSum = s.random.chance(0.5);
  unsigned resultBits = s.random.pick({7, 8, 8, 16, 32});
  if (resultBits >= widthOf(type))
    return {};
  unsigned bits = isSum ? resultBits - 1 : resultBits / 2;
  SmallVector<Value, 2> operands;
  while (operands.size() < 2)
    operands.push_back(
        s.create("arith.andi",
                 {s.variable(type), s.number(type, (int64_t(1) << bits) - 1)}));
  using enum IntegerOverflowFlags;
  return withFlags(s.create(isSum ? "arith.addi" : "arith.muli", operands),
                   s.random.pick({nsw, nuw, nsw | nuw}));
}

/// Casts through one or two other types.
Value roundTrip(ScalarWriter &s, StringRef, Type type) {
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

/// Converts an integer that lies just off the middle of two floats, at times
/// through a wider float. It shows how often the value is rounded.
Value nearTie(ScalarWriter &s, StringRef, Type type) {
  unsigned precision =
      cast<FloatType>(getElementTypeOrSelf(type)).getFPMantissaWidth();
  int64_t tie = (int64_t(1) << precision | 2 * s.random.below(4) | 1)
                << s.random.between(1, 61 - precision);
  Type word = integerLike(s, type, 64);
  Value value = s.create("arith.addi",
                         {s.convert(s.variable(integerLike(s, type, 8)), word),
                          s.number(word, tie)});
  if (s.random.chance(0.6))
    value = s.convert(value, shapedLike(type, s.builder.getF64Type()));
  return s.convert(value, type);
}

/// An op on two widened values, narrowed again.
Value widened(ScalarWriter &s, StringRef, Type type) {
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

/// A select between the values that its condition compares.
Value selectCompared(ScalarWriter &s, StringRef, Type type) {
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

Value truthValue(ScalarWriter &s, StringRef, Type type) {
  Type compared =
      s.random.chance(0.25) ? shapedLike(type, s.drawFloatType()) : type;
  return s.convert(s.condition(compared), type);
}

Value multiplyAdd(ScalarWriter &s, StringRef, Type type) {
  Value product = s.create("arith.mulf", operandPair(s, type));
  SmallVector<Value, 2> terms = {product, s.operand(type, product)};
  s.random.shuffle(terms);
  Value sum = s.create("arith.addf", terms);
  // The flag on only one of the two allows nothing.
  if (s.policy.wants(feature::flagContract, 0.1))
    for (Value value : {product, sum})
      if (s.random.chance(0.85))
        value.getDefiningOp()->setAttr(
            "fastmath",
            FastMathFlagsAttr::get(type.getContext(), FastMathFlags::contract));
  return sum;
}

} // namespace

void addChains(Registry &registry) {
  registry.add<Recipe>({
      {"chain.related", 4, related, types::Integers},
      {"chain.undone", 1, undone, types::Integers},
      {feature::chainFlagged, 1.5, flagged, types::Integers},
      {"chain.roomy", 0.7, roomy, types::Integers},
      {feature::chainRoundTrip, 3, roundTrip, types::Integers},
      {"chain.widened", 1, widened, types::Integers},
      {"chain.select-compared", 1.5, selectCompared, types::Integers},
      {feature::chainTruthValue, 2, truthValue, types::Integers},
      {"chain.related", 3, related, types::Floats},
      {"chain.unary-pair", 1, unaryPair, types::Floats},
      {feature::chainMultiplyAdd, 1, multiplyAdd, types::Floats},
      {feature::chainRoundTrip, 2, roundTrip, types::Floats},
      {"chain.near-tie", 0.5, nearTie, types::Floats},
      {"chain.widened", 0.5, widened, types::Floats},
      {"chain.select-compared", 1.5, selectCompared, types::Floats},
      {"chain.related", 1, related, types::I1},
      {"chain.select-compared", 1, selectCompared, types::I1},
  });
}

} // namespace passfuzz::dialects::arith
