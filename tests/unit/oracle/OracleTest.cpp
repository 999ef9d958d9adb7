//===- OracleTest.cpp - The JIT, the sandbox and verdicts -----------------===//

#include "oracle/Oracle.h"

#include "Interpret.h"
#include "oracle/Lowering.h"
#include "oracle/verdict/Compare.h"
#include "passfuzz/Catalogue.h"

#include <csignal>

namespace passfuzz::test {
namespace {

using ::testing::HasSubstr;

class OracleTest : public ::testing::Test {
protected:
  OwningModule load(StringRef text) {
    return parseModule(text, oracle.context()).value();
  }

  Judgement judge(StringRef text, StringRef pipeline,
                  Stage stage = Stage::Source,
                  const OracleOptions &options = {}) {
    OwningModule module = load(text);
    Pipeline passes =
        toolchain.resolve(*parsePipeline(pipeline), oracle.context()).value();
    std::string entry = findEntries(*module).front().getName().str();
    return oracle.judge({std::move(module), entry, {passes, stage}}, options);
  }

  /// Runs a program through the JIT twice, and says how the second run ended.
  std::string execute(StringRef text) {
    OwningModule module = load(text);
    FunctionType type = findEntries(*module).front().getFunctionType();
    EXPECT_FALSE(oracle.lower(*module, /*verify=*/true));
    Jit jit;
    std::unique_ptr<Jit::Function> function =
        jit.compile(*module, "main", type, {}).value();
    ExecutionLimits limits{absl::Milliseconds(50), 100};
    function->run({}, limits);
    Execution run = function->run({}, limits);
    return run.trap ? run.trap->describe() : describe({run.results});
  }

  Toolchain toolchain;
  Progress progress;
  Oracle oracle{toolchain, progress};
};

TEST_F(OracleTest, EveryKindOfArgumentAndResultCrossesTheJit) {
  constexpr StringLiteral types =
      "i1, i48, index, f16, bf16, f64, vector<2x3xi8>, tensor<?x2xi1>, "
      "tensor<f32>, memref<2x3xi16, strided<[7, 2], offset: 3>>, memref<*xf32>";
  std::string text = "func.func @f(";
  for (auto [number, type] : llvm::enumerate(std::array{
           "i1", "i48", "index", "f16", "bf16", "f64", "vector<2x3xi8>",
           "tensor<?x2xi1>", "tensor<f32>",
           "memref<2x3xi16, strided<[7, 2], offset: 3>>", "memref<*xf32>"}))
    text += formatv("{0}%a{1}: {2}", number ? ", " : "", number, type);
  text += formatv(") -> ({0}) {{ return %a0, %a1, %a2, %a3, %a4, %a5, %a6, "
                  "%a7, %a8, %a9, %a10 : {0} }",
                  types);
  Judgement judgement = judge(text, "builtin.module()");
  EXPECT_EQ(judgement.verdict, Verdict::Agree) << judgement.reason;
  EXPECT_TRUE(judgement.ranWithout) << judgement.reason;
  EXPECT_EQ(judgement.without->size(), 13u); // With the two buffer arguments.
  EXPECT_GE(judgement.definedInputs, 8);
}

TEST_F(OracleTest, GlobalsAreResetBetweenRuns) {
  EXPECT_EQ(execute(R"(memref.global "private" @g : memref<i32> = dense<20>
    func.func @main() -> i32 {
      %g = memref.get_global @g : memref<i32>
      %x = memref.load %g[] : memref<i32>
      %y = arith.addi %x, %x : i32
      memref.store %y, %g[] : memref<i32>
      return %y : i32
    })"),
            "40");
}

TEST_F(OracleTest, AWildProgramIsStoppedAndHarmsNothing) {
  auto storeAt = [&](int64_t index) {
    return execute(formatv(R"(func.func @main() {{
      %m = memref.alloc() : memref<4xi64>
      %i = arith.constant {0} : index
      %v = arith.constant 1 : i64
      memref.store %v, %m[%i] : memref<4xi64>
      return
    })",
                           index)
                       .str());
  };
  EXPECT_EQ(storeAt(3), "");
  EXPECT_EQ(storeAt(4), "writes outside its allocations");
  EXPECT_EQ(storeAt(-8), "writes outside its allocations");
  EXPECT_EQ(storeAt(1'000'000'000), "dies of SIGSEGV");
  EXPECT_EQ(execute("func.func @main() { cf.br ^a ^a: cf.br ^a }"),
            "does not end");
}

TEST_F(OracleTest, MovingConstantsIsNoChange) {
  constexpr StringLiteral text = R"(func.func @f(%x: i32) -> i32 {{
      %y = arith.muli %x, %x : i32
      %c = arith.constant {0} : i32
      %z = arith.addi %y, %c : i32
      return %z : i32
    })";
  EXPECT_FALSE(judge(formatv(text.data(), 5).str(), "canonicalize").changed);
  Judgement folded = judge(formatv(text.data(), 0).str(), "canonicalize");
  EXPECT_TRUE(folded.changed && folded.ranWith && folded.ranWithout);
  EXPECT_EQ(folded.verdict, Verdict::Agree);
}

