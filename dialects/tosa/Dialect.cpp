//===- Dialect.cpp - Registering and lowering tosa ------------------------===//

#include "dialects/tosa/Families.h"
#include "passfuzz/LoweringStep.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/semantics/Scalar.h"

namespace passfuzz::dialects::tosa {

static void addLoweringSteps(Registry &registry) {
  using C = const Contents &;
  // Not tosa-to-linalg-pipeline, which canonicalizes. No step here makes a TOSA
  // op that an earlier one lowers, so the program as written decides on them
  // all.
  registry.add<LoweringStep>({
      {Level::Graphs, "tosa-optional-decompositions", "", Anchor::Functions,
       [](C c) { return c.has({"tosa.transpose_conv2d"}); }},
      {Level::Graphs, "tosa-to-scf", "", Anchor::Functions,
       [](C c) {
         return c.has({"tosa.cond_if", "tosa.while_loop", "tosa.scatter"});
       }},
      {Level::Graphs, "tosa-to-mlprogram", "", Anchor::Module,
       [](C c) { return c.has({"tosa.variable"}); }},
      {Level::Graphs, "tosa-to-linalg-named", "", Anchor::Functions,
       [](C c) {
         return c.has({"tosa.conv2d", "tosa.conv3d", "tosa.depthwise_conv2d",
                       "tosa.transpose_conv2d", "tosa.matmul",
                       "tosa.avg_pool2d", "tosa.max_pool2d", "tosa.transpose"});
       }},
      {Level::Graphs, "tosa-to-linalg", "", Anchor::Functions,
       [](C c) {
         return c.hasOtherThan(
             "tosa", {"tosa.const", "tosa.const_shape", "tosa.apply_scale",
                      "tosa.concat", "tosa.pad", "tosa.reshape", "tosa.slice"});
       }},
      {Level::Graphs, "tosa-to-tensor", "", Anchor::Functions,
       [](C c) {
         return c.hasOtherThan(
             "tosa", {"tosa.const", "tosa.const_shape", "tosa.apply_scale"});
       }},
      {Level::Graphs, "tosa-to-arith", "include-apply-rescale=true",
       Anchor::Functions,
       [](C c) { return c.hasOtherThan("tosa", {"tosa.const_shape"}); }},
      // The TOSA lowerings leave shape constants behind, unused.
      {Level::Leftovers, "cse", "", Anchor::Module,
       [](C c) { return c.has({"tosa.const_shape"}); }},
  });
}

void registerDialect(Registry &registry) {
  registry.add(LoadedDialect{"tosa"});
  registry.add(RangeCheckingDialect{"tosa"});
  registry.add(TypeModel{[](Type type) {
    return isa<shapeType>(type) ? std::optional(ScalarType::integer(64))
                                : std::nullopt;
  }});
  addChains(registry);
  addControlFlowOps(registry);
  addConversionOps(registry);
  addConvolutionOps(registry);
  addElementwiseBinaryOps(registry);
  addElementwiseUnaryOps(registry);
  addFourierOps(registry);
  addImageOps(registry);
  addIndexingOps(registry);
  addLayoutOps(registry);
  addPoolingOps(registry);
  addQuantizationOps(registry);
  addReductionOps(registry);
  addShapeOps(registry);
  addUncheckedRules(registry);
  addEdits(registry);
  addGenerator(registry);
  addPasses(registry);
  addLoweringSteps(registry);
}

} // namespace passfuzz::dialects::tosa
