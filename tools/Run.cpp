//===- Run.cpp - passfuzz run ---------------------------------------------===//

#include "fuzz/feedback/Coverage.h"
#include "generators/learned/Writer.h"
#include "passfuzz/Catalogue.h"
#include "support/Files.h"
#include "support/platform/RewriteHooks.h"
#include "tools/Command.h"
#include "tools/Display.h"
#include "tools/Seeds.h"

#include "absl/random/random.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace passfuzz {
namespace {

class RunCommand : public Command {
public:
  RunCommand() : Command("run", "Fuzz a pass, or the whole catalogue") {}
  absl::StatusOr<Exit> run(Toolchain &toolchain) override;

private:
  absl::Status readLimits(CampaignOptions &options);
  absl::Status readFolders(CampaignOptions &options);
  Exit exitFor(const CampaignState &state,
               const CampaignOptions &options) const;
  absl::Status chooseGenerator(CampaignOptions &options, Toolchain &toolchain);

  PassOptions passes{sub};
  cl::opt<std::string> generator{
      "generator", cl::sub(sub), cl::value_desc("G"),
      cl::desc("Only programs of this generator, such as tosa or affine")};
  cl::opt<std::string> out{"out", cl::sub(sub), cl::init("passfuzz-out"),
                           cl::value_desc("DIR"),
                           cl::desc("The campaign's folder; one that exists is "
                                    "resumed (default: passfuzz-out)")};
  cl::opt<std::string> time{
      "time", cl::sub(sub), cl::value_desc("8h"),
      cl::desc("Stop after this long (default: at Ctrl-C)")};
  cl::opt<uint64_t> runs{"runs", cl::sub(sub), cl::value_desc("N"),
                         cl::desc("Stop after this many cases")};
  cl::opt<unsigned> jobs{"jobs", cl::sub(sub), cl::value_desc("N"),
                         cl::desc("Workers (default: all cores)")};
  cl::opt<uint64_t> seed{"seed", cl::sub(sub), cl::value_desc("N"),
                         cl::desc("The random seed (default: a fresh one)")};
  cl::list<std::string> seeds{
      "seeds", cl::sub(sub), cl::value_desc("DIR"),
      cl::desc("Start from these programs too; lit tests will do")};
  cl::opt<bool> noSeeds{"no-seeds", cl::sub(sub),
                        cl::desc("Leave out the built-in seed corpus")};
  cl::list<std::string> known{
      "known", cl::sub(sub), cl::value_desc("DIR|FILE"),
      cl::desc("Count these findings, or those of the ids in a file, but do "
               "not report them")};
  cl::list<std::string> focus{"focus", cl::sub(sub), cl::value_desc("NAME"),
                              cl::desc("Aim at an op or a rewrite pattern")};
  cl::list<std::string> failOn{
      "fail-on", cl::sub(sub), cl::CommaSeparated,
      cl::value_desc("new,under-test"),
      cl::desc("Exit with 1 only for a finding that this run saved first, that "
               "is blamed on a pass of --pass, or both")};
  cl::opt<bool> failIfUntested{
      "fail-if-untested", cl::sub(sub), cl::init(true),
      cl::desc("Exit with 3 if the passes were not really tested (default; "
               "=false to opt out)")};
  cl::opt<bool> failOnInternalError{
      "fail-on-internal-error", cl::sub(sub), cl::init(true),
      cl::desc("Exit with 4 if passfuzz's own code died on a case (default; "
               "=false to opt out)")};
  cl::opt<unsigned> show{
      "show", cl::sub(sub), cl::init(10), cl::value_desc("N"),
      cl::desc("List this many of the best findings at the end (default: 10)")};
  cl::opt<bool> stopAtFirst{
      "stop-at-first", cl::sub(sub),
      cl::desc(
          "Stop at the first finding; with --pass, the first in that pass")};
  cl::opt<std::string> guidance{
      "guidance", cl::sub(sub), cl::init("edges"), cl::value_desc("edges|none"),
      cl::desc("The feedback that steers mutation (default: edges)")};
  cl::opt<bool> screen{"screen", cl::sub(sub),
                       cl::desc("Interpret, and use the JIT only on doubt, new "
                                "coverage and a sample")};
  cl::opt<unsigned> jitOptLevel{
      "jit-opt-level", cl::sub(sub), cl::value_desc("0-3"),
      cl::desc("Also run every compiled program as LLVM optimizes it at this "
               "level (default: a sample, at 3)")};
  cl::opt<bool> json{"json", cl::sub(sub),
                     cl::desc("Print the summary as one JSON line")};
};

} // namespace

