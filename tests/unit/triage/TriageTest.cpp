//===- TriageTest.cpp - Ids, tags and reproducers -------------------------===//

#include "Interpret.h"
#include "passfuzz/OracleHints.h"
#include "triage/group/Describe.h"
#include "triage/reduce/Bake.h"
#include "triage/repro/Reproducers.h"

#include "llvm/Support/Regex.h"

namespace passfuzz::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

Diagnosis diagnosisOf(Verdict verdict, StringRef pass, Culprit culprit,
                      Culprit rule = {}) {
  return {{verdict}, {pass.str(), std::move(culprit), std::move(rule)}};
}

TEST(Grouping, IdsAreThoseThatUsersHaveStored) {
  EXPECT_EQ(idOf(diagnosisOf(
                     Verdict::Crash, "inline",
                     {Culprit::Function, "CmpFIntToFPConst::matchAndRewrite"}),
                 {"call", "cf"}),
            "inline-d604885b");
  EXPECT_EQ(idOf(diagnosisOf(Verdict::Miscompile, "canonicalize",
                             {Culprit::Pattern,
                              "SimplifyAffineOp<affine::AffineApplyOp>"}),
                 {"affine.apply"}),
            "canonicalize-a341fa1b");
  EXPECT_EQ(idOf(diagnosisOf(Verdict::Lowering, "any-pass",
                             {Culprit::Fold, "tosa.mul"}),
                 {"float", "tosa.add", "tosa.mul"}),
            "fold-of-tosa-mul-2b6588b6");
  EXPECT_EQ(idOf(diagnosisOf(Verdict::Miscompile, "affine-parallelize", {}),
                 {"affine.for", "vector"}),
            "affine-parallelize-0f4fa4b5");
}

TEST(Grouping, TwoFoldsThatBreakOneRuleStayApart) {
  Culprit rule = Culprit::ofComplaint(
      "type of return operand 0 ('tensor<1xf32>') doesn't match");
  auto foldOf = [&](std::string op) {
    return diagnosisOf(Verdict::InvalidIR, "canonicalize",
                       {Culprit::Fold, op, op}, rule);
  };
  Diagnosis negate = foldOf("tosa.negate"), abs = foldOf("tosa.abs");
  EXPECT_NE(idOf(negate, {}), idOf(abs, {}));
  EXPECT_EQ(idOf(negate, {}), idOf(negate, {"float"}));
}

TEST(SandboxedOracle, AForkGivesItsResultOrNothing) {
  Toolchain toolchain;
  StackNamer namer;
  SandboxedOracle sandbox(toolchain, namer);
  EXPECT_EQ(sandbox.inFork([] { return std::string("done"); }), "done");
  EXPECT_FALSE(sandbox.inFork([]() -> int { std::abort(); }));
}

// Otherwise a file of n functions is parsed n times.
TEST(SandboxedOracle, EachEntryGetsAProgramOfItsOwn) {
  Toolchain toolchain;
  StackNamer namer;
  ProgramSummary summary = SandboxedOracle(toolchain, namer)
                               .summarize(R"(
    func.func private @helper() { return }
    func.func @first() { call @helper() : () -> ()  return }
    func.func @second() { return })",
                                          "file");
  using ::testing::AllOf, ::testing::HasSubstr, ::testing::Not;
  EXPECT_THAT(
      summary.parts,
      ElementsAre(AllOf(HasSubstr("helper"), Not(HasSubstr("second"))),
                  AllOf(HasSubstr("second"), Not(HasSubstr("helper")))));
}

TEST(Grouping, ALeakIsNoWrongValue) {
  Diagnosis wrong = diagnosisOf(Verdict::Miscompile, "p", {}), leak = wrong;
  leak.judgement.symptom = Symptom::Leak;
  EXPECT_NE(wrong.site(), leak.site());
}

TEST(StockSteps, TheExpressionOfARowMatchesItsRangesAlone) {
  for (auto [low, high] : std::vector<std::pair<int64_t, int64_t>>{
           {0, 0}, {-3, 12}, {7, 1234}, {-1200, -99}, {990, 1000}}) {
    llvm::Regex regex(
        "^(" +
        allowedBitsRegex({.allowed = formatv("{0}:{1}", low, high).str()}) +
        ")$");
    for (int64_t bits = -1300; bits <= 1300; ++bits)
      ASSERT_EQ(regex.match(std::to_string(bits)), low <= bits && bits <= high)
          << bits << " in " << low << ":" << high;
  }
  EXPECT_EQ(allowedBitsRegex({.allowed = "-9223372036854775808:"
                                         "-9223372036854775808 5:5"}),
            "-9223372036854775808|5");
}

class TriageTest : public ::testing::Test {
protected:
  /// The short names of the disputes that apply.
  std::vector<std::string> disputesOf(StringRef pass, StringRef before,
                                      StringRef after = "",
                                      StringRef undefinedOp = "") {
    OwningModule first = parseModule(before, *context).value(),
                 second = parseModule(after, *context).value();
    std::vector<std::string> names;
    for (const Dispute &dispute : registry().all<Dispute>())
      if (dispute.applies({pass, *first, *second, true, undefinedOp, false}))
        names.push_back(dispute.tag.split(':').first.str());
    return names;
  }

