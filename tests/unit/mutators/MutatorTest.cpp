//===- MutatorTest.cpp - Properties of every mutant -----------------------===//

#include "mutators/Mutator.h"

#include "Interpret.h"
#include "generators/Editing.h"
#include "mutators/Pieces.h"
#include "mutators/Shrink.h"
#include "passfuzz/semantics/Inputs.h"

namespace passfuzz::test {
namespace {

constexpr uint64_t inputSeed = 3;
constexpr int programsPerGenerator = 12;

/// Programs of every generator.
const std::vector<OwningModule> &parents() {
  MLIRContext &outlivesThem = context();
  static const std::vector<OwningModule> all = [&] {
    std::vector<OwningModule> programs;
    Random random(1);
    for (const Generator *generator :
         llvm::make_pointer_range(test::registry().all<Generator>()))
      for (int i = 0; i < programsPerGenerator; ++i)
        programs.push_back(
            generate(*generator, outlivesThem, random, inputSeed));
    return programs;
  }();
  return all;
}

void expectSound(ModuleOp mutant, ModuleOp parent) {
  ASSERT_TRUE(verifyModule(mutant).ok());
  std::string text = printModule(mutant);
  SCOPED_TRACE(text + "from\n" + printModule(parent));
  EXPECT_NE(text, printModule(parent));
  EXPECT_EQ(printModule(*parse(text)), text);
  EXPECT_LE(countOps(mutant), std::max(60, countOps(parent)));
  EXPECT_TRUE(llvm::none_of(edit::opsIn(mutant), edit::isDead));
  for (const Trial &trial : drawTrials(findEntries(mutant).front(), inputSeed,
                                       {Limits::forFuzzing()}))
    EXPECT_FALSE(trial.reference.fault) << trial.reference.fault->message;
}

std::string textOf(const OwningModule &module) {
  return module ? printModule(module.get()) : "";
}

TEST(Mutator, EachGivesSoundMutants) {
  for (const Mutator &mutator : allMutators()) {
    SCOPED_TRACE(mutator.name.str());
    Random random(2);
    int mutants = 0;
    for (const OwningModule &parent : parents()) {
      std::string before = textOf(parent);
      if (OwningModule mutant =
              mutate(mutator, *parent, inputSeed, {}, random)) {
        ++mutants;
        expectSound(*mutant, *parent);
      }
      EXPECT_EQ(textOf(parent), before);
    }
    // Few programs have a perfect nest or a branch: see the tests below.
    if (mutator.name != "interchange-loops" &&
        mutator.name != "redirect-branch")
      EXPECT_GT(mutants, 0);
  }
}

TEST(Mutator, SeveralEditsGiveSoundMutants) {
  Random random(5);
  size_t mutants = 0;
  for (const OwningModule &parent : parents()) {
    if (OwningModule mutant =
            mutate(severalEdits(), *parent, inputSeed, {}, random)) {
      ++mutants;
      expectSound(*mutant, *parent);
    }
  }
  EXPECT_GT(mutants, parents().size() / 2);
}

/// The texts of many mutants of `text`, before repair.
std::vector<std::string> draftsBy(StringRef name, StringRef text) {
  OwningModule parent = parse(text);
  Random random(1);
  std::vector<std::string> texts;
  for (int count = 0; count < 100; ++count)
    texts.push_back(textOf(draftMutant(mutatorNamed(name), *parent, random)));
  return texts;
}

auto has(const char *regex) {
  return testing::Contains(testing::ContainsRegex(regex));
}

TEST(Mutator, SplitsAValueInSeveralPlacesAtOnce) {
  EXPECT_THAT(draftsBy("split-value", R"(
    func.func @compute(%x: i8) -> i8 {
      %0 = arith.divsi %x, %x : i8
      %1 = arith.muli %0, %x : i8
      return %1 : i8
    })"),
              has("divsi %arg0, %arg1.*muli %0, %arg1"));
}

TEST(Mutator, HidesSizesThroughReshapesAndAllocations) {
  EXPECT_THAT(draftsBy("hide-sizes", R"(
    func.func @compute(%t: tensor<2x3xi8>) -> tensor<2x3xi8> {
      %0 = tensor.collapse_shape %t [[0, 1]] : tensor<2x3xi8> into tensor<6xi8>
      %1 = tensor.expand_shape %0 [[0, 1]] output_shape [2, 3] : tensor<6xi8> into tensor<2x3xi8>
      return %1 : tensor<2x3xi8>
    })"),
              has(R"(output_shape \[%c2, %c3\] : tensor<\?xi8>)"));
  EXPECT_THAT(
      draftsBy("hide-sizes", R"(
    func.func @compute(%i: index) -> index {
      %m = memref.alloca() : memref<2x3x4xi8>
      %0 = memref.dim %m, %i : memref<2x3x4xi8>
      return %0 : index
    })"),
      has(R"(alloca\(%c3, %c4\).*dim %alloca, %arg0 : memref<2x\?x\?)"));
}

TEST(Mutator, GivesLaterUsersASecondBufferAndMovesALoad) {
  constexpr StringLiteral accesses = R"(
    func.func @compute(%x: i8, %y: i8) -> (i8, i8) {
      %m = memref.alloca() : memref<i8>
      memref.store %x, %m[] : memref<i8>
      %0 = memref.load %m[] : memref<i8>
      memref.store %y, %m[] : memref<i8>
      %1 = memref.load %m[] : memref<i8>
      return %0, %1 : i8, i8
    })";
  EXPECT_THAT(draftsBy("duplicate-op", accesses), has("load %alloca_0"));
  EXPECT_THAT(draftsBy("move-statement", accesses), has("load.*store %arg0"));
}

TEST(Mutator, RepeatsAnOpPastAWrite) {
  EXPECT_THAT(draftsBy("duplicate-op", R"(
    func.func @compute(%m: memref<i8>, %x: i8) -> i8 {
      %0 = memref.load %m[] : memref<i8>
      memref.store %x, %m[] : memref<i8>
      return %0 : i8
    })"),
              has("load.*store.*load"));
}

TEST(Mutator, MakesTheSidesOfABranchAlike) {
  EXPECT_THAT(draftsBy("mirror-region", R"(
    func.func @compute(%c: i1, %m: memref<i8>, %x: i8, %y: i8) -> i8 {
      scf.if %c {
        memref.store %x, %m[] : memref<i8>
      }
      return %y : i8
    })"),
              testing::AllOf(has("store %arg2.*else.*store %arg2"),
                             has("store %arg2.*else.*store %arg3")));
}

TEST(Mutator, CopiesAGlobalForASecondUser) {
  EXPECT_THAT(draftsBy("duplicate-symbol", R"(
    memref.global "private" @g : memref<i8> = dense<1>
    func.func @compute(%x: i8) -> i8 {
      %m = memref.get_global @g : memref<i8>
      memref.store %x, %m[] : memref<i8>
      %0 = memref.load %m[] : memref<i8>
      return %0 : i8
    })"),
              has("get_global @g :.*store.*get_global @g_0.*load"));
}

TEST(Mutator, WrapsAnOpInACallOrATensorInALoop) {
  constexpr StringLiteral sum = R"(
    func.func @compute(%t: tensor<2xi8>, %u: tensor<2xi8>) -> tensor<2xi8> {
      %0 = arith.addi %t, %u : tensor<2xi8>
      return %0 : tensor<2xi8>
    })";
  EXPECT_THAT(draftsBy("wrap-in-call", sum),
              has("private @callee.*addi.*@compute.*call @callee"));
  EXPECT_THAT(draftsBy("wrap-in-loop", sum),
              testing::AllOf(has("scf.for.*iter_args.*addi"),
                             testing::Not(has("affine.for"))));
}

