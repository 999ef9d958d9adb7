//===- CaseReader.cpp - From a user's file to its cases -------------------===//

#include "tools/CaseReader.h"

#include "analyses/algebra/Reading.h"
#include "oracle/outside/OptTool.h"
#include "passfuzz/Analysis.h"
#include "passfuzz/Schedule.h"
#include "passfuzz/generators/Generator.h"
#include "passfuzz/semantics/Inputs.h"
#include "passfuzz/support/Context.h"
#include "support/AnalysisCall.h"
#include "support/Files.h"
#include "support/Source.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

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

std::vector<OptCommand> CaseReader::commandsOf(const UserFile &file) const {
  if (!passes.pipeline && !file.namesItsPasses() && !file.commands.empty())
    return file.commands;
  OptCommand only{.splitMarker = usualSplitMarker.str()};
  for (const OptCommand &command : file.commands) {
    only.allowsUnregisteredDialects |= command.allowsUnregisteredDialects;
    // For the sections that have no resources. The command in the report of an
    // analysis is for another program.
    if (!passes.pipeline && only.pipeline.empty() &&
        !StringRef(file.text).contains(" analysis: \""))
      only.pipeline = command.pipeline;
  }
  return {only};
}

absl::StatusOr<OptCommand> CaseReader::prepare(OptCommand command,
                                               StringRef name,
                                               Toolchain &toolchain,
                                               SandboxedOracle &sandbox) const {
  auto fail = [&](const Twine &message) {
    return badInput(command.source.line
                        ? name + ":" + Twine(command.source.line) + ": " +
                              message
                        : name + ": " + message);
  };
  if (!command.error.empty())
    return fail(command.error);
  std::vector<std::string> flags;
  std::erase_if(command.pipeline, [&](const PassCall &call) {
    if (toolchain.hasPass(call.name) || !toolchain.toolHasOption(call.name))
      return false;
    std::string value = call.options.value_or("");
    flags.push_back("--" + call.name + (value.empty() ? "" : "=") + value);
    return true;
  });
  if (StringRef flag = "--allow-unregistered-dialect";
      command.allowsUnregisteredDialects &&
      !llvm::is_contained(toolchain.pluginFlags, flag))
    flags.push_back(flag.str());
  MLIRContext &context = sandbox.oracle().context();
  context.allowUnregisteredDialects(
      command.allowsUnregisteredDialects ||
      !toolchain.registry.all<AllowsUnregisteredDialects>().empty());
  if (std::exchange(toolchain.testFlags, flags) != flags)
    sandbox.restart();

  absl::StatusOr<Pipeline> resolved =
      toolchain.resolve(command.pipeline, context);
  if (!resolved.ok())
    return fail(messageOf(resolved.status()));
  command.pipeline = std::move(*resolved);
  return command;
}

absl::StatusOr<Setup> CaseReader::setupFor(StringRef name,
                                           const ProgramSummary &summary,
                                           const OptCommand &command,
                                           Oracle &oracle) const {
  if (!passes.pipeline && !summary.setup && command.pipeline.empty() &&
      passes.lowerings.empty())
    return badInput(name + " names no pipeline: give one with --pass");
  Setup setup = summary.setup.value_or(Setup());
  absl::StatusOr<Pipeline> pipeline =
      passes.pipeline ? *passes.pipeline
      // With an outside tool, the finding of an analysis is merely not judged.
      : !analysisOf(setup.pipeline).empty() &&
              findAnalysis(oracle.toolchain.registry,
                           analysisOf(setup.pipeline))
                  .ok()
          ? setup.pipeline
      : summary.setup
          ? oracle.toolchain.resolve(setup.pipeline, oracle.context())
          : command.pipeline;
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
  setup.pipeline = std::move(*pipeline);
  setup.stage = passes.stage.value_or(setup.stage);
  if (seed.getNumOccurrences())
    setup.seed = seed;
  if (jitOptLevel.getNumOccurrences())
    setup.jitOptLevel = jitOptLevel;
  if (!passes.lowerings.empty())
    setup.lowerings = withoutPasses(passes.lowerings, setup.pipeline);
  return setup;
}

