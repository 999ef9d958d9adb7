//===- SharingTest.cpp - Work that the programs of a campaign share -------===//

#include "Interpret.h"
#include "fuzz/engine/Executor.h"
#include "oracle/Batch.h"
#include "oracle/Lowering.h"

#include "mlir/Pass/Pass.h"

namespace passfuzz::test {
namespace {

TEST(Batch, EachProgramGetsItsOwnEffectAndItsOwnSuspicion) {
  Toolchain toolchain;
  Progress progress;
  Oracle oracle(toolchain, progress);
  std::vector<OwningModule> owned;
  SmallVector<ModuleOp> programs;
  for (StringRef op : {"addi", "muli", "andi"})
    programs.push_back(*owned.emplace_back(
        parseModule(("func.func @compute(%x: i8) -> i8 {\n%c = arith.constant "
                     "-1 : i8\n%y = arith." +
                     op + " %x, %c : i8\nreturn %y : i8 }")
                        .str(),
                    oracle.context())
            .value()));
  passfuzz::Setup setup{parsePipeline("canonicalize").value()};
  std::vector<Effect> effects = runTogether(oracle, programs, setup);
  EXPECT_FALSE(effects[0].transformed);
  ASSERT_TRUE(effects[2].transformed);
  EXPECT_THAT(findSuspects(oracle, programs, effects, setup),
              ::testing::ElementsAre(false, false, false));
  effects[1].transformed = effects[2].transformed->clone();
  EXPECT_THAT(findSuspects(oracle, programs, effects, setup),
              ::testing::ElementsAre(false, true, false));
}

struct DiesOnPopulationCount
    : PassWrapper<DiesOnPopulationCount, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(DiesOnPopulationCount)
  StringRef getArgument() const override { return "dies-on-ctpop"; }
  void runOnOperation() override {
    getOperation()->walk([](Operation *op) {
      if (op->getName().getStringRef() == "math.ctpop")
        std::abort();
    });
  }
};

TEST(Screener, AProgramThatKillsThePassBecomesACase) {
  PassRegistration<DiesOnPopulationCount>();
  Toolchain toolchain;
  Plan plan = Plan::make({*parsePipeline("dies-on-ctpop"),
                          *findGenerator(toolchain.registry, "affine")},
                         toolchain)
                  .value();
  Executor executor(toolchain, plan, {.guided = false});
  for (CaseRequest::Kind kind : {CaseRequest::Small, CaseRequest::Fresh}) {
    int crashes = 0;
    for (uint64_t seed = 0; seed < 3; ++seed) {
      CaseReply made = executor.makeCase(
          {.kind = kind,
           .seed = seed,
           .features = {"math.ctpop"},
           .wantedOp = kind == CaseRequest::Small ? "math.ctpop" : "",
           .triesDrafts = true});
      EXPECT_FALSE(executor.takeInternalError());
      crashes +=
          executor.run(made.text).diagnosis.judgement.verdict == Verdict::Crash;
    }
    EXPECT_GE(crashes, 2);
  }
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

TEST(Variants, ShareABaselineAndCompileNoProgramTwice) {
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
TEST(Variants, FareAsTheirTextDoes) {
  Toolchain toolchain;
  Plan plan = Plan::make({}, toolchain).value();
  Executor sharing(toolchain, plan, {}), apart(toolchain, plan, {});
  Random random(5);
  int variants = 0;
  for (int parents = 0; parents < 25; ++parents) {
    size_t target = random.below(plan.targets().size());
    std::string text =
        sharing.makeCase({CaseRequest::Fresh, random.bits(), target}).text;
    sharing.run(text);
    text = sharing.makeCase({CaseRequest::Variant, random.bits(), target, text})
               .text;
    if (text.empty())
      continue;
    ++variants;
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
  EXPECT_GT(variants, 5);
}

} // namespace
} // namespace passfuzz::test
