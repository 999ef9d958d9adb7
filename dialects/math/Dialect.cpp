//===- Dialect.cpp - Registering and lowering math ------------------------===//

#include "dialects/common/Shapes.h"
#include "dialects/math/Families.h"
#include "passfuzz/LoweringStep.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/Targets.h"
#include "passfuzz/semantics/Interpreter.h"

#include "mlir/IR/TypeUtilities.h"

namespace passfuzz::dialects::math {

/// Whether convert-math-to-libm takes all the math ops of `module`. It fails
/// otherwise, so it cannot be used for some ops alone.
static bool suitsLibm(Operation *module) {
  constexpr StringRef functions[] = {
      "absf",  "acos", "acosh", "asin",  "asinh",     "atan", "atan2",
      "atanh", "cbrt", "ceil",  "cos",   "cosh",      "erf",  "erfc",
      "exp",   "exp2", "expm1", "floor", "fma",       "log",  "log10",
      "log1p", "log2", "powf",  "round", "roundeven", "sin",  "sinh",
      "sqrt",  "tan",  "tanh",  "trunc"};
  return !anyOp(module, [&](Operation *op) {
    if (op->getName().getDialectNamespace() != "math")
      return false;
    Type type = op->getResult(0).getType();
    auto vector = dyn_cast<VectorType>(type);
    return !llvm::is_contained(functions, op->getName().stripDialect()) ||
           (vector && (vector.isScalable() || vector.getRank() == 0)) ||
           !isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(
               getElementTypeOrSelf(type));
  });
}

/// Further from 0, `log(1 + x)` is off by about one ulp.
static bool takesSmallLog1p(Interpreter &in, Operation *op) {
  auto isSmall = [](const Scalar &x) { return x.high() > -0.5 && x.low() < 1; };
  return isa<Log1pOp>(op) &&
         llvm::any_of(common::elementsOf(in.get(op->getOperand(0))), isSmall);
}

static bool losesDigits(Operation *op) {
  return isa<ExpM1Op>(op) && !suitsLibm(op->getParentOfType<ModuleOp>());
}

static void addLoweringSteps(Registry &registry) {
  using C = const Contents &;
  registry.add<LoweringStep>({
      {Level::Routines, "convert-math-to-funcs", "", Anchor::Module,
       [](C c) { return c.has({"math.ipowi"}); }},
      // convert-math-to-llvm computes exp(x) - 1, which is 0 for a small x.
      {Level::Math, "convert-math-to-libm", "", Anchor::Module,
       [](C c) { return c.has({"math.expm1"}) && suitsLibm(c.module); }},
      {Level::Math, "convert-math-to-llvm", "approximate-log1p=false",
       Anchor::Module, [](C c) { return c.has({"math"}); }},
      {Level::Math, "convert-math-to-libm", "", Anchor::Module,
       [](C c) { return c.has({"math"}); }},
  });
}

void registerDialect(Registry &registry) {
  registry.add(InexactDialect{"math"});
  registry.add(LoadedDialect{"math"});
  registry.add(LossyLowering{smallExpm1, losesDigits});
  registry.add(PassAssumption{.pass = "convert-math-to-llvm",
                              .rule = "no log1p is taken of a number near 0",
                              .isBrokenBy = takesSmallLog1p,
                              .unlessOption = "approximate-log1p=false"});
  registry.add(Dispute{
      "states no accuracy: the dialect does not say how many digits of a "
      "result must be right",
      [](const DisputedFinding &finding) {
        return finding.isWrongCode && finding.undefinedOp.empty() &&
               (finding.pass == "math-expand-ops"
                    ? finding.hasOp(llvm::IsaPred<SinhOp, CoshOp, TanhOp,
                                                  AsinhOp, AcoshOp, AtanhOp>)
                    : finding.pass.starts_with("convert-") &&
                          finding.hasOp(llvm::IsaPred<ExpM1Op, Log1pOp>));
      }});
  addFloatOps(registry);
  addIntegerOps(registry);
  addPasses(registry);
  addLoweringSteps(registry);
}

} // namespace passfuzz::dialects::math
