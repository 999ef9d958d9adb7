//===- LinalgEditsTest.cpp - Mutating and shrinking linalg programs -------===//

#include "Interpret.h"
#include "dialects/linalg/Features.h"
#include "mutators/Mutator.h"
#include "mutators/Shrink.h"
#include "passfuzz/Editing.h"

namespace passfuzz::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char *pack = R"(
  func.func @compute(%x: tensor<3x5x4xi32>, %pad: i32) -> tensor<1x3x2x3x4xi32> {
    %e = tensor.empty() : tensor<1x3x2x3x4xi32>
    %r = linalg.pack %x padding_value(%pad : i32) outer_dims_perm = [2, 0, 1] inner_dims_pos = [1, 2]
      inner_tiles = [3, 4] into %e : tensor<3x5x4xi32> -> tensor<1x3x2x3x4xi32>
    return %r : tensor<1x3x2x3x4xi32>
  })";

constexpr const char *unpack = R"(
  func.func @compute(%x: tensor<2x3x4xi32>) -> tensor<3x7xi32> {
    %e = tensor.empty() : tensor<3x7xi32>
    %r = linalg.unpack %x outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [4]
      into %e : tensor<2x3x4xi32> -> tensor<3x7xi32>
    return %r : tensor<3x7xi32>
  })";

constexpr const char *convolution = R"(
  func.func @compute(%x: tensor<1x7x2xi32>, %k: tensor<2x2xi32>, %o: tensor<1x3x2xi32>) -> tensor<1x3x2xi32> {
    %r = linalg.depthwise_conv_1d_nwc_wc {strides = dense<2> : tensor<1xi64>, dilations = dense<2> : tensor<1xi64>}
      ins(%x, %k : tensor<1x7x2xi32>, tensor<2x2xi32>) outs(%o : tensor<1x3x2xi32>) -> tensor<1x3x2xi32>
    return %r : tensor<1x3x2xi32>
  })";

constexpr const char *generic = R"(
  func.func @compute(%x: tensor<2x4xi32>, %o: tensor<2x6xi32>) -> tensor<2x6xi32> {
    %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, (j + 1) floordiv 2)>, affine_map<(i, j) -> (i, j)>],
                         iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<2x4xi32>) outs(%o : tensor<2x6xi32>) {
    ^bb0(%a: i32, %b: i32):
      linalg.yield %a : i32
    } -> tensor<2x6xi32>
    return %r : tensor<2x6xi32>
  })";

constexpr const char *copy = R"(
  func.func @compute(%x: tensor<2xi8>, %o: tensor<2xi32>) -> tensor<2xi32> {
    %r = linalg.copy ins(%x : tensor<2xi8>) outs(%o : tensor<2xi32>) -> tensor<2xi32>
    return %r : tensor<2xi32>
  })";

constexpr const char *padded = R"(
  func.func @compute(%x: tensor<2x3xi32>, %pad: i32) -> tensor<4x5xi32> {
    %p = tensor.pad %x low[1, 0] high[1, 2] { ^bb0(%i: index, %j: index): tensor.yield %pad : i32 }
      : tensor<2x3xi32> to tensor<4x5xi32>
    %e = tensor.empty() : tensor<4x5xi32>
    %r = linalg.add ins(%p, %p : tensor<4x5xi32>, tensor<4x5xi32>) outs(%e : tensor<4x5xi32>) -> tensor<4x5xi32>
    return %r : tensor<4x5xi32>
  })";

constexpr const char *forall = R"(
  func.func @compute(%x: tensor<2xi32>, %o: tensor<4xi32>) -> tensor<4xi32> {
    %r = scf.forall (%i) = (0) to (4) step (2) shared_outs(%s = %o) -> tensor<4xi32> {
      scf.forall.in_parallel { tensor.parallel_insert_slice %x into %s[%i] [2] [1] : tensor<2xi32> into tensor<4xi32> }
    }
    return %r : tensor<4xi32>
  })";

Case caseOf(OwningModule module) {
  Input input;
  for (Value argument : findEntries(*module).front().getArguments())
    input.push_back(edit::numbered(*ScalarType::of(argument.getType()),
                                   edit::likelyShape(argument),
                                   [](int64_t i) { return i + 1; }));
  return {std::move(module), "compute", {}, std::move(input)};
}

/// The least defined program that still holds `text`.
std::string shrinkKeeping(const char *program, StringRef text) {
  auto keeps = [&](const Case &c) {
    return StringRef(printModule(*c.module)).contains(text) &&
           !interpret(c.entryFunction(), *c.input).fault;
  };
  return printModule(
      *shrinkWhile(caseOf(parse(program)), keeps, [] { return false; }).module);
}

