//===- Aims.cpp - What new programs can be written for --------------------===//

#include "fuzz/search/Aims.h"

#include "fuzz/cases/Schedules.h"
#include "generators/small/Enumerator.h"
#include "passfuzz/Catalogue.h"
#include "support/AnalysisCall.h"

namespace passfuzz {

/// A schedule is written for one program, and a pass that stands alone takes
/// only its own.
static bool takesSmallPrograms(const Pipeline &pipeline,
                               const Registry &registry) {
  return !pipeline.empty() && !findScheduled(pipeline) &&
         llvm::none_of(pipeline, [&](const PassCall &call) {
           const PassEntry *entry = findPass(registry, call.name);
           return entry && entry->standsAlone && !isAnalysis(call.name);
         });
}

/// A target that is lowered may lose a root op before its passes see it.
static double scaleForRoot(const Target &target) {
  return target.isLowered() ? 0.1 : 1;
}

Aims::Aims(const Plan &plan, const Registry &registry, ArrayRef<Focus> focus,
           bool screens)
    : plan(plan), registry(registry), focus(focus), screens(screens) {
  for (const Target &target : plan.targets()) {
    suitsSmall.push_back(screens &&
                         takesSmallPrograms(target.pipeline, registry));
    for (const PassCall &call : target.pipeline)
      targetsWithPass[call.name].insert(&target);
  }
}

void Aims::add(AimList &list, AimList::Aim aim, double scale, double delay) {
  const Target &target = plan.targets()[aim.target];
  double weight = scale * target.weight;
  list.shares.cases.add(weight, delay);
  // Lowering to a stage leaves few programs small. And such a batch takes as
  // long as many other turns, so it waits for its share.
  if (target.isLowered())
    list.shares.small.add(weight / 4, 1e4 * delay);
  else
    list.shares.small.add(weight, delay);
  list.all.push_back(std::move(aim));
}

/// Each worker begins elsewhere, and likelier with what weighs more.
void Aims::addFirst(Random &random) {
  auto delay = [&] { return -1e-5 * std::log(random.real(1e-9, 1)); };
  for (const Target &target : plan.targets())
    add(targets, {target.number}, 1, delay());
  // A generator stands for itself by a target, if possible one that takes its
  // pairs.
  DenseSet<const Generator *> met;
  for (bool needsPairs : {true, false})
    for (const Target &target : plan.targets())
      if (takesPairs(target.number) >= needsPairs &&
          met.insert(target.generator).second) {
        generators.all.push_back({target.number});
        generators.shares.add(1, 1, delay());
      }
  // Any target with the same passes will do, the better if it writes the root.
  std::set<std::tuple<size_t, std::string, StringRef>> added;
  for (const Focus &one : focus) {
    for (const auto &[pattern, number, pipeline] : one.offers) {
      for (const Target &target : plan.targets()) {
        if (!haveSamePasses(target.pipeline, plan.targets()[number].pipeline) ||
            !added.emplace(target.number, printPipeline(pipeline), pattern.root)
                 .second)
          continue;
        bool hasRoot = writes(target, pattern.root);
        add(roots,
            {target.number, pipeline, hasRoot ? pattern.root : "",
             pattern.pattern},
            hasRoot ? 1 : besideFocus, delay());
      }
    }
  }
}

bool Aims::writes(const Target &target, StringRef op) {
  auto [ops, isNew] = opsByGenerator.try_emplace(target.generator);
  if (isNew)
    ops->second = small::opsOf(*target.generator, registry);
  return llvm::binary_search(ops->second, op);
}

void Aims::addOffers(const PatternName &pattern, const PassCall &call) {
  for (const Target *target : targetsWithPass[call.name])
    if (target->pipeline.size() == 1 && writes(*target, pattern.root))
      // A schedule that has offered patterns mostly suits any program.
      unfired.add(pattern, {target->number, call, scaleForRoot(*target),
                            takesSmall(target->number) ||
                                (screens && call.takesSchedule())});
}

void Aims::addRoot(const std::string &pass, const std::string &op) {
  if (knownRoots.emplace(pass, op).second)
    for (const Target *target : targetsWithPass[pass])
      if (writes(*target, op))
        add(roots, {target->number, {}, op}, scaleForRoot(*target), 1e-5);
}

void Aims::record(const PatternTrace &trace, const Pipeline &pipeline,
                  bool isKept) {
  // The patterns of a focus are known from the start, but for an outside tool.
  for (const PatternName &name : trace.names)
    if (!name.isFold() &&
        (focus.empty() || llvm::any_of(focus, [&](const Focus &one) {
           return one.offers.empty() && isNamed(name, one.name);
         })))
      patterns.try_emplace(name.id(), name);
  for (const auto &[pass, changed, uses] : trace.passes) {
    auto call = std::ranges::find(pipeline, pass, &PassCall::name);
    for (const PatternUse &use : uses) {
      auto pattern = patterns.find(use.id);
      if (pattern == patterns.end())
        continue;
      addRoot(pass, pattern->second.root);
      if (use.fired && isKept)
        unfired.noteFiring(use.id);
      else if (!unfired.hasFired(use.id) && call != pipeline.end() &&
               focus.empty())
        addOffers(pattern->second, *call);
    }
  }
}

void Aims::recordNamedOps(const std::string &pass, ArrayRef<std::string> ops) {
  for (const std::string &op : ops) {
    if (!llvm::is_contained(namedOps, op))
      namedOps.push_back(op);
    if (focus.empty())
      addRoot(pass, op);
  }
}

} // namespace passfuzz
