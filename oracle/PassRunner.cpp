//===- PassRunner.cpp - Running one pass at a time ------------------------===//

#include "oracle/PassRunner.h"

#include "oracle/Lowering.h"
#include "oracle/outside/OptTool.h"
#include "passfuzz/Catalogue.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/StatedJob.h"
#include "passfuzz/support/Context.h"
#include "support/AnalysisCall.h"
#include "support/platform/HeapCheck.h"

#include "mlir/Pass/PassInstrumentation.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"

namespace passfuzz {

namespace {

/// Stops a pipeline at the first of its passes that leaves invalid IR, as
/// mlir-opt does. With the pass manager's own verifier, that would look like a
/// pass that declines.
struct StepVerifier : PassInstrumentation {
  StepVerifier(Progress &progress, absl::Status &status)
      : progress(progress), status(status) {}

  void runAfterPass(Pass *pass, Operation *op) override {
    if (status.ok()) {
      Phase phase = progress.phase;
      progress.enter(Phase::Verifier);
      status = verifyModule(op);
      progress.enter(phase);
    }
    if (!status.ok())
      signalPassFailure(pass);
  }

  Progress &progress;
  absl::Status &status;
};

} // namespace

/// Whether `call` stands for several passes.
static bool isPipeline(const PassCall &call, const Registry &registry) {
  const PassEntry *entry = findPass(registry, call.name);
  return PassPipelineInfo::lookup(call.name) || (entry && entry->isPipeline);
}

PassRunner::PassRunner(const Toolchain &toolchain, MLIRContext &context,
                       Progress &progress)
    : toolchain(toolchain), context(context), progress(progress),
      tool(toolchain.optTool.empty()
               ? nullptr
               : std::make_unique<OptTool>(toolchain, context)) {}

PassRunner::~PassRunner() = default;

std::optional<PassFailure> PassRunner::runInProcess(const PassCall &call,
                                                    ModuleOp module,
                                                    bool underTest,
                                                    bool verify) {
  std::unique_ptr<PassManager> &manager = managers[printPipeline(call)];
  // A pass may remember the last module, as mlir-opt never gives it a second.
  // These two do not, and building their patterns costs more than a run.
  bool isKept = call.name == "canonicalize" || call.name == "convert-to-llvm";
  if (!manager || !isKept) {
    std::string complaint;
    llvm::raw_string_ostream errors(complaint);
    FailureOr<OpPassManager> parsed = buildPasses(call, errors);
    if (failed(parsed))
      return PassFailure{PassFailure::Foreign, call.name, complaint};
    manager = std::make_unique<PassManager>(&context);
    static_cast<OpPassManager &>(*manager) = std::move(*parsed);
    manager->enableVerifier(false);
    // The first run builds the patterns, which is no coverage of a case.
    if (isKept)
      (void)manager->run(*OwningModule(ModuleOp::create(module.getLoc())));
  }

  llvm::scope_exit backToHarness([&] { progress.enter(Phase::Harness); });
  if (!call.schedule.empty())
    return runSchedule(call, *manager, module, underTest);
  // The manager of a pipeline is not kept, so it never runs without `steps`.
  absl::Status steps;
  if (verify && isPipeline(call, toolchain.registry))
    manager->addInstrumentation(
        std::make_unique<StepVerifier>(progress, steps));
  FirstError error(context);
  bool observed = underTest && aroundPassUnderTest;
  progress.enterPass(call.name, underTest);
  if (observed)
    aroundPassUnderTest(true);
  LogicalResult result = manager->run(module);
  if (observed)
    aroundPassUnderTest(false);
  if (underTest)
    checkHeap();
  if (!steps.ok())
    return PassFailure{PassFailure::InvalidIR, call.name, messageOf(steps)};
  if (failed(result))
    return PassFailure{PassFailure::Declined, call.name, error.message};

  progress.enter(Phase::Verifier);
  if (absl::Status valid = verify ? verifyModule(module) : absl::OkStatus();
      !valid.ok())
    return PassFailure{PassFailure::InvalidIR, call.name, messageOf(valid)};
  return std::nullopt;
}

void PassRunner::runAhead(const PassCall &call,
                          ArrayRef<std::string> programs) {
  std::vector<OwningModule> modules;
  for (const std::string &program : programs)
    if (absl::StatusOr<OwningModule> module = parseModule(program, context);
        module.ok())
      modules.push_back(std::move(*module));
  tool->runAhead(call, modules, outsideToolTime);
}

std::optional<PassFailure> PassRunner::lower(const PassCall &call,
                                             ModuleOp module, bool verify) {
  // A schedule stands in the program only while it runs. Preloading it would
  // change what the schedules under test see.
  OwningModule schedule;
  if (StringRef text = loweringScheduleOf(toolchain.registry, call);
      !text.empty()) {
    absl::StatusOr<OwningModule> parsed = parseModule(text, context);
    if (!parsed.ok())
      return PassFailure{PassFailure::Foreign, call.name,
                         messageOf(parsed.status())};
    schedule = std::move(*parsed);
    module.push_back(*schedule);
  }
  return runInProcess(call, module, /*underTest=*/false, verify);
}

/// Whether `op` holds something for a pass that is nested in `anchors`.
static bool holdsAnchors(Operation *op, ArrayRef<std::string> anchors) {
  if (anchors.empty())
    return true;
  for (Region &region : op->getRegions())
    for (Operation &child : region.getOps())
      if ((anchors.front() == "any" ||
           child.getName().getStringRef() == anchors.front()) &&
          holdsAnchors(&child, anchors.drop_front()))
        return true;
  return false;
}

std::optional<PassFailure> PassRunner::test(ArrayRef<PassCall> pipeline,
                                            OwningModule &module, bool verify) {
  // An analysis changes nothing.
  if (!analysisOf(pipeline).empty())
    pipeline = pipeline.drop_back();
  // MLIR would run nothing, and report success.
  if (!pipeline.empty() && llvm::none_of(pipeline, [&](const PassCall &call) {
        return holdsAnchors(*module, call.anchors);
      })) {
    module = nullptr;
    return PassFailure{
        PassFailure::Foreign, pipeline.front().name,
        "it never runs, since the module holds no " +
            llvm::join(llvm::reverse(pipeline.front().anchors), " inside a ")};
  }
  for (const PassCall &call : pipeline) {
    for (const auto &condition : toolchain.registry.all<PassPrecondition>())
      if (isCallOf(call, condition.pass, condition.option) &&
          condition.isBrokenBy && anyOp(*module, condition.isBrokenBy)) {
        module = nullptr;
        return PassFailure{
            PassFailure::Declined, call.name,
            ("the program breaks its precondition that " + condition.rule)
                .str(),
            "", condition.rule};
      }
    if (!call.schedule.empty() && !toolchain.optTool.empty())
      if (auto refusal = prepareScheduleForTool(call, *module)) {
        module = nullptr;
        return refusal;
      }
    std::optional<PassFailure> failure =
        tool
            ? tool->runPasses(call, module, outsideToolTime, /*underTest=*/true)
            : runInProcess(call, *module, /*underTest=*/true, verify);
    if (failure) {
      (void)module.release();
      return failure;
    }
    if (hasJob(toolchain.registry, call, StatedJob::ChangesMeaning)) {
      module = nullptr;
      return PassFailure{PassFailure::Foreign, call.name,
                         "its stated job is to change what a program computes"};
    }
  }
  return std::nullopt;
}

std::optional<PassFailure> PassRunner::lowerUserOps(ArrayRef<PassCall> lowering,
                                                    OwningModule &module) {
  std::optional<PassFailure> failure;
  if (tool)
    failure =
        tool->runPasses(lowering, module, outsideToolTime, /*underTest=*/false);
  else
    for (const PassCall &call : lowering)
      if ((failure = lower(call, *module, /*verify=*/true)))
        break;
  if (failure)
    (void)module.release();
  return failure;
}

} // namespace passfuzz
