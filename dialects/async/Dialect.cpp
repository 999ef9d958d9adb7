//===- Dialect.cpp - Registering and lowering async -----------------------===//

#include "dialects/async/Families.h"
#include "dialects/common/Workloads.h"
#include "dialects/scf/ParallelGenerator.h"
#include "passfuzz/LoweringStep.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/Targets.h"

namespace passfuzz::dialects::async {

using namespace common;

static void addPasses(Registry &registry) {
  auto after = [](StringRef passes) -> std::vector<Workload> {
    return {{"async", {}, Stage::Source, 1, passes}};
  };
#define PASSFUZZ_TO_RUNTIME "async-func-to-async-runtime,async-to-async-runtime"
  registry.add<PassEntry>({
      {.name = "async-parallel-for",
       .workloads =
           {{"parallel", {}, Stage::Source, 2},
            {"parallel", {feature::parallelAnyRange}, Stage::Source, 8},
            {"affine", {feature::scfParallel}, Stage::Scf, 2},
            {"affine",
             {feature::scfParallel, feature::boundSymbolic, feature::boundEmpty,
              feature::boundOffset},
             Stage::Scf,
             3},
            {"linalg", {}, Stage::ScfParallel, 0.3}},
       .options = {{"", "async-dispatch=false"},
                   {"num-workers=2", "num-workers=3", "", "num-workers=-1"},
                   {"min-task-size=1", "min-task-size=2", "min-task-size=5"}},
       .standsAlone = true},
      {.name = "async-func-to-async-runtime",
       .workloads = {{"async", {feature::asyncFunction}}},
       .standsAlone = true},
      {.name = "async-to-async-runtime",
       .workloads = after("async-func-to-async-runtime"),
       .standsAlone = true},
      {.name = "async-runtime-ref-counting",
       .workloads = after(PASSFUZZ_TO_RUNTIME),
       .standsAlone = true},
      {.name = "async-runtime-ref-counting-opt",
       .workloads = after(PASSFUZZ_TO_RUNTIME ",async-runtime-ref-counting"),
       .standsAlone = true},
  });
#undef PASSFUZZ_TO_RUNTIME
}

/// No step counts references: a leak changes no result.
static void addLoweringSteps(Registry &registry) {
  using C = const Contents &;
  registry.add<LoweringStep>({
      {Level::Views, "async-func-to-async-runtime", "", Anchor::Module,
       [](C c) { return c.has({"async.func"}); }},
      {Level::Views, "async-to-async-runtime", "", Anchor::Module,
       [](C c) {
         return c.has({"async.execute", "async.await", "async.await_all",
                       "async.create_group", "async.add_to_group"});
       }},
      {Level::Views, "convert-async-to-llvm", "", Anchor::Module,
       [](C c) { return c.has({"async"}); }},
  });
}

/// Stands in for the runtime's pool of threads.
static void executeAtOnce(void *coroutine, void (*resume)(void *)) {
  resume(coroutine);
}

static int64_t countWorkerThreads() { return workerThreads; }

void registerDialect(Registry &registry) {
  addMeanings(registry);
  addExamples(registry);
  addGenerator(registry);
  addPasses(registry);
  registry.add(Dispute{
      "async call: the pass works on the ops of the runtime, and may expect "
      "async.func to be lowered to them first",
      [](const DisputedFinding &finding) {
        return finding.pass.starts_with("async-runtime-ref-counting") &&
               finding.hasOp([](Operation *op) {
                 return op->getName().getStringRef() == "async.call";
               });
      }});
  registry.add(Dispute{
      "already counted: the pass adds all reference counting, and may expect "
      "a program that has none",
      [](const DisputedFinding &finding) {
        return finding.pass == "async-runtime-ref-counting" &&
               finding.hasOp([](Operation *op) {
                 return op->getName().getStringRef().ends_with("_ref");
               });
      }});
  addLoweringSteps(registry);
  registry.add(RuntimeLibrary{
      .file = "libmlir_async_runtime.so",
      .prefix = "mlirAsyncRunti",
      .replacements = {
          {"mlirAsyncRuntimeExecute", reinterpret_cast<void *>(&executeAtOnce)},
          {"mlirAsyncRuntimGetNumWorkerThreads",
           reinterpret_cast<void *>(&countWorkerThreads)}}});
}

} // namespace passfuzz::dialects::async
