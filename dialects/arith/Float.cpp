//===- Float.cpp - The float ops and casts of arith -----------------------===//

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

using floats::OnNaN;

/// Whether a product may be fused into a sum that uses it.
static bool mayFuse(const Element &e) {
  if (hasFastMath(e.op, FastMathFlags::contract))
    return true;
  return permits(e.in.options().rounding, Rounding::Approximated) &&
         llvm::any_of(e.op->getUsers(), llvm::IsaPred<AddFOp, SubFOp>);
}

static Scalar multiply(const Element &e) {
  Scalar product = floats::mul(e.a(), e.b());
  Scalar rounded = roundResult(product, e.type);
  if (!mayFuse(e))
    return rounded;
  // A fused sum sees the product unrounded, which a double holds unless the
  // operands are doubles too.
  if (e.type.kind != ScalarType::F64 || product.isNaN())
    return join(rounded, product);
  double a = e.a().asFloat(), b = e.b().asFloat();
  bool isExact =
      product.isExact() &&
      (a == 0 || b == 0 ||
       (std::abs(a * b) > 0x1p-900 && std::fma(a, b, -(a * b)) == 0));
  if (isExact)
    return rounded;
  return Scalar::range(
      product.asFloat(), std::nextafter(product.low(), -INFINITY),
      std::nextafter(product.high(), INFINITY), product.mayBeNaN());
}

static Scalar divide(const Element &e) {
  Scalar quotient = roundResult(floats::div(e.a(), e.b()), e.type);
  if (!hasFastMath(e.op, FastMathFlags::arcp | FastMathFlags::afn))
    return quotient;
  // A product with the reciprocal, itself perhaps an estimate.
  Scalar reciprocal =
      floats::widen(floats::div(Scalar::real(1), e.b()),
                    [&](double end) { return 4 * floats::ulp(end, e.type); });
  return join(
      quotient,
      roundResult(floats::mul(e.a(), roundResult(reciprocal, e.type)), e.type));
}

namespace {

using E = const Element &;

constexpr NamedRule rules[] = {
    {"arith.addf",
     [](E e) { return roundResult(floats::add(e.a(), e.b()), e.type); }},
    {"arith.subf",
     [](E e) { return roundResult(floats::sub(e.a(), e.b()), e.type); }},
    {"arith.mulf", multiply},
    {"arith.divf", divide},
    {"arith.remf",
     [](E e) {
       return roundResult(
           image(e.all(), false,
                 [](ArrayRef<double> v) { return std::fmod(v[0], v[1]); }),
           e.type);
     }},
    {"arith.negf",
     [](E e) { return roundResult(floats::negate(e.a()), e.type); }},
    {"arith.maximumf",
     [](E e) {
       return roundResult(floats::max(e.a(), e.b(), OnNaN::Propagate), e.type);
     }},
    {"arith.minimumf",
     [](E e) {
       return roundResult(floats::min(e.a(), e.b(), OnNaN::Propagate), e.type);
     }},
    {"arith.maxnumf",
     [](E e) { return roundResult(maxNumber(e.a(), e.b()), e.type); }},
    {"arith.minnumf",
     [](E e) { return roundResult(minNumber(e.a(), e.b()), e.type); }},
};

} // namespace

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

//===----------------------------------------------------------------------===//
// Repair, mutation and shrinking
//===----------------------------------------------------------------------===//

/// Flags can only be dropped: they would leave results open.
static SmallVector<Attribute> fastMathChoices(Operation *op) {
  auto flags = op->getAttrOfType<FastMathFlagsAttr>("fastmath");
  if (!flags || flags.getValue() == FastMathFlags::none)
    return {};
  return {FastMathFlagsAttr::get(op->getContext(), FastMathFlags::none)};
}

/// On integers, a float op becomes its counterpart.
template <typename IntegerOp>
static LogicalResult retypeAs(Operation *op, function_ref<Type(Type)>) {
  if (isa<FloatType>(getElementTypeOrSelf(op->getResult(0))))
    return success();
  IRRewriter rewriter(op);
  rewriter.replaceOpWithNewOp<IntegerOp>(op, op->getOperand(0),
                                         op->getOperand(1));
  return success();
}

void addFloatOps(Registry &registry) {
  addFloatRules(registry, rules);

  registry.add<Recipe>({
      {"arith.addf", 4, scalars::binary, types::Floats},
      {"arith.subf", 3, scalars::binary, types::Floats},
      {"arith.mulf", 4, scalars::binary, types::Floats},
      {"arith.divf", 2, scalars::binary, types::Floats},
      {"arith.remf", 0.7, scalars::binary, types::Floats},
      {"arith.negf", 1.5, scalars::unary, types::Floats},
      {"arith.maximumf", 1.2, scalars::binary, types::Floats},
      {"arith.minimumf", 1.2, scalars::binary, types::Floats},
      {"arith.maxnumf", 1.2, scalars::binary, types::Floats},
      {"arith.minnumf", 1.2, scalars::binary, types::Floats},
  });

  registry.model<AddFOp>().retype = retypeAs<AddIOp>;
  registry.model<SubFOp>().retype = retypeAs<SubIOp>;
  registry.model<MulFOp>().retype = retypeAs<MulIOp>;
  registry.add(Setting{"fastmath", fastMathChoices, /*isPromise=*/true});
  registry.add(Siblings{.names = {"arith.addf", "arith.subf", "arith.mulf",
                                  "arith.maximumf", "arith.minimumf",
                                  "arith.maxnumf", "arith.minnumf",
                                  "arith.divf", "math.copysign", "math.powf"}});
  registry.add(Siblings{.names = {"arith.negf", "math.absf", "math.floor",
                                  "math.ceil", "math.round", "math.roundeven",
                                  "math.trunc", "math.sqrt"}});
}

} // namespace passfuzz::dialects::arith