TEST_F(OracleTest, TheBaselineIsSparedOnlyWhereAllIsRight) {
  auto judgeSparingly = [&](StringRef op) {
    return judge(formatv(R"(func.func @f(%x: tensor<4xf32>) -> tensor<1xf32> {{
      %same = tosa.cast %x : (tensor<4xf32>) -> tensor<4xf32>
      %r = {0} %same {{axis = 0 : i32} : (tensor<4xf32>) -> tensor<1xf32>
      return %r : tensor<1xf32>
    })",
                         op)
                     .str(),
                 "canonicalize", Stage::Source, {.sparesBaseline = true});
  };
  Judgement right = judgeSparingly("tosa.reduce_sum");
  EXPECT_EQ(right.verdict, Verdict::Agree) << right.reason;
  EXPECT_TRUE(right.ranWith && !right.ranWithout);
  // Its lowering starts from a finite value, which is no fault of the pass.
  Judgement wrong = judgeSparingly("tosa.reduce_max");
  EXPECT_EQ(wrong.verdict, Verdict::Lowering) << wrong.reason;
  EXPECT_TRUE(wrong.ranWith && wrong.ranWithout);
}

TEST_F(OracleTest, ABaselineHasOnlyThePassesThatItNeeds) {
  OwningModule module =
      load("func.func @f(%x: i32) -> i32 { return %x : i32 }");
  EXPECT_TRUE(passesToStage(*module, Stage::Scf).empty());
  Pipeline trail;
  EXPECT_FALSE(oracle.lower(*module, /*verify=*/true, &trail));
  EXPECT_EQ(printPipeline(trail), "builtin.module(convert-to-llvm)");
}

TEST_F(OracleTest, ATensorArgumentMayBeOverwrittenOnceItIsABuffer) {
  Judgement judgement =
      judge(R"(func.func @f(%t: tensor<2xi32>, %x: i32) -> i32 {
      %c0 = arith.constant 0 : index
      %u = tensor.insert %x into %t[%c0] : tensor<2xi32>
      %y = tensor.extract %u[%c0] : tensor<2xi32>
      return %y : i32
    })",
            "one-shot-bufferize{bufferize-function-boundaries}");
  EXPECT_EQ(judgement.verdict, Verdict::Agree) << judgement.reason;
  EXPECT_TRUE(judgement.ranWith);
}

TEST_F(OracleTest, ATransferFarOutOfBoundsIsMasked) {
  Judgement judgement =
      judge(R"(func.func @f(%m: memref<1xi32>, %v: vector<1xi32>) {
      %far = arith.constant 4294967295 : index
      vector.transfer_write %v, %m[%far] : vector<1xi32>, memref<1xi32>
      return
    })",
            "builtin.module()");
  EXPECT_EQ(judgement.verdict, Verdict::Agree) << judgement.reason;
  EXPECT_TRUE(judgement.ranWithout) << judgement.reason;
}

TEST_F(OracleTest, PassesNestByThemselves) {
  auto resolve = [&](StringRef text) {
    absl::StatusOr<Pipeline> pipeline =
        toolchain.resolve(*parsePipeline(text), oracle.context());
    return pipeline.ok() ? printPipeline(*pipeline)
                         : messageOf(pipeline.status());
  };
  EXPECT_EQ(
      resolve("affine-loop-unroll,affine-loop-tile,inline"),
      "builtin.module(func.func(affine-loop-unroll,affine-loop-tile),inline)");
  EXPECT_THAT(resolve("canonicalise"),
              HasSubstr("did you mean 'canonicalize'?"));
  EXPECT_THAT(resolve("cse{x=1}"), HasSubstr("cannot run 'cse{x=1}'"));
}

TEST_F(OracleTest, APipelineHasTheFreedomsOfAllItsPasses) {
  Judgement judgement = judge(R"(func.func @f() -> f32 {
      %x = arith.constant 63.0 : f32
      %r = func.call @g(%x) : (f32) -> f32
      return %r : f32
    }
    func.func private @g(%x: f32) -> f32 {
      %r = math.exp2 %x : f32
      return %r : f32
    })",
                              "math-expand-ops,lower-vector-multi-reduction");
  EXPECT_TRUE(judgement.changed);
  EXPECT_EQ(judgement.verdict, Verdict::Agree) << judgement.reason;
}

