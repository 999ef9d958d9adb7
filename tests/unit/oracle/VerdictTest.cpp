//===- VerdictTest.cpp - Faults planted around the oracle -----------------===//

#include "Interpret.h"
#include "oracle/Oracle.h"
#include "passfuzz/Catalogue.h"

namespace passfuzz::test {
namespace {

using ::testing::HasSubstr;

/// A back end that flushes every result to zero: for the host's CPU, and if
/// `onEveryCpu` for the baseline one too.
struct FlushingJit : Jit {
  struct Flushing : Function {
    Execution run(const Input &input, const ExecutionLimits &limits) override {
      Execution execution = sound->run(input, limits);
      for (Tensor &result : execution.results)
        llvm::fill(result.elements, Scalar::fromBits(0, result.type));
      return execution;
    }
    std::unique_ptr<Function> sound;
  };

  explicit FlushingJit(bool onEveryCpu) : onEveryCpu(onEveryCpu) {}

  absl::StatusOr<std::unique_ptr<Function>>
  compile(ModuleOp module, StringRef entry, FunctionType type,
          const CodegenOptions &options) override {
    auto function = Jit::compile(module, entry, type, options);
    if (!function.ok() || (options.forBaselineCpu && !onEveryCpu))
      return function;
    auto flushing = std::make_unique<Flushing>();
    flushing->sound = std::move(*function);
    return flushing;
  }

  bool onEveryCpu;
};

class VerdictTest : public ::testing::Test {
protected:
  /// Judges a pass that turns the function @f of `before` into that of `after`.
  Judgement judge(StringRef before, StringRef after, passfuzz::Setup setup = {},
                  std::unique_ptr<Jit> jit = std::make_unique<Jit>()) {
    Oracle oracle(toolchain, progress, std::move(jit));
    auto replace = [&](OwningModule &module) -> std::optional<PassFailure> {
      module = parseModule(after, oracle.context()).value();
      return std::nullopt;
    };
    return oracle.judge(
        {parseModule(before, oracle.context()).value(), "f", std::move(setup)},
        {.rounds = 2}, {.transform = replace});
  }

  Toolchain toolchain;
  Progress progress;
};

TEST_F(VerdictTest, AFaultOfTheHostsBackEndIsNoFinding) {
  constexpr StringLiteral subnormal = R"(func.func @f() -> bf16 {
    %x = arith.constant 0x0001 : bf16
    cf.br ^next(%x : bf16)
  ^next(%y: bf16):
    return %y : bf16
  })";
  Judgement host =
      judge(subnormal, subnormal, {}, std::make_unique<FlushingJit>(false));
  EXPECT_EQ(host.verdict, Verdict::Agree) << host.reason;
  EXPECT_THAT(host.reason, HasSubstr("LLVM's back end is at fault"));
  EXPECT_EQ(judge(subnormal, subnormal, {}, std::make_unique<FlushingJit>(true))
                .verdict,
            Verdict::Lowering);
}

TEST_F(VerdictTest, AWrongFlagIsShownByLLVMsOptimizer) {
  constexpr StringLiteral before = R"(func.func @f(%x: i32) -> i1 {
    %one = arith.constant 1 : i32
    %y = arith.addi %x, %one : i32
    %r = arith.cmpi sgt, %y, %x : i32
    return %r : i1
  })";
  auto lowered = [](StringRef flags) {
    return formatv(R"(llvm.func @f(%x: i32) -> i1 {{
      %one = llvm.mlir.constant(1 : i32) : i32
      %y = llvm.add %x, %one {0} : i32
      %r = llvm.icmp "sgt" %y, %x : i32
      llvm.return %r : i1
    })",
                   flags)
        .str();
  };
  // Some seed draws the greatest integer.
  passfuzz::Setup setup{.jitOptLevel = 3};
  Judgement wrong;
  for (; setup.seed < 40; setup.seed += 2)
    if (wrong = judge(before, lowered("overflow<nsw>"), setup);
        wrong.verdict != Verdict::Agree)
      break;
  EXPECT_EQ(wrong.verdict, Verdict::Miscompile) << wrong.reason;
  EXPECT_EQ(wrong.jitOptLevel, 3);
  EXPECT_EQ(wrong.brokenPromise, Promise::IntegerFlags);
  EXPECT_EQ(judge(before, lowered(""), setup).verdict, Verdict::Agree);
  // The interpreter needs no optimizer to see it.
  setup.jitOptLevel = 0;
  EXPECT_EQ(judge(before, lowered("overflow<nsw>"), setup).verdict,
            Verdict::Miscompile);
}

