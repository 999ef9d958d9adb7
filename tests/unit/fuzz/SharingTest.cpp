//===- SharingTest.cpp - Drafts, siblings and optional JIT runs -----------===//

#include "Interpret.h"
#include "fuzz/engine/Executor.h"
#include "fuzz/search/JitShare.h"
#include "oracle/Lowering.h"

namespace passfuzz::test {
namespace {

TEST(JitShare, FallsToAnEighthAndComesBackOnAFinding) {
  JitShare share;
  EXPECT_EQ(share.oneIn(), 1u);
  for (int run = 0; run < 10'000; ++run)
    share.noteRun();
  EXPECT_EQ(share.oneIn(), 8u);
  share.noteNewFinding();
  EXPECT_EQ(share.oneIn(), 1u);
}

/// One whose target 0 has had no work for long.
Prescreen idlePrescreen() {
  Prescreen prescreen;
  for (int count = 0; count < 20; ++count)
    prescreen.noteCase(0, /*changed=*/false);
  prescreen.beginCase();
  return prescreen;
}

TEST(Prescreen, TriesDraftsOnlyForIdlePassesAndNotWithoutEnd) {
  Prescreen prescreen = idlePrescreen();
  int tries = 0;
  auto hasNoWork = [&] { return ++tries < 0; };
  EXPECT_TRUE(prescreen.accepts(1, hasNoWork));
  EXPECT_EQ(tries, 0);
  while (!prescreen.accepts(0, hasNoWork) && tries < 100)
    ;
  EXPECT_EQ(tries, 32);
  EXPECT_EQ(prescreen.dropped(), 32);
}

TEST(Prescreen, ARetryStopsAtTheDraftThatKilledThePass) {
  Prescreen prescreen = idlePrescreen(), atDeath;
  for (bool answer : {false, true, false})
    EXPECT_EQ(prescreen.accepts(0, [&] { return answer; }), answer);
  EXPECT_FALSE(Prescreen(prescreen).prepareRetry());
  prescreen.accepts(0, [&] { return atDeath = prescreen, false; });

  ASSERT_TRUE(atDeath.prepareRetry());
  atDeath.beginCase();
  auto runsPass = [] { return ADD_FAILURE(), false; };
  for (bool answer : {false, true, false, true})
    EXPECT_EQ(atDeath.accepts(0, runsPass), answer);
}

struct CountingJit : Jit {
  absl::StatusOr<std::unique_ptr<Function>>
  compile(ModuleOp module, StringRef entry, FunctionType type,
          const CodegenOptions &options) override {
    ++count;
    return Jit::compile(module, entry, type, options);
  }
  int count = 0;
};

constexpr StringLiteral loop = R"(
  func.func @f(%m: memref<6xi32>, %x: i32) {
    affine.for %i = 0 to 6 { affine.store %x, %m[%i] : memref<6xi32> }
    return
  })";

TEST(Siblings, ShareABaselineAndCompileNoProgramTwice) {
  Toolchain toolchain;
  Progress progress;
  Oracle oracle(toolchain, progress, std::make_unique<CountingJit>());
  Case testCase{parseModule(loop, oracle.context()).value(), "f"};
  OracleOptions options = OracleOptions::forFuzzing();
  std::vector<Trial> trials =
      drawTrials(testCase.entryFunction(), 0, {options.limits});
  SharedWork work;
  auto judge = [&](std::string pass) {
    testCase.setup.pipeline = parsePipeline("func.func(" + pass + ")").value();
    Judgement judgement =
        oracle.judge(testCase, options,
                     {.worthCompiling = [](bool isNew) { return isNew; },
                      .firstTrials = trials,
                      .sharedWork = &work});
    EXPECT_EQ(judgement.verdict, Verdict::Agree);
    return std::pair(
        std::exchange(static_cast<CountingJit &>(oracle.jit()).count, 0),
        judgement.ranWithout && judgement.ranWith);
  };
  EXPECT_EQ(judge("affine-loop-unroll{unroll-factor=2}"), std::pair(2, true));
  EXPECT_EQ(judge("affine-loop-unroll{unroll-factor=3}"), std::pair(1, true));
  EXPECT_EQ(judge("affine-loop-unroll{unroll-factor=2}"), std::pair(0, false));
}

// A finding is triaged from its text, so that must be all there is to a case.
TEST(Siblings, FareAsTheirTextDoes) {
  Toolchain toolchain;
  Plan plan = Plan::make({}, toolchain).value();
  Executor sharing(toolchain, plan, {}), apart(toolchain, plan, {});
  Random random(5);
  int siblings = 0;
  for (int parents = 0; parents < 25; ++parents) {
    size_t target = random.below(plan.targets().size());
    std::string text =
        sharing.makeCase({CaseRequest::Fresh, random.bits(), target}).text;
    sharing.run(text);
    text = sharing.makeCase({CaseRequest::Sibling, random.bits(), target, text})
               .text;
    if (text.empty())
      continue;
    ++siblings;
    Judgement shared = sharing.run(text).diagnosis.judgement,
              alone = apart.run(text).diagnosis.judgement;
    // Whether a pass that uses freed IR ends its process depends on addresses.
    if (shared.verdict == Verdict::Crash ||
        shared.verdict == Verdict::InvalidIR) {
      EXPECT_TRUE(isSameKind(shared.verdict, alone.verdict)) << text;
      continue;
    }
    EXPECT_EQ(std::tie(shared.verdict, shared.changed, shared.elements),
              std::tie(alone.verdict, alone.changed, alone.elements))
        << text;
  }
  EXPECT_GT(siblings, 5);
}

} // namespace
} // namespace passfuzz::test
