//===- Float.cpp - Floats, and their extended instructions ----------------===//

// The specification leaves accuracy to the client API. The ops here are held to
// that of their counterparts in arith and math.

#include "dialects/common/Elementwise.h"
#include "dialects/common/FloatRules.h"
#include "dialects/common/Reduction.h"
#include "dialects/spirv/Families.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVAttributes.h"

namespace passfuzz::dialects::spirv {

using namespace common;
using E = const Element &;

constexpr std::pair<StringRef, StringRef> sameAs[] = {
    {"spirv.FAdd", "arith.addf"},
    {"spirv.FSub", "arith.subf"},
    {"spirv.FMul", "arith.mulf"},
    {"spirv.VectorTimesScalar", "arith.mulf"},
    {"spirv.FDiv", "arith.divf"},
    {"spirv.FRem", "arith.remf"},
    {"spirv.FNegate", "arith.negf"},
    {"spirv.ConvertFToS", "arith.fptosi"},
    {"spirv.ConvertFToU", "arith.fptoui"},
    {"spirv.ConvertSToF", "arith.sitofp"},
    {"spirv.ConvertUToF", "arith.uitofp"},
    {"spirv.IsNan", "math.isnan"},
    {"spirv.IsInf", "math.isinf"},
    {"spirv.IsFinite", "math.isfinite"},
    {"spirv.CL.fmax", "arith.maxnumf"},
    {"spirv.CL.fmin", "arith.minnumf"},
    {"spirv.CL.atan2", "math.atan2"},
    {"spirv.CL.erf", "math.erf"},
    {"spirv.CL.fma", "math.fma"},
    {"spirv.CL.round", "math.round"},
};

namespace {

/// A function of math, and its names in the two sets of extended instructions.
struct Function {
  StringRef math, gl, cl;
  /// In GLSL's set, the result is undefined outside the function's domain.
  bool isPartial = false;
};

constexpr Function functions[] = {
    {"math.absf", "FAbs", "fabs"},
    {"math.acos", "Acos", "acos", true},
    {"math.acosh", "Acosh", "acosh", true},
    {"math.asin", "Asin", "asin", true},
    {"math.asinh", "Asinh", "asinh"},
    {"math.atan", "Atan", "atan"},
    {"math.atanh", "Atanh", "atanh", true},
    {"math.ceil", "Ceil", "ceil"},
    {"math.cos", "Cos", "cos"},
    {"math.cosh", "Cosh", "cosh"},
    {"math.exp", "Exp", "exp"},
    {"math.exp2", "Exp2", ""},
    {"math.floor", "Floor", "floor"},
    {"math.log", "Log", "log", true},
    {"math.log2", "Log2", "", true},
    {"math.powf", "Pow", "pow", true},
    {"math.roundeven", "RoundEven", "rint"},
    {"math.rsqrt", "InverseSqrt", "rsqrt", true},
    {"math.sin", "Sin", "sin"},
    {"math.sinh", "Sinh", "sinh"},
    {"math.sqrt", "Sqrt", "sqrt", true},
    {"math.tan", "Tan", "tan"},
    {"math.tanh", "Tanh", "tanh"},
};

} // namespace

/// Opens each element of the result that is not finite, or that is a power of
/// a base that is not positive.
static LogicalResult openOutsideDomain(Interpreter &in, Operation *op) {
  Datum whole = in.get(op->getResult(0));
  size_t position = 0;
  return mapElements(in, op, [&](E e) {
    const Scalar &result =
        whole.isScalar() ? whole.scalar() : whole.tensor().elements[position++];
    bool isInside =
        result.isPoison() ||
        (isFinite(result) && (e.arity == 1 || e.a().low() > 0 ||
                              (e.a().low() == 0 && e.b().low() > 0)));
    return isInside ? result : result.opened();
  });
}

/// Which operand it gives is undefined if one is a NaN.
template <Scalar (*ofNumbers)(const Scalar &, const Scalar &)>
static Scalar extremum(const Scalar &a, const Scalar &b) {
  Scalar result = ofNumbers(a, b);
  return a.mayBeNaN() || b.mayBeNaN() ? join(result, Scalar::real(NAN))
                                      : result;
}

/// The remainder with the sign of the divisor.
static Scalar modulo(E e) {
  double a = e.a().asFloat(), b = e.b().asFloat(), rest = std::fmod(a, b);
  if (rest != 0 && (rest < 0) != (b < 0))
    rest += b;
  Scalar result = withEitherZero(roundResult(Scalar::real(rest), e.type));
  return e.a().isExact() && e.b().isExact() && std::isfinite(rest)
             ? result
             : result.opened();
}

static llvm::RoundingMode toLLVM(mlir::spirv::FPRoundingMode mode) {
  switch (mode) {
  case mlir::spirv::FPRoundingMode::RTE:
    return APFloat::rmNearestTiesToEven;
  case mlir::spirv::FPRoundingMode::RTZ:
    return APFloat::rmTowardZero;
  case mlir::spirv::FPRoundingMode::RTP:
    return APFloat::rmTowardPositive;
  case mlir::spirv::FPRoundingMode::RTN:
    return APFloat::rmTowardNegative;
  }
  llvm_unreachable("unknown rounding mode");
}

constexpr NamedRule rules[] = {
    {"spirv.FConvert",
     [](E e) {
       if (auto mode = e.op->getAttrOfType<mlir::spirv::FPRoundingModeAttr>(
               "fp_rounding_mode"))
         return roundResult(e.a(), e.result, toLLVM(mode.getValue()));
       // A run-time library may narrow in two steps, through f32.
       Scalar direct = roundResult(e.a(), e.result);
       return e.result.width >= 32
                  ? direct
                  : join(direct, roundResult(floats::round(
                                                 e.a(), {ScalarType::F32, 32}),
                                             e.result));
     }},
    {"spirv.FMod", modulo},
    {"spirv.GL.FMax", [](E e) { return extremum<maxNumber>(e.a(), e.b()); }},
    {"spirv.GL.FMin", [](E e) { return extremum<minNumber>(e.a(), e.b()); }},
    {"spirv.GL.FClamp",
     [](E e) {
       Scalar result =
           extremum<minNumber>(extremum<maxNumber>(e.a(), e.b()), e.c());
       return result.mayBeNaN() || e.b().high() > e.c().low() ? result.opened()
                                                              : result;
     }},
    {"spirv.GL.FSign",
     [](E e) {
       Scalar sign = floats::step(
           e.a(), [](double x) { return double((x > 0) - (x < 0)); });
       return e.a().mayBeNaN() ? sign.opened() : withEitherZero(sign);
     }},
    {"spirv.GL.Fma",
     [](E e) { return multiplyAdd(e.all(), e.type, /*mayUnfuse=*/true); }},
    // A half may round either way.
    {"spirv.GL.Round",
     [](E e) {
       return join(floats::step(e.a(), [](double x) { return std::round(x); }),
                   floats::step(e.a(), [](double x) {
                     return std::abs(x - std::trunc(x)) == 0.5 ? std::trunc(x)
                                                               : std::round(x);
                   }));
     }},
    {"spirv.Ordered",
     [](E e) { return floats::compare(e.a(), e.b(), {true, true, true}); }},
    {"spirv.Unordered",
     [](E e) { return floats::compare(e.a(), e.b(), {.unordered = true}); }},
};

static void addComparisons(Registry &registry) {
  constexpr std::pair<StringRef, floats::Orderings> relations[] = {
      {"Equal", {.equal = true}},
      {"NotEqual", {.less = true, .greater = true}},
      {"LessThan", {.less = true}},
      {"LessThanEqual", {.less = true, .equal = true}},
      {"GreaterThan", {.greater = true}},
      {"GreaterThanEqual", {.equal = true, .greater = true}}};
  for (auto [relation, accepted] : relations) {
    for (StringRef prefix : {"spirv.FOrd", "spirv.FUnord"}) {
      accepted.unordered = prefix.ends_with("Unord");
      registry.define((prefix + relation).str(),
                      [accepted](Interpreter &in, Operation *op) {
                        return mapElements(in, op, [&](E e) {
                          return applyFloatRule(e, [&](E e) {
                            return floats::compare(e.a(), e.b(), accepted);
                          });
                        });
                      });
    }
  }
}

static LogicalResult dot(Interpreter &in, Operation *op) {
  const Tensor &a = in.tensor(op->getOperand(0)),
               &b = in.tensor(op->getOperand(1));
  std::optional<Reduction> sum;
  for (auto [x, y] : llvm::zip(a.elements, b.elements)) {
    Scalar product = combine(Combiner::mulf, a.type, x, y);
    if (sum)
      sum->add(product);
    else
      sum.emplace(Combiner::addf, a.type, product);
  }
  return in.set(Value(op->getResult(0)), sum->result());
}

void addFloatOps(Registry &registry) {
  borrowMeanings(registry, sameAs);
  addFloatRules(registry, rules);
  addComparisons(registry);
  registry.define("spirv.Dot", dot);
  for (const Function &function : functions) {
    Meaning meaning = registry.findModel(function.math)->meaning;
    if (!function.cl.empty())
      registry.define(("spirv.CL." + function.cl).str(), meaning);
    if (function.isPartial)
      meaning = [meaning](Interpreter &in, Operation *op) {
        return failed(meaning(in, op)) ? failure() : openOutsideDomain(in, op);
      };
    registry.define(("spirv.GL." + function.gl).str(), meaning);
  }
}

} // namespace passfuzz::dialects::spirv
