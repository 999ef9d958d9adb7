//===- PatternBisection.cpp - Blame by switching patterns off -------------===//

#include "triage/blame/Rewrites.h"

#include "mlir/Rewrite/PatternApplicator.h"

namespace passfuzz {

namespace {
/// Runs a pass with a limit on its patterns, in process or in the tool.
struct LimitedPass {
  std::vector<PatternTry> listTries();
  /// Null if the pass fails.
  OwningModule run(size_t tries);

  OwningModule runHere(function_ref<bool(const tracing::Action &)> allows);

  PassRunner &runner;
  const PassCall &call;
  ModuleOp before;
};
} // namespace

OwningModule
LimitedPass::runHere(function_ref<bool(const tracing::Action &)> allows) {
  OwningModule module = before.clone();
  before.getContext()->registerActionHandler(
      [&](function_ref<void()> perform, const tracing::Action &action) {
        if (action.getTag() != ApplyPatternAction::tag || allows(action))
          perform();
      });
  if (runner.lower(call, *module, /*verify=*/true))
    (void)module.release();
  before.getContext()->registerActionHandler(nullptr);
  return module;
}

std::vector<PatternTry> LimitedPass::listTries() {
  if (runner.outsideTool())
    return PassInTool(runner, call, before).listTries();
  std::vector<PatternTry> tries;
  runHere([&](const tracing::Action &action) {
    tries.push_back(tryOf(action));
    return true;
  });
  return tries;
}

OwningModule LimitedPass::run(size_t tries) {
  if (!runner.outsideTool())
    return runHere([&, seen = size_t(0)](const tracing::Action &) mutable {
      return seen++ < tries;
    });
  Finished limited = PassInTool(runner, call, before).runFirstTries(tries);
  return limited.status == 0 ? runner.outsideTool()
                                   ->parseOutput(limited.output)
                                   .value_or(nullptr)
                             : nullptr;
}

/// The first try after which `isBroken`, which may give up with nothing.
static Culprit
bisect(LimitedPass pass,
       function_ref<std::optional<bool>(OwningModule)> isBroken) {
  std::vector<PatternTry> tries = pass.listTries();
  // With no pattern to blame, it is a fold or the pass's own code. A conversion
  // fails without its patterns.
  if (tries.empty() || isBroken(pass.run(0)).value_or(true))
    return {};
  size_t sound = 0, broken = tries.size();
  while (broken - sound > 1) {
    size_t middle = (sound + broken) / 2;
    std::optional<bool> verdict = isBroken(pass.run(middle));
    if (!verdict)
      return {};
    (*verdict ? broken : sound) = middle;
  }
  return culpritOf(tries[broken - 1]);
}

Culprit bisectFailingPatterns(Oracle &oracle, const PassCall &call,
                              ModuleOp before) {
  return bisect({oracle.passes(), call, before},
                [](OwningModule module) { return !module; });
}

Culprit bisectPatterns(Oracle &oracle, const PassCall &call, ModuleOp before,
                       function_ref<bool(OwningModule)> isBroken) {
  return bisect({oracle.passes(), call, before}, [&](OwningModule module) {
    return module ? std::optional(isBroken(std::move(module))) : std::nullopt;
  });
}

} // namespace passfuzz
