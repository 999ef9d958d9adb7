//===- Schedules.cpp - Bringing schedules and programs together -----------===//

#include "fuzz/cases/Schedules.h"

#include "oracle/Lowering.h"
#include "passfuzz/Schedule.h"
#include "passfuzz/support/Context.h"
#include "support/Files.h"
#include "support/Source.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

namespace passfuzz {

const PassCall *findScheduled(ArrayRef<PassCall> pipeline) {
  const PassCall *call =
      llvm::find_if(pipeline, std::mem_fn(&PassCall::takesSchedule));
  return call == pipeline.end() ? nullptr : call;
}

bool hasOwnSchedule(ArrayRef<PassCall> pipeline) {
  const PassCall *call = findScheduled(pipeline);
  return call && call->name != schedulePass;
}

/// `program` after `passes`; null if they fail or are only in an outside tool.
static OwningModule runPasses(ModuleOp program, ArrayRef<PassCall> passes) {
  OwningModule module = program.clone();
  if (passes.empty())
    return module;
  FailureOr<OpPassManager> parsed =
      parsePassPipeline(printPipeline(passes), llvm::nulls());
  if (failed(parsed))
    return nullptr;
  PassManager manager(program.getContext());
  static_cast<OpPassManager &>(manager) = std::move(*parsed);
  if (failed(manager.run(*module)))
    abandon(module);
  return module;
}

double fitSchedule(Setup &setup, ModuleOp program, const Target &target,
                   Random &random, bool mutates) {
  Pipeline &pipeline = setup.pipeline;
  auto call = llvm::find_if(pipeline, std::mem_fn(&PassCall::takesSchedule));
  if (call == pipeline.end())
    return 1;
  const Scheduling &scheduling = *Scheduling::find(program.getContext());
  bool isUsers = call->name == schedulePass;
  if (isUsers)
    scheduling.mark(call->schedule, program, random);

  Pipeline before = passesToStage(program, setup.stage);
  before.insert(before.end(), pipeline.begin(), call);
  OwningModule met = runPasses(program, before);
  if (isUsers)
    return met ? scheduling.rateMatch(*call, *met) : 0;
  return met && succeeded(scheduling.write(*call, *met, target.generator->name,
                                           target.aim, mutates, random));
}

bool isInRewrite(ArrayRef<std::string> frames) {
  bool isVerifying = false;
  for (StringRef frame : frames) {
    if (frame.starts_with("passfuzz::verify"))
      isVerifying = true;
    else if (frame.contains("passfuzz::"))
      return isVerifying && frame.contains("::transform::");
    if (frame.contains("TransformState::applyTransform") ||
        frame.contains("PassManager::run") || frame.contains("matchAndRewrite"))
      return true;
  }
  // Our code can be unwound, so a stack that breaks off does so in MLIR's.
  return !frames.empty();
}

/// As `text`, from which it was parsed, calls it.
static std::string nameOfHandle(Value handle, StringRef text) {
  auto place = handle.getLoc()->findInstanceOf<FileLineColLoc>();
  auto result = dyn_cast<OpResult>(handle);
  for (unsigned line = 1; place && line < place.getLine(); ++line)
    text = text.split('\n').second;
  SmallVector<StringRef> names;
  text.split('\n').first.split('=').first.split(names, ',');
  return result && names.size() == result.getOwner()->getNumResults()
             ? names[result.getResultNumber()].trim().str()
             : "the handle of " + fileAndLine(handle.getLoc());
}

/// Finds a use of a handle after the op that consumes it, which fails on every
/// program. MLIR finds the other stale handles as the schedule runs.
static absl::Status checkHandles(StringRef text, StringRef name,
                                 MLIRContext &context) {
  OwningModule module =
      parseSourceString<ModuleOp>(text.str(), ParserConfig(&context), name);
  absl::Status status;
  if (!module)
    return status;
  module->walk([&](MemoryEffectOpInterface consumer) {
    if (!PassCall{consumer->getName().getStringRef().str()}.takesSchedule())
      return;
    for (Value handle : consumer->getOperands())
      for (Operation *user : handle.getUsers())
        if (Operation *peer =
                consumer->getBlock()->findAncestorOpInBlock(*user);
            peer && consumer->isBeforeInBlock(peer) &&
            consumer.getEffectOnValue<MemoryEffects::Free>(handle))
          status.Update(badInput(formatv(
              "{0}: {1} uses {2}, a handle that was invalidated by {3} at {4}",
              fileAndLine(user->getLoc()), user->getName(),
              nameOfHandle(handle, text), consumer->getName(),
              fileAndLine(consumer.getLoc()))));
  });
  return status;
}

absl::Status useScheduleFile(StringRef path, const Toolchain &toolchain,
                             std::optional<Pipeline> &pipeline) {
  absl::StatusOr<std::string> contents = readFile(path);
  absl::StatusOr<std::vector<std::string>> sections =
      contents.ok() ? splitSource(*contents, path) : contents.status();
  if (!sections.ok())
    return sections.status();
  if (sections->size() > 1)
    return badInput("--schedule " + path +
                    " has several sections: put one schedule in a file");
  std::unique_ptr<MLIRContext> context = makeContext(toolchain.registry);
  absl::StatusOr<Program> program =
      loadProgram(sections->front(), path, *context);
  if (!program.ok())
    return program.status();
  if (absl::Status handles = checkHandles(sections->front(), path, *context);
      !handles.ok())
    return handles;

  if (!pipeline)
    pipeline = Pipeline{{schedulePass.str()}};
  const PassCall *call = findScheduled(*pipeline);
  if (!call || call->name != schedulePass)
    return badInput("with --schedule, --pass must name " + schedulePass +
                    " where the schedule is to run");
  std::string sequence = "__transform_main";
  for (StringRef option : splitOptions(*call))
    if (option.consume_front("entry-point="))
      sequence = option;
  if (!StringRef(program->schedule).contains("@" + sequence + "("))
    return badInput("--schedule " + path +
                    " holds no transform.named_sequence @" + sequence);
  giveSchedule(*pipeline, program->schedule);
  return absl::OkStatus();
}

} // namespace passfuzz
