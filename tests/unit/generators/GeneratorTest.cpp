//===- GeneratorTest.cpp - What holds for every generated program ---------===//

#include "passfuzz/generators/Generator.h"

#include "Interpret.h"
#include "generators/Editing.h"
#include "passfuzz/semantics/Inputs.h"

#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/ADT/SetOperations.h"

#include <set>

namespace passfuzz {

static void PrintTo(const Generator *generator, std::ostream *out) {
  *out << generator->name.str();
}

namespace {

using test::context;
using testing::IsEmpty;

/// Programs that go through the interpreter. Programs cost far less.
constexpr uint64_t programCount = 200, unrepairedCount = 3000;

func::FuncOp entryOf(ModuleOp module) {
  return module.lookupSymbol<func::FuncOp>(entryName);
}

std::vector<Trial> trialsOf(ModuleOp module, uint64_t seed) {
  return drawTrials(entryOf(module), seed, {Limits::forFuzzing()});
}

class GeneratorTest : public testing::TestWithParam<const Generator *> {
protected:
  const Generator &generator = *GetParam();

  OwningModule program(uint64_t seed, MLIRContext &in = context()) const {
    Random random(seed);
    return generate(generator, in, random, seed);
  }

  OwningModule unrepaired(uint64_t seed) const {
    Random random(seed);
    Policy policy(random, {});
    return generator.write(context(), policy, random);
  }
};

class WithRecipes : public GeneratorTest {};

// `generate` drops a program that does not verify, which would hide a recipe.
TEST_P(GeneratorTest, ProgramsVerify) {
  for (uint64_t seed = 0; seed < unrepairedCount; ++seed)
    ASSERT_EQ(verifyModule(*unrepaired(seed)), absl::OkStatus())
        << "seed " << seed;
}

TEST_P(WithRecipes, EmitsTheOpsThatItListsAndNoOthers) {
  std::set<StringRef> frame = {"builtin.module", "func.func", "func.return"};
  std::set<StringRef> listed = frame, emitted = frame;
  for (StringRef name : generator.ops(test::registry()))
    listed.insert(name);
  // The rarest ops need more programs.
  for (uint64_t seed = 0;
       seed < unrepairedCount ||
       (seed < 10 * unrepairedCount && !llvm::set_is_subset(listed, emitted));
       ++seed) {
    OwningModule module = unrepaired(seed);
    for (Operation *op : edit::opsIn(*module))
      emitted.insert(op->getName().getStringRef());
  }
  auto without = [](const std::set<StringRef> &all,
                    const std::set<StringRef> &some) {
    return llvm::join(llvm::make_filter_range(
                          all, [&](StringRef op) { return !some.count(op); }),
                      " ");
  };
  EXPECT_EQ(without(listed, emitted), "") << "listed, but never emitted";
  EXPECT_EQ(without(emitted, listed), "") << "emitted, but not listed";
}

TEST(LoopGenerator, NowAndThenWritesALoopOfHundredsOfTrips) {
  Random random(1);
  const StringRef aim[] = {"trips.many", "nest.loop"};
  int longLoops = 0;
  for (int i = 0; i < 20; ++i) {
    OwningModule module =
        generate(test::generatorNamed("affine"), context(), random, 1, aim);
    module->walk([&](LoopLikeOpInterface loop) {
      for (Value counter :
           loop.getLoopInductionVars().value_or(SmallVector<Value>()))
        if (std::optional<IndexRange> range = edit::rangeOf(counter))
          longLoops += range->high - range->low >= 99;
    });
  }
  EXPECT_GE(longLoops, 3);
}

TEST(LLVMGenerator, EndsWhenItIsAimedAtChoicesAlone) {
  Random random(1);
  const StringRef aim[] = {"region.if"};
  for (int i = 0; i < 3000; ++i) {
    Policy policy(random, aim);
    OwningModule module =
        test::generatorNamed("llvm").write(context(), policy, random);
    ASSERT_LT(edit::opsIn(*module).size(), 2000u);
  }
}

TEST_P(GeneratorTest, ProgramsAreDefinedAndMostlyComparable) {
  int64_t elements = 0, open = 0;
  for (uint64_t seed = 0; seed < programCount; ++seed) {
    OwningModule module = program(seed);
    ASSERT_EQ(verifyModule(*module), absl::OkStatus()) << "seed " << seed;
    for (const Trial &trial : trialsOf(*module, seed)) {
      ASSERT_FALSE(trial.reference.fault)
          << test::describe(trial.reference) << "\n"
          << printModule(*module);
      ASSERT_FALSE(trial.reference.results.empty()) << printModule(*module);
      for (const Tensor &result : trial.reference.results) {
        elements += result.size();
        open += llvm::count_if(result.elements, std::mem_fn(&Scalar::isOpen));
      }
    }
  }
  EXPECT_LT(open * 20, elements);
}

TEST_P(GeneratorTest, ProgramsSurvivePrintingAndParsing) {
  for (uint64_t seed = 0; seed < programCount; ++seed) {
    std::string text = printModule(*program(seed));
    ASSERT_EQ(printModule(*test::parse(text)), text);
  }
}

TEST_P(GeneratorTest, TheSeedAloneDecidesTheProgram) {
  std::unique_ptr<MLIRContext> other = makeContext(test::registry());
  std::set<std::string> texts;
  constexpr uint64_t count = 60;
  for (uint64_t seed = 0; seed < count; ++seed) {
    std::string text = printModule(*program(seed));
    ASSERT_EQ(printModule(*program(seed, *other)), text);
    texts.insert(text);
  }
  EXPECT_EQ(texts.size(), count);
}

TEST_P(GeneratorTest, NothingIsDead) {
  for (uint64_t seed = 0; seed < programCount; ++seed) {
    OwningModule module = program(seed);
    for (Operation *op : edit::opsIn(*module))
      ASSERT_FALSE(!isa<SymbolOpInterface>(op) && edit::isDead(op))
          << op->getName().getStringRef().str() << " in\n"
          << printModule(*module);
    ASSERT_THAT(edit::unusedSymbols(*module, entryOf(*module)), IsEmpty())
        << printModule(*module);
  }
}

TEST_P(GeneratorTest, GrowsTheProgramsOfEveryGenerator) {
  for (const Generator *author :
       llvm::make_pointer_range(test::registry().all<Generator>())) {
    constexpr uint64_t count = 150;
    uint64_t grown = 0;
    for (uint64_t seed = 0; seed < count; ++seed) {
      Random random(seed);
      Policy policy(random, {});
      OwningModule module = author->write(context(), policy, random);
      size_t before = edit::opsIn(*module).size();
      if (failed(generator.grow(entryOf(*module), policy, random)))
        continue;
      ASSERT_EQ(verifyModule(*module), absl::OkStatus())
          << author->name.str() << " seed " << seed;
      grown += edit::opsIn(*module).size() > before;
    }
    if (author == &generator)
      EXPECT_GT(grown, count * 3 / 4);
  }
}

TEST_P(GeneratorTest, GrowingKeepsAUsersFunctionValid) {
  constexpr const char *functions[] = {
      "func.func private @compute(i32) -> i32",
      "func.func @compute() { return }",
      R"(func.func @compute(%c: i1, %t: tensor<2x3xf32> {my.note},
                            %u: tensor<*xf32>, %e: tensor<0xi8>)
             -> (tensor<2x3xf32> {my.note}) {
           cf.cond_br %c, ^early, ^late
         ^early:
           return %t : tensor<2x3xf32>
         ^late:
           %n = tosa.abs %t : (tensor<2x3xf32>) -> tensor<2x3xf32>
           return %n : tensor<2x3xf32>
         })",
      R"(func.func @compute(%t: tensor<4xi32>) -> tensor<4xi32> {
           %r = call @compute(%t) : (tensor<4xi32>) -> tensor<4xi32>
           return %r : tensor<4xi32>
         })"};
  for (const char *text : functions) {
    for (uint64_t seed = 0; seed < 40; ++seed) {
      Random random(seed);
      Policy policy(random, {});
      OwningModule module = test::parse(text);
      if (succeeded(generator.grow(entryOf(*module), policy, random)))
        ASSERT_EQ(verifyModule(*module), absl::OkStatus())
            << "seed " << seed << " on " << text;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    All, GeneratorTest,
    testing::ValuesIn(llvm::to_vector(
        llvm::make_pointer_range(test::registry().all<Generator>()))),
    testing::PrintToStringParamName());

INSTANTIATE_TEST_SUITE_P(
    All, WithRecipes,
    testing::ValuesIn(llvm::filter_to_vector(
        llvm::make_pointer_range(test::registry().all<Generator>()),
        [](const Generator *generator) {
          return !generator->ops(test::registry()).empty();
        })),
    testing::PrintToStringParamName());

} // namespace
} // namespace passfuzz
