//===- PassRunner.cpp - Running one pass at a time ------------------------===//

#include "oracle/PassRunner.h"

#include "oracle/Lowering.h"
#include "passfuzz/support/Context.h"
#include "support/Process.h"
#include "support/Source.h"

#include "mlir/Pass/PassRegistry.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"

namespace passfuzz {

std::optional<PassFailure> PassRunner::runInProcess(const PassCall &call,
                                                    ModuleOp module,
                                                    bool underTest,
                                                    bool verify) {
  std::string pipeline = printPipeline(call);
  std::unique_ptr<PassManager> &manager = managers[pipeline];
  // A pass may remember the last module, as mlir-opt never gives it a second.
  // These two do not, and building their patterns costs more than a run.
  bool isKept = call.name == "canonicalize" || call.name == "convert-to-llvm";
  if (!manager || !isKept) {
    std::string complaint;
    llvm::raw_string_ostream errors(complaint);
    FailureOr<OpPassManager> parsed = parsePassPipeline(pipeline, errors);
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
  FirstError error(context);
  bool observed = underTest && aroundPassUnderTest;
  progress.enterPass(call.name, underTest);
  if (observed)
    aroundPassUnderTest(true);
  LogicalResult result = manager->run(module);
  if (observed)
    aroundPassUnderTest(false);
  if (failed(result))
    return PassFailure{PassFailure::Declined, call.name, error.message};

  progress.enter(Phase::Verifier);
  if (absl::Status valid = verify ? verifyModule(module) : absl::OkStatus();
      !valid.ok())
    return PassFailure{PassFailure::InvalidIR, call.name, messageOf(valid)};
  return std::nullopt;
}

/// The first line of a tool's complaints that says what went wrong.
static std::string firstError(StringRef errors) {
  for (StringRef line : llvm::split(errors, '\n'))
    if (line.contains("error: ") || line.contains("Assertion") ||
        line.contains("LLVM ERROR"))
      return (line.contains("error: ") ? line.split("error: ").second : line)
          .str();
  return errors.trim().split('\n').first.str();
}

/// The innermost MLIR function in the stack that LLVM's tools print as they
/// die.
static std::string firstFrame(StringRef errors) {
  for (StringRef line : llvm::split(errors, '\n'))
    if (size_t at = line.find(" mlir::");
        at != StringRef::npos && line.contains(" 0x"))
      return line.substr(at + 1).split('(').first.str();
  return "";
}

static Finished runTool(const Toolchain &toolchain,
                        std::vector<std::string> flags, StringRef input,
                        absl::Duration limit) {
  flags.insert(flags.begin(), {toolchain.optTool, "--mlir-disable-threading"});
  llvm::append_range(flags, toolchain.pluginFlags);
  return runCommand(flags, input, limit);
}

void PassRunner::runAhead(const PassCall &call,
                          ArrayRef<std::string> programs) {
  constexpr StringLiteral marker = "// -----\n";
  std::string pipeline = printPipeline(call);
  Finished batch =
      runTool(toolchain,
              {"--split-input-file", "--verify-each=false",
               "--pass-pipeline=" + pipeline},
              llvm::join(programs, ("\n" + marker).str()), outsideToolTime);
  SmallVector<StringRef> outputs;
  StringRef(batch.output).split(outputs, marker);
  if ((batch.status != 0 && batch.status != 1) ||
      outputs.size() != programs.size())
    return;
  for (auto [program, output] : llvm::zip_equal(programs, outputs))
    if (!output.trim().empty())
      outputsAhead[pipeline + program] = output;
}

std::optional<PassFailure> PassRunner::runOutside(const PassCall &call,
                                                  OwningModule &module) {
  std::string text = printModule(*module), pipeline = printPipeline(call);
  auto run = [&](std::vector<std::string> flags) {
    return runTool(toolchain, std::move(flags), text, outsideToolTime);
  };
  auto fail = [&](PassFailure::Kind kind, const Twine &message,
                  std::string frame = "") {
    return PassFailure{kind, call.name, message.str(), std::move(frame)};
  };

  Finished pass{.status = 0};
  if (auto ahead = outputsAhead.find(pipeline + text);
      ahead != outputsAhead.end()) {
    pass.output = std::move(ahead->second);
    outputsAhead.erase(ahead);
  } else {
    pass = run({"--verify-each=false", "--pass-pipeline=" + pipeline});
  }
  if (pass.status != 0) {
    // The tool fails alike on a program that it cannot read and on a decline.
    if (Finished parse = run({}); parse.status != 0)
      return fail(PassFailure::Foreign, "the tool cannot read the program: " +
                                            firstError(parse.errors));
    if (pass.timedOut)
      return fail(PassFailure::TimedOut,
                  "runs for more than " +
                      absl::FormatDuration(outsideToolTime));
    if (pass.status != 1)
      return fail(PassFailure::Crashed, "dies in the outside tool",
                  firstFrame(pass.errors));
    bool unknown = StringRef(pass.errors).contains("failed to add") ||
                   StringRef(pass.errors).contains("registered pass");
    return fail(unknown ? PassFailure::Foreign : PassFailure::Declined,
                firstError(pass.errors));
  }

  absl::StatusOr<Program> output =
      loadProgram(pass.output, "its output", context);
  if (output.ok()) {
    module = std::move(output->module);
    return std::nullopt;
  }
  // Versions differ on what is valid, so the tool's own verifier has the last
  // word.
  Finished checked = run({"--pass-pipeline=" + pipeline});
  if (checked.status == 0)
    return fail(PassFailure::Foreign,
                "cannot read " + messageOf(output.status()));
  return fail(PassFailure::InvalidIR, checked.status == 1
                                          ? firstError(checked.errors)
                                          : "the verifier dies on it");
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

std::optional<PassFailure> PassRunner::test(ArrayRef<PassCall> pipeline,
                                            OwningModule &module) {
  for (const PassCall &call : pipeline) {
    if (!call.schedule.empty() && !toolchain.optTool.empty())
      if (auto refusal = prepareScheduleForTool(call, *module)) {
        module = nullptr;
        return refusal;
      }
    std::optional<PassFailure> failure =
        toolchain.optTool.empty()
            ? runInProcess(call, *module, /*underTest=*/true, /*verify=*/true)
            : runOutside(call, module);
    if (failure) {
      (void)module.release();
      return failure;
    }
  }
  return std::nullopt;
}

} // namespace passfuzz
