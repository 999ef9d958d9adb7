//===- Check.cpp - passfuzz check -----------------------------------------===//

#include "tools/check/Check.h"

#include "fuzz/campaign/Store.h"
#include "generators/learned/Writer.h"
#include "support/Files.h"
#include "tools/Display.h"
#include "tools/Seeds.h"
#include "tools/check/Accepted.h"
#include "tools/check/CheckReport.h"
#include "tools/check/Patch.h"
#include "tools/check/Workers.h"

#include "llvm/ADT/StringSet.h"

namespace passfuzz {

namespace {

class CheckCommand : public Command {
public:
  CheckCommand()
      : Command("check", "Judge lit tests, or a patch with its tests") {}
  absl::StatusOr<Exit> run(Toolchain &toolchain) override;

private:
  absl::Status readOptions(Toolchain &toolchain);
  void judge(ArrayRef<Test> tests, ArrayRef<Focus> focus, Toolchain &toolchain,
             CheckReport &report);
  void addSeed(const Test &test, TestResult &result);
  absl::Status fuzz(Toolchain &toolchain, CheckReport &report);
  absl::Status writeReports(const CheckReport &report);

  cl::list<std::string> paths{cl::Positional, cl::sub(sub),
                              cl::desc("FILE|DIR...")};
  CaseReader reader{sub};
  cl::opt<std::string> diff{
      "diff", cl::sub(sub), cl::value_desc("FILE"),
      cl::desc("Check what this patch touches ('-' is standard input)")};
  cl::list<std::string> focusNames{
      "focus", cl::sub(sub), cl::value_desc("NAME"),
      cl::desc("An op or a rewrite pattern that must be tested")};
  cl::opt<std::string> time{
      "time", cl::sub(sub), cl::value_desc("2m"),
      cl::desc("Then fuzz around the tests for this long")};
  cl::opt<uint64_t> runs{"runs", cl::sub(sub), cl::value_desc("N"),
                         cl::desc("Or for this many cases")};
  cl::opt<unsigned> jobs{"jobs", cl::sub(sub), cl::value_desc("N"),
                         cl::desc("Workers (default: all cores)")};
  cl::opt<std::string> out{
      "out", cl::sub(sub), cl::init("passfuzz-out"), cl::value_desc("DIR"),
      cl::desc("The folder of that campaign (default: passfuzz-out)")};
  cl::list<std::string> knownPaths{
      "known", cl::sub(sub), cl::value_desc("DIR|FILE"),
      cl::desc("Do not fail on these findings, or those of the ids in a file")};
  cl::opt<std::string> acceptPath{
      "accept", cl::sub(sub), cl::value_desc("FILE"),
      cl::desc("Do not fail on the tests that this file lists")};
  cl::opt<bool> updateAccepted{
      "update-accepted", cl::sub(sub),
      cl::desc("Make that file list the failures of this run")};
  cl::opt<bool> failIfUntested{
      "fail-if-untested", cl::sub(sub), cl::init(true),
      cl::desc("Exit with 3 if too little was checked (default; =false to opt "
               "out)")};
  cl::opt<bool> json{"json", cl::sub(sub),
                     cl::desc("Print a JSON line per function and RUN line")};
  cl::opt<std::string> junitPath{"junit", cl::sub(sub), cl::value_desc("FILE"),
                                 cl::desc("Also write the results as JUnit")};
  cl::opt<std::string> sarifPath{"sarif", cl::sub(sub), cl::value_desc("FILE"),
                                 cl::desc("Also write the failures as SARIF")};

  bool fuzzes() const {
    return time.getNumOccurrences() || runs.getNumOccurrences();
  }

