//===- FuzzTest.cpp - Coverage, plans and grouping ------------------------===//

#include "Interpret.h"
#include "fuzz/campaign/TriageBudget.h"
#include "fuzz/engine/Executor.h"
#include "fuzz/engine/LibFuzzer.h"
#include "oracle/Lowering.h"
#include "support/AnalysisCall.h"

#include <set>

// The bounds of the section in which libFuzzer looks for its feedback.
// NOLINTBEGIN
extern "C" const uint8_t __start___libfuzzer_extra_counters[],
    __stop___libfuzzer_extra_counters[];
// NOLINTEND

namespace passfuzz::test {
namespace {

Plan planFor(StringRef pipeline, const Toolchain &toolchain) {
  return Plan::make({*parsePipeline(pipeline)}, toolchain).value();
}

std::string caseOf(const Plan &plan, const Twine &program) {
  return printCase(*parse(program), {plan.targets().front().pipeline});
}

/// A clamp that canonicalize drops if `high` is 127.
std::string clampTo(int high) {
  return formatv(R"(func.func @f(%x: tensor<2xi8>) -> tensor<2xi8> {{
      %r = tosa.clamp %x {{min_val = -128 : i8, max_val = {0} : i8} : (tensor<2xi8>) -> tensor<2xi8>
      return %r : tensor<2xi8>
    })",
                 high);
}

TEST(Coverage, ThereAreCountersUnlessTheBuildHasNone) {
  EXPECT_EQ(Coverage().id().empty(), StringRef(PASSFUZZ_COVERAGE) == "none");
}

TEST(Coverage, ARewriteLightsEdgesThatStayDarkWithoutIt) {
  bool hasCounters = !Coverage().id().empty();
  Toolchain toolchain;
  Plan plan = planFor("canonicalize{}", toolchain);
  Executor executor(toolchain, plan, {});
  // What libFuzzer would see, at the far end of the bridge.
  auto featuresAfter = [&](int high, bool changes) {
    Outcome outcome = executor.run(caseOf(plan, clampTo(high)));
    EXPECT_TRUE(outcome.ran);
    EXPECT_EQ(outcome.diagnosis.judgement.changed, changes);
    reportEdges(executor.edges());
    // Volatile, or the compiler takes the two bounds for unrelated arrays.
    const uint8_t *volatile end = __stop___libfuzzer_extra_counters;
    return std::count_if(+__start___libfuzzer_extra_counters, +end,
                         [](uint8_t counter) { return counter != 0; });
  };
  auto dark = featuresAfter(100, false);
  EXPECT_EQ(dark > 100, hasCounters);
  // Without counters, the pattern that fires is the only feedback.
  EXPECT_GT(featuresAfter(127, true), dark + (hasCounters ? 10 : 0));
}

/// The edges of a pass follow the addresses in its hash tables, and so are the
/// same only in forks of one process.
TEST(Coverage, ACaseGivesTheSameEdgesFromTheSameState) {
  Toolchain toolchain;
  Plan plan = planFor("canonicalize{}", toolchain);
  Executor executor(toolchain, plan, {});
  std::string text = caseOf(plan, clampTo(127));
  auto runOnRequest = [&](int socket) {
    (void)wire::receive(socket);
    executor.run(text);
    (void)wire::send(socket, wire::encode(executor.edges().vec()));
  };
  Child first(runOnRequest), second(runOnRequest);
  auto edgesOf = [](const Child &child) {
    EXPECT_TRUE(succeeded(wire::send(child.socket(), "go")));
    return wire::decode<std::vector<uint32_t>>(
        wire::receive(child.socket()).value());
  };
  std::vector<uint32_t> edges = edgesOf(first);
  EXPECT_FALSE(edges.empty());
  EXPECT_EQ(edgesOf(second), edges);
}

TEST(Coverage, LoweringIsNotCounted) {
  Toolchain toolchain;
  Plan plan = planFor("builtin.module()", toolchain);
  Executor executor(toolchain, plan, {});
  EXPECT_TRUE(
      executor.run(caseOf(plan, clampTo(100))).diagnosis.judgement.ranWithout);
  EXPECT_TRUE(executor.edges().empty());
}

TEST(Plan, FuzzesTheOptionsOfABareNameAlone) {
  Toolchain toolchain;
  Random random(1);
  auto pipelinesOf = [&](StringRef text) {
    Plan plan = planFor(text, toolchain);
    std::set<std::string> drawn;
    for (int draw = 0; draw < 50; ++draw)
      drawn.insert(
          plan.drawSetup(plan.targets().front(), random).pipeline.back().str());
    return drawn;
  };
  EXPECT_GT(pipelinesOf("affine-loop-unroll").size(), 3u);
  EXPECT_THAT(pipelinesOf("affine-loop-unroll{unroll-factor=7}"),
              ::testing::ElementsAre("affine-loop-unroll{unroll-factor=7}"));
}

TEST(Plan, TakesBackWhatItDrawsAndNothingElse) {
  Toolchain toolchain;
  Random random(2);
  Plan plan = Plan::make({}, toolchain).value();
  for (const Target &target : plan.targets()) {
    // A schedule is written only once there is a program.
    if (target.pipeline.back().takesSchedule())
      continue;
    for (int draw = 0; draw < 10; ++draw) {
      auto setup = plan.drawSetup(target, random);
      (void)plan.mutatePipeline(setup, *target.generator, random);
      std::string text = printPipeline(setup.pipeline);
      // A case file names its analysis apart from its passes.
      std::string analysis = analysisOf(setup.pipeline).str();
      setup.pipeline = *parsePipeline(text);
      if (!analysis.empty())
        setup.pipeline.push_back(callOfAnalysis(analysis));
      ASSERT_TRUE(plan.match(setup, *target.generator)) << text;
    }
  }
  for (StringRef foreign :
       {"snapshot-op-locations",
        "func.func(affine-data-copy-generate{fast-mem-space=3})"})
    EXPECT_FALSE(plan.match({*parsePipeline(foreign)},
                            **findGenerator(toolchain.registry, "affine")))
        << foreign.str();
}

TEST(Plan, KeepsAPassThatNeedsItsStageOutOfOthers) {
  Toolchain toolchain;
  Random random(4);
  Plan plan = Plan::make({}, toolchain).value();
  for (Stage stage : {Stage::Source, Stage::Scf}) {
    int drawn = 0;
    for (int draw = 0; draw < 5000; ++draw) {
      passfuzz::Setup setup{*parsePipeline("cse"), stage};
      (void)plan.mutatePipeline(
          setup, **findGenerator(toolchain.registry, "affine"), random);
      drawn += StringRef(printPipeline(setup.pipeline))
                   .contains("convert-scf-to-cf");
    }
    EXPECT_EQ(drawn > 0, stage == Stage::Scf);
  }
}

Diagnosis failureOf(Traits traits) {
  return {{Verdict::Miscompile}, {.pass = "p", .traits = std::move(traits)}};
}

TEST(TriageBudget, ASecondHangInAPassWaits) {
  TriageBudget budget;
  Diagnosis hang{{Verdict::Hang}, {.pass = "p"}};
  EXPECT_TRUE(budget.admits(hang, /*share=*/0, /*isDecisive=*/true));
  budget.record(hang, {"b"}, /*isNew=*/true);
  int failures = 1;
  while (!budget.admits(hang, /*share=*/0, /*isDecisive=*/true))
    ++failures;
  EXPECT_EQ(failures, 16);
}

int samplesOfAThousand(bool isDecisive, double share, Culprit culprit = {}) {
  TriageBudget budget;
  Diagnosis common = failureOf({"a", "b"});
  common.blame.culprit = std::move(culprit);
  int triages = 0;
  for (int failure = 0; failure < 1000; ++failure) {
    if (budget.admits(common, share, isDecisive)) {
      budget.record(common, {"b"}, /*isNew=*/false);
      ++triages;
    }
  }
  return triages;
}

TEST(TriageBudget, AConstantBugIsSampledOnlyOnceTheRunHasFailed) {
  EXPECT_THAT(samplesOfAThousand(/*isDecisive=*/false, /*share=*/0),
              ::testing::AllOf(::testing::Gt(3), ::testing::Lt(30)));
  EXPECT_EQ(samplesOfAThousand(/*isDecisive=*/true, /*share=*/0.99), 1000);
  EXPECT_THAT(samplesOfAThousand(/*isDecisive=*/true, /*share=*/0,
                                 {Culprit::Pattern, "P"}),
              ::testing::AllOf(::testing::Gt(60), ::testing::Lt(70)));
}

TEST(TriageBudget, WhatLooksNewComesFirst) {
  TriageBudget budget;
  Diagnosis common = failureOf({"a", "b", "x"});
  EXPECT_TRUE(budget.admits(common, /*share=*/0.9, /*isDecisive=*/false));
  budget.record(common, {"a", "b"}, /*isNew=*/true);
  EXPECT_FALSE(budget.admits(common, 0.3, /*isDecisive=*/false));
  EXPECT_TRUE(budget.admits(failureOf({"a", "c"}), 0.3, /*isDecisive=*/false));
}

TEST(TriageBudget, AnotherUndefinedOpIsAnotherSite) {
  TriageBudget budget;
  Diagnosis undefined = failureOf({"a"});
  undefined.blame.undefinedOp = "a";
  budget.record(undefined, {}, /*isNew=*/true);
  EXPECT_TRUE(budget.hasSeen(undefined));
  EXPECT_FALSE(budget.hasSeen(failureOf({"a"})));
}

TEST(Traits, TheEssenceOfALoopLeavesOutItsArithmetic) {
  OwningModule module = parse(R"(func.func @f(%n: index, %x: i32) -> i32 {
      %r = affine.for %i = 0 to %n iter_args(%s = %x) -> i32 {
        %t = arith.muli %s, %s : i32
        affine.yield %t : i32
      }
      return %r : i32
    })");
  EXPECT_THAT(
      essenceOf(*module),
      ::testing::ElementsAre("affine.for", "iter_args", "symbolic bounds"));
  EXPECT_TRUE(includes(traitsOf(*module), essenceOf(*module)));
  EXPECT_TRUE(includes(traitsOf(*module), {"arith.muli"}));
}

TEST(Blame, OneFaultGivesOneCulprit) {
  EXPECT_EQ(Culprit::ofComplaint("'tosa.pad' op operand #2 must be tensor of "
                                 "rank 1, but got 'tensor<2xi8>'"),
            Culprit::ofComplaint("'tosa.pad' op operand #1 must be tensor of "
                                 "rank 1, but got 'tensor<f32>'"));
  EXPECT_EQ(Culprit::ofComplaint("null operand found"),
            Culprit::ofComplaint("operand #0 does not dominate this use"));
  EXPECT_EQ(
      tellingFrame(
          {"mlir::Value::getDefiningOp() const", "void llvm::for_each<a, b>(a)",
           "bool mlir::tosa::Fold<int, (x)1>::apply(mlir::Value) const"}),
      "mlir::tosa::Fold::apply");
  EXPECT_EQ(tellingFrame({"??"}), "");
}

} // namespace
} // namespace passfuzz::test