TEST(Catalogue, NamesEachPassOnce) {
  for (const PassEntry &entry : test::registry().all<PassEntry>()) {
    EXPECT_EQ(findPass(test::registry(), entry.name), &entry)
        << entry.name.str();
    EXPECT_FALSE(entry.workloads.empty()) << entry.name.str();
  }
  EXPECT_EQ(roundingOf(test::registry(), *parsePipeline("cse,math-expand-ops")),
            Rounding::Approximated);
  EXPECT_EQ(roundingOf(test::registry(), *parsePipeline("cse,my-own-pass")),
            Rounding::Kept);
}

TEST(Catalogue, ReadsTheValueOfARoundingOption) {
  auto roundingWith = [](StringRef options) {
    return roundingOf(
        test::registry(),
        *parsePipeline(("affine-parallelize{" + options + "}").str()));
  };
  for (StringRef on : {"parallel-reductions", "parallel-reductions=true",
                       "max-nested=1 parallel-reductions=1"})
    EXPECT_EQ(roundingWith(on), Rounding::Reassociated) << on.str();
  for (StringRef off :
       {"", "parallel-reductions=false", "parallel-reductions=0",
        "parallel-reductions parallel-reductions=False"})
    EXPECT_EQ(roundingWith(off), Rounding::Kept) << off.str();
}

TEST(Sandbox, LimitsTheCodeGeneratorAndTheWholeRequest) {
  Shared<Progress> progress;
  auto neverEnds = [&](StringRef request) -> std::string {
    progress->enter(Phase::Codegen);
    // Each step of "steps" stays far below its own limit.
    for (volatile bool spins = true; spins;)
      if (request == "steps")
        progress->enter(Phase::Interpreter);
    return "";
  };
  auto deathOf = [&](SandboxLimits limits, StringRef request) {
    return std::get<Death>(Sandbox(progress, limits, neverEnds).call(request));
  };
  constexpr absl::Duration brief = absl::Milliseconds(50);
  EXPECT_EQ(deathOf({.codegenTime = brief}, "codegen").how,
            "runs for more than 50ms");
  EXPECT_EQ(judgeDeath(deathOf({.requestTime = brief}, "steps")).verdict,
            Verdict::Unsupported);
}

TEST(Sandbox, OutlivesEachKindOfDeath) {
  Shared<Progress> progress;
  Sandbox sandbox(progress, {.passTime = absl::Milliseconds(100)},
                  [&](StringRef request) {
                    if (request != "harness")
                      progress->enterPass(request, /*isUnderTest=*/true);
                    llvm::errs() << "on " << request;
                    if (request == "crash" || request == "harness")
                      std::abort();
                    if (request == "killed")
                      raise(SIGKILL);
                    for (volatile bool spin = request == "hang"; spin;) {
                    }
                    return "reply to " + request.str();
                  });
  auto verdictOf = [&](StringRef request) {
    return judgeDeath(std::get<Death>(sandbox.call(request)));
  };
  EXPECT_EQ(verdictOf("crash").reason, "crash dies of SIGABRT");
  EXPECT_EQ(verdictOf("hang").verdict, Verdict::Hang);
  EXPECT_EQ(verdictOf("harness").verdict, Verdict::InternalError);
  EXPECT_EQ(verdictOf("harness").errors, "on harness");
  EXPECT_EQ(verdictOf("killed").verdict, Verdict::Unsupported);
  EXPECT_EQ(std::get<std::string>(sandbox.call("this")), "reply to this");
}

TEST(Compare, NamesTheFirstDifferingElement) {
  ScalarType i32 = ScalarType::integer(32);
  auto matrix = [&](int64_t last) {
    return std::vector<Tensor>{{i32,
                                {2, 2},
                                {Scalar::integer(1), Scalar::openInteger(last),
                                 Scalar::integer(3), Scalar::integer(last)}}};
  };
  EXPECT_FALSE(firstDifference(matrix(4), matrix(4)));
  EXPECT_EQ(firstDifference(matrix(4), matrix(5))->element, 3);
  EXPECT_EQ(firstDifference(matrix(4), {})->element, std::nullopt);
  EXPECT_EQ(printTensor(matrix(4).front()), "[[1, ?], [3, 4]]");
}

} // namespace
} // namespace passfuzz::test