  /// Its deadline is a length of time until the fuzzing starts.
  CampaignOptions campaign;
  AcceptedFailures accepted;
  std::optional<Patch> patch;
  std::set<std::string> seedFiles;
  bool seedsHaveUnregisteredOps = false;
};

} // namespace

absl::Status CheckCommand::readOptions(Toolchain &toolchain) {
  if (paths.empty())
    return badInput("check needs a file or a folder of lit tests");
  if (updateAccepted && acceptPath.empty())
    return badInput("--update-accepted needs --accept");
  absl::Status status = reader.apply(toolchain);
  auto take = [&](auto result, auto &into) {
    status.Update(result.status());
    if (result.ok())
      into = std::move(*result);
  };
  take(parseJobsOption(jobs), campaign.jobs);
  take(KnownFindings::load(*&knownPaths, printWarning), campaign.known);
  if (time.getNumOccurrences())
    take(parseTimeOption(time), campaign.deadline);
  if (runs.getNumOccurrences())
    campaign.runs = std::min<uint64_t>(runs, INT64_MAX);
  if (!acceptPath.empty())
    take(AcceptedFailures::load(acceptPath, updateAccepted), accepted);
  campaign.out = out;
  return status;
}

/// The tests that a patch is about get most of the fuzzing, and those that
/// their passes leave alone little of it.
void CheckCommand::addSeed(const Test &test, TestResult &result) {
  constexpr double ofUnchanged = 0.25, ofChangedTest = 4, ofFocus = 16;
  bool hasFocus = llvm::any_of(
      result.focus, [](const FocusTally &tally) { return tally.fired > 0; });
  campaign.tests.add(std::exchange(result.seed, ""),
                     (result.status == TestResult::Checked ? 1 : ofUnchanged) *
                         (patch && patch->changes(test) ? ofChangedTest : 1) *
                         (hasFocus ? ofFocus : 1));
  Pipeline pipeline = std::exchange(result.pipeline, {});
  // A test's options stay as they are.
  for (PassCall &call : pipeline)
    call.options = call.options.value_or("");
  if (!llvm::is_contained(campaign.scope.testPipelines, pipeline))
    campaign.scope.testPipelines.push_back(std::move(pipeline));
  seedFiles.insert(test.file);
  seedsHaveUnregisteredOps |= test.command->command.allowsUnregisteredDialects;
}

/// Takes the line out of `result`, and prints it with any excuse.
static void printJson(TestResult &result) {
  std::string line = std::exchange(result.json, "");
  if (result.status != TestResult::Excused) {
    llvm::outs() << line << "\n";
    return;
  }
  llvm::json::Value fields = llvm::cantFail(llvm::json::parse(line));
  fields.getAsObject()->try_emplace("excused", jsonText(result.reason));
  llvm::outs() << fields << "\n";
}

void CheckCommand::judge(ArrayRef<Test> tests, ArrayRef<Focus> focus,
                         Toolchain &toolchain, CheckReport &report) {
  bool isTerminal = llvm::errs().is_displayed();
  absl::Duration lastShown = monotonicTime();
  llvm::StringSet<> errorsShown;
  std::string missingTool;
  auto clearLine = [&] { llvm::errs() << (isTerminal ? "\r\033[K" : ""); };
  auto onResults = [&](const Test &test, std::vector<TestResult> results) {
    clearLine();
    for (TestResult &result : results) {
      if (result.status == TestResult::Error &&
          errorsShown.insert(result.reason).second)
        printError(badInput(result.reason));
      if (StringRef tool = test.command->command.tool;
          result.status == TestResult::Error && !tool.contains("mlir-opt"))
        missingTool = tool;
      if (result.verdict == Verdict::InternalError) {
        ++report.internalErrors;
        printWarning(
            formatv("{0}:{1}: {2}", result.file, result.line, result.reason));
      }
      if (bool isListed = accepted.accepts(result);
          result.status == TestResult::Failed && (isListed || updateAccepted)) {
        result.status = TestResult::Excused;
        result.reason = "accepted in " + acceptPath;
      }
      if (!result.json.empty())
        printJson(result);
      for (auto [sum, tally] : llvm::zip(report.focus, result.focus))
        sum += tally;
      if (!result.seed.empty())
        addSeed(test, result);
      report.results.push_back(std::move(result));
    }
    llvm::outs().flush();
    if (!isTerminal && monotonicTime() - lastShown < absl::Seconds(10))
      return;
    lastShown = monotonicTime();
    llvm::errs() << formatv(
        "{0} of {1} sections, {2} failed{3}", &test - tests.data() + 1,
        tests.size(), report.count(TestResult::Failed), isTerminal ? "" : "\n");
  };
  judgeTests(tests, campaign.jobs, toolchain,
             {reader, campaign.known, focus, json, fuzzes()}, onResults);
  clearLine();
  if (!missingTool.empty() && toolchain.optTool.empty())
    printNote("a RUN line that could not be run names " + missingTool +
              ": give that tool with --opt-tool");
}

absl::Status CheckCommand::fuzz(Toolchain &toolchain, CheckReport &report) {
  if (campaign.tests.empty()) {
    printWarning("no test can be fuzzed from");
    return absl::OkStatus();
  }
  absl::Duration length = campaign.deadline;
  campaign.deadline += monotonicTime();
  if (seedsHaveUnregisteredOps)
    toolchain.allowUnregisteredDialects();
  CampaignScope &scope = campaign.scope;
  const PassOptions &passes = reader.passOptions();
  scope.pipeline = scope.testPipelines.front();
  scope.stage = passes.stage.value_or(Stage::Source);
  scope.lowerings = passes.lowerings;
  // A RUN line that lowers has nothing to be compared with.
  std::erase_if(scope.testPipelines, [&](const Pipeline &pipeline) {
    return withoutPasses(passes.lowerings, pipeline) != passes.lowerings;
  });
  if (scope.testPipelines.empty())
    scope.lowerings = withoutPasses(passes.lowerings, *scope.pipeline);
  else
    scope.pipeline = scope.testPipelines.front();
  if (!scope.lowerings.empty()) {
    absl::StatusOr<Lesson> lesson = prepareSeeds(
        std::vector(seedFiles.begin(), seedFiles.end()), /*generator=*/"",
        {.pipeline = *scope.pipeline, .lowerings = scope.lowerings}, toolchain,
        length / 3);
    if (!lesson.ok())
      return lesson.status();
    if (lesson->isLearned && lesson->hasUserOps)
      scope.generator =
          *findGenerator(toolchain.registry, learned::generatorName);
  }

  campaign.seed = reader.seedOption();
  campaign.jitOptLevel = reader.jitOptLevelOption();
  absl::StatusOr<CampaignState> state;
  {
    Display display(campaign);
    state = runCampaign(toolchain, campaign, display);
  }
  if (!state.ok())
    return state.status();
  report.fuzzed = state->statistics.total;
  report.internalErrors += state->statistics.internalErrors;
  for (auto [sum, tally] : llvm::zip(report.focus, state->focus))
    sum += tally;
  for (const auto &[id, finding] : state->findings)
    if (state->statistics.hits.contains(id) && campaign.covers(finding))
      report.findings.emplace_back(finding, findingFolder(out, id));
  return absl::OkStatus();
}

absl::Status CheckCommand::writeReports(const CheckReport &report) {
  for (const auto &[finding, folder] : report.findings)
    if (json)
      llvm::outs() << llvm::json::Value(llvm::json::Object{
                          {"file", jsonText(joinPath(folder, "repro.mlir"))},
                          {"id", finding.id},
                          {"verdict", nameOf(finding.verdict)},
                          {"reason", jsonText(finding.reason)},
                          {"pass", jsonText(finding.pass)},
                          {"culprit", jsonText(finding.culprit)},
                          {"evidence", nameOf(finding.evidence)},
                          {"run_line", 0}})
                   << "\n";
  report.print(json ? llvm::errs() : llvm::outs());
  llvm::outs().flush();
  absl::Status status;
  if (updateAccepted)
    status = accepted.update();
  else
    for (const std::string &entry : accepted.findStale())
      printNote(acceptPath + " lists a failure that is gone: " + entry);
  if (!junitPath.empty())
    status.Update(writeFile(junitPath, report.junit()));
  if (!sarifPath.empty())
    status.Update(writeFile(sarifPath, report.sarif()));
  return status;
}

absl::StatusOr<Exit> CheckCommand::run(Toolchain &toolchain) {
  absl::Duration start = monotonicTime();
  if (absl::Status status = readOptions(toolchain); !status.ok())
    return status;
  absl::StatusOr<std::unique_ptr<Suite>> suite = readSuite(*&paths, reader);
  if (!suite.ok())
    return suite.status();
  std::vector<Test> tests = (*suite)->tests;
  campaign.focus = *&focusNames;
  if (diff.getNumOccurrences()) {
    absl::StatusOr<Patch> read = Patch::read(diff, **suite);
    if (!read.ok())
      return read.status();
    patch = std::move(*read);
    llvm::append_range(campaign.focus, patch->focus);
    std::erase_if(tests,
                  [&](const Test &test) { return !patch->concerns(test); });
    printNote(formatv("the patch concerns {0} of {1} sections", tests.size(),
                      (*suite)->tests.size()));
  }
  for (const std::string &error : (*suite)->errors)
    printError(badInput(error));

  CheckReport report{.suite = **suite, .focusNames = campaign.focus};
  if (patch)
    llvm::append_range(report.focusNames, patch->unknownOps);
  report.focus.resize(report.focusNames.size());
  judge(tests, describeFocus(campaign.focus, toolchain), toolchain, report);
  absl::Status status = toolchain.checkOptTool();
  if (status.ok() && fuzzes() && !tests.empty())
    status = fuzz(toolchain, report);
  report.seconds = absl::ToDoubleSeconds(monotonicTime() - start);
  status.Update(writeReports(report));
  if (!status.ok())
    return status;
  return report.count(TestResult::Failed) > 0 || !report.findings.empty()
             ? Exit::Finding
         : report.count(TestResult::Error) > 0 || !report.suite.errors.empty()
             ? Exit::BadInput
         : report.internalErrors > 0              ? Exit::InternalError
         : failIfUntested && report.whyUntested() ? Exit::NotJudged
                                                  : Exit::NoFinding;
}

std::unique_ptr<Command> makeCheckCommand() {
  return std::make_unique<CheckCommand>();
}

} // namespace passfuzz
