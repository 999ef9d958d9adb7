//===- Dialect.cpp - Registering and lowering complex ---------------------===//

#include "dialects/complex/Families.h"
#include "dialects/complex/Features.h"
#include "passfuzz/Catalogue.h"
#include "passfuzz/LoweringStep.h"
#include "passfuzz/OracleHints.h"

namespace passfuzz::dialects::complex {

static bool isApproximated(Operation *op) {
  return isa_and_nonnull<ComplexDialect>(op->getDialect()) &&
         !isa<AddOp, BitcastOp, ConjOp, ConstantOp, CreateOp, EqualOp, ImOp,
              MulOp, NegOp, NotEqualOp, ReOp, SubOp>(op);
}

void registerDialect(Registry &registry) {
  registry.add(LoadedDialect{"complex"});
  addComplexOps(registry);
  // convert-to-llvm takes the ops that are left.
  registry.add(LoweringStep{
      Level::Routines, "convert-complex-to-standard", "", Anchor::Module,
      [](const Contents &c) {
        return c.hasOtherThan("complex",
                              {"complex.bitcast", "complex.constant",
                               "complex.create", "complex.im", "complex.re"});
      }});
  registry.add(
      PassEntry{.name = "convert-complex-to-standard",
                .workloads = {{"affine", {feature::complexExpression}}},
                .options = {{"", "complex-range=basic"}},
                // These ask for a division that may overflow.
                .rounding = Rounding::Approximated,
                .roundingOption = "complex-range=basic|none"});
  registry.add(LossyLowering{extremeComplex, isApproximated});
  registry.add(Dispute{"states no accuracy: the dialect does not say on which "
                       "range of numbers its ops must be right",
                       [](const DisputedFinding &finding) {
                         return finding.isWrongCode &&
                                finding.pass.starts_with(
                                    "convert-complex-to") &&
                                finding.hasOp(isApproximated);
                       }});
}

} // namespace passfuzz::dialects::complex
