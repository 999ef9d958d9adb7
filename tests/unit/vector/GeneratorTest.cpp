//===- GeneratorTest.cpp - What vector programs hold ----------------------===//

#include "Interpret.h"
#include "dialects/vector/Features.h"

namespace passfuzz::test {
namespace {

namespace feature = dialects::feature;

OwningModule program(uint64_t seed, Aim aim = {}) {
  Random random(seed);
  return generate(generatorNamed("vector"), context(), random, seed, aim);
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