TEST(Mutator, NestsABranchOnAVariantOfItsCondition) {
  EXPECT_THAT(draftsBy("nest-op", R"(
    func.func @compute(%x: i8, %y: i8) -> i8 {
      %less = arith.cmpi slt, %x, %y : i8
      %0 = scf.if %less -> i8 {
        scf.yield %x : i8
      } else {
        scf.yield %y : i8
      }
      return %0 : i8
    })"),
              has("scf.if.*cmpi slt, %arg1, %arg0.*scf.if"));
}

constexpr StringLiteral storeAndLoad = R"(
    func.func @compute(%m: memref<2xi8>, %i: index, %x: i8) -> i8 {
      memref.store %x, %m[%i] : memref<2xi8>
      %0 = memref.load %m[%i] : memref<2xi8>
      return %0 : i8
    })";

TEST(Mutator, HidesAnAccessInEachWay) {
  std::vector<std::string> drafts = draftsBy("hide-access", storeAndLoad);
  EXPECT_THAT(drafts, has("scf.if.*-> .memref<2xi8>"));
  EXPECT_THAT(drafts, has("store %arg., %(subview|cast)"));
  EXPECT_THAT(drafts, has("@callee.*get_global.*store.*@compute.*call.*load"));
  EXPECT_THAT(drafts, has("@compute.*get_global.*get_global.*store.*load"));
}

