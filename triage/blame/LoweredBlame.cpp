//===- LoweredBlame.cpp - Blame, seen through a user's lowering -----------===//

#include "oracle/UserLowering.h"
#include "oracle/verdict/Refinement.h"
#include "passfuzz/Catalogue.h"
#include "passfuzz/support/Context.h"
#include "triage/blame/Blame.h"
#include "triage/blame/Rewrites.h"

namespace passfuzz {

Blame blameThroughLowering(Oracle &oracle, const Case &testCase,
                           const Judgement &judgement, const Limits &limits) {
  const Setup &setup = testCase.setup;
  auto lowerWith = [&](const Pipeline &lowering, OwningModule module) {
    (void)lowerToUpstream(oracle, lowering, module);
    return module;
  };
  auto lower = [&](ModuleOp module) {
    return lowerWith(setup.lowerings.front(), module.clone());
  };
  auto blame = [&](StringRef pass, Culprit culprit, ModuleOp before,
                   const OwningModule &after) {
    return Blame{pass.str(),
                 std::move(culprit),
                 {},
                 printModule(before),
                 after ? printModule(*after) : "",
                 traitsOf(before)};
  };
  ModuleOp original = testCase.module.get();
  for (const Pipeline &other : setup.lowerings)
    if (loweringsDiffer(judgement) && judgement.pass == printPipeline(other))
      return blame(other.front().name, {}, original,
                   lowerWith(other, original.clone()));

  Case reference{lower(original), testCase.entry};
  EntryPoint entry = reference.module ? reference.entryPoint() : nullptr;
  if (!entry)
    return blame(setup.lowerings.front().front().name, {}, original, nullptr);
  if (judgement.verdict == Verdict::Miscompile) {
    Trial trial{judgement.input};
    trial.reference = interpret(
        entry, trial.input,
        {limits, roundingOf(oracle.toolchain.registry, setup.pipeline)});
    // The compiled run stands in for one that calls a library. Its floats need
    // not be met exactly, so they point to no pass.
    if (trial.reference.fault && judgement.without) {
      trial.reference = {.results = *judgement.without,
                         .steps = limits.steps / 100};
      for (Tensor &result : trial.reference.results)
        for (Scalar &element : result.elements)
          element = element.isFloat() ? element.opened() : element;
    }
    auto isBroken = [&](OwningModule module) {
      module = lowerWith(setup.lowerings.front(), std::move(module));
      return module && !trial.reference.fault &&
             checkRefinement(*module, entry, trial, limits).isBroken();
    };
    OwningModule module = original.clone();
    for (const PassCall &call : setup.pipeline) {
      OwningModule before = module->clone();
      if (oracle.passes().test(call, module))
        return blame(call.name, {}, *before, nullptr);
      if (isBroken(module->clone()))
        return blame(call.name, bisectPatterns(oracle, call, *before, isBroken),
                     *before, module);
    }
    if (!judgement.checked || !(reference.module = lower(*module)))
      return blame(setup.pipeline.back().name, {}, original, module);
  }
  // The user's passes are cleared, so the fault is in the way down from there.
  return blameWrongCode(oracle, reference, judgement, limits,
                        /*withPassesUnderTest=*/false);
}

} // namespace passfuzz
