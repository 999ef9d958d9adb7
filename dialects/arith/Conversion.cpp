//===- Conversion.cpp - Casts to, from and between floats -----------------===//

#include "dialects/arith/Families.h"
#include "dialects/arith/generator/Operands.h"
#include "dialects/common/Elementwise.h"
#include "dialects/common/FloatRules.h"
#include "passfuzz/Editing.h"

namespace passfuzz::dialects::arith {

using namespace common;
using namespace scalars;

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

using E = const Element &;

constexpr ScalarType f32 = {ScalarType::F32, 32};

/// Under `contract` it may cancel against a truncf, also one that other folds
/// bring next to it, and so give any value that rounds to its operand.
static Scalar extendFloat(const Element &e) {
  if (!hasFastMath(e.op, FastMathFlags::contract) || e.a().isNaN())
    return e.a();
  if (std::isinf(e.a().low()) || std::isinf(e.a().high()))
    return e.a().opened();
  return floats::widen(
      e.a(), [&](double end) { return floats::ulp(end, e.type) / 2; });
}

static double toDouble(APFloat value) {
  bool losesInfo = false;
  value.convert(APFloat::IEEEdouble(), APFloat::rmNearestTiesToEven,
                &losesInfo);
  return value.convertToDouble();
}

static llvm::RoundingMode toLLVM(RoundingMode mode) {
  switch (mode) {
  case RoundingMode::to_nearest_even:
    return APFloat::rmNearestTiesToEven;
  case RoundingMode::downward:
    return APFloat::rmTowardNegative;
  case RoundingMode::upward:
    return APFloat::rmTowardPositive;
  case RoundingMode::toward_zero:
    return APFloat::rmTowardZero;
  case RoundingMode::to_nearest_away:
    return APFloat::rmNearestTiesToAway;
  }
  llvm_unreachable("unknown rounding mode");
}

static Scalar truncateFloat(const Element &e) {
  auto op = dyn_cast<TruncFOp>(e.op);
  if (auto mode = op ? op.getRoundingmode() : std::nullopt)
    return roundResult(e.a(), e.result, toLLVM(*mode));
  // LLVM's run-time library may narrow in two steps, through f32.
  return join(roundResult(e.a(), e.result),
              roundResult(floats::round(e.a(), f32), e.result));
}

template <typename Int>
static Scalar integerToFloat(const Element &e, Int value) {
  if (e.result.kind == ScalarType::F64)
    return Scalar::real(double(value));
  Scalar single = Scalar::real(float(value));
  if (e.result.kind == ScalarType::F32)
    return single;
  APFloat direct(e.result.semantics());
  direct.convertFromAPInt(APInt(64, uint64_t(value)), std::is_signed_v<Int>,
                          APFloat::rmNearestTiesToEven);
  return join(Scalar::real(toDouble(direct)), floats::round(single, e.result));
}

/// The result type holds the integers from `least` up to but not `end`.
static Scalar floatToInteger(const Element &e, double least, double end) {
  double low = std::trunc(e.a().low()), high = std::trunc(e.a().high());
  if (e.a().isNaN() || high < least || low >= end)
    return e.poison(formatv("{0} does not fit in {1} i{2}", e.a().str(e.type),
                            least < 0 ? "a signed" : "an unsigned",
                            unsigned(e.result.width)));
  if (low < least || high >= end) {
    e.in.exempt({Exemption::Undecided, "open-conversion"});
    return e.in.poison(e.op,
                       "the float rule leaves open whether the operand fits",
                       Fault::Undecided);
  }
  double nominal = std::trunc(e.a().asFloat());
  Scalar result = e.wrap(std::isnan(nominal) ? 0 : Wide(nominal));
  return low == high && !e.a().mayBeNaN() ? result : result.opened();
}

/// All NaNs are one value here, so the bits of one are not known.
static Scalar bitcast(const Element &e) {
  Scalar result = Scalar::fromBits(e.a().toBits(e.type), e.result);
  bool known = e.a().isExact() && !(e.type.isFloat() && e.a().mayBeNaN());
  return known ? result : result.opened();
}

/// A scale is first rounded to a power of two. The documentation rounds it to
/// the nearest and the lowering toward zero, so any other gives an open result.
static Scalar scaled(const Element &e, ScalarType work,
                     Scalar (*apply)(const Scalar &, const Scalar &)) {
  Scalar exact = apply(e.a(), e.b());
  if (e.a().isNaN() || e.b().isNaN())
    return exact;
  int exponent = 0;
  if (!e.b().isExact() || std::frexp(e.b().asFloat(), &exponent) != 0.5 ||
      std::abs(exponent - 1) > 126)
    return roundResult(exact, e.result).opened();
  // The documented steps round the scale, and then the result, to `work`.
  Scalar stepwise = roundResult(apply(e.a(), roundResult(e.b(), work)), work);
  return join(roundResult(stepwise, e.result), roundResult(exact, e.result));
}

static Scalar scaleAndTruncate(const Element &e) {
  Scalar result = scaled(e, e.type, floats::div);
  auto mode = cast<ScalingTruncFOp>(e.op).getRoundingmode();
  return mode && *mode != RoundingMode::to_nearest_even ? result.opened()
                                                        : result;
}

constexpr NamedRule rules[] = {
    {"arith.scaling_extf",
     [](E e) { return scaled(e, e.result, floats::mul); }},
    {"arith.scaling_truncf", scaleAndTruncate},
    {"arith.extf", extendFloat},
    {"arith.truncf", truncateFloat},
    {"arith.fptosi",
     [](E e) {
       double end = std::ldexp(1, e.result.width - 1);
       return floatToInteger(e, -end, end);
     }},
    {"arith.fptoui",
     [](E e) { return floatToInteger(e, 0, std::ldexp(1, e.result.width)); }},
    {"arith.bitcast", bitcast},
    {"tensor.bitcast", bitcast},
};

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

static Value writeFromFloat(ScalarWriter &s, StringRef name, Type type) {
  if (isIndex(type))
    return {};
  return s.create(name, tame(s, shapedLike(type, s.drawFloatType())), type);
}

static Value writeFromInteger(ScalarWriter &s, StringRef name, Type type) {
  unsigned width = s.random.pick({1, 8, 16, 32, 32, 64});
  return s.create(name, subject(s, integerLike(s, type, width)), type);
}

/// The scale is a power of two.
static Value writeScaling(ScalarWriter &s, StringRef name, Type type) {
  Type narrow = shapedLike(type, s.builder.getF16Type()),
       wide = shapedLike(type, s.builder.getF32Type());
  bool extends = name == "arith.scaling_extf";
  if (type != (extends ? wide : narrow))
    return {};
  Value value = s.variable(extends ? narrow : wide);
  return s.create(name, {value, s.number(wide, 1 << s.random.below(5))}, type);
}

static Value writeBitcast(ScalarWriter &s, StringRef name, Type type) {
  Type bits = integerLike(s, type, widthOf(type));
  return s.create(name,
                  s.random.chance(0.3) ? s.create(name, s.variable(type), bits)
                                       : s.variable(bits),
                  type);
}

//===----------------------------------------------------------------------===//
// Repair, mutation and shrinking
//===----------------------------------------------------------------------===//

/// Turns an extension or truncation into the one that its types now call for.
static LogicalResult retype(Operation *op, function_ref<Type(Type)>) {
  Value source = op->getOperand(0);
  Type type = op->getResult(0).getType();
  unsigned from = getElementTypeOrSelf(source).getIntOrFloatBitWidth();
  unsigned to = getElementTypeOrSelf(type).getIntOrFloatBitWidth();
  bool truncates = isa<TruncIOp, TruncFOp>(op);
  if (source.getType() != type) {
    if (truncates == (to < from))
      return success();
    bool isFloat = isa<FloatType>(getElementTypeOrSelf(type));
    StringRef name = truncates ? (isFloat ? "arith.extf" : "arith.extsi")
                               : (isFloat ? "arith.truncf" : "arith.trunci");
    OpBuilder builder(op);
    source =
        builder.create(op->getLoc(), builder.getStringAttr(name), source, type)
            ->getResult(0);
  }
  op->getResult(0).replaceAllUsesWith(source);
  op->erase();
  return success();
}

static SmallVector<Attribute> roundingChoices(Operation *op) {
  if (!isa<TruncFOp>(op))
    return {};
  SmallVector<Attribute> choices = {Attribute()};
  for (uint32_t mode = 0; mode <= getMaxEnumValForRoundingMode(); ++mode)
    choices.push_back(
        RoundingModeAttr::get(op->getContext(), RoundingMode(mode)));
  return choices;
}

void addConversionOps(Registry &registry) {
  addFloatRules(registry, rules);
  addIntegerRules(
      registry,
      {{"arith.sitofp", [](E e) { return integerToFloat(e, e.x()); }},
       {"arith.uitofp", [](E e) { return integerToFloat(e, e.ux()); }}});

  registry.add<Recipe>({
      {"arith.fptosi", 0.4, writeFromFloat, types::Integers},
      {"arith.fptoui", 0.3, writeFromFloat, types::Integers},
      {"arith.sitofp", 0.7, writeFromInteger, types::Floats},
      {"arith.uitofp", 0.7, writeFromInteger, types::Floats},
      {"arith.scaling_extf", 0.1, writeScaling, types::F32},
      {"arith.scaling_truncf", 2, writeScaling, types::F16},
      {"arith.bitcast", 0.3, writeBitcast, types::Floats},
  });

  for (OpModel *model :
       modelsOf<ExtSIOp, ExtUIOp, TruncIOp, ExtFOp, TruncFOp>(registry))
    model->retype = retype;
  registry.add(Setting{"roundingmode", roundingChoices});
  registry.add(Siblings{.names = {"arith.sitofp", "arith.uitofp"}});
  registry.add(Siblings{.names = {"arith.fptosi", "arith.fptoui"}});
}

} // namespace passfuzz::dialects::arith