absl::Status RunCommand::readLimits(CampaignOptions &options) {
  if (time.getNumOccurrences()) {
    absl::StatusOr<absl::Duration> limit = parseTimeOption(time);
    if (!limit.ok())
      return limit.status();
    options.deadline = monotonicTime() + *limit;
    exitAfter(*limit + graceTime + absl::Seconds(15));
  }
  if (runs.getNumOccurrences())
    options.runs = std::min<uint64_t>(runs, INT64_MAX);
  absl::StatusOr<int> workers = parseJobsOption(jobs);
  options.jobs = workers.value_or(1);
  return workers.status();
}

absl::Status RunCommand::readFolders(CampaignOptions &options) {
  if (out.empty())
    return badInput("--out needs a folder");
  for (const std::string &path : seeds) {
    if (!llvm::sys::fs::exists(path))
      return badInput("--seeds " + path + " does not exist");
    // Seeds are read more than once.
    if (!llvm::sys::fs::is_directory(path) &&
        !llvm::sys::fs::is_regular_file(path))
      return badInput("--seeds " + path + " is neither a file nor a folder");
    if (findPrograms(path).empty())
      return badInput("--seeds " + path + " holds no .mlir file");
    options.seeds.push_back(path);
  }
  std::string executable = llvm::sys::fs::getMainExecutable(nullptr, nullptr);
  std::string builtIn = joinPath(llvm::sys::path::parent_path(executable),
                                 "../share/passfuzz/corpus");
  if (!noSeeds && llvm::sys::fs::is_directory(builtIn))
    options.seeds.push_back(builtIn);

  absl::StatusOr<KnownFindings> findings =
      KnownFindings::load(*&known, printWarning);
  options.known = findings.value_or(KnownFindings());
  return findings.status();
}

Exit RunCommand::exitFor(const CampaignState &state,
                         const CampaignOptions &options) const {
  if (failOnInternalError && state.statistics.internalErrors > 0)
    return Exit::InternalError;
  for (const auto &[id, finding] : state.findings)
    if (finding.mark.state != State::Fixed &&
        (!options.failsOnlyOnNew || state.newFindings.contains(id)) &&
        (!llvm::is_contained(failOn, "under-test") || options.covers(finding)))
      return Exit::Finding;
  return failIfUntested && !state.statistics.untested.empty() ? Exit::NotJudged
                                                              : Exit::NoFinding;
}

