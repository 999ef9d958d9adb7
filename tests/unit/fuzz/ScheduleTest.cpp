//===- ScheduleTest.cpp - Generated schedules -----------------------------===//

#include "passfuzz/Schedule.h"
#include "Interpret.h"
#include "fuzz/cases/CaseFactory.h"
#include "oracle/Lowering.h"
#include "oracle/Oracle.h"
#include "oracle/verdict/Compare.h"

#include "mlir/Pass/PassRegistry.h"
#include "llvm/Support/Process.h"

#include <set>

namespace passfuzz::test {
namespace {

Plan planFor(StringRef pipeline, const Toolchain &toolchain) {
  return Plan::make({*parsePipeline(pipeline)}, toolchain).value();
}

/// What became of the last step of a case.
enum Fate : char {
  NoCase = 'n',
  BrokeRule = 'b',
  Declined = 'd',
  Unchanged = 'u',
  Changed = 'c',
};

Fate runLastStep(TargetedCase &made, Oracle &oracle) {
  ModuleOp module = *made.module;
  for (const PassCall &call : passesToStage(module, made.setup.stage))
    if (oracle.passes().lower(call, module, /*verify=*/false))
      return NoCase;
  PassManager manager(&oracle.context());
  (void)parsePassPipeline(schedulePass, manager);
  manager.enableVerifier(false);
  llvm::hash_code before = 0;
  Fate fate = Declined;
  (void)Scheduling::find(&oracle.context())
      ->apply(
          made.setup.pipeline.front().schedule, module,
          [&](StringRef, StringRef brokenRule) {
            before = structuralHash(module);
            fate = brokenRule.empty() ? fate : BrokeRule;
            return success();
          },
          [&] {
            if (succeeded(manager.run(module)) && fate != BrokeRule)
              fate = structuralHash(module) == before ? Unchanged : Changed;
            return success();
          });
  (void)made.module.release(); // It may be broken.
  return fate;
}

/// With PASSFUZZ_CASES=N it tries N cases of each op, and prints their fates.
TEST(Schedules, EachTransformOpChangesThreeCasesInTen) {
  Toolchain toolchain;
  Plan plan = planFor(schedulePass, toolchain);
  Shared<Progress> progress;
  Oracle oracle(toolchain, *progress);
  oracle.context().getOrLoadDialect("transform");
  // Some sets of patterns never end on some programs.
  SandboxLimits limits{absl::Seconds(1), absl::Seconds(2)};
  Sandbox sandbox(progress, limits, [&](StringRef bytes) {
    std::optional<TargetedCase> made = parseCase(
        makeCase(wire::decode<CaseRequest>(bytes), plan, oracle.context()).text,
        plan, oracle.context());
    return std::string(1, made ? runLastStep(*made, oracle) : NoCase);
  });

  std::map<std::string, std::vector<size_t>> targetsByOp;
  for (auto [number, target] : llvm::enumerate(plan.targets()))
    targetsByOp[target.pipeline.front().name].push_back(number);
  EXPECT_GE(targetsByOp.size(), 100u);

  size_t asked = 0;
  llvm::to_integer(llvm::sys::Process::GetEnv("PASSFUZZ_CASES").value_or("0"),
                   asked);
  for (const auto &[name, targets] : targetsByOp) {
    std::string fates;
    auto share = [&] {
      size_t cases = fates.size() - llvm::count(fates, NoCase);
      return double(llvm::count(fates, Changed)) / std::max<size_t>(cases, 1);
    };
    while (asked ? fates.size() < asked
                 : fates.size() < targets.size() ||
                       (share() < 0.3 && fates.size() < 60)) {
      auto reply = sandbox.call(
          wire::encode(CaseRequest{CaseRequest::Fresh, /*seed=*/fates.size(),
                                   targets[fates.size() % targets.size()]}));
      auto *fate = std::get_if<std::string>(&reply);
      fates += fate ? *fate : "!";
    }
    if (asked)
      llvm::outs() << formatv("{0:P0} {1} {2}\n", share(), fates, name);
    EXPECT_GE(share(), 0.3) << name << ": " << fates;
    EXPECT_EQ(llvm::count(fates, BrokeRule), 0) << name;
  }
}

TEST(Schedules, MutantsChangeTheirSchedulesAndKeepTheirOp) {
  constexpr StringLiteral name = "transform.structured.interchange";
  Toolchain toolchain;
  Plan plan = planFor(name, toolchain);
  std::unique_ptr<MLIRContext> context = makeContext(toolchain.registry);
  CaseRequest request{CaseRequest::Fresh, /*seed=*/1};
  request = {.kind = CaseRequest::Mutate,
             .parent = makeCase(request, plan, *context).text};
  std::set<std::string> schedules, programs;
  for (request.seed = 0; request.seed < 60; ++request.seed) {
    std::optional<TargetedCase> mutant =
        parseCase(makeCase(request, plan, *context).text, plan, *context);
    if (!mutant)
      continue;
    ASSERT_EQ(mutant->setup.pipeline.size(), 1u);
    const PassCall &call = mutant->setup.pipeline.front();
    EXPECT_EQ(call.name, name);
    EXPECT_THAT(call.schedule, ::testing::HasSubstr(name.str()));
    schedules.insert(call.schedule);
    programs.insert(printModule(*mutant->module));
  }
  EXPECT_GT(schedules.size(), 2u);
  EXPECT_GT(programs.size(), 10u);
}

TEST(Schedules, DoNotCrowdOutThePasses) {
  Toolchain toolchain;
  Plan plan = Plan::make({}, toolchain).value();
  double total = 0, scheduled = 0;
  for (const Target &target : plan.targets()) {
    total += target.weight;
    scheduled += target.weight * target.pipeline.back().takesSchedule();
  }
  EXPECT_GT(scheduled / total, 0.1);
  EXPECT_LT(scheduled / total, 0.35);
}

} // namespace
} // namespace passfuzz::test