OracleOptions CaseReader::oracleOptions() const {
  OracleOptions options{.rounds = int(std::max<size_t>(
                            llvm::divideCeil(inputs, inputsPerProgram), 1))};
  for (int64_t *limit : {&options.limits.steps, &options.limits.elements,
                         &options.limits.totalElements})
    *limit *= limitScale;
  return options;
}

/// `program` as passfuzz can read it, if it is in the outside tool's own
/// syntax. Its pipeline and its schedule are kept.
static absl::StatusOr<std::string>
translateThroughTool(StringRef program, StringRef name, Oracle &oracle) {
  std::unique_ptr<MLIRContext> context = makeContext(oracle.toolchain.registry);
  absl::StatusOr<Program> read =
      oracle.passes().outsideTool()->read(program, name, *context);
  if (!read.ok())
    return read.status();
  StringRef resources = program.substr(program.rfind("{-#"));
  return printWithSchedule(*read->module, read->schedule) +
         (resources.contains("mlir_reproducer") &&
                  !resources.contains("dialect_resources")
              ? resources.str()
              : "");
}

/// Replaces `program` by its translation, if it needs one.
static absl::StatusOr<ProgramSummary>
summarize(std::string &program, StringRef name, SandboxedOracle &sandbox) {
  ProgramSummary summary = sandbox.summarize(program, name);
  if (summary.error.empty())
    return summary;
  // An earlier program may have left a type of the same name.
  sandbox.restart();
  summary = sandbox.summarize(program, name);
  if (!summary.error.empty() && sandbox.oracle().passes().outsideTool()) {
    absl::StatusOr<std::string> translated =
        translateThroughTool(program, name, sandbox.oracle());
    if (!translated.ok())
      return translated.status();
    summary = sandbox.summarize(program = *translated, name);
  }
  if (!summary.error.empty())
    return badInput(summary.error);
  return summary;
}

/// The sequences of the transform libraries at `paths`, as text that may follow
/// any program.
static absl::StatusOr<std::string> readLibraries(ArrayRef<std::string> paths,
                                                 SandboxedOracle &sandbox) {
  std::string sequences;
  for (const std::string &path : paths) {
    for (const std::string &file : findPrograms(path)) {
      absl::StatusOr<UserFile> library = readUserFile(file);
      if (!library.ok())
        return library.status();
      absl::StatusOr<ProgramSummary> summary =
          summarize(library->text, file, sandbox);
      if (!summary.ok())
        return summary.status();
      sequences += summary->schedule;
    }
  }
  return sequences;
}

absl::StatusOr<std::vector<CaseText>>
CaseReader::readProgram(std::string program, StringRef name,
                        const OptCommand &command, SandboxedOracle &sandbox,
                        std::vector<std::string> *functions) const {
  absl::StatusOr<std::string> sequences =
      readLibraries(command.libraries, sandbox);
  if (!sequences.ok())
    return sequences.status();
  absl::StatusOr<ProgramSummary> summarized =
      summarize(program += *sequences, name, sandbox);
  if (!summarized.ok())
    return summarized.status();
  ProgramSummary &summary = *summarized;
  absl::StatusOr<Setup> setup =
      setupFor(name, summary, command, sandbox.oracle());
  if (!setup.ok())
    return setup.status();
  if (!summary.note.empty())
    printNote(name + ": " + summary.note);
  if (functions)
    llvm::append_range(*functions, summary.functions);

  StringRef wanted = StringRef(entry).ltrim('@');
  if (!wanted.empty())
    summary.entries.assign(llvm::is_contained(summary.functions, wanted),
                           wanted.str());
  else if (summary.entries.empty())
    summary.entries = {""};
  std::vector<CaseText> cases;
  for (auto [number, function] : llvm::enumerate(summary.entries))
    cases.push_back({.program = wanted.empty() && !summary.parts.empty()
                                    ? std::move(summary.parts[number])
                                    : program,
                     .name = name.str(),
                     .entry = function,
                     .setup = *setup,
                     .options = oracleOptions()});
  size_t count = cases.size();
  for (size_t next = 1; next < passes.analyses.size(); ++next)
    for (size_t number = 0; number < count; ++number) {
      cases.push_back(cases[number]);
      cases.back().setup.pipeline = passes.analyses[next];
    }
  return cases;
}