absl::Status RunCommand::chooseGenerator(CampaignOptions &options,
                                         Toolchain &toolchain) {
  CampaignScope &scope = options.scope;
  MLIRContext context(MLIRContext::Threading::DISABLED);
  absl::StatusOr<Pipeline> pipeline =
      toolchain.resolve(scope.pipeline.value_or(Pipeline()), context);
  if (!pipeline.ok())
    return pipeline.status();
  absl::StatusOr<Lesson> lesson =
      prepareSeeds(*&seeds, generator,
                   {.pipeline = *pipeline,
                    .seed = options.seed,
                    .lowerings = scope.lowerings},
                   toolchain, (options.deadline - monotonicTime()) / 2);
  if (!lesson.ok())
    return lesson.status();
  options.pieces = std::move(lesson->pieces);
  int sections = lesson->sections - lesson->expectingErrors,
      unreadable = lesson->unreadable.size();
  options.mostSeedsAreUnreadable = 2 * unreadable > sections;
  if (!passes.lowerings.empty() ||
      2 * lesson->ownSections >= sections - unreadable)
    options.ownDialects = std::move(lesson->ownDialects);

  // Other programs would give a user's own passes nothing to do.
  bool isUsersOwn = lesson->isLearned && lesson->hasUserOps &&
                    (!scope.lowerings.empty() ||
                     (!pipeline->empty() &&
                      !findPass(toolchain.registry, pipeline->back().name)));
  if (!isUsersOwn && !generator.getNumOccurrences())
    return absl::OkStatus();
  absl::StatusOr<const Generator *> found = findGenerator(
      toolchain.registry,
      isUsersOwn ? StringRef(learned::generatorName) : StringRef(generator));
  scope.generator = found.value_or(nullptr);
  // The generator holds the seeds now.
  if (found.ok() && scope.generator->name == learned::generatorName)
    options.seeds.clear();
  return found.status();
}

absl::StatusOr<Exit> RunCommand::run(Toolchain &toolchain) {
  CampaignOptions options{.out = out,
                          .seed = seed.getNumOccurrences()
                                      ? seed
                                      : absl::Uniform<uint32_t>(absl::BitGen()),
                          .focus = *&focus,
                          .stopAtFirst = stopAtFirst,
                          .guided = guidance == "edges",
                          .screen = screen};
  absl::Status status = readLimits(options);
  status.Update(passes.apply(toolchain));
  if (jitOptLevel.getNumOccurrences())
    options.jitOptLevel = jitOptLevel;
  if (jitOptLevel > 3)
    status.Update(badInput("--jit-opt-level must be 0 to 3"));
  status.Update(readFolders(options));
  if (guidance != "edges" && guidance != "none")
    status.Update(
        badInput("unknown guidance '" + guidance + "': use edges or none"));
  for (const std::string &kind : failOn)
    if (kind != "new" && kind != "under-test")
      status.Update(
          badInput("unknown --fail-on '" + kind + "': use new or under-test"));
  options.failsOnlyOnNew = llvm::is_contained(failOn, "new");
  options.scope = {
      passes.pipeline, nullptr, passes.stage,
      withoutPasses(passes.lowerings, passes.pipeline.value_or(Pipeline())),
      passes.analyses};
  if (!passes.analyses.empty() && !passes.lowerings.empty() && seeds.empty())
    status.Update(badInput("to test the claims about your ops, give --seeds "
                           "with programs that use them"));
  if (options.scope.lowerings != passes.lowerings)
    printNote(options.scope.lowerings.empty()
                  ? "--lower has only the passes under test, so nothing says "
                    "what is right: give a second --lower without them"
                  : "the passes under test are left out of --lower, so that "
                    "they are not compared with themselves");
  if (status.ok())
    status = chooseGenerator(options, toolchain);
  if (!status.ok())
    return status;
  if (!toolchain.optTool.empty())
    noteOnOutsideTool(toolchain);
  else if (options.guided && Coverage().id().empty())
    printNote("the passes under test have no edge counters, so the search is "
              "guided only by the ops that they change");

  if (toolchain.optTool.empty() && !RewriteHooks::areAvailable())
    printWarning("MLIR's code cannot be patched on this host, so folds and "
                 "untried patterns are neither counted nor aimed at");

  absl::StatusOr<CampaignState> state;
  {
    Display display(options);
    state = runCampaign(toolchain, options, display);
  }
  if (!state.ok())
    return state.status();
  if (json)
    printJsonSummary(*state, options, llvm::outs());
  else
    printSummary(*state, options, show, llvm::outs());
  return exitFor(*state, options);
}

std::unique_ptr<Command> makeRunCommand() {
  return std::make_unique<RunCommand>();
}

} // namespace passfuzz
