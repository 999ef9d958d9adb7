//===- Focus.cpp - The ops and patterns of --focus ------------------------===//

#include "fuzz/search/Focus.h"

#include "fuzz/engine/Executor.h"
#include "oracle/outside/OptTool.h"
#include "passfuzz/support/Context.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"

#include <set>

namespace passfuzz {

static bool isOpName(StringRef name, const Toolchain &toolchain,
                     MLIRContext &context) {
  if (!name.contains('.') || name.find_first_of(" <:") != StringRef::npos)
    return false;
  // An outside tool may have dialects that this process lacks.
  return context.getOrLoadDialect(name.split('.').first)
             ? OperationName(name, &context).isRegistered()
             : !toolchain.optTool.empty();
}

static absl::Status complain(StringRef name, std::set<std::string> candidates,
                             MLIRContext &context) {
  for (RegisteredOperationName op : context.getRegisteredOperations())
    candidates.insert(op.getStringRef().str());
  constexpr size_t mostSuggestions = 5;
  unsigned farthest = 2 + name.size() / 3;
  std::vector<std::pair<unsigned, StringRef>> near;
  for (StringRef candidate : candidates) {
    unsigned distance = candidate.edit_distance_insensitive(name);
    if (distance <= farthest || candidate.contains_insensitive(name))
      near.emplace_back(distance, candidate);
  }
  llvm::sort(near);
  near.resize(std::min(near.size(), mostSuggestions));
  return badInput("--focus " + name +
                  " is no op, and no pattern that the passes under test offer" +
                  (near.empty()
                       ? ": 'passfuzz coverage' lists those of a campaign"
                       : "; did you mean " +
                             llvm::join(llvm::make_second_range(near), ", ") +
                             "?"));
}

/// Fills in the offers of `wanted`, and gives the name of every pattern seen.
static std::set<std::string> survey(ArrayRef<Focus *> wanted, const Plan &plan,
                                    const Toolchain &toolchain) {
  Executor executor(toolchain, plan, {});
  DenseMap<uint64_t, PatternName> names;
  std::set<std::string> seen;
  Random random(0);
  auto tryTarget = [&](size_t target) {
    CaseReply made =
        executor.makeCase({CaseRequest::Fresh, random.bits(), target});
    Outcome outcome = executor.measure(made.text, {.allOffers = true});
    for (const PatternName &name : outcome.patterns.names) {
      names.try_emplace(name.id(), name);
      seen.insert(bareNameOf(name.pattern).str());
    }
    // What follows the target's own passes is there by chance.
    if (made.pipeline.size() != plan.targets()[target].pipeline.size())
      return false;
    for (Focus *focus : wanted) {
      for (const PassTrace &pass : outcome.patterns.passes)
        for (const PatternUse &use : pass.uses)
          if (isNamed(names[use.id], focus->name))
            focus->offers.push_back({names[use.id], target, made.pipeline});
    }
    return true;
  };

  // The first round takes each pass once. A pass may offer a pattern only under
  // some option or on some program, so later rounds take every target.
  size_t cases = 0,
         mostCases = std::min<size_t>(60 * plan.targets().size(), 1500);
  for (int round = 0; cases < mostCases; ++round) {
    llvm::StringSet<> done;
    for (auto [number, target] : llvm::enumerate(plan.targets())) {
      std::string passes = printPipeline(target.pipeline);
      if (round == 0 && done.contains(passes))
        continue;
      ++cases;
      if (tryTarget(number))
        done.insert(passes);
    }
    if (llvm::none_of(wanted, [](Focus *f) { return f->offers.empty(); }))
      break;
  }
  return seen;
}

std::vector<Focus> describeFocus(ArrayRef<std::string> names,
                                 const Toolchain &toolchain) {
  std::vector<Focus> all;
  if (names.empty())
    return all;
  std::unique_ptr<MLIRContext> context = makeContext(toolchain.registry);
  for (StringRef name : names) {
    // An outside tool does not show its folds, only what becomes of the op.
    if (!toolchain.optTool.empty())
      name.consume_front("fold of ");
    bool isOp = isOpName(name, toolchain, *context);
    all.push_back(
        {isOp ? name.str() : PatternName::ofPattern(name, "").pattern, isOp});
  }
  return all;
}

/// An outside tool does not say what it offers, but each pattern's name is in
/// its code.
static absl::Status findInTool(ArrayRef<Focus *> patterns,
                               const Toolchain &toolchain,
                               MLIRContext &context) {
  std::vector<std::string> binaries = OptTool(toolchain, context).binaries();
  for (const Focus *focus : patterns)
    if (!StringRef(focus->name).starts_with("pattern for ") &&
        llvm::none_of(binaries, [&](StringRef path) {
          auto code = llvm::MemoryBuffer::getFile(path);
          // Behind a script that is not attached to, the code is out of sight.
          return !code || (*code)->getBuffer().starts_with("#!") ||
                 (*code)->getBuffer().contains(bareNameOf(focus->name));
        }))
      return complain(focus->name, {}, context);
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Focus>> resolveFocus(ArrayRef<std::string> names,
                                                const Plan &plan,
                                                const Toolchain &toolchain) {
  if (llvm::is_contained(names, ""))
    return badInput("--focus needs the name of an op or a pattern");
  std::vector<Focus> all = describeFocus(names, toolchain);
  if (all.empty())
    return all;
  std::unique_ptr<MLIRContext> context = makeContext(toolchain.registry);
  SmallVector<Focus *> patterns;
  for (Focus &focus : all) {
    StringRef op = focus.name;
    if (!focus.isOp &&
        !(op.consume_front("fold of ") && isOpName(op, toolchain, *context))) {
      patterns.push_back(&focus);
      continue;
    }
    for (size_t target : llvm::seq(plan.targets().size()))
      focus.offers.push_back(
          {focus.isOp ? anyRewriteOf(op) : PatternName::ofFold(op), target});
  }
  if (patterns.empty())
    return all;
  if (!toolchain.optTool.empty()) {
    absl::Status found = findInTool(patterns, toolchain, *context);
    return found.ok() ? absl::StatusOr<std::vector<Focus>>(all) : found;
  }

  std::set<std::string> seen = survey(patterns, plan, toolchain);
  for (const Focus *focus : patterns)
    if (focus->offers.empty())
      return complain(focus->name, std::move(seen), *context);
  return all;
}

Watch watchOf(ArrayRef<Focus> focus) {
  Watch watch;
  for (const Focus &one : focus)
    if (auto &names = one.isOp ? watch.ops : watch.names;
        !llvm::is_contained(names, one.name))
      names.push_back(one.name);
  return watch;
}

std::optional<std::string> FocusTally::whyUntested(StringRef name) const {
  if (tested > 0)
    return std::nullopt;
  return (name + (fired == 0 ? " never fired"
                             : " fired in no case that could be checked"))
      .str();
}

FocusCounter::FocusCounter(ArrayRef<Focus> focus)
    : focus(focus), ids(focus.size()) {
  for (auto [one, own] : llvm::zip_equal(focus, ids))
    if (one.isOp)
      own.insert(anyRewriteOf(one.name).id());
}

std::vector<PatternUse> FocusCounter::find(const PatternTrace &trace) {
  std::vector<PatternUse> found(focus.size());
  for (auto [one, own, best] : llvm::zip_equal(focus, ids, found)) {
    for (const PatternName &name : trace.names)
      if (isNamed(name, one.name))
        own.insert(name.id());
    auto look = [&](ArrayRef<PatternUse> uses) {
      for (const PatternUse &use : uses)
        if (use.tried && !best.fired && own.contains(use.id))
          best = use;
    };
    look(trace.ops);
    for (const PassTrace &pass : trace.passes)
      look(pass.uses);
  }
  return found;
}

void countFocus(ArrayRef<PatternUse> uses, bool wasCompared, bool wasTested,
                std::vector<FocusTally> &tallies) {
  tallies.resize(uses.size());
  for (auto [use, tally] : llvm::zip_equal(uses, tallies))
    tally += {use.tried, use.fired, use.fired && wasCompared,
              use.fired && wasTested};
}

} // namespace passfuzz
