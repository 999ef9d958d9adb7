//===- CaseReader.cpp - From a user's file to its cases -------------------===//

#include "tools/CaseReader.h"

#include "passfuzz/Schedule.h"
#include "passfuzz/semantics/Inputs.h"
#include "support/Files.h"
#include "support/Source.h"
#include "tools/UserFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/WithColor.h"

namespace passfuzz {

CaseReader::CaseReader(cl::SubCommand &sub)
    : passes(sub), entry("entry", cl::sub(sub), cl::value_desc("NAME"),
                         cl::desc("The function to run (default: @main, or "
                                  "each that nothing calls)")),
      seed("seed", cl::sub(sub), cl::value_desc("N"),
           cl::desc("The seed of the inputs (default: the case's own, or 0)")),
      inputs("inputs", cl::sub(sub),
             cl::init(OracleOptions().rounds * inputsPerProgram),
             cl::value_desc("N"),
             cl::desc("Try a function on up to this many inputs, in sets of 8 "
                      "(default: 128)")),
      jitOptLevel("jit-opt-level", cl::sub(sub), cl::value_desc("0-3"),
                  cl::desc("Also run the program as LLVM optimizes it at this "
                           "level (default: the case's own, or 0)")),
      limitScale("scale-limits", cl::sub(sub), cl::init(1), cl::value_desc("N"),
                 cl::desc("Let the interpreter take N times as many steps and "
                          "elements (default: 1)")) {}

absl::Status CaseReader::apply(Toolchain &toolchain) {
  if (jitOptLevel > 3)
    return badInput("--jit-opt-level must be 0 to 3");
  if (limitScale < 1 || limitScale > 1000)
    return badInput("--scale-limits must be 1 to 1000");
  if (absl::Status status = passes.apply(toolchain);
      !status.ok() || !passes.pipeline)
    return status;
  MLIRContext context(MLIRContext::Threading::DISABLED);
  absl::StatusOr<Pipeline> resolved =
      toolchain.resolve(*passes.pipeline, context);
  passes.pipeline = resolved.value_or(Pipeline());
  return resolved.status();
}

absl::StatusOr<Setup> CaseReader::setupFor(StringRef name,
                                           const ProgramSummary &summary,
                                           Oracle &oracle) const {
  if (!passes.pipeline && !summary.setup && passes.lowerings.empty())
    return badInput(name + " names no pipeline: give one with --pass");
  Setup setup = summary.setup.value_or(Setup());
  absl::StatusOr<Pipeline> pipeline =
      passes.pipeline
          ? *passes.pipeline
          : oracle.toolchain.resolve(setup.pipeline, oracle.context());
  if (!pipeline.ok())
    return badInput(name + ": " + messageOf(pipeline.status()));
  giveSchedule(*pipeline, summary.schedule);
  for (const PassCall &call : *pipeline)
    if (call.takesSchedule() && call.name != schedulePass &&
        call.schedule.empty())
      return badInput(name + " holds no schedule to try " + call.name + " in");
  for (Pipeline &lowering : setup.lowerings) {
    absl::StatusOr<Pipeline> resolved =
        passes.lowerings.empty()
            ? oracle.toolchain.resolve(lowering, oracle.context())
            : Pipeline();
    if (!resolved.ok())
      return badInput(name + ": its lowering: " + messageOf(resolved.status()));
    lowering = std::move(*resolved);
  }
  return Setup{*pipeline, passes.stage.value_or(setup.stage),
               seed.getNumOccurrences() ? seed : setup.seed,
               jitOptLevel.getNumOccurrences() ? int(jitOptLevel)
                                               : setup.jitOptLevel,
               passes.lowerings.empty() ? setup.lowerings : passes.lowerings};
}

std::vector<CaseText>
CaseReader::read(StringRef path, SandboxedOracle &sandbox,
                 function_ref<void(const absl::Status &)> onError) {
  StringRef name = path == "-" ? "<stdin>" : path,
            wanted = StringRef(entry).ltrim('@');
  Oracle &oracle = sandbox.oracle();
  absl::StatusOr<UserFile> file = readUserFile(path, name, oracle.toolchain);
  if (!file.ok()) {
    onError(file.status());
    return {};
  }
  if (file->command && file->command->allowsUnregisteredDialects &&
      !oracle.context().allowsUnregisteredDialects()) {
    oracle.context().allowUnregisteredDialects();
    sandbox.restart();
  }

  std::vector<CaseText> cases;
  std::vector<std::string> functions;
  bool allRead = true;
  for (std::string &program : file->programs) {
    ProgramSummary summary = sandbox.summarize(program, name);
    if (!summary.error.empty() && oracle.passes().outsideTool()) {
      absl::StatusOr<std::string> translated =
          translateThroughTool(program, name, oracle);
      summary = translated.ok()
                    ? sandbox.summarize(program = *translated, name)
                    : ProgramSummary{messageOf(translated.status())};
    }
    if (!summary.setup && file->command)
      summary.setup = Setup{file->command->pipeline};
    absl::StatusOr<Setup> setup = summary.error.empty()
                                      ? setupFor(name, summary, oracle)
                                      : badInput(summary.error);
    if (!setup.ok()) {
      allRead = false;
      onError(setup.status());
      continue;
    }
    if (!summary.note.empty())
      llvm::WithColor::note(llvm::errs(), "passfuzz")
          << printable(name) << ": " << summary.note << "\n";
    llvm::append_range(functions, summary.functions);
    if (!wanted.empty())
      summary.entries.assign(llvm::is_contained(summary.functions, wanted),
                             wanted.str());
    else if (summary.entries.empty())
      summary.entries = {""};
    OracleOptions oracleOptions{
        .rounds = int(
            std::max<size_t>(llvm::divideCeil(inputs, inputsPerProgram), 1))};
    for (int64_t *limit :
         {&oracleOptions.limits.steps, &oracleOptions.limits.elements,
          &oracleOptions.limits.totalElements})
      *limit *= limitScale;
    for (auto [number, function] : llvm::enumerate(summary.entries))
      cases.push_back({wanted.empty() && !summary.parts.empty()
                           ? std::move(summary.parts[number])
                           : program,
                       name.str(), function, *setup, std::nullopt,
                       oracleOptions});
  }
  if (cases.empty() && allRead)
    onError(badInput(name + " has no function @" + wanted +
                     " with a body; it has: " + llvm::join(functions, ", ")));
  return cases;
}

} // namespace passfuzz