  std::unique_ptr<MLIRContext> context = makeContext(registry());
};

TEST_F(TriageTest, OnlyAPureOpThatLeavesItsGuardIsSpeculation) {
  auto program = [](StringRef outside, StringRef inside) {
    return formatv(R"(func.func @f(%t: tensor<2xi32>, %m: memref<2xi32>,
                                   %i: index, %c: i1) {{
      {0}
      scf.if %c {{ {1} }
      return
    })",
                   outside, inside)
        .str();
  };
  StringRef extract = "%x = tensor.extract %t[%i] : tensor<2xi32>",
            load = "%x = memref.load %m[%i] : memref<2xi32>";
  EXPECT_THAT(disputesOf("p", program("", extract), program(extract, ""),
                         "tensor.extract"),
              ElementsAre("speculation"));
  EXPECT_THAT(disputesOf("p", program("", extract), program("", extract),
                         "tensor.extract"),
              IsEmpty());
  EXPECT_THAT(
      disputesOf("p", program("", load), program(load, ""), "memref.load"),
      IsEmpty());
  StringRef ofTensor = "%x = vector.transfer_read %t[%i], %pad : "
                       "tensor<2xi32>, vector<1xi32>",
            ofBuffer = "%x = vector.transfer_read %m[%i], %pad : "
                       "memref<2xi32>, vector<1xi32>",
            pad = "%pad = arith.constant 0 : i32 ";
  EXPECT_THAT(disputesOf("p", program(pad, ofTensor),
                         program((pad + ofBuffer).str(), ""),
                         "vector.transfer_read"),
              ElementsAre("speculation"));
}

TEST_F(TriageTest, ADivisorOfZeroIsDisputedInASetToo) {
  EXPECT_THAT(disputesOf("lower-affine", R"(func.func @f(%i: index) {
    affine.if affine_set<()[s] : (s mod 0 == 0)>()[%i] {}
    return
  })"),
              ElementsAre("divisor"));
}

TEST_F(TriageTest, RemoveDeadValuesIsDisputedOnBranches) {
  StringRef branches = "func.func @f() { cf.br ^a ^a: return }";
  EXPECT_THAT(disputesOf("remove-dead-values", branches),
              ElementsAre("branches"));
  EXPECT_THAT(disputesOf("cse", branches), IsEmpty());
  EXPECT_THAT(disputesOf("remove-dead-values", "func.func @f() { return }"),
              IsEmpty());
}

TEST_F(TriageTest, RemoveDeadValuesIsDisputedOnOtherUsesOfSymbolsThanCalls) {
  auto program = [](StringRef use) {
    return formatv("func.func @f() {{ {0} return }", use).str();
  };
  EXPECT_THAT(disputesOf("remove-dead-values",
                         program("%f = func.constant @f : () -> ()")),
              ElementsAre("symbol use"));
  EXPECT_THAT(disputesOf("remove-dead-values", program("call @f() : () -> ()")),
              IsEmpty());
}

TEST_F(TriageTest, AGatherFromSeveralRowsIsDisputed) {
  auto program = [](int rows) {
    return formatv("func.func @f(%t: tensor<{0}x3xi8>, %c: index, %i: "
                   "vector<1xi8>, %k: vector<1xi1>) {{ "
                   "vector.gather %t[%c, %c][%i], %k, %i : tensor<{0}x3xi8>, "
                   "vector<1xi8>, vector<1xi1>, vector<1xi8> into vector<1xi8> "
                   "return }",
                   rows)
        .str();
  };
  EXPECT_THAT(disputesOf("cse", program(2)), ElementsAre("across rows"));
  EXPECT_THAT(disputesOf("cse", program(1)), IsEmpty());
}

TEST_F(TriageTest, ADivisorBelowOneIsDisputed) {
  auto program = [](int divisor) {
    return formatv("func.func @f(%i: index) {{ affine.apply affine_map<(d) -> "
                   "(1 + d floordiv {0})>(%i) return }",
                   divisor)
        .str();
  };
  EXPECT_THAT(disputesOf("p", program(-2)), ElementsAre("divisor"));
  EXPECT_THAT(disputesOf("p", program(2)), IsEmpty());
}

TEST_F(TriageTest, MappingAnImperfectNestIsDisputed) {
  auto program = [](StringRef beside) {
    return formatv("func.func @f() {{ affine.for %i = 0 to 2 {{ {0} affine.for "
                   "%j = 0 to 2 {{ } } return }",
                   beside)
        .str();
  };
  StringRef pass = "convert-affine-for-to-gpu";
  EXPECT_THAT(disputesOf(pass, program("arith.addi %i, %i : index")),
              ElementsAre("imperfect nest"));
  EXPECT_THAT(disputesOf(pass, program("")), IsEmpty());
}

