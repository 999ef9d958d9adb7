//===- Plan.h - Which passes meet which programs ----------------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_CASES_PLAN_H
#define PASSFUZZ_FUZZ_CASES_PLAN_H

#include "oracle/Toolchain.h"
#include "passfuzz/Catalogue.h"
#include "passfuzz/generators/Generator.h"
#include "support/CaseFile.h"

namespace passfuzz {

/// What the user has asked to fuzz. What is left out is not restricted.
struct CampaignScope {
  std::optional<Pipeline> pipeline;
  const Generator *generator = nullptr;
  std::optional<Stage> stage;
  /// Those of every case: see `Setup`.
  std::vector<Pipeline> lowerings;
  /// If there are any, each is fuzzed as `pipeline`, the first of them, would
  /// be. They are resolved.
  std::vector<Pipeline> testPipelines;

  /// Whether a fault in `pass` is what the user is after, and not one of the
  /// lowering that was met on the way.
  bool covers(StringRef pass) const {
    auto hasIt = [&](const Pipeline &passes) {
      return llvm::any_of(passes, [&](const PassCall &call) {
        return call.name == pass || (call.name == schedulePass &&
                                     PassCall{pass.str()}.takesSchedule());
      });
    };
    return !pipeline || pipeline->empty() || hasIt(*pipeline) ||
           llvm::any_of(testPipelines, hasIt);
  }
};

/// A pipeline, and one kind of program to try it on.
struct Target {
  /// Passes without options get theirs from the catalogue, case by case.
  Pipeline pipeline;
  const Generator *generator;
  std::vector<StringRef> aim;
  Stage stage;
  /// The targets of one pass weigh 1 together, and those of a transform op
  /// less.
  double weight;
  /// Its place in the plan.
  size_t number = 0;

  /// Whether its passes meet other ops than those that were written.
  bool isLowered() const {
    return stage != Stage::Source && generator->name != nameOf(stage);
  }
};

/// What a pass outside the catalogue gets: each generator that is for no
/// particular pass, at each stage that means something for it.
std::vector<Workload> generalWorkloads();

/// Whether the catalogue has each of the passes.
bool isCatalogued(const Registry &registry, ArrayRef<PassCall> pipeline);

/// Whatever their options.
inline bool haveSamePasses(const Pipeline &a, const Pipeline &b) {
  return llvm::equal(a, b, [](const PassCall &x, const PassCall &y) {
    return x.name == y.name;
  });
}

/// The targets of a campaign. It does not change, so forks can refer to a
/// target by its number.
class Plan {
public:
  /// A pass outside the catalogue gets the `generalWorkloads`; the
  /// `Scheduler` finds those on which it acts.
  static absl::StatusOr<Plan> make(const CampaignScope &scope,
                                   const Toolchain &toolchain);

  ArrayRef<Target> targets() const { return all; }

  /// With the whole catalogue, other passes now and then follow the target's.
  Setup drawSetup(const Target &target, Random &random) const;

  /// Redraws the options of a pass or, with the whole catalogue, adds, drops or
  /// replaces one. Fails if all is pinned.
  LogicalResult mutatePipeline(Setup &setup, const Generator &generator,
                               Random &random) const;

  /// The target for a program of `generator` under `setup`; null unless this
  /// plan could have drawn that setup.
  const Target *match(const Setup &setup, const Generator &generator) const;

  /// A target for a program from elsewhere, or null if the scope rules it out.
  const Target *adopt(const Generator &generator, Random &random) const;

private:
  void addTargets(const Pipeline &pipeline,
                  function_ref<absl::StatusOr<Pipeline>(Pipeline)> resolve);
  PassCall drawCompanion(const Generator &generator, Stage stage,
                         Random &random) const;

  PassCall withOptions(PassCall call, Random &random) const;
  bool allows(const PassCall &call, const PassCall &model) const;

  const Registry *registry;
  CampaignScope scope;
  std::vector<Target> all;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_CASES_PLAN_H
