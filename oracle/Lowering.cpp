//===- Lowering.cpp - The passes between a program and LLVM ---------------===//

#include "oracle/Lowering.h"

#include "oracle/jit/Libraries.h"
#include "passfuzz/LoweringStep.h"

#include "mlir/IR/OpDefinition.h"
#include "llvm/ADT/DenseSet.h"

namespace passfuzz {
/// The steps that `accept` takes, in the order in which they run.
static SmallVector<const LoweringStep *, 48>
selectSteps(const Registry &registry,
            function_ref<bool(const LoweringStep &)> accept) {
  SmallVector<const LoweringStep *, 48> steps;
  for (const LoweringStep &step : registry.all<LoweringStep>())
    if (accept(step))
      steps.push_back(&step);
  llvm::sort(steps, [](const LoweringStep *a, const LoweringStep *b) {
    return std::pair(a->level, a) < std::pair(b->level, b);
  });
  return steps;
}

static bool leadsToLLVM(const LoweringStep &step) {
  return step.stages.empty();
}

Pipeline passesToStage(ModuleOp module, Stage stage) {
  Pipeline passes;
  if (stage == Stage::Source)
    return passes;
  // A case file names these passes, so the program as written decides on all.
  Contents contents(module);
  Level last = stage == Stage::Linalg ? Level::Graphs
               : stage == Stage::LLVM ? Level::Casts
                                      : Level::Tensors;
  auto isOnTheWay = [&](Stage other) {
    return other == stage || (other == Stage::Scf && stage == Stage::LLVM);
  };
  auto leadsToStage = [&](const LoweringStep &step) {
    return (leadsToLLVM(step) ? step.level <= last
                              : llvm::any_of(step.stages, isOnTheWay)) &&
           step.schedule.empty() && step.isNeeded(contents);
  };
  for (const LoweringStep *step :
       selectSteps(Registry::of(module.getContext()), leadsToStage))
    if (passes.empty() || passes.back() != step->call())
      passes.push_back(step->call());
  return passes;
}

LogicalResult
forEachLoweringPass(ModuleOp module,
                    function_ref<LogicalResult(const PassCall &)> run) {
  Contents contents(module);
  for (const LoweringStep *step :
       selectSteps(Registry::of(module.getContext()), leadsToLLVM)) {
    if (!step->isNeeded(contents))
      continue;
    if (failed(run(step->call())))
      return failure();
    contents = Contents(module);
  }
  return success();
}

Pipeline allLoweringPasses(const Registry &registry) {
  Pipeline passes;
  for (const LoweringStep *step : selectSteps(registry, leadsToLLVM))
    if (step->schedule.empty())
      passes.push_back(step->call());
  return passes;
}

StringRef loweringScheduleOf(const Registry &registry, const PassCall &call) {
  for (const LoweringStep &step : registry.all<LoweringStep>())
    if (!step.schedule.empty() && step.call() == call)
      return step.schedule;
  return {};
}

Pipeline preloadSchedules(const Registry &registry, ArrayRef<PassCall> lowering,
                          std::map<std::string, StringRef> &files) {
  Pipeline passes;
  for (const PassCall &call : lowering) {
    if (StringRef text = loweringScheduleOf(registry, call); !text.empty()) {
      std::string file =
          (StringRef(*call.options).split('=').second + ".mlir").str();
      files[file] = text.ltrim();
      passes.push_back(
          {"transform-preload-library", "transform-library-paths=" + file});
    }
    passes.push_back(call);
  }
  return passes;
}

Pipeline mergeLowerings(const Registry &registry, ArrayRef<PassCall> first,
                        ArrayRef<PassCall> second) {
  Pipeline passes;
  for (const LoweringStep *step : selectSteps(registry, leadsToLLVM)) {
    PassCall call = step->call();
    bool isTaken = false;
    for (ArrayRef<PassCall> *rest : {&first, &second}) {
      if (!rest->empty() && rest->front() == call) {
        *rest = rest->drop_front();
        isTaken = true;
      }
    }
    if (isTaken)
      passes.push_back(std::move(call));
  }
  return passes;
}

Operation *findUnlowered(ModuleOp module) {
  Operation *found = nullptr;
  module.getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op->getName().getDialectNamespace() == "llvm" ||
        isTranslatedDirectly(op))
      return WalkResult::advance();
    // A cast is only the trace of some other op, which is the one to name.
    bool isCast = isa<UnrealizedConversionCastOp>(op);
    if (!found || !isCast)
      found = op;
    return isCast ? WalkResult::advance() : WalkResult::interrupt();
  });
  return found;
}

} // namespace passfuzz
