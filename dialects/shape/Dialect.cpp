//===- Dialect.cpp - Registering and lowering shape -----------------------===//

#include "dialects/shape/Families.h"
#include "passfuzz/Catalogue.h"
#include "passfuzz/LoweringStep.h"

namespace passfuzz::dialects::shape {

static void addPasses(Registry &registry) {
  registry.add<PassEntry>({
      {.name = "convert-shape-to-std",
       .workloads = {{"shape", {}, Stage::Source, 2},
                     {"shape",
                      {feature::extentsCount},
                      Stage::Source,
                      1,
                      "shape-to-shape-lowering"}},
       .standsAlone = true},
      {.name = "shape-to-shape-lowering",
       .workloads = {{"shape", {feature::extentsCount}}},
       .standsAlone = true},
      {.name = "convert-shape-constraints",
       .workloads = {{"shape", {feature::extentsConstraint}}},
       .standsAlone = true},
      {.name = "remove-shape-constraints",
       .workloads = {{"shape", {feature::extentsConstraint}}},
       .standsAlone = true},
  });
}

static void addLoweringSteps(Registry &registry) {
  using C = const Contents &;
  registry.add<LoweringStep>({
      {Level::Graphs, "convert-shape-constraints", "", Anchor::Module,
       [](C c) {
         return c.has({"shape.cstr_broadcastable", "shape.cstr_eq",
                       "shape.cstr_require"});
       }},
      // Nothing else inlines a region whose witness is known to hold.
      {Level::Graphs, "canonicalize", "", Anchor::Module,
       [](C c) { return c.has({"shape.assuming", "shape.const_witness"}); }},
      {Level::Graphs, "shape-to-shape-lowering", "", Anchor::Functions,
       [](C c) { return c.has({"shape.num_elements"}); }},
      {Level::Graphs, "convert-shape-to-std", "", Anchor::Module,
       [](C c) { return c.has({"shape"}); }},
  });
}

void registerDialect(Registry &registry) {
  addMeanings(registry);
  addExamples(registry);
  addGenerator(registry);
  addPasses(registry);
  addLoweringSteps(registry);
}

} // namespace passfuzz::dialects::shape
