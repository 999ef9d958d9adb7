//===- Float.cpp - Floats, by the rules of arith and math -----------------===//

#include "dialects/common/Elementwise.h"
#include "dialects/common/FloatRules.h"
#include "dialects/common/Functions.h"
#include "dialects/llvm/Families.h"
#include "dialects/llvm/Values.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace passfuzz::dialects::llvmir {

using namespace common;
using namespace LLVM;
using E = const Element &;

namespace {

/// An op of arith or math, and those that follow its rule. Either may be empty.
struct Namesakes {
  StringRef model, op;
  /// The function of the C library for doubles.
  StringRef function;
  unsigned arity = 1;
};

constexpr Namesakes namesakes[] = {
    {"arith.addf", "llvm.fadd"},
    {"arith.subf", "llvm.fsub"},
    {"arith.mulf", "llvm.fmul"},
    {"arith.divf", "llvm.fdiv"},
    {"arith.remf", "llvm.frem", "fmod", 2},
    {"arith.negf", "llvm.fneg"},
    {"arith.sitofp", "llvm.sitofp"},
    {"arith.fptosi", "llvm.fptosi"},
    {"arith.fptoui", "llvm.fptoui"},
    {"arith.maxnumf", "llvm.intr.maxnum", "fmax", 2},
    {"arith.minnumf", "llvm.intr.minnum", "fmin", 2},
    {"arith.maximumf", "llvm.intr.maximum"},
    {"arith.minimumf", "llvm.intr.minimum"},
    {"math.absf", "llvm.intr.fabs", "fabs"},
    {"math.acos", "llvm.intr.acos", "acos"},
    {"math.acosh", "", "acosh"},
    {"math.asin", "llvm.intr.asin", "asin"},
    {"math.asinh", "", "asinh"},
    {"math.atan", "llvm.intr.atan", "atan"},
    {"math.atan2", "llvm.intr.atan2", "atan2", 2},
    {"math.atanh", "", "atanh"},
    {"math.cbrt", "", "cbrt"},
    {"math.ceil", "llvm.intr.ceil", "ceil"},
    {"math.copysign", "llvm.intr.copysign", "copysign", 2},
    {"math.cos", "llvm.intr.cos", "cos"},
    {"math.cosh", "llvm.intr.cosh", "cosh"},
    {"math.erf", "", "erf"},
    {"math.erfc", "", "erfc"},
    {"math.exp", "llvm.intr.exp", "exp"},
    {"math.exp2", "llvm.intr.exp2", "exp2"},
    {"math.expm1", "", "expm1"},
    {"math.floor", "llvm.intr.floor", "floor"},
    {"math.fma", "llvm.intr.fma", "fma", 3},
    {"math.fpowi", "llvm.intr.powi"},
    {"math.log", "llvm.intr.log", "log"},
    {"math.log10", "llvm.intr.log10", "log10"},
    {"math.log1p", "", "log1p"},
    {"math.log2", "llvm.intr.log2", "log2"},
    {"math.powf", "llvm.intr.pow", "pow", 2},
    {"math.round", "llvm.intr.round", "round"},
    {"math.roundeven", "llvm.intr.roundeven", "roundeven"},
    {"math.roundeven", "llvm.intr.rint", "rint"},
    {"math.roundeven", "llvm.intr.nearbyint", "nearbyint"},
    {"math.rsqrt", "", "rsqrt"},
    {"math.sin", "llvm.intr.sin", "sin"},
    {"math.sinh", "llvm.intr.sinh", "sinh"},
    {"math.sqrt", "llvm.intr.sqrt", "sqrt"},
    {"math.tan", "llvm.intr.tan", "tan"},
    {"math.tanh", "llvm.intr.tanh", "tanh"},
    {"math.trunc", "llvm.intr.trunc", "trunc"},
};

} // namespace

static Scalar compareFloats(E e) {
  using enum FCmpPredicate;
  FCmpPredicate predicate = cast<FCmpOp>(e.op).getPredicate();
  auto among = [&](std::initializer_list<FCmpPredicate> predicates) {
    return predicate == _true || llvm::is_contained(predicates, predicate);
  };
  return floats::compare(
      e.a(), e.b(),
      {.less = among({olt, ole, one, ord, ult, ule, une}),
       .equal = among({oeq, ole, oge, ord, ueq, ule, uge}),
       .greater = among({ogt, oge, one, ord, ugt, uge, une}),
       .unordered = among({ueq, ugt, uge, ult, ule, une, uno})});
}

/// LLVM's run-time library may narrow in two steps, through f32.
static Scalar truncate(E e) {
  return join(
      roundResult(e.a(), e.result),
      roundResult(floats::round(e.a(), {ScalarType::F32, 32}), e.result));
}

