//===- MutatorTest.cpp - Properties of every mutant -----------------------===//

#include "mutators/Mutator.h"

#include "Interpret.h"
#include "generators/Editing.h"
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
    // Few programs have a perfect nest: see the test of that mutator below.
    if (mutator.name != "interchange-loops")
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
