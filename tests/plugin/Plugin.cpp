//===- Plugin.cpp - Registers the planted passes --------------------------===//

#include "Planted.h"

#include "mlir/Dialect/Affine/Transforms/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "mlir/Transforms/Passes.h"

using namespace planted;

namespace {

class PlantedPass : public PassWrapper<PlantedPass, OperationPass<>> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PlantedPass)

  explicit PlantedPass(PassSpec spec) : spec(std::move(spec)) {}

  StringRef getName() const override { return spec.name; }
  StringRef getArgument() const override { return spec.name; }
  StringRef getDescription() const override { return spec.description; }

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect, math::MathDialect,
                    memref::MemRefDialect, scf::SCFDialect>();
  }

  void runOnOperation() override {
    if (failed(spec.run(getOperation())))
      signalPassFailure();
  }

private:
  PassSpec spec;
};

} // namespace

static void registerPasses() {
  for (auto *family :
       {blatantPasses, subtlePasses, codegenPasses, pairPasses,
        slipPatternPasses, slipWalkPasses, oversightPatternPasses,
        oversightWalkPasses, mistakePatternPasses, mistakeWalkPasses,
        blindPatternPasses, blindWalkPasses, narrowPasses, loweredPasses,
        soundPasses})
    for (const PassSpec &spec : family())
      registerPass([spec] { return std::make_unique<PlantedPass>(spec); });
  PassPipelineRegistration<>(
      "planted-unnested-pipeline", "Leaves its nesting to the pass manager",
      [](OpPassManager &passes) {
        passes.addPass(affine::createLoopCoalescingPass());
        passes.addPass(createCanonicalizerPass());
      });
}

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "PlantedPasses", "0.1", registerPasses};
}
