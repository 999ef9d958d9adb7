//===- TosaGeneratorTest.cpp - The reach of the TOSA generator ------------===//

#include "Interpret.h"
#include "dialects/tosa/GraphWriter.h"
#include "generators/Repair.h"
#include "passfuzz/generators/Generator.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"

#include <set>

namespace passfuzz {
namespace {

using test::context;
using testing::UnorderedElementsAre;

OwningModule unrepaired(uint64_t seed, Aim aim = {}) {
  Random random(seed);
  Policy policy(random, aim);
  return test::generatorNamed("tosa").write(context(), policy, random);
}

TEST(TosaGenerator, ListsEveryOpButTheCustomAndBlockScaledOnes) {
  std::vector<StringRef> listed =
      test::generatorNamed("tosa").ops(test::registry());
  std::vector<std::string> missing;
  for (RegisteredOperationName op : context().getRegisteredOperations())
    if (op.getDialectNamespace() == "tosa" &&
        !llvm::is_contained(listed, op.getStringRef()))
      missing.push_back(op.stripDialect().str());
  EXPECT_THAT(missing, UnorderedElementsAre("custom", "cast_from_block_scaled",
                                            "cast_to_block_scaled",
                                            "matmul_t_block_scaled"));
  EXPECT_EQ(llvm::count_if(
                listed, [](StringRef op) { return op.starts_with("tosa."); }),
            90);
}

TEST(TosaGenerator, ReachesEveryTypeRankAndAttribute) {
  std::string texts;
  std::set<int64_t> ranks;
  for (uint64_t seed = 0; seed < 4000; ++seed) {
    OwningModule module = unrepaired(seed);
    texts += printModule(*module);
    for (Type type :
         module->lookupSymbol<func::FuncOp>(entryName).getResultTypes())
      ranks.insert(cast<ShapedType>(type).getRank());
  }
  EXPECT_THAT(ranks, UnorderedElementsAre(0, 1, 2, 3, 4, 5));
  for (const char *spelling : {"xi1>",
                               "xi4>",
                               "xi8>",
                               "xui8>",
                               "xi16>",
                               "xi32>",
                               "xi48>",
                               "xi64>",
                               "xf16>",
                               "xbf16>",
                               "xf32>",
                               "xf64>",
                               "tensor<?x",
                               "nan_mode = IGNORE",
                               "DOUBLE_ROUND",
                               "BILINEAR",
                               "round = true",
                               "per_channel = true",
                               "scale32 = false",
                               "input_unsigned = true",
                               "output_unsigned = true",
                               "inverse = true",
                               "local_bound = true",
                               "dilation = array<i64: 2",
                               "stride = array<i64: 3",
                               "out_pad = array<i64: -1",
                               "0x7FC00000",
                               "-0.000000e+00",
                               "-2147483648"})
    EXPECT_TRUE(StringRef(texts).contains(spelling)) << spelling;
}

// A recipe whose programs are beyond repair would silently drop out of a
// campaign.
TEST(TosaGenerator, EachRecipeMostlyGivesDefinedPrograms) {
  auto recipes = recipesFor<dialects::tosa::GraphWriter>(test::registry());
  for (const Recipe &recipe : llvm::make_pointee_range(recipes)) {
    constexpr uint64_t count = 12;
    uint64_t defined = 0;
    Random random(1);
    for (uint64_t seed = 0; seed < count; ++seed)
      defined +=
          bool(repair(unrepaired(random.bits(), recipe.name), seed, random));
    EXPECT_GE(defined, count * 3 / 4) << recipe.name.str();
  }
}

} // namespace
} // namespace passfuzz
