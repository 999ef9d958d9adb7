//===- PatternLog.cpp - Makes stock mlir-opt print each pattern that fires ===//

// scripts/bench_patterns.py counts with this, so that its figure does not rest
// on passfuzz's own record.

#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/OperationSupport.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"

using namespace mlir;

static void logIfFired(function_ref<void()> perform,
                       const tracing::Action &action) {
  if (action.getTag() != ApplyPatternAction::tag)
    return perform();
  auto *top = cast<Operation *>(action.getContextIRUnits().front());
  while (top->getParentOp())
    top = top->getParentOp();
  OperationFingerPrint before(top);
  perform();
  if (before == OperationFingerPrint(top))
    return;
  llvm::errs() << "fired ";
  action.print(llvm::errs());
  llvm::errs() << "\n";
}

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "PatternLog", "0.1",
          [](DialectRegistry *registry) {
            registry->addExtension(+[](MLIRContext *context, BuiltinDialect *) {
              context->registerActionHandler(logIfFired);
            });
          }};
}
