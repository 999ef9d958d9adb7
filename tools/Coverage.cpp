//===- Coverage.cpp - passfuzz coverage -----------------------------------===//

#include "fuzz/campaign/Store.h"
#include "fuzz/engine/Executor.h"
#include "fuzz/feedback/PatternCounter.h"
#include "support/Files.h"
#include "support/Source.h"
#include "tools/Command.h"
#include "triage/store/StoredJson.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <set>

namespace passfuzz {
namespace {

namespace fs = llvm::sys::fs;

class CoverageCommand : public Command {
public:
  CoverageCommand()
      : Command("coverage", "List the rewrite patterns that fired, and the "
                            "ones that never did") {}
  absl::StatusOr<Exit> run(Toolchain &toolchain) override;

private:
  absl::Status add(StringRef path, const Toolchain &toolchain);
  absl::Status measure(StringRef path, const Toolchain &toolchain);
  absl::Status keepChosenPasses();
  void printText() const;
  void printJson() const;
  void printPairs(const Registry &registry) const;

  cl::list<std::string> paths{cl::Positional, cl::sub(sub),
                              cl::desc("[DIR...] (default: passfuzz-out)")};
  PassOptions passes{sub};
  cl::opt<bool> json{"json", cl::sub(sub),
                     cl::desc("Print a JSON line per pattern or op")};
  cl::opt<bool> pairs{
      "pairs", cl::sub(sub),
      cl::desc("List the ops and the pairs of ops that were never tried")};

