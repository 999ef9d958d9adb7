//===- EnumeratorTest.cpp - Small programs leave out no op and no pair ----===//

#include "generators/small/Enumerator.h"

#include "Interpret.h"
#include "generators/Editing.h"
#include "generators/small/PairLog.h"

#include <set>

namespace passfuzz::small {
namespace {

using test::context;

TEST(Enumerator, EveryOpWithAMeaningHasAWayToBeGenerated) {
  const Registry &registry = test::registry();
  std::set<StringRef> generated;
  Random random(1);
  for (const Generator &generator : registry.all<Generator>()) {
    std::vector<StringRef> listed = generator.ops(registry);
    generated.insert(listed.begin(), listed.end());
  }
  for (const Generator &generator : registry.all<Generator>()) {
    Enumerator enumerator(generator, context());
    for (StringRef op : enumerator.ops()) {
      if (generated.contains(op))
        continue;
      for (const Example &example : enumerator.searchExamples(op, random))
        example.op->walk([&](Operation *part) {
          generated.insert(part->getName().getStringRef());
        });
    }
  }
  for (uint64_t seed = 0; seed < 500; ++seed)
    generate(test::generatorNamed("examples"), context(), random, seed)
        ->walk([&](Operation *op) {
          generated.insert(op->getName().getStringRef());
        });
  for (StringRef op : registry.definedOps())
    EXPECT_TRUE(generated.contains(op))
        << op.str() << " needs a recipe, or an entry in OpExamples";
}

TEST(Enumerator, OneRoundHasThePairsThatFitAndEachPredicate) {
  Enumerator enumerator(test::generatorNamed("affine"), context());
  Random random(2);
  auto log = std::make_unique<PairLog>();
  std::vector<OpPair> pairs;
  std::set<std::string> predicates;
  for (uint64_t number = 0; number < 800; ++number) {
    for (OwningModule &program :
         number % 2 ? enumerator.batch(number / 2, {}, random)
                    : enumerator.batchOfMissing(*log, random)) {
      log->note(*program, pairs);
      program->walk([&](Operation *op) {
        if (op->getName().getStringRef() == "index.cmp")
          predicates.insert(formatv("{0}", op->getAttr("pred")));
      });
    }
  }
  EXPECT_EQ(predicates.size(), 10u);

  std::set<std::pair<StringRef, StringRef>> met;
  for (const OpPair &pair : pairs)
    met.emplace(pair.producer, pair.consumer);
  int fitting = 0, found = 0;
  for (StringRef producer : enumerator.ops())
    for (StringRef consumer : enumerator.ops())
      if (dialectOf(producer) == dialectOf(consumer) &&
          enumerator.fits(producer, consumer)) {
        ++fitting;
        found += met.contains({producer, consumer});
      }
  EXPECT_GT(fitting, 4000);
  EXPECT_GT(found, 0.95 * fitting);
}

/// The texts of the programs that `enumerator` writes around `op`.
std::vector<std::string> textsAround(Enumerator &enumerator, StringRef op) {
  Random random(4);
  std::vector<std::string> texts;
  for (int round = 0; round < 20; ++round)
    for (OwningModule &program : enumerator.batchAround(op, random))
      texts.push_back(printModule(*program));
  return texts;
}

TEST(Enumerator, AFavouredOpComesFromAnotherGeneratorAndWorksOnBuffers) {
  auto loadsWhatIsFilled = testing::Contains(testing::ContainsRegex(
      "linalg.fill[^\n]*outs.%arg0 : memref.*memref.load %arg0"));
  const Generator &affine = test::generatorNamed("affine");
  Enumerator alone(affine, context()),
      borrower(affine, context(), &test::generatorNamed("linalg"));
  for (Enumerator *enumerator : {&alone, &borrower})
    enumerator->favour({"linalg.fill"});
  EXPECT_THAT(textsAround(alone, "memref.load"),
              testing::Not(loadsWhatIsFilled));
  EXPECT_THAT(textsAround(borrower, "memref.load"), loadsWhatIsFilled);
}

TEST(Enumerator, ASizeIsAskedOfAResultThatHidesIt) {
  Enumerator enumerator(test::generatorNamed("linalg"), context());
  EXPECT_THAT(textsAround(enumerator, "tensor.dim"),
              testing::Contains(testing::ContainsRegex(
                  "tensor.dim %[b-z0-9_]+, %c0[_0-9]* : tensor<\\?")));
}

TEST(Enumerator, ProgramsNearACaseVaryHowItsOpsAreJoined) {
  Enumerator enumerator(test::generatorNamed("affine"), context());
  Random random(3);
  int shared = 0, constant = 0, usedTwice = 0, narrow = 0;
  for (int round = 0; round < 10; ++round) {
    OwningModule parent = test::parse(R"(
      func.func @f(%a: i32, %b: i32, %c: i32) -> i32 {
        %0 = arith.addi %a, %b : i32
        %1 = arith.subi %0, %c : i32
        return %1 : i32
      })");
    for (OwningModule &program :
         enumerator.batchNear(std::move(parent), random))
      program->walk([&](Operation *sub) {
        if (sub->getName().getStringRef() != "arith.subi")
          return;
        Operation *add = sub->getOperand(0).getDefiningOp();
        if (!add || add->getName().getStringRef() != "arith.addi")
          return;
        shared += sub->getOperand(1) == add->getOperand(1);
        constant += edit::isConstant(sub->getOperand(1).getDefiningOp()) &&
                    edit::isConstant(add->getOperand(1).getDefiningOp());
        usedTwice += !add->hasOneUse();
        narrow += sub->getResult(0).getType().isInteger(8);
      });
  }
  EXPECT_THAT((std::array{shared, constant, usedTwice, narrow}),
              testing::Each(testing::Gt(2)));
}

} // namespace
} // namespace passfuzz::small
