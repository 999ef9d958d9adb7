//===- Dialect.cpp - Registering and lowering complex ---------------------===//

#include "dialects/complex/Families.h"
#include "dialects/complex/Features.h"
#include "passfuzz/Catalogue.h"
#include "passfuzz/LoweringStep.h"

namespace passfuzz::dialects::complex {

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
                .options = {{"", "complex-range=basic"}}});
}

} // namespace passfuzz::dialects::complex
