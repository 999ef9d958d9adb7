//===- Focus.cpp - The ops and patterns of --focus ------------------------===//

#include "fuzz/search/Focus.h"

#include "fuzz/engine/Executor.h"
#include "passfuzz/support/Context.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

#include <set>

namespace passfuzz {

/// A class's name without its template arguments.
static StringRef templateOf(StringRef pattern) {
  return pattern.split('<').first;
}
/// And without its namespaces.
static StringRef bareNameOf(StringRef pattern) {
  StringRef name = templateOf(pattern);
  return name.contains("::") ? name.rsplit("::").second : name;
}

static bool isNamed(const PatternName &pattern, StringRef name) {
  return name == pattern.pattern || name == templateOf(pattern.pattern) ||
         name == bareNameOf(pattern.pattern);
}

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
    if (made.setup.pipeline.size() != plan.targets()[target].pipeline.size())
      return false;
    for (Focus *focus : wanted) {
      std::string name = PatternName::ofPattern(focus->name, "").pattern;
      for (const PassTrace &pass : outcome.patterns.passes)
        for (const PatternUse &use : pass.uses)
          if (isNamed(names[use.id], name))
            focus->offers.push_back(
                {names[use.id], target, made.setup.pipeline});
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

absl::StatusOr<std::vector<Focus>> resolveFocus(ArrayRef<std::string> names,
                                                const Plan &plan,
                                                const Toolchain &toolchain) {
  std::vector<Focus> all(names.size());
  if (names.empty())
    return all;
  std::unique_ptr<MLIRContext> context = makeContext(toolchain.registry);
  SmallVector<Focus *> patterns;
  for (auto [name, focus] : llvm::zip_equal(names, all)) {
    if (name.empty())
      return badInput("--focus needs the name of an op or a pattern");
    focus.name = name;
    StringRef op = name;
    bool isFold = op.consume_front("fold of ");
    if (!isOpName(op, toolchain, *context)) {
      patterns.push_back(&focus);
      continue;
    }
    focus.isOp = !isFold;
    for (size_t target : llvm::seq(plan.targets().size()))
      focus.offers.push_back(
          {isFold ? PatternName::ofFold(op) : anyRewriteOf(op), target});
  }
  if (patterns.empty())
    return all;
  if (!toolchain.optTool.empty())
    return badInput("--focus " + patterns.front()->name +
                    " is no op, and the patterns of an outside tool cannot be "
                    "aimed at: name the op that the pattern matches");

  std::set<std::string> seen = survey(patterns, plan, toolchain);
  for (const Focus *focus : patterns)
    if (focus->offers.empty())
      return complain(focus->name, std::move(seen), *context);
  return all;
}

Watch watchOf(ArrayRef<Focus> focus) {
  Watch watch;
  for (const Focus &one : focus)
    if (one.isOp && !llvm::is_contained(watch.ops, one.name))
      watch.ops.push_back(one.name);
  return watch;
}

void FocusTally::count(const Focus &focus, const PatternTrace &trace,
                       bool wasCompared, bool wasTested) {
  DenseSet<uint64_t> ids;
  const PatternName *last = nullptr;
  for (const Focus::Offer &offer : focus.offers)
    if (!last || *last != offer.pattern)
      ids.insert((last = &offer.pattern)->id());
  bool wasTried = false, hasFired = false;
  auto look = [&](ArrayRef<PatternUse> uses) {
    for (const PatternUse &use : uses) {
      wasTried |= use.tried && ids.contains(use.id);
      hasFired |= use.fired && ids.contains(use.id);
    }
  };
  look(trace.ops);
  for (const PassTrace &pass : trace.passes)
    look(pass.uses);
  tried += wasTried;
  fired += hasFired;
  compared += hasFired && wasCompared;
  tested += hasFired && wasTested;
}

} // namespace passfuzz
