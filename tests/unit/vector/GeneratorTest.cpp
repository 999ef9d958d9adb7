//===- GeneratorTest.cpp - What vector programs hold ----------------------===//

#include "dialects/vector/Features.h"
#include "vector/Judge.h"

namespace passfuzz::test {
namespace {

namespace feature = dialects::feature;

OwningModule program(uint64_t seed, Aim aim = {}) {
  Random random(seed);
  return generate(generatorNamed("vector"), context(), random, seed, aim);
}

TEST_F(VectorTest, GeneratedProgramsLowerAndRun) {
  constexpr int count = 120;
  int agreed = 0;
  std::string others;
  for (int seed = 0; seed < count; ++seed) {
    std::string text = printModule(*program(seed));
    // The host has no scalable vectors.
    if (StringRef(text).contains("]x"))
      continue;
    Judgement judgement = judgeLowering(text);
    if (judgement.verdict == Verdict::Agree && judgement.ranWithout)
      ++agreed;
    else
      others += formatv("seed {0}: {1}\n", seed, judgement.reason);
  }
  // MLIR's own lowering has faults.
  EXPECT_GE(agreed, count - 4) << others;
}

TEST(Generator, ScalableProgramsAreDefinedAtEachVscale) {
  int scalable = 0;
  for (uint64_t seed = 0; seed < 150; ++seed) {
    OwningModule module = program(seed, {feature::shapeScalable});
    std::string text = printModule(*module);
    scalable += StringRef(text).contains("]x");
    for (int64_t vscale : {2, 4})
      for (const Trial &trial :
           drawTrials(findEntries(*module).front(), seed, {.vscale = vscale}))
        ASSERT_FALSE(trial.reference.fault)
            << describe(trial.reference) << " at vscale " << vscale << " in\n"
            << text;
  }
  EXPECT_GT(scalable, 50);
}

TEST(Generator, AimingAtAnOpWritesIt) {
  for (Feature op : {feature::vectorContract, feature::vectorGather,
                     feature::vectorScan, feature::vectorBitCast,
                     feature::vectorCompressStore, feature::vectorToElements}) {
    int found = 0;
    for (uint64_t seed = 0; seed < 40; ++seed)
      found += StringRef(printModule(*program(seed, {op}))).contains(op);
    EXPECT_GE(found, 10) << op.str();
  }
}

} // namespace
} // namespace passfuzz::test