  CoverageRecord coverage;
};

} // namespace

/// Runs the passes on the programs at `path`, for want of a record of them.
absl::Status CoverageCommand::measure(StringRef path,
                                      const Toolchain &toolchain) {
  absl::StatusOr<Plan> plan = Plan::make({passes.pipeline}, toolchain);
  if (!plan.ok())
    return plan.status();
  std::optional<Setup> setup;
  if (passes.pipeline)
    setup = {*passes.pipeline, passes.stage.value_or(Stage::Source)};
  Executor executor(toolchain, *plan, {});
  PatternCounter counter;
  size_t skipped = 0;
  for (const std::string &file : findPrograms(path)) {
    for (const std::string &program :
         splitSource(readFile(file).value_or(""), file)
             .value_or(std::vector<std::string>(1))) {
      Outcome outcome = executor.measure(program, {}, setup);
      skipped += !outcome.ran;
      counter.add(outcome.patterns, program);
      for (const auto &[producer, consumer] : outcome.pairs)
        coverage.addPair(producer, consumer);
    }
    for (const PassCounts &counts : counter.take())
      addCounts(coverage, counts, [&](StringRef) { return file; });
  }
  if (skipped > 0)
    printWarning(formatv("programs in {0} that did not run: {1}; one that "
                         "names no pipeline needs --pass",
                         path, skipped));
  return absl::OkStatus();
}

absl::Status CoverageCommand::add(StringRef path, const Toolchain &toolchain) {
  if (!isCampaign(path))
    return findPrograms(path).empty()
               ? badInput(path + " holds no campaign and no .mlir file")
               : measure(path, toolchain);
  absl::StatusOr<Statistics> statistics = loadStatistics(path);
  if (!statistics.ok() && !isDamage(statistics.status()))
    return statistics.status();
  if (statistics.ok() && !statistics->coverage.passes.empty()) {
    coverage += statistics->coverage;
    return absl::OkStatus();
  }
  printWarning((statistics.ok() ? path.str() + " has no record of patterns"
                                : messageOf(statistics.status())) +
               "; its corpus is run instead");
  return measure(corpusFolder(path), toolchain);
}

absl::Status CoverageCommand::keepChosenPasses() {
  if (!passes.pipeline)
    return absl::OkStatus();
  std::string all = llvm::join(llvm::make_first_range(coverage.passes), ", ");
  std::erase_if(coverage.passes, [&](const auto &pass) {
    return llvm::none_of(*passes.pipeline, [&](const PassCall &call) {
      return call.name == pass.first;
    });
  });
  if (coverage.passes.empty())
    return badInput("no case reached that pass" +
                    (all.empty() ? "" : "; these were reached: " + all));
  return absl::OkStatus();
}

void CoverageCommand::printText() const {
  raw_ostream &out = llvm::outs();
  constexpr const char *layout = "  {0,8}{1,8}  {2,-28} {3}";
  for (const auto &[name, pass] : coverage.passes) {
    out << formatv("{0}: {1} cases reached it, and it changed {2}; {3}\n",
                   printable(name), pass.reached, pass.changed,
                   countPatterns(pass.patterns).str());
    if (!pass.patterns.empty())
      out << formatv(layout, "tried", "fired", "root", "pattern") << "\n";
    // Those that fired, those that were only tried, and the rest.
    for (int group : {2, 1, 0})
      for (const auto &[pattern, tally] : pass.patterns)
        if ((tally.tried > 0) + (tally.fired > 0) == group)
          out << formatv(layout, tally.tried, tally.fired,
                         printable(pattern.root), printable(pattern.pattern))
              << (tally.example.empty() ? "" : "  ") << printable(tally.example)
              << "\n";
  }
  if (coverage.passes.size() != 1)
    out << "In all, " << countPatterns(coverage.allPatterns()).str() << "\n";
  if (!coverage.pairs.empty())
    out << coverage.pairs.size()
        << " ops were tried: --pairs lists the pairs of ops that never were\n";
}

void CoverageCommand::printPairs(const Registry &registry) const {
  struct Count {
    size_t ops = 0, triedOps = 0, pairs = 0, triedPairs = 0;
  };
  std::set<StringRef> dialects;
  for (StringRef op : llvm::make_first_range(coverage.pairs))
    dialects.insert(op.split('.').first);
  std::map<std::string, Count> counts;
  for (const auto &[op, fitting] :
       small::findFittingPairs(registry, dialects)) {
    auto tried = coverage.pairs.find(op);
    bool wasTried = tried != coverage.pairs.end();
    auto never = llvm::filter_to_vector<0>(fitting, [&](const auto &consumer) {
      return !wasTried || !tried->second.contains(consumer);
    });
    Count &count = counts[StringRef(op).split('.').first.str()];
    count = {count.ops + 1, count.triedOps + wasTried,
             count.pairs + fitting.size(),
             count.triedPairs + fitting.size() - never.size()};
    if (json)
      llvm::outs() << llvm::json::Value(llvm::json::Object{
                          {"op", op},
                          {"tried", wasTried},
                          {"consumers", int64_t(fitting.size())},
                          {"untried_consumers", llvm::json::Array(never)}})
                   << "\n";
    else if (!wasTried)
      llvm::outs() << op << " was never tried\n";
    else if (!never.empty())
      llvm::outs() << op << " never fed " << llvm::join(never, ", ") << "\n";
  }
  if (!json)
    for (const auto &[dialect, count] : counts)
      llvm::outs() << formatv("{0}: {1} of {2} ops, and {3} of {4} pairs\n",
                              dialect, count.triedOps, count.ops,
                              count.triedPairs, count.pairs);
}

void CoverageCommand::printJson() const {
  using llvm::json::Object;
  for (const auto &[pattern, sum] : coverage.allPatterns()) {
    Object byPass;
    for (const auto &[name, pass] : coverage.passes)
      if (auto found = pass.patterns.find(pattern);
          found != pass.patterns.end())
        byPass[name] = Object{{"tried", found->second.tried},
                              {"fired", found->second.fired}};
    llvm::outs() << llvm::json::Value(Object{
                        {"pattern", jsonText(pattern.pattern)},
                        {"root", jsonText(pattern.root)},
                        {"kind", pattern.isFold() ? "fold" : "pattern"},
                        {"tried", sum.tried},
                        {"fired", sum.fired},
                        {"example",
                         sum.example.empty() ? nullptr : jsonText(sum.example)},
                        {"passes", std::move(byPass)}})
                 << "\n";
  }
}

absl::StatusOr<Exit> CoverageCommand::run(Toolchain &toolchain) {
  if (absl::Status status = passes.apply(toolchain); !status.ok())
    return status;
  std::set<fs::UniqueID> seen;
  for (const std::string &path :
       paths.empty() ? std::vector<std::string>{"passfuzz-out"} : *&paths) {
    fs::UniqueID id;
    if (fs::getUniqueID(path, id))
      return badInput(path + " does not exist");
    if (seen.insert(id).second)
      if (absl::Status added = add(path, toolchain); !added.ok())
        return added;
  }
  if (absl::Status status = keepChosenPasses(); !status.ok())
    return status;
  if (pairs && coverage.pairs.empty())
    return badInput("no record of ops was found: name a campaign's corpus/ to "
                    "count those of its cases");
  if (pairs)
    printPairs(toolchain.registry);
  else if (json)
    printJson();
  else
    printText();
  return Exit::NoFinding;
}

std::unique_ptr<Command> makeCoverageCommand() {
  return std::make_unique<CoverageCommand>();
}

} // namespace passfuzz