TEST_F(TriageTest, BufferPassesAreDisputedOnTheWrongSideOfDeallocation) {
  auto program = [](StringRef use) {
    return formatv("func.func @f() {{ %m = memref.alloc() : memref<1xi8> {0} "
                   "return }",
                   use)
        .str();
  };
  std::string frees = program("memref.dealloc %m : memref<1xi8>"),
              grows =
                  program("memref.realloc %m : memref<1xi8> to memref<2xi8>");
  EXPECT_THAT(disputesOf("buffer-loop-hoisting", frees),
              ElementsAre("already freed"));
  EXPECT_THAT(disputesOf("buffer-loop-hoisting", program("")), IsEmpty());
  EXPECT_THAT(disputesOf("optimize-allocation-liveness", grows, grows),
              ElementsAre("not yet freed"));
  EXPECT_THAT(disputesOf("optimize-allocation-liveness", frees), IsEmpty());
}

TEST_F(TriageTest, ALoopWithoutWritesHasNoDependence) {
  auto loop = [](StringRef body) {
    return formatv("func.func @f(%m: memref<2xi32>, %x: i32) {{ affine.for %i "
                   "= 0 to 2 {{ {0} } return }",
                   body)
        .str();
  };
  EXPECT_THAT(disputesOf("affine-loop-unroll-jam",
                         loop("affine.store %x, %m[%i] : memref<2xi32>")),
              ElementsAre("tests no dependence"));
  EXPECT_THAT(disputesOf("affine-loop-unroll-jam",
                         loop("%y = arith.addi %x, %x : i32")),
              IsEmpty());
}

TEST_F(TriageTest, APartialWriteCountsOnlyIfElementsAreRead) {
  auto program = [](StringRef use) {
    return formatv(R"(func.func @f(%t: tensor<?x2xf32>, %x: f32, %i: index) {{
      %r = linalg.generic {{indexing_maps = [affine_map<(d0) -> (d0 + 1, d0)>],
          iterator_types = ["parallel"]} outs(%t : tensor<?x2xf32>) {{
      ^bb0(%out: f32):
        linalg.yield %x : f32
      } -> tensor<?x2xf32>
      %y = {0} : tensor<?x2xf32>
      return
    })",
                   use)
        .str();
  };
  EXPECT_THAT(disputesOf("p", program("tensor.extract %r[%i, %i]")),
              ElementsAre("partial write"));
  EXPECT_THAT(disputesOf("p", program("tensor.dim %r, %i")), IsEmpty());
}

TEST(Script, RunsAProgramInWhichALoweringLeavesAnAttribute) {
  Toolchain toolchain;
  Progress progress;
  Oracle oracle(toolchain, progress);
  JudgedCase saved{{.program = R"(func.func @main() -> bf16 {
      %x = arith.constant 1.5 : bf16
      %y = call @twice(%x) : (bf16) -> bf16
      return %y : bf16
    }
    func.func @twice(%x: bf16) -> bf16 {
      %y = arith.addf %x, %x : bf16
      return %y : bf16
    })",
                    .entry = "main",
                    .setup = {*parsePipeline(
                        "arith-emulate-unsupported-floats{source-types=bf16 "
                        "target-type=f32}")}}};
  auto runWhere = [&](double right) {
    Judgement &judgement = saved.diagnosis.judgement;
    judgement.verdict = Verdict::Miscompile;
    judgement.reference = {
        {Tensor{*ScalarType::of(BFloat16Type::get(&oracle.context())),
                {},
                {Scalar::real(right)}}}};
    StockSteps steps = planStockSteps(saved, oracle, /*runs=*/true);
    EXPECT_TRUE(steps.with);
    return tryStockTools(steps, judgement, steps.program,
                         writeScript(steps, judgement));
  };
  EXPECT_FALSE(runWhere(3).wrongRow);
  StockResult wrong = runWhere(4);
  EXPECT_EQ(wrong.wrongRow, 0u);
  // It is as wrong without the pass.
  EXPECT_EQ(wrong.shows, false);
}

TEST_F(TriageTest, TheSavedFormIsTheLastThatStillFails) {
  Diagnosis wrong = diagnosisOf(Verdict::Miscompile, "p", {});
  auto caseOf = [&](StringRef name) {
    Tensor one{ScalarType::integer(32), {}, {Scalar::integer(1)}};
    return JudgedCase{
        {.program = formatv("func.func @{0}(%x: i32) -> i32 {{ return %x : "
                            "i32 }",
                            name),
         .entry = name.str(),
         .input = Input{one}},
        wrong};
  };
  auto savedEntry = [&](std::vector<StringRef> failing) {
    std::optional<JudgedCase> saved =
        chooseSavedForm(caseOf("reduced"), caseOf("original"), *context,
                        [&](const CaseText &text) {
                          EXPECT_TRUE(!text.input || text.input->empty());
                          return llvm::is_contained(failing, text.entry)
                                     ? wrong
                                     : Diagnosis{{Verdict::Declined}};
                        });
    return saved ? saved->text.entry : "none";
  };
  EXPECT_EQ(savedEntry({"main", "reduced", "original"}), "main");
  EXPECT_EQ(savedEntry({"reduced", "original"}), "reduced");
  EXPECT_EQ(savedEntry({"original"}), "original");
  EXPECT_EQ(savedEntry({}), "none");
}

} // namespace
} // namespace passfuzz::test