TEST(LinalgEdits, ShrinkLayoutsStepsAndSubscripts) {
  EXPECT_THAT(shrinkKeeping(pack, "linalg.pack"),
              HasSubstr("%arg0 inner_dims_pos = [0] inner_tiles = [1] into"));
  EXPECT_THAT(shrinkKeeping(unpack, "linalg.unpack"),
              HasSubstr("tensor<1x1xi32> -> tensor<1xi32>"));
  EXPECT_THAT(shrinkKeeping(convolution, "depthwise"),
              Not(HasSubstr("dense<2>")));
  EXPECT_THAT(shrinkKeeping(generic, "floordiv"),
              HasSubstr("(d0) -> (d0 floordiv 2)"));
  EXPECT_THAT(shrinkKeeping(padded, "tensor.pad"), HasSubstr("low[0] high[0]"));
}

TEST(LinalgEdits, AnUnpackKeepsTheRankThatItsUserExpects) {
  Case c = caseOf(parse(R"(
    func.func @f(%t: tensor<3x1x3xi32>, %out: tensor<3x3xi32>, %x: i32) -> tensor<4x3xi32> {
      %u = linalg.unpack %t inner_dims_pos = [1] inner_tiles = [3] into %out
          : tensor<3x1x3xi32> -> tensor<3x3xi32>
      %p = tensor.pad %u low[1, 0] high[0, 0] {
      ^bb0(%i: index, %j: index):
        tensor.yield %x : i32
      } : tensor<3x3xi32> to tensor<4x3xi32>
      return %p : tensor<4x3xi32>
    })"));
  ArrayRef<ShrinkMove> moves = allShrinkMoves();
  const ShrinkMove *move =
      std::ranges::find(moves, "shrink-window", &ShrinkMove::name);
  int children = 0;
  for (size_t site = 0; site < move->countSites(c); ++site)
    children += shrink(c, *move, site).has_value();
  EXPECT_GT(children, 0);
}

TEST(LinalgEdits, AForallShrinksToItsFirstThread) {
  const ShrinkMove *move =
      llvm::find_if(allShrinkMoves(), [](const ShrinkMove &m) {
        return m.name == "inline-region";
      });
  Case c = caseOf(parse(forall));
  std::string results;
  for (size_t site = 0; site < move->countSites(c); ++site)
    if (std::optional<Case> child = shrink(c, *move, site))
      results += describe(interpret(child->entryFunction(), *child->input));
  EXPECT_EQ(results, "1 2 3 4");
}

/// The texts of some mutants of `program`, which are valid and defined.
std::string mutantsOf(const char *program, StringRef mutatorName) {
  const Mutator *mutator = llvm::find_if(
      allMutators(), [&](const Mutator &m) { return m.name == mutatorName; });
  OwningModule parent = parse(program);
  Random random(1);
  std::string texts;
  for (int i = 0; i < 30; ++i)
    if (OwningModule mutant = mutate(*mutator, *parent, 1, {}, random))
      texts += printModule(*mutant);
  return texts;
}

TEST(LinalgEdits, MutantsRefitTheirOperandsAndUsers) {
  EXPECT_THAT(mutantsOf(pack, "change-attribute"),
              HasSubstr("inner_dims_pos = [2, 1]"));
  EXPECT_THAT(mutantsOf(unpack, "change-attribute"),
              HasSubstr("-> tensor<2x9xi32>"));
  EXPECT_THAT(mutantsOf(convolution, "change-attribute"),
              HasSubstr("strides = dense<1>"));
  EXPECT_THAT(mutantsOf(copy, "change-attribute"), HasSubstr("cast_unsigned"));
  EXPECT_THAT(mutantsOf(padded, "change-attribute"),
              HasSubstr("outs(%0 : tensor<5x5xi32>)"));
  EXPECT_THAT(mutantsOf(generic, "change-formula"), HasSubstr("(-d0 + 1, "));
}

// No move may trip over a program of the rarer families.
TEST(LinalgEdits, GeneratedProgramsShrinkToAnOpOrTwo) {
  namespace feature = dialects::feature;
  Random random(3);
  for (auto [aim, op] :
       {std::pair<StringRef, StringRef>(feature::relayoutPack, "linalg.pack"),
        {feature::relayoutUnpack, "linalg.unpack"},
        {feature::namedPooling, "linalg.pooling"},
        {feature::namedSoftmax, "linalg.softmax"},
        {feature::buffers, "linalg."},
        {feature::controlForall, "scf.forall"}})
    for (int shrunk = 0; shrunk < 3;) {
      Case c =
          caseOf(generate(generatorNamed("linalg"), context(), random, 1, aim));
      auto keeps = [op = op](const Case &smaller) {
        return StringRef(printModule(*smaller.module)).contains(op);
      };
      if (!keeps(c))
        continue;
      ++shrunk;
      Case least = shrinkWhile(std::move(c), keeps, [] { return false; });
      EXPECT_LE(countOps(*least.module), 4) << printModule(*least.module);
    }
}

} // namespace
} // namespace passfuzz::test
