//===- Untested.cpp - Whether a clean run means anything ------------------===//

#include "fuzz/campaign/Campaign.h"
#include "passfuzz/Catalogue.h"
#include "support/AnalysisCall.h"

#include "llvm/ADT/StringExtras.h"

namespace passfuzz {

/// One of the user's own passes that other passes of its pipeline cover for.
static const PassCall *findIdlePass(const CampaignState &state,
                                    ArrayRef<PassCall> pipeline,
                                    const Registry &registry) {
  const auto &passes = state.statistics.coverage.passes;
  // A pass that dies leaves no count of its changes.
  auto hasFailed = [&](StringRef pass) {
    return llvm::any_of(state.findings, [&](const auto &entry) {
      return entry.second.pass == pass;
    });
  };
  for (const PassCall &call : pipeline)
    if (auto pass = passes.find(call.name);
        pipeline.size() > 1 && !findPass(registry, call.name) &&
        pass != passes.end() && pass->second.changed == 0 &&
        !hasFailed(call.name))
      return &call;
  return nullptr;
}

std::optional<std::string> whyUntested(const CampaignState &state,
                                       const CampaignOptions &options,
                                       const Registry &registry) {
  if (state.tested.cases == 0)
    return "no case was judged: give it more time, or leave out slow seeds";
  if (options.mostSeedsAreUnreadable)
    return "most of the seeds cannot be read";
  for (const Pipeline &pipeline : options.scope.testPipelines)
    if (StringRef analysis = analysisOf(pipeline); !analysis.empty())
      if (auto tally = state.statistics.passes.find(pipeline.back().name);
          tally == state.statistics.passes.end() || tally->second.tested == 0)
        return ("no claim of " + analysis + " could be checked").str();
  if (!options.ownDialects.empty()) {
    std::string programs = "program with the seeds' own dialects (" +
                           llvm::join(options.ownDialects, ", ") + ")";
    if (state.ownTested.cases == 0)
      return "no case was a " + programs;
    if (std::optional<std::string> why = state.ownTested.whyUntested(programs))
      return why;
  }
  if (std::optional<std::string> why = state.tested.whyUntested("program"))
    return why;
  if (const PassCall *idle =
          options.scope.pipeline
              ? findIdlePass(state, *options.scope.pipeline, registry)
              : nullptr)
    return idle->name + " changed no program, though other passes did";
  for (auto [name, tally] : llvm::zip_equal(options.focus, state.focus))
    if (std::optional<std::string> why = tally.whyUntested(name))
      return why;
  return std::nullopt;
}

} // namespace passfuzz
