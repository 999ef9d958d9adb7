//===- Passes.cpp - The catalogue of linalg passes ------------------------===//

#include "dialects/common/Workloads.h"
#include "dialects/linalg/Families.h"
#include "dialects/linalg/Features.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "passfuzz/OracleHints.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace passfuzz::dialects::linalg {

using namespace common;

/// Whether `op` leaves elements of an output as they were, for others to read.
static bool writesInPart(Operation *op) {
  auto generic = dyn_cast<mlir::linalg::GenericOp>(op);
  return generic &&
         llvm::any_of(generic.getDpsInitsMutable(), [&](OpOperand &output) {
           return !generic.getMatchingIndexingMap(&output)
                       .isProjectedPermutation() &&
                  (!isa<TensorType>(output.get().getType()) ||
                   !llvm::all_of(generic.getTiedOpResult(&output).getUsers(),
                                 llvm::IsaPred<ShapedDimOpInterface>));
         });
}

/// The verifier rules that out where it can see the sizes.
static bool mayDropTile(Operation *op) {
  auto unpack = dyn_cast<mlir::linalg::UnPackOp>(op);
  return unpack && !(unpack.getSourceType().hasStaticShape() &&
                     unpack.getDestType().hasStaticShape());
}

static void addDisputes(Registry &registry) {
  registry.add(Dispute{"dropped tile: the pass may assume that a linalg.unpack "
                       "of dynamic sizes uses every tile",
                       [](const DisputedFinding &finding) {
                         return finding.isWrongCode &&
                                finding.hasOp(mayDropTile);
                       }});
  registry.add(Dispute{"partial write: the pass may assume that a "
                       "linalg.generic writes all of its output",
                       [](const DisputedFinding &finding) {
                         return finding.isWrongCode &&
                                finding.hasOp(writesInPart);
                       }});
}

void addPasses(Registry &registry) {
  addDisputes(registry);
  const std::vector<Workload> lookalikes = {
      onTensors({feature::lookalike}, 3),
      onTensors({feature::lookalikeContraction}, 2),
      onTensors({feature::lookalikeConvolution, Feature("lookalike.spread")},
                1.5),
      onTensors({feature::lookalikeConvolution, feature::namedCasts}),
      onTensors({feature::generic}, 0.5),
      loweredTosa(0.5)};
  const std::vector<Workload> named = {
      onTensors({feature::named, feature::category}, 3), loweredTosa(0.5)};

  registry.add<PassEntry>({
      {.name = "linalg-generalize-named-ops", .workloads = named},
      {.name = "linalg-specialize-generic-ops", .workloads = lookalikes},
      {.name = "linalg-morph-ops",
       .workloads = {onTensors({feature::named, feature::category,
                                feature::lookalike},
                               3),
                     loweredTosa(0.5)},
       .options = {{"named-to-category", "named-to-generic", "generic-to-named",
                    "category-to-generic",
                    "named-to-category category-to-generic"}}},
      // Without block factors it does nothing.
      {.name = "linalg-block-pack-matmul",
       .workloads =
           {onTensors({feature::namedMatmul, feature::namedBatchMatmul}, 3),
            onTensors({feature::fusionContraction, feature::scaleMedium}),
            onTensors({feature::lookalikeContraction})},
       .options = {{"block-factors=2,2,2", "block-factors=2,3,4",
                    "block-factors=4,1,2", "block-factors=3,2,1"},
                   {"", "", "", "allow-padding=false"},
                   {"", "", "", "mnk-padded-multiples=4,2,3"},
                   {"", "", "mnk-order=1,0,2", "mnk-order=2,0,1",
                    "mnk-order=1,2,0"},
                   {"", "", "lhs-transpose-outer-blocks"},
                   {"", "", "lhs-transpose-inner-blocks"},
                   {"", "", "rhs-transpose-outer-blocks=false"},
                   {"", "", "rhs-transpose-inner-blocks=false"}}},
      {.name = "simplify-depthwise-conv",
       .workloads = {onTensors({feature::namedDepthwiseMultiplied}, 3),
                     {"tosa",
                      {featureOf<mlir::tosa::DepthwiseConv2DOp>},
                      Stage::Linalg,
                      1}}},
      {.name = "convert-elementwise-to-linalg",
       .workloads = {onTensors({feature::arithOnTensors})}},
      {.name = "convert-tensor-to-linalg",
       .workloads = {onTensors({feature::layoutPad}, 3), loweredTosa(0.2)}},
      {.name = "linalg-fuse-elementwise-ops",
       .workloads =
           {onTensors({feature::generic}, 3),
            onTensors({feature::generic, feature::reshape, feature::source}, 2),
            onTensors({feature::fusionElementwise, feature::fusionReduction,
                       feature::mapCompound, feature::bodyIndex}),
            onTensors({Feature("buffers.read-early")}, 0.5),
            {"linalg", {}, Stage::Source, 1, "linalg-generalize-named-ops"},
            loweredTosa(1.5)}},
      {.name = "linalg-fold-unit-extent-dims",
       .workloads = {onTensors({feature::generic, feature::shapeUnit}, 3),
                     onTensors({feature::shapeUnit, feature::layout,
                                feature::subset, feature::lookalike},
                               2),
                     loweredTosa(1)},
       .options = {{"", "use-rank-reducing-slices"}}},
      {.name = "linalg-inline-scalar-operands",
       .workloads = {onTensors({feature::generic, feature::input,
                                feature::mapConstant},
                               3),
                     loweredTosa(0.3)}},
      {.name = "linalg-fold-into-elementwise",
       .workloads = {onTensors({feature::category, feature::mapPermuted})}},
      {.name = "linalg-detensorize",
       .workloads = {onTensors(
                         {feature::genericParallel, feature::shapeScalar}),
                     {"linalg",
                      {feature::control, feature::shapeScalar},
                      Stage::Source,
                      0.5,
                      "convert-scf-to-cf"}},
       .options = {{"aggressive-mode", "aggressive-mode", "aggressive-mode",
                    ""}}},
      {.name = "convert-linalg-to-loops",
       .workloads = bufferized(PASSFUZZ_BUFFERIZE)},
      {.name = "convert-linalg-to-affine-loops",
       .workloads = bufferized(PASSFUZZ_BUFFERIZE)},
      {.name = "convert-linalg-to-parallel-loops",
       .workloads = bufferized(PASSFUZZ_BUFFERIZE)},
  });
}

} // namespace passfuzz::dialects::linalg