static Scalar truncateWithMode(E e) {
  llvm::RoundingMode mode;
  switch (cast<ConstrainedFPTruncIntr>(e.op).getRoundingmode()) {
  case RoundingMode::TowardZero:
    mode = APFloat::rmTowardZero;
    break;
  case RoundingMode::TowardPositive:
    mode = APFloat::rmTowardPositive;
    break;
  case RoundingMode::TowardNegative:
    mode = APFloat::rmTowardNegative;
    break;
  case RoundingMode::NearestTiesToAway:
    mode = APFloat::rmNearestTiesToAway;
    break;
  default:
    return truncate(e);
  }
  // The mode is only a claim about the one in force, which nothing here sets.
  return join(truncate(e), floats::monotone(e.a(), [&](double x) {
                APFloat value(x);
                bool losesInfo = false;
                value.convert(e.result.semantics(), mode, &losesInfo);
                return value.convertToDouble();
              }));
}

/// A result that does not fit is unspecified, and no poison.
static Scalar roundToInteger(E e, double (*function)(double)) {
  Scalar whole = floats::step(floats::round(e.a(), e.type), function);
  double end = std::ldexp(1, e.result.width - 1);
  if (!whole.isExact() || !(whole.asFloat() >= -end && whole.asFloat() < end))
    return Scalar::openInteger(0);
  return e.wrap(int64_t(whole.asFloat()));
}

static Scalar isInClass(E e) {
  // The bits stand for a signalling NaN, a quiet one, and these ranges.
  double least = e.type.leastNormal(), most = e.type.greatestFinite();
  double below = std::nextafter(least, 0), tiny = std::nextafter(0.0, 1);
  const std::pair<double, double> ranges[] = {
      {-INFINITY, -INFINITY}, {-most, -least},     {-below, -tiny},
      {-0.0, -0.0},           {0.0, 0.0},          {tiny, below},
      {least, most},          {INFINITY, INFINITY}};
  Scalar x = floats::round(e.a(), e.type);
  uint32_t possible = x.mayBeNaN() ? 3 : 0;
  for (auto [position, range] : llvm::enumerate(ranges))
    if (!x.isNaN() && !orderedBefore(x.high(), range.first) &&
        !orderedBefore(range.second, x.low()))
      possible |= 4 << position;
  uint32_t wanted = possible & cast<IsFPClass>(e.op).getBit();
  Scalar result = Scalar::boolean(wanted != 0);
  return wanted == 0 || wanted == possible ? result : result.opened();
}

static Scalar scale(E e) {
  Scalar result = roundResult(
      floats::monotone(e.a(),
                       [&](double x) {
                         return std::ldexp(
                             x, std::clamp<int64_t>(e.y(), -5000, 5000));
                       }),
      e.type);
  return e.b().isOpen() ? result.opened() : result;
}

static Scalar powerOfTen(E e) {
  Scalar exact =
      floats::monotone(e.a(), [](double x) { return std::pow(10, x); });
  if (hasFastMath(e.op, arith::FastMathFlags::afn))
    return exact.opened();
  return roundResult(
      floats::widen(exact,
                    [&](double x) { return 6 * floats::ulp(x, e.type); }),
      e.type);
}

constexpr NamedRule rules[] = {
    {"llvm.fcmp", compareFloats},
    {"llvm.fpext", [](E e) { return e.a(); }},
    {"llvm.fptrunc", truncate},
    {"llvm.intr.experimental.constrained.fptrunc", truncateWithMode},
    {"llvm.intr.fmuladd",
     [](E e) { return multiplyAdd(e.all(), e.type, /*mayUnfuse=*/true); }},
    {"llvm.intr.is.fpclass", isInClass},
    {"llvm.intr.ldexp", scale},
    {"llvm.intr.exp10", powerOfTen},
    {"llvm.intr.lround", [](E e) { return roundToInteger(e, std::round); }},
    {"llvm.intr.llround", [](E e) { return roundToInteger(e, std::round); }},
    {"llvm.intr.lrint", [](E e) { return roundToInteger(e, std::nearbyint); }},
    {"llvm.intr.llrint", [](E e) { return roundToInteger(e, std::nearbyint); }},
};

static SmallVector<Attribute> classChoices(Operation *op) {
  using enum llvm::FPClassTest;
  if (!isa<IsFPClass>(op))
    return {};
  SmallVector<Attribute> choices;
  for (llvm::FPClassTest classes :
       {fcNan, fcInf, fcNegInf, fcZero, fcNegZero, fcSubnormal, fcNormal,
        fcFinite, fcPositive, fcNegative, fcNan | fcInf})
    choices.push_back(Builder(op->getContext()).getI32IntegerAttr(classes));
  return choices;
}

