//===- ToolTracer.cpp - Watching patterns in an outside tool --------------===//

#include "fuzz/feedback/ToolTracer.h"

#include "oracle/Lowering.h"
#include "oracle/outside/PatternTries.h"
#include "oracle/verdict/Compare.h"
#include "triage/blame/Blame.h"

#include "llvm/ADT/MapVector.h"

namespace passfuzz {

/// A conversion that is stopped early fails, and then its message tells how far
/// it got.
static bool hasFired(const PassInTool &pass, size_t place) {
  Finished before = pass.runFirstTries(place),
           after = pass.runFirstTries(place + 1);
  return before.status >= 0 && after.status >= 0 &&
         std::tie(before.output, before.errors) !=
             std::tie(after.output, after.errors);
}

int ToolTracer::tracePass(PassRunner &runner, const PassCall &call,
                          ModuleOp program, size_t mostTests,
                          PatternTrace &trace, ArrayRef<std::string> names) {
  PassInTool pass(runner, call, program);
  std::vector<PatternTry> tries = pass.listTries();
  llvm::MapVector<uint64_t, PatternUse> uses;
  // A driver that goes on to another pattern for the same op was refused.
  SmallVector<std::pair<uint64_t, size_t>> candidates;
  for (auto [place, one] : llvm::enumerate(tries)) {
    PatternName name = PatternName::ofPattern(one.pattern, one.root);
    uint64_t id = name.id();
    bool isWanted = names.empty() || llvm::any_of(names, [&](StringRef wanted) {
                      return isNamed(name, wanted);
                    });
    if (uses.insert({id, {.id = id, .tried = true}}).second)
      trace.names.push_back(std::move(name));
    if (isWanted &&
        (place + 1 == tries.size() || tries[place + 1].op != one.op ||
         tries[place + 1].pattern == one.pattern))
      candidates.push_back({id, place});
  }

  size_t tests = 0;
  for (; tests < mostTests && !candidates.empty(); ++tests) {
    auto *rarest = std::ranges::min_element(candidates, {}, [&](auto one) {
      return timesTested.lookup(one.first);
    });
    auto [id, place] = *rarest;
    candidates.erase(rarest);
    ++timesTested[id];
    if ((uses[id].fired = hasFired(pass, place)))
      llvm::erase_if(candidates, [id](auto one) { return one.first == id; });
  }
  llvm::append_range(trace.passes.back().uses, llvm::make_second_range(uses));
  return 1 + 2 * tests;
}

int ToolTracer::trace(Oracle &oracle, const Case &testCase, size_t mostTests,
                      PatternTrace &trace, ArrayRef<std::string> names) {
  int runs = 0;
  OwningModule module = testCase.module.get().clone();
  for (const PassCall &call : passesToStage(*module, testCase.setup.stage))
    if (failed(applyPass(oracle, call, /*underTest=*/false, module)))
      return runs;
  for (const PassCall &call : testCase.setup.pipeline) {
    // A pass appears once in a trace, and a schedule's steps are not traced.
    bool isTraced =
        call.schedule.empty() &&
        std::ranges::count(trace.passes, call.name, &PassTrace::pass) == 0;
    if (isTraced) {
      trace.passes.push_back({call.name});
      runs +=
          tracePass(oracle.passes(), call, *module, mostTests, trace, names);
    }
    llvm::hash_code before = structuralHash(*module);
    ++runs;
    if (failed(applyPass(oracle, call, /*underTest=*/true, module)))
      break;
    if (isTraced)
      trace.passes.back().changed = structuralHash(*module) != before;
  }
  return runs;
}

} // namespace passfuzz