TEST_F(VerdictTest, ALeakIsAFindingOnlyAgainstAPromise) {
  toolchain.registry.add<PassEntry>({{.name = "frees", .freesBuffers = true},
                                     {.name = "keeps", .keepsFrees = true}});
  constexpr StringLiteral frees = R"(func.func @f() {
    %m = memref.alloc() : memref<2xi32>
    memref.dealloc %m : memref<2xi32>
    return
  })",
                          leaks = R"(func.func @f() {
    %m = memref.alloc() : memref<3xi32>
    return
  })",
                          allocatesNothing = "func.func @f() { return }";
  auto under = [&](StringRef passes, StringRef before, StringRef after) {
    return judge(before, after, {*parsePipeline(passes)});
  };
  Judgement leak = under("frees", allocatesNothing, leaks);
  EXPECT_EQ(leak.verdict, Verdict::Miscompile);
  EXPECT_EQ(leak.evidence, Evidence::Reference);
  EXPECT_EQ(leak.symptom, Symptom::Leak);
  EXPECT_EQ(under("frees", leaks, leaks).verdict, Verdict::Miscompile);
  EXPECT_EQ(under("frees", leaks, frees).verdict, Verdict::Agree);
  EXPECT_EQ(under("frees,other", frees, leaks).verdict, Verdict::Agree);
  EXPECT_EQ(under("keeps", frees, leaks).verdict, Verdict::Miscompile);
  EXPECT_EQ(under("keeps", leaks, leaks).verdict, Verdict::Agree);
  EXPECT_EQ(under("keeps", allocatesNothing, leaks).verdict, Verdict::Agree);
  EXPECT_EQ(under("other", frees, leaks).verdict, Verdict::Agree);
}

TEST_F(VerdictTest, AReallocationThatLeaksFreesNothing) {
  auto program = [](StringRef body) {
    return ("func.func @f(%m: memref<1xi8>) { " + body + " return }").str();
  };
  std::string grow = "%r = memref.realloc %m : memref<1xi8> to memref<2xi8> ";
  EXPECT_EQ(judge(program(grow), program("")).verdict, Verdict::Agree);
  EXPECT_EQ(
      judge(program(grow + "memref.dealloc %r : memref<2xi8>"), program(""))
          .verdict,
      Verdict::Miscompile);
}

TEST_F(VerdictTest, ScalableVectorsAreTriedAtEachVscale) {
  constexpr StringLiteral one = R"(func.func @f() -> index {
    %r = arith.constant 1 : index
    return %r : index
  })",
                          holdsUpToTwo = R"(func.func @f() -> index {
    %three = arith.constant 3 : index
    %v = vector.vscale
    %r = arith.ceildivui %v, %three : index
    return %r : index
  })",
                          sum = R"(func.func @f(%v: vector<[2]xi32>) -> i32 {
    %r = vector.reduction <add>, %v : vector<[2]xi32> into i32
    return %r : i32
  })";
  Judgement wrong = judge(one, holdsUpToTwo);
  EXPECT_EQ(wrong.verdict, Verdict::Miscompile) << wrong.reason;
  EXPECT_EQ(wrong.vscale, 4);
  EXPECT_EQ(wrong.evidence,
            hostVscale() == 4 ? Evidence::Jit : Evidence::Reference);

  Judgement right = judge(sum, sum);
  EXPECT_EQ(right.verdict, Verdict::Agree) << right.reason;
  EXPECT_GE(right.definedInputs, 3 * 2 * int(inputsPerProgram));
}

TEST_F(VerdictTest, AnAgreementSaysWhatItDidNotCheck) {
  Judgement judgement =
      judge("func.func @f(%x: i32) -> i32 { return %x : i32 }",
            R"(func.func @f(%x: i32) -> i32 {
    %y = llvm.inline_asm "", "=r,0" %x : (i32) -> i32
    return %y : i32
  })");
  EXPECT_EQ(judgement.verdict, Verdict::Agree);
  EXPECT_FALSE(judgement.checked);
  ASSERT_EQ(judgement.omissions.size(), 1u);
  EXPECT_EQ(judgement.omissions.front().check, Omission::Refinement);
  EXPECT_THAT(judgement.reason, HasSubstr("llvm.inline_asm"));
}

TEST_F(VerdictTest, AConstantWhoseBytesNoLongerFitIsAFinding) {
  auto program = [](StringRef type) {
    return formatv(R"(func.func @f() -> i8 {{
      %t = arith.constant dense_resource<data> : tensor<2x{0}>
      %i = arith.constant 0 : index
      %x = tensor.extract %t[%i] : tensor<2x{0}>
      %r = arith.trunci %x : {0} to i8
      return %r : i8
    }
    {{-# dialect_resources: {{ builtin: {{
      data: "0x0800000001000000000000000200000000000000" } } #-})",
                   type)
        .str();
  };
  Judgement judgement = judge(program("i64"), program("i32"));
  EXPECT_EQ(judgement.verdict, Verdict::Miscompile) << judgement.reason;
  EXPECT_THAT(judgement.reason, HasSubstr("16 bytes of data do not fit"));
}

TEST_F(VerdictTest, ANarrowingPassIsJudgedOnValuesThatFit) {
  constexpr StringLiteral
      same = "func.func @f(%x: i64) -> i64 { return %x : i64 }",
      narrowed = R"(func.func @f(%x: i64) -> i64 {
    %y = arith.trunci %x : i64 to i32
    %r = arith.extsi %y : i32 to i64
    return %r : i64
  })",
      unsignedly = R"(func.func @f(%x: i64) -> i64 {
    %y = arith.trunci %x : i64 to i32
    %r = arith.extui %y : i32 to i64
    return %r : i64
  })";
  passfuzz::Setup setup{*parsePipeline("tosa-narrow-i64-to-i32")};
  EXPECT_EQ(judge(same, narrowed).verdict, Verdict::Miscompile);
  EXPECT_EQ(judge(same, narrowed, setup).verdict, Verdict::Agree);
  EXPECT_EQ(judge(same, unsignedly, setup).verdict, Verdict::Miscompile);
}

} // namespace
} // namespace passfuzz::test