TEST(Mutator, MovesABufferToAGlobalOrAnAllocation) {
  EXPECT_THAT(draftsBy("change-storage", storeAndLoad),
              testing::AllOf(has("get_global.*store %arg., %0.*load %0"),
                             has("memref.copy.*store %arg., %alloc")));
}

TEST(Mutator, HasABranchChooseAnOperand) {
  EXPECT_THAT(draftsBy("branch-operand", storeAndLoad),
              has("scf.if %[a-z0-9]* -> .i8.*store %[0-9]"));
}

TEST(Mutator, ChangesABasisAndAPermutation) {
  EXPECT_THAT(draftsBy("change-attribute", R"(
    func.func @compute(%m: memref<2x2x2xi8>, %i: index) -> i8 {
      %0 = affine.linearize_index [%i, %i] by (7, 7) : index
      %1 = memref.transpose %m (a, b, c) -> (b, a, c)
          : memref<2x2x2xi8> to memref<2x2x2xi8, strided<[2, 4, 1]>>
      %2 = memref.load %1[%0, %i, %i] : memref<2x2x2xi8, strided<[2, 4, 1]>>
      return %2 : i8
    })"),
              testing::AllOf(has("by .7, [0-689]"), has("-> .d1, d2, d0")));
}

TEST(Mutator, RedirectsABranchToTheJoin) {
  EXPECT_THAT(draftsBy("redirect-branch", R"(
    func.func @compute(%c: i1, %x: i8, %y: i8) -> i8 {
      cf.cond_br %c, ^left, ^right
    ^left:
      cf.br ^join(%x : i8)
    ^right:
      cf.br ^join(%y : i8)
    ^join(%r: i8):
      return %r : i8
    })"),
              has(R"(cond_br %arg0, \^bb1, \^bb2\(%arg)"));
}

TEST(Mutator, ChangesASliceAndAUnitSize) {
  constexpr StringLiteral slice = R"(
    func.func @compute(%t: tensor<8xi8>) -> tensor<1xi8> {
      %0 = tensor.extract_slice %t[2] [1] [1] : tensor<8xi8> to tensor<1xi8>
      return %0 : tensor<1xi8>
    })";
  EXPECT_THAT(draftsBy("change-attribute", slice),
              testing::AllOf(has(R"(\[%c2\] \[1\])"), has(R"(\[1\] \[2\] :)")));
  EXPECT_THAT(draftsBy("change-shape", slice), has("to tensor<2xi8>"));
}

