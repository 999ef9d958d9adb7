//===- SetAside.cpp - Runs that say nothing of the passes -----------------===//

#include "oracle/verdict/SetAside.h"

#include "oracle/outside/OptTool.h"
#include "oracle/verdict/Exemptions.h"
#include "oracle/verdict/Footprint.h"
#include "passfuzz/Schedule.h"
#include "passfuzz/StatedJob.h"
#include "passfuzz/semantics/Opaque.h"

namespace passfuzz {

void dropInputsLostByStage(ModuleOp source, ModuleOp staged,
                           Observations &seen) {
  for (const auto &lowering :
       Registry::of(source.getContext()).all<LossyLowering>()) {
    auto isLost = [&](const InputRuns &input) {
      return input.isLostBy(lowering);
    };
    if (llvm::any_of(seen.inputs, isLost) &&
        !llvm::all_of(seen.inputs, isLost) &&
        anyOp(source, lowering.contains) && !anyOp(staged, lowering.contains)) {
      llvm::erase_if(seen.inputs, isLost);
      seen.triedAllInputs = false;
    }
  }
}

static bool isInOpaqueOp(Operation *op) {
  while ((op = op->getParentOp()))
    if (isOpaque(op))
      return true;
  return false;
}

void setOpaqueOpsAside(PassRunner &passes, ArrayRef<PassCall> pipeline,
                       ModuleOp staged, ModuleOp transformed,
                       Observations &seen) {
  if (llvm::any_of(changedOps(staged, transformed), isInOpaqueOp))
    seen.omissions.push_back(
        {Omission::Values,
         "the pass changes the region of an opaque op, which is not run"});

  if (hasJob(Registry::of(staged.getContext()), pipeline,
             StatedJob::ReordersIterations))
    for (InputRuns &input : seen.inputs)
      if (input.transformed && input.transformed->onlyReorders) {
        input.transformed->status = Refinement::Holds;
        input.transformed->exemption = {Exemption::Tolerance,
                                        "order-of-opaque-ops"};
      }

  bool isTestPass = llvm::any_of(pipeline, [](const PassCall &call) {
    return StringRef(call.name).starts_with("test-") ||
           StringRef(call.schedule).contains(".test");
  });
  auto mayBeKnown = [&](Operation *op) {
    if (!isOpaque(op) || isa<func::CallOp>(op))
      return false;
    if (op->isRegistered() ||
        (isTestPass && op->getName().getStringRef().starts_with("test")))
      return true;
    OptTool *tool = passes.outsideTool();
    return tool && tool->mayKnowDialect(op->getName().getDialectNamespace());
  };
  if (llvm::none_of(seen.inputs,
                    [](const InputRuns &input) {
                      return input.transformed && input.transformed->isBroken();
                    }) ||
      !anyOp(staged, mayBeKnown))
    return;
  seen.exemptions.insert(
      Exemption{Exemption::Undecided, "opaque-op-known-to-pass"}.id());
  for (InputRuns &input : seen.inputs)
    input.transformed = {
        Refinement::Unknown,
        "the runs differ, but the pass may know what the opaque ops do"};
}

bool breaksRule(ModuleOp asserted, StringRef rule, EntryPoint entry,
                const Trial &trial, const Limits &limits, int64_t vscale) {
  Refinement run = checkRefinement(asserted, entry, trial, limits, vscale);
  Attribute message = StringAttr::get(asserted.getContext(), rule);
  return anyOp(asserted, [&](Operation *op) {
    return op->getName().getStringRef() == run.faultyOp &&
           std::ranges::count(op->getAttrDictionary(), message,
                              &NamedAttribute::getValue);
  });
}

void dropInputsThatBreakRules(const Case &testCase, ModuleOp staged,
                              const Limits &limits, Observations &seen) {
  const Pipeline &pipeline = testCase.setup.pipeline;
  if (pipeline.empty() || pipeline.front().schedule.empty() ||
      seen.inputs.size() < 2 ||
      llvm::none_of(seen.inputs, [](const InputRuns &input) {
        return input.transformed && input.transformed->isBroken();
      }))
    return;
  auto drop = [&](ModuleOp asserted, StringRef, StringRef rule) {
    std::vector<InputRuns> kept;
    llvm::copy_if(
        seen.inputs, std::back_inserter(kept), [&](const InputRuns &input) {
          return !breaksRule(asserted, rule, testCase.entryPoint(), input.trial,
                             limits, input.vscale.value_or(1));
        });
    if (kept.empty() || kept.size() == seen.inputs.size())
      return;
    seen.inputs = std::move(kept);
    seen.triedAllInputs = false;
    seen.exemptions.insert(
        exemptionOfRule(Registry::of(staged.getContext()), rule).id());
  };
  Scheduling::find(staged.getContext())
      ->forEachAssertedRule(pipeline.front(), staged, drop);
}

void setLoweringAside(Observations &seen) {
  if (!seen.hasReference())
    return;
  for (InputRuns &input : seen.inputs) {
    bool holds =
        input.transformed && input.transformed->status == Refinement::Holds;
    Side wrong = input.isWrong(Without) ? Without : With;
    if (!input.isWrong(wrong) || (wrong == With && !holds))
      continue;
    for (Side side : {Without, With}) {
      seen.compilations[side].obstacle = "its lowering is at fault";
      seen.compilations[side].ran = false;
    }
    input.compiled[Without] = input.compiled[With] = std::nullopt;
  }
}

} // namespace passfuzz