static LogicalResult unsignedToFloat(Interpreter &in, UIToFPOp op,
                                     const Meaning &plain) {
  if (failed(plain(in, op)))
    return failure();
  if (!op.getNonNeg())
    return success();
  Datum result = in.get(op.getResult());
  int64_t lane = 0;
  return give(in, op, mapLanes(in, op, op.getType(), [&](ArrayRef<Datum> x) {
                Datum converted = partOf(result, lane++);
                const Scalar &number = x[0].scalar();
                if (!number.isExact() || number.asInt() >= 0)
                  return converted;
                return Datum(in.poison(op, Twine(number.asInt()) +
                                               " is negative despite 'nneg'"));
              }));
}

/// sin or cos, as close as math asks them to be.
static Scalar wave(Operation *op, const Scalar &x, double (*function)(double)) {
  if (x.isPoison())
    return x;
  ScalarType type = typeOf(op->getOperand(0));
  Scalar value = Scalar::real(function(x.asFloat()));
  if (!x.isExact() || hasFastMath(op, arith::FastMathFlags::afn))
    return value.opened();
  return roundResult(
      floats::widen(value, [&](double y) { return 4 * floats::ulp(y, type); }),
      type);
}

static LogicalResult sineAndCosine(Interpreter &in, Operation *op) {
  Type pair = op->getResult(0).getType();
  return give(in, op, assemble(in, op, pair, [&](int64_t field) {
                return mapLanes(
                    in, op, typeOfPart(pair, field),
                    [&](ArrayRef<Datum> x) -> Datum {
                      return field == 0 ? wave(op, x[0].scalar(), std::sin)
                                        : wave(op, x[0].scalar(), std::cos);
                    });
              }));
}

static LogicalResult splitExponent(Interpreter &in, Operation *op) {
  Type pair = op->getResult(0).getType();
  return give(
      in, op, assemble(in, op, pair, [&](int64_t field) {
        Type type = typeOfPart(pair, field);
        return mapLanes(in, op, type, [&](ArrayRef<Datum> lanes) -> Datum {
          const Scalar &x = lanes[0].scalar();
          if (x.isPoison())
            return x;
          int exponent = 0;
          double fraction = std::frexp(x.asFloat(), &exponent);
          Scalar part =
              field == 0
                  ? Scalar::real(fraction)
                  : Scalar::integer(ScalarType::of(type)->wrap(exponent));
          return x.isExact() && (field == 0 || isFinite(x)) ? part
                                                            : part.opened();
        });
      }));
}

/// Adds `name`, a function of the C library on `width` bits.
static void addFunction(Registry &registry, std::string name, unsigned width,
                        const Namesakes &entry) {
  registry.add(
      LibraryFunction{std::move(name),
                      [=](Operation *call) {
                        auto fits = [&](Type type) {
                          return width == 32 ? type.isF32() : type.isF64();
                        };
                        return call->getNumOperands() == entry.arity &&
                               call->getNumResults() == 1 &&
                               llvm::all_of(call->getOperandTypes(), fits) &&
                               llvm::all_of(call->getResultTypes(), fits);
                      },
                      borrow(registry, entry.model)});
}

void addFloatOps(Registry &registry) {
  for (const Namesakes &entry : namesakes) {
    if (!entry.op.empty())
      registry.define(entry.op, borrow(registry, entry.model));
    if (entry.function.empty())
      continue;
    addFunction(registry, entry.function.str(), 64, entry);
    addFunction(registry, (entry.function + "f").str(), 32, entry);
  }
  addFloatRules(registry, rules);
  // Front ends also call intrinsics as functions.
  for (auto [name, arity] : {std::pair("lround", 1u),
                             {"llround", 1},
                             {"round", 1},
                             {"trunc", 1},
                             {"floor", 1},
                             {"ceil", 1},
                             {"fabs", 1},
                             {"sqrt", 1},
                             {"copysign", 2},
                             {"powi", 2},
                             {"ldexp", 2},
                             {"fma", 3}})
    registry.add(LibraryFunction{
        formatv("llvm.{0}", name),
        [arity](Operation *call) {
          return call->getNumOperands() == arity &&
                 call->getNumResults() == 1 &&
                 llvm::all_of(call->getOperandTypes(), ScalarType::of);
        },
        borrow(registry, formatv("llvm.intr.{0}", name).str())});
  registry.define<UIToFPOp>(
      [plain = borrow(registry, "arith.uitofp")](Interpreter &in, UIToFPOp op) {
        return unsignedToFloat(in, op, plain);
      });
  define(registry, "llvm.intr.sincos", sineAndCosine);
  define(registry, "llvm.intr.frexp", splitExponent);
  registry.add(Setting{"bit", classChoices});
  registry.add(Siblings{{"llvm.fadd", "llvm.fsub", "llvm.fmul", "llvm.fdiv"}});
}

} // namespace passfuzz::dialects::llvmir
