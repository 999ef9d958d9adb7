//===- MeaningTest.cpp - Vector ops against the JIT, and vscale -----------===//

#include "Interpret.h"
#include "oracle/Oracle.h"

namespace passfuzz::test {
namespace {

class VectorTest : public ::testing::Test {
protected:
  /// Compares the compiled program with the interpreter, under no pass.
  Judgement judgeLowering(StringRef text) {
    OwningModule module = parseModule(text, oracle.context()).value();
    Pipeline none =
        toolchain.resolve(*parsePipeline("builtin.module()"), oracle.context())
            .value();
    OracleOptions options;
    options.rounds = 2;
    std::string entry = findEntries(*module).front().getName().str();
    return oracle.judge({std::move(module), entry, {none}}, options);
  }

  Toolchain toolchain;
  Progress progress;
  Oracle oracle{toolchain, progress};
};

/// An op whose operands are the arguments %a, %b and so on.
struct Sample {
  std::vector<const char *> operands;
  const char *op;
  /// Empty if it only writes to a memref.
  const char *result = "";
};

std::string programOf(const Sample &sample) {
  std::string arguments;
  for (auto [name, type] : llvm::zip(StringRef("abcde"), sample.operands))
    arguments +=
        formatv("{0}%{1}: {2}", arguments.empty() ? "" : ", ", name, type);
  StringRef result = sample.result;
  return formatv(
      R"(#ik = affine_map<(i, j, k) -> (i, k)>
         #jk = affine_map<(i, j, k) -> (j, k)>
         #ij = affine_map<(i, j, k) -> (i, j)>
         #product = {{indexing_maps = [#ik, #jk, #ij],
                      iterator_types = ["parallel", "parallel", "reduction"]}
         func.func @f({0}) -> ({1}) {{
           %c1 = arith.constant 1 : index
           %spread = arith.constant dense<[2, -1, 0]> : vector<3xi8>
           {2} {3}
           return {4}
         })",
      arguments, result, result.empty() ? "" : "%r =", sample.op,
      result.empty() ? "" : "%r : " + result.str());
}

TEST_F(VectorTest, MeaningsAgreeWithTheJit) {
  // clang-format off
  const Sample samples[] = {
    {{"vector<2x3xf32>", "vector<4x3xf32>", "vector<2x4xf32>"},
     "vector.contract #product %a, %b, %c : vector<2x3xf32>, vector<4x3xf32> into vector<2x4xf32>", "vector<2x4xf32>"},
    {{"vector<2x3xf64>", "vector<4x3xf64>", "vector<2x4xf64>", "vector<2x4x3xi1>"},
     "vector.mask %d { vector.contract #product %a, %b, %c : vector<2x3xf64>, vector<4x3xf64> into vector<2x4xf64> }"
     " : vector<2x4x3xi1> -> vector<2x4xf64>", "vector<2x4xf64>"},
    {{"vector<2x3xi8>", "vector<4x3xi8>", "vector<2x4xi32>"},
     "vector.contract #product %a, %b, %c : vector<2x3xi8>, vector<4x3xi8> into vector<2x4xi32>", "vector<2x4xi32>"},
    {{"vector<2x3xf16>", "vector<4x3xf16>", "vector<2x4xf32>"},
     "vector.contract #product %a, %b, %c : vector<2x3xf16>, vector<4x3xf16> into vector<2x4xf32>", "vector<2x4xf32>"},
    {{"vector<2x3xi8>", "vector<4x3xi8>", "vector<2x4xi8>"},
     R"(vector.contract {indexing_maps = [#ik, #jk, #ij], iterator_types = ["parallel", "parallel", "reduction"],
          kind = #vector.kind<minui>} %a, %b, %c : vector<2x3xi8>, vector<4x3xi8> into vector<2x4xi8>)", "vector<2x4xi8>"},
    {{"vector<2xf32>", "vector<3xf32>", "vector<2x3xf32>", "vector<2x3xi1>"},
     "vector.mask %d { vector.outerproduct %a, %b, %c : vector<2xf32>, vector<3xf32> } : vector<2x3xi1> -> vector<2x3xf32>", "vector<2x3xf32>"},
    {{"vector<3xi16>", "i16", "vector<3xi16>"},
     "vector.outerproduct %a, %b, %c {kind = #vector.kind<xor>} : vector<3xi16>, i16", "vector<3xi16>"},
    {{"vector<2x3x2xi32>", "vector<3xi32>", "vector<2x3x2xi1>"},
     "vector.mask %c { vector.multi_reduction <maxui>, %a, %b [0, 2] : vector<2x3x2xi32> to vector<3xi32> }"
     " : vector<2x3x2xi1> -> vector<3xi32>", "vector<3xi32>"},
    {{"vector<3xf32>", "vector<3xi1>"},
     "vector.mask %b { vector.reduction <minnumf>, %a : vector<3xf32> into f32 } : vector<3xi1> -> f32", "f32"},
    {{"vector<2x3xi8>"}, "vector.bitcast %a : vector<2x3xi8> to vector<2x6xi4>", "vector<2x6xi4>"},
    {{"vector<2xf32>"}, "vector.bitcast %a : vector<2xf32> to vector<1xi64>", "vector<1xi64>"},
    {{"vector<16xi1>"}, "vector.bitcast %a : vector<16xi1> to vector<2xi8>", "vector<2xi8>"},
    {{"vector<2x3xi8>", "vector<2x3xi8>"}, "vector.interleave %a, %b : vector<2x3xi8> -> vector<2x6xi8>", "vector<2x6xi8>"},
    {{"vector<2x4xi8>"}, "arith.constant 0 : i8  %e:2 = vector.deinterleave %a : vector<2x4xi8> -> vector<2x2xi8>\n"
     "vector.print %e#1 : vector<2x2xi8>", "i8"},
    {{"tensor<2x4xi32>", "vector<3xi1>", "vector<3xi32>"},
     "vector.gather %a[%c1, %c1][%spread], %b, %c : tensor<2x4xi32>, vector<3xi8>, vector<3xi1>, vector<3xi32> into vector<3xi32>", "vector<3xi32>"},
    {{"memref<3x2xi32>", "vector<3xi1>", "vector<3xi32>"},
     "vector.scatter %a[%c1, %c1][%spread], %b, %c : memref<3x2xi32>, vector<3xi8>, vector<3xi1>, vector<3xi32>"},
    {{"memref<5xi16>", "vector<4xi1>", "vector<4xi16>"},
     "vector.expandload %a[%c1], %b, %c : memref<5xi16>, vector<4xi1>, vector<4xi16> into vector<4xi16>", "vector<4xi16>"},
    {{"memref<5xi16>", "vector<4xi1>", "vector<4xi16>"},
     "vector.compressstore %a[%c1], %b, %c : memref<5xi16>, vector<4xi1>, vector<4xi16>"},
    {{"tensor<3x4xi32>", "index", "i32", "vector<2x3xi1>"},
     "vector.mask %d { vector.transfer_read %a[%c1, %b], %c {permutation_map = affine_map<(i, j) -> (j, 0, i)>, in_bounds = [false, true, true]}"
     " : tensor<3x4xi32>, vector<3x2x2xi32> } : vector<2x3xi1> -> vector<3x2x2xi32>", "vector<3x2x2xi32>"},
    {{"memref<3x2x4xi32>", "index", "vector<3x2xi32>"},
     "vector.transfer_write %c, %a[%b, %c1, %b] {permutation_map = affine_map<(i, j, k) -> (k, i)>} : vector<3x2xi32>, memref<3x2x4xi32>"},
  };
  // clang-format on
  for (const Sample &sample : samples) {
    Judgement judgement = judgeLowering(programOf(sample));
    EXPECT_EQ(judgement.verdict, Verdict::Agree) << sample.op << "\n"
                                                 << judgement.reason;
    EXPECT_TRUE(judgement.ranWithout) << sample.op << "\n" << judgement.reason;
  }
}

TEST(Scalable, EverySizeFollowsVscale) {
  constexpr StringLiteral text = R"(
    func.func @main() -> (vector<[4]xindex>, vector<2x[1]xi1>, index) {
      %step = vector.step : vector<[2]xindex>
      %nines = arith.constant dense<9> : vector<[4]xindex>
      %put = vector.scalable.insert %step, %nines[2]
          : vector<[2]xindex> into vector<[4]xindex>
      %mask = vector.constant_mask [1, 1] : vector<2x[1]xi1>
      %poison = ub.poison : vector<[1]xindex>
      %scale = vector.vscale
      return %put, %mask, %scale : vector<[4]xindex>, vector<2x[1]xi1>, index
    })";
  EXPECT_EQ(describe(run(text, {.vscale = 1})), "9 9 0 1 | 1 0 | 1");
  EXPECT_EQ(describe(run(text, {.vscale = 2})),
            "9 9 9 9 0 1 2 3 | 1 1 0 0 | 2");
}

TEST(Fusing, ASumOfProductsMayFuseOrNot) {
  // The square of 1 + 2^-12 is 1 + 2^-11 + 2^-24, of which f32 drops the last.
  for (const char *op :
       {"vector.fma %x, %x, %y : vector<1xf32>",
        "vector.outerproduct %x, %s, %y : vector<1xf32>, f32",
        R"(vector.contract {indexing_maps = [#both, #both, #row],
             iterator_types = ["parallel", "reduction"]} %m, %m, %y
             : vector<1x1xf32>, vector<1x1xf32> into vector<1xf32>)"}) {
    passfuzz::Run result = run(formatv(R"(
      #both = affine_map<(i, k) -> (i, k)>
      #row = affine_map<(i, k) -> (i)>
      func.func @main() -> vector<1xf32> {{
        %s = arith.constant 1.000244140625 : f32
        %x = vector.broadcast %s : f32 to vector<1xf32>
        %m = vector.broadcast %s : f32 to vector<1x1xf32>
        %y = arith.constant dense<-1.00048828125> : vector<1xf32>
        %r = {0}
        return %r : vector<1xf32>
      })",
                                       op));
    const Scalar &allowed = result.results.at(0).elements.at(0);
    EXPECT_TRUE(allowed.overlaps(Scalar::real(0))) << op;
    EXPECT_TRUE(allowed.overlaps(Scalar::real(0x1p-24))) << op;
    EXPECT_FALSE(allowed.overlaps(Scalar::real(0x1p-20))) << op;
  }
}

} // namespace
} // namespace passfuzz::test