/// A case of `affine-algebra` for each map of `program` whose value MLIR's
/// parser changes. `program` has been parsed in the sandbox, so that is safe.
static std::vector<CaseText>
casesOfMisreadMaps(StringRef program, StringRef name, Oracle &oracle) {
  std::vector<CaseText> cases;
  PassCall algebra = callOfAnalysis("affine-algebra");
  if (oracle.toolchain.hasPass(algebra.name))
    for (auto &[line, text] :
         analyses::findMisreadMaps(program, oracle.context()))
      cases.push_back({std::move(text),
                       formatv("{0}:{1}", name, line),
                       entryName.str(),
                       {{algebra}}});
  return cases;
}

void CaseReader::read(StringRef path, Toolchain &toolchain,
                      SandboxedOracle &sandbox,
                      function_ref<LogicalResult(const CaseText &, int)> visit,
                      function_ref<void(const absl::Status &)> onError) const {
  absl::StatusOr<UserFile> file = readUserFile(path);
  if (!file.ok())
    return onError(file.status());
  std::vector<OptCommand> commands = commandsOf(*file);
  if (llvm::all_of(commands, [](const OptCommand &command) {
        return command.pipeline.empty() && command.error.empty();
      }))
    commands = {{.allowsUnregisteredDialects =
                     commands.front().allowsUnregisteredDialects}};

  std::vector<std::string> functions;
  llvm::StringSet<> said;
  bool anyCase = false, anyError = false;
  auto fail = [&](const absl::Status &status) {
    anyError = true;
    if (said.insert(messageOf(status)).second)
      onError(status);
  };
  auto note = [&](const std::string &message) {
    if (said.insert(message).second)
      printNote(message);
  };
  for (const OptCommand &given : commands) {
    if (!given.whySkipped.empty()) {
      if (!given.pipeline.empty())
        note(formatv("{0}:{1}: skipping this line, since {2}", file->name,
                     given.source.line, given.whySkipped));
      continue;
    }
    absl::StatusOr<OptCommand> command =
        prepare(given, file->name, toolchain, sandbox);
    // A pasted test may have sections that its command does not know of.
    if (command.ok() && command->splitMarker.empty() &&
        StringRef(file->text).contains(usualSplitMarker) &&
        (command->source.line == 0 ||
         !sandbox.summarize(file->text, "").error.empty()))
      command->splitMarker = usualSplitMarker;
    absl::StatusOr<Sections> sections =
        command.ok() ? findSections(*file, *command) : command.status();
    if (!sections.ok() || sections->programs.empty()) {
      fail(sections.ok() ? badInput(sections->name +
                                    " holds only programs that expect an error")
                         : sections.status());
      continue;
    }
    if (size_t skipped = sections->expectingErrors)
      note(formatv("{0}: skipping {1} {2} an error", sections->name, skipped,
                   skipped == 1 ? "section that expects"
                                : "sections that expect"));
    for (const std::string &program : sections->programs) {
      absl::StatusOr<std::vector<CaseText>> cases =
          readProgram(program, sections->name, *command, sandbox, &functions);
      if (!cases.ok())
        fail(cases.status());
      else
        for (CaseText &text :
             casesOfMisreadMaps(program, sections->name, sandbox.oracle()))
          if (said.insert(text.name).second)
            cases->push_back(std::move(text));
      for (const CaseText &text : cases.value_or(std::vector<CaseText>())) {
        anyCase = true;
        if (failed(visit(text, command->source.line)))
          return;
      }
    }
  }
  if (!anyCase && !anyError)
    onError(badInput(
        entry.empty()
            ? file->name + " has no RUN line that can be followed: give --pass"
            : file->name + " has no function @" +
                  StringRef(entry).ltrim('@').str() +
                  " with a body; it has: " + llvm::join(functions, ", ")));
}

} // namespace passfuzz
