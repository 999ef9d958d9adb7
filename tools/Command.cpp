//===- Command.cpp - What the subcommands share ---------------------------===//

#include "tools/Command.h"
#include "oracle/ModelPlugin.h"
#include "oracle/jit/SharedLibraries.h"
#include "passfuzz/StatedJob.h"

#include "fuzz/cases/Schedules.h"
#include "passfuzz/Analysis.h"
#include "support/AnalysisCall.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/WithColor.h"

#include <csignal>
#include <unistd.h>

namespace passfuzz {

PassOptions::PassOptions(cl::SubCommand &sub)
    : passText(
          "pass", cl::sub(sub), cl::value_desc("P"),
          cl::desc(
              "A name, name{options}, a comma list or builtin.module(...)")),
      scheduleFile("schedule", cl::sub(sub), cl::value_desc("FILE"),
                   cl::desc("Test the transform schedule in this file")),
      stageName("stage", cl::sub(sub), cl::value_desc("S"),
                cl::desc("Where the pass meets the program: source, linalg, "
                         "affine, scf, scf-parallel or llvm")),
      optTool("opt-tool", cl::sub(sub), cl::value_desc("PATH"),
              cl::desc("Run the pass in this mlir-opt-like binary")),
      since("since", cl::sub(sub), cl::value_desc("TOOL"),
            cl::desc(
                "Keep only findings that this older mlir-opt does not have")),
      passPlugins("load-pass-plugin", cl::sub(sub), cl::value_desc("LIB"),
                  cl::desc("Load passes, as mlir-opt does")),
      dialectPlugins("load-dialect-plugin", cl::sub(sub), cl::value_desc("LIB"),
                     cl::desc("Load dialects, as mlir-opt does")),
      modelPlugins("load-model-plugin", cl::sub(sub), cl::value_desc("LIB"),
                   cl::desc("Load the meanings and recipes of your ops")),
      loweringTexts("lower", cl::sub(sub), cl::value_desc("PIPELINE"),
                    cl::desc("Passes that take your ops to upstream ones; two "
                             "of them test each other")),
      sharedLibraries("shared-libs", cl::sub(sub), cl::value_desc("LIB"),
                      cl::CommaSeparated,
                      cl::desc("A runtime library for compiled runs, shared or "
                               "an archive")),
      statedJobs("stated-job", cl::sub(sub), cl::value_desc("PASS=JOB,..."),
                 cl::desc("What a pass is meant to change: functions, "
                          "signatures, casts, frees, order, narrow-index, "
                          "distinct-buffers or meaning")),
      analysisNames("analysis", cl::sub(sub), cl::value_desc("NAME"),
                    cl::CommaSeparated,
                    cl::desc("Test an analysis in place of a pass: int-range, "
                             "value-bounds, alias, affine-dependence, "
                             "affine-algebra, speculation, a list, or all")),
      allowUnregistered(
          "allow-unregistered-dialect", cl::sub(sub),
          cl::desc("Read ops of unknown dialects, as mlir-opt does")) {}

/// `text` must outlive the registry.
static absl::Status addStatedJob(StringRef text, Registry &registry) {
  constexpr std::pair<StringLiteral, StatedJob::Kind> jobs[] = {
      {"functions", StatedJob::ErasesFunctions},
      {"signatures", StatedJob::ChangesSignatures},
      {"casts", StatedJob::LeavesCasts},
      {"frees", StatedJob::DropsFrees},
      {"order", StatedJob::ReordersIterations},
      {"narrow-index", StatedJob::NarrowsIndex},
      {"distinct-buffers", StatedJob::TakesDistinctBuffers},
      {"meaning", StatedJob::ChangesMeaning}};
  auto [pass, names] = text.split('=');
  for (StringRef name : llvm::split(names, ',')) {
    const auto *job = llvm::find_if(
        jobs, [&](const auto &entry) { return entry.first == name; });
    if (pass.empty() || job == std::end(jobs))
      return badInput("--stated-job " + text +
                      ": give a pass, '=' and some of " +
                      llvm::join(llvm::make_first_range(jobs), ", "));
    registry.add(StatedJob{pass, job->second});
  }
  return absl::OkStatus();
}

absl::Status PassOptions::readAnalyses(const Toolchain &toolchain) {
  if (pipeline)
    return badInput("give --analysis, or --pass or --schedule, and not both");
  llvm::SetVector<StringRef> names(analysisNames.begin(), analysisNames.end());
  if (names.remove("all"))
    for (const Analysis &analysis : toolchain.registry.all<Analysis>())
      names.insert(analysis.name);
  MLIRContext context(MLIRContext::Threading::DISABLED);
  for (StringRef name : names) {
    absl::StatusOr<Pipeline> call =
        toolchain.resolve({callOfAnalysis(name)}, context);
    if (!call.ok())
      return call.status();
    analyses.push_back(std::move(*call));
  }
  pipeline = analyses.front();
  return absl::OkStatus();
}

absl::Status PassOptions::apply(Toolchain &toolchain) {
  absl::Status status;
  for (const std::string &path : dialectPlugins)
    status.Update(toolchain.loadDialectPlugin(path));
  for (const std::string &path : passPlugins)
    status.Update(toolchain.loadPassPlugin(path));
  for (const std::string &path : modelPlugins)
    status.Update(loadModelPlugin(path, toolchain.registry));
  for (const std::string &path : sharedLibraries)
    status.Update(addSharedLibrary(path, toolchain.registry));
  for (const std::string &text : statedJobs)
    status.Update(addStatedJob(text, toolchain.registry));
  if (optTool.getNumOccurrences())
    status.Update(toolchain.useOptTool(optTool));
  if (since.getNumOccurrences())
    status.Update(toolchain.useOlderTool(since));
  if (allowUnregistered)
    toolchain.allowUnregisteredDialects();
  for (const std::string &text : loweringTexts) {
    if (!status.ok())
      return status;
    MLIRContext context(MLIRContext::Threading::DISABLED);
    absl::StatusOr<Pipeline> lowering = parsePipeline(text);
    if (lowering.ok())
      lowering = toolchain.resolve(*lowering, context);
    if (!lowering.ok())
      return badInput("--lower: " + messageOf(lowering.status()));
    if (lowering->empty())
      return badInput("--lower needs a pass");
    lowerings.push_back(std::move(*lowering));
  }
  if (passText.getNumOccurrences()) {
    absl::StatusOr<Pipeline> parsed = parsePipeline(passText);
    status.Update(parsed.status());
    pipeline = parsed.value_or(Pipeline());
  }
  if (scheduleFile.getNumOccurrences() && status.ok())
    status = useScheduleFile(scheduleFile, toolchain, pipeline);
  if (!analysisNames.empty() && status.ok())
    status = readAnalyses(toolchain);
  if (stageName.getNumOccurrences()) {
    absl::StatusOr<Stage> parsed = parseStage(stageName);
    status.Update(parsed.status());
    stage = parsed.value_or(Stage::Source);
  }
  return status;
}

std::vector<Pipeline> withoutPasses(std::vector<Pipeline> lowerings,
                                    ArrayRef<PassCall> passes) {
  auto isUnderTest = [&](const PassCall &call) {
    return std::ranges::count(passes, call.name, &PassCall::name) > 0;
  };
  Pipeline first = lowerings.empty() ? Pipeline() : lowerings.front();
  std::erase_if(lowerings, [&](const Pipeline &lowering) {
    return llvm::any_of(lowering, isUnderTest);
  });
  std::erase_if(first, isUnderTest);
  if (lowerings.empty() && !first.empty())
    lowerings = {first};
  return lowerings;
}

absl::StatusOr<absl::Duration> parseTimeOption(const std::string &text) {
  absl::Duration time;
  // A bare number is seconds, as it is for libFuzzer.
  if (!absl::ParseDuration(
          text + (llvm::all_of(text, llvm::isDigit) ? "s" : ""), &time) ||
      time <= absl::ZeroDuration())
    return badInput("--time " + text +
                    " is not a positive duration such as 90s, 10m or 1h30m");
  return time;
}

absl::StatusOr<int> parseJobsOption(const cl::opt<unsigned> &jobs) {
  constexpr unsigned mostJobs = 1024;
  if (!jobs.getNumOccurrences())
    return llvm::hardware_concurrency().compute_thread_count();
  if (jobs == 0 || jobs > mostJobs)
    return badInput(formatv("--jobs must be 1 to {0}", mostJobs));
  return jobs;
}

void exitAfter(absl::Duration limit) {
  signal(SIGALRM, [](int) {
    constexpr StringLiteral message =
        "passfuzz: error: --time is up, and a step has still not ended\n";
    std::ignore = write(STDERR_FILENO, message.data(), message.size());
    _exit(int(Exit::NotJudged));
  });
  alarm(std::min<int64_t>(absl::ToInt64Seconds(limit), INT32_MAX));
}

void printError(const absl::Status &status) {
  llvm::outs().flush();
  llvm::WithColor::error(llvm::errs(), "passfuzz")
      << printable(messageOf(status)) << "\n";
}

void printWarning(const Twine &message) {
  llvm::WithColor::warning(llvm::errs(), "passfuzz")
      << printable(message.str()) << "\n";
}

void printNote(const Twine &message) {
  llvm::WithColor::note(llvm::errs(), "passfuzz")
      << printable(message.str()) << "\n";
}

std::string printable(StringRef text) {
  std::string safe = text.str();
  std::ranges::replace_if(
      safe, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; },
      '?');
  return safe;
}

} // namespace passfuzz