TEST(Pieces, TrimmingKeepsWhatFeedsAnOpOrSharesItsBuffer) {
  OwningModule module = parse(R"(
    func.func @compute(%a: memref<4xi8>, %b: memref<4xi8>, %i: index, %x: i8) -> (i8, i8) {
      %view = memref.cast %a : memref<4xi8> to memref<?xi8>
      memref.store %x, %view[%i] : memref<?xi8>
      memref.store %x, %b[%i] : memref<4xi8>
      %0 = memref.load %a[%i] : memref<4xi8>
      %1 = arith.muli %0, %x : i8
      %2 = arith.addi %x, %x : i8
      return %1, %2 : i8, i8
    })");
  auto function = *module->getOps<func::FuncOp>().begin();
  trimAround(function, &*std::next(function.front().begin(), 3));
  EXPECT_EQ(textOf(module), textOf(parse(R"(
    func.func @compute(%a: memref<4xi8>, %i: index, %x: i8) -> i8 {
      %view = memref.cast %a : memref<4xi8> to memref<?xi8>
      memref.store %x, %view[%i] : memref<?xi8>
      %0 = memref.load %a[%i] : memref<4xi8>
      return %0 : i8
    })")));
}

TEST(Mutator, InterchangesAPerfectNest) {
  OwningModule parent = parse(R"(
    func.func @compute(%a: memref<2x3xi32>, %x: i32) {
      affine.for %i = 0 to 2 {
        affine.for %j = 0 to 3 {
          affine.store %x, %a[%i, %j] : memref<2x3xi32>
        }
      }
      return
    })");
  const Mutator *interchange =
      llvm::find_if(allMutators(), [](const Mutator &m) {
        return m.name == "interchange-loops";
      });
  Random random(1);
  EXPECT_THAT(textOf(mutate(*interchange, *parent, inputSeed, {}, random)),
              testing::ContainsRegex("to 3.*to 2.*\\[%arg3, %arg2\\]"));
}

TEST(Mutator, TheSameSeedGivesTheSameMutant) {
  for (const Mutator &mutator : allMutators()) {
    for (size_t i = 0; i < parents().size(); i += 6) {
      Random first(i), second(i);
      EXPECT_EQ(textOf(mutate(mutator, *parents()[i], inputSeed, {}, first)),
                textOf(mutate(mutator, *parents()[i], inputSeed, {}, second)))
          << mutator.name.str();
    }
  }
}

TEST(Mutator, ChainsStaySoundAndSmall) {
  constexpr int length = 20;
  Random random(4);
  for (size_t i = 0; i < parents().size(); i += 4) {
    OwningModule current = parents()[i].get().clone();
    int steps = 0;
    for (int tries = 0; steps < length && tries < 10 * length; ++tries) {
      Mutator mutator = random.pick(allMutators());
      if (OwningModule next =
              mutate(mutator, *current, inputSeed, {}, random)) {
        expectSound(*next, *current);
        current = std::move(next);
        ++steps;
      }
    }
    EXPECT_EQ(steps, length);
  }
}

TEST(Splice, GivesSoundAndRepeatablePrograms) {
  size_t children = 0;
  for (auto [i, parent] : llvm::enumerate(parents())) {
    ModuleOp donor = *parents()[(i + 1) % parents().size()];
    Random first(i), second(i);
    OwningModule child = splice(*parent, donor, inputSeed, first);
    EXPECT_EQ(textOf(child), textOf(splice(*parent, donor, inputSeed, second)));
    if (child) {
      ++children;
      expectSound(*child, *parent);
    }
  }
  EXPECT_GT(children, parents().size() / 2);
}

TEST(Splice, BringsTheSymbolsThatThePieceNames) {
  OwningModule parent = parse(R"(
    func.func private @f(%x: i32) -> i32 { return %x : i32 }
    func.func @compute(%x: i32) -> i32 {
      %r = call @f(%x) : (i32) -> i32
      return %r : i32
    })");
  OwningModule donor = parse(R"(
    func.func private @f(%x: f32) -> f32 {
      %r = arith.negf %x : f32
      return %r : f32
    }
    func.func @compute(%x: f32) -> f32 {
      %r = call @f(%x) : (f32) -> f32
      return %r : f32
    })");
  Random random(1);
  OwningModule child = splice(*parent, *donor, inputSeed, random);
  ASSERT_TRUE(child);
  EXPECT_THAT(textOf(child), testing::HasSubstr("arith.negf"));
  EXPECT_EQ(findEntries(*child).front().getNumResults(), 2u);
}

} // namespace
} // namespace passfuzz::test
