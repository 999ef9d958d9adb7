//===- SearchTest.cpp - Rare cases, the strategy and making cases ---------===//

#include "Interpret.h"
#include "fuzz/search/Strategy.h"

#include <map>

namespace passfuzz::test {
namespace {

using ::testing::ElementsAre;

class SearchTest : public ::testing::Test {
protected:
  Toolchain toolchain;
  Plan plan = Plan::make({*parsePipeline("canonicalize")}, toolchain).value();
};

/// Enough for `looksLikeCase`.
const std::string aCase = "passfuzz: {";

TEST(RareCases, OnlyTheFirstCaseToReachAnEdgeIsOne) {
  RareCases rareCases;
  Random random(1);
  EXPECT_EQ(rareCases.draw(random, /*mustBeGenerated=*/false), nullptr);
  EXPECT_THAT(rareCases.count({"first", {1, 2}, 1})->edges, ElementsAre(1, 2));
  EXPECT_EQ(rareCases.count({"again", {2, 1}, 1}), nullptr);
  EXPECT_THAT(rareCases.count({"further", {2, 7}, 1})->edges, ElementsAre(7));
  EXPECT_EQ(rareCases.draw(random, /*mustBeGenerated=*/true), nullptr);
}

TEST(RareCases, OneFadesAsItsEdgesGrowCommonOrItCostsMore) {
  RareCases rareCases;
  Random random(2);
  RareCase *common = rareCases.count({"common", {1}, 1}),
           *rare = rareCases.count({"rare", {2}, 1});
  for (int result = 0; result < 20; ++result)
    rareCases.count({"", {1}, 1});
  EXPECT_EQ(rareCases.draw(random, /*mustBeGenerated=*/false), rare);
  rare->charge({"misses its edge", {}, 100});
  EXPECT_EQ(rareCases.draw(random, /*mustBeGenerated=*/false), common);
}

TEST(RareCases, OneThatThePassChangesComesFirst) {
  RareCases rareCases;
  Random random(3);
  rareCases.count({"idle", {1}, 0.5, /*changed=*/false});
  RareCase *changed = rareCases.count({"changed", {2}, 1});
  EXPECT_EQ(rareCases.draw(random, /*mustBeGenerated=*/false), changed);
}

TEST(RareCases, OneShrinksOnlyWhileItKeepsItsEdges) {
  RareCase rare{.text = "a long case", .cost = 1, .edges = {1, 2}};
  rare.charge({"short", {1}, 1});
  rare.charge({"a longer case", {1, 2}, 1});
  rare.charge({"idle", {1, 2}, 1, /*changed=*/false});
  EXPECT_EQ(rare.text, "a long case");
  rare.charge({"shorter", {3, 2, 1}, 1});
  EXPECT_EQ(rare.text, "shorter");
}

TEST_F(SearchTest, TimeGoesToTheMethodThatFindsEdges) {
  auto requestsIfNovel = [&](CaseRequest::Kind foundNew) {
    Strategy strategy(plan, Strategy::ByLength);
    std::map<CaseRequest::Kind, int> requests;
    for (uint32_t step = 0; step < 5000; ++step) {
      CaseRequest request = strategy.next(aCase, aCase, step);
      ++requests[request.kind];
      strategy.expect({aCase});
      strategy.record(aCase, /*changed=*/true,
                      {request.kind == foundNew ? step : 0});
    }
    return requests;
  };
  for (CaseRequest::Kind kind : {CaseRequest::Fresh, CaseRequest::Scramble}) {
    std::map<CaseRequest::Kind, int> requests = requestsIfNovel(kind);
    EXPECT_GT(requests[kind], 3000);
    EXPECT_GT(requests[CaseRequest::Mutate], 0);
  }
}

TEST_F(SearchTest, OnlyFeedbackBringsKin) {
  for (bool guided : {true, false}) {
    Strategy strategy(plan, Strategy::ByLength);
    int kin = 0;
    for (uint32_t step = 0; step < 100; ++step) {
      CaseRequest request = strategy.next("", "", step);
      if (request.kind == CaseRequest::Kin) {
        ++kin;
        EXPECT_THAT(request.features, ElementsAre("tosa.pad"));
      }
      strategy.expect({.text = aCase, .features = {"tosa.pad"}});
      strategy.record(aCase, /*changed=*/true, ArrayRef(&step, guided));
    }
    EXPECT_EQ(kin > 0, guided);
  }
}

TEST_F(SearchTest, KinHaveTheFeaturesThatWereAskedFor) {
  size_t target = llvm::find_if(plan.targets(),
                                [](const Target &target) {
                                  return target.generator->name == "tosa";
                                }) -
                  plan.targets().begin();
  auto countGathers = [&](CaseRequest::Kind kind) {
    return llvm::count_if(llvm::seq<uint64_t>(100), [&](uint64_t seed) {
      CaseReply child = makeCase({.kind = kind,
                                  .seed = seed,
                                  .number = target,
                                  .setup = {plan.targets()[target].pipeline},
                                  .features = {"tosa.gather"}},
                                 plan, context());
      return llvm::is_contained(child.features, "tosa.gather") &&
             StringRef(child.text).contains("tosa.gather");
    });
  };
  EXPECT_GT(countGathers(CaseRequest::Kin),
            2 * countGathers(CaseRequest::Fresh) + 2);
}

TEST_F(SearchTest, TheCaseLeftParsedIsWhatItsTextSays) {
  std::string parent;
  int compared = 0;
  for (uint64_t seed = 0; seed < 120; ++seed) {
    constexpr CaseRequest::Kind kinds[] = {
        CaseRequest::Fresh, CaseRequest::Mutate, CaseRequest::Scramble,
        CaseRequest::Splice};
    std::optional<TargetedCase> kept;
    CaseReply child =
        makeCase({kinds[seed % 4], seed, seed / 4 % plan.targets().size(),
                  parent, parent},
                 plan, context(), &kept);
    if (!kept)
      continue;
    SCOPED_TRACE(parent = child.text);
    ++compared;
    std::optional<TargetedCase> read = parseCase(child.text, plan, context());
    ASSERT_TRUE(read);
    EXPECT_EQ(printCase(*kept->module, kept->setup, {}),
              printCase(*read->module, read->setup, {}));
    EXPECT_EQ(kept->target, read->target);
    std::vector<Trial> trials =
        drawTrials(findEntries(*read->module).front(), read->setup.seed,
                   {Limits::forFuzzing()});
    for (auto [left, right] : llvm::zip_equal(kept->trials, trials)) {
      EXPECT_EQ(describe({left.input}), describe({right.input}));
      EXPECT_EQ(describe(left.reference), describe(right.reference));
    }
  }
  EXPECT_GT(compared, 80);
}

} // namespace
} // namespace passfuzz::test
