//===- SearchTest.cpp - RareCases, the strategy and breeding --------------===//

#include "Interpret.h"
#include "fuzz/Strategy.h"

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
  RareCases leads;
  Random random(1);
  EXPECT_EQ(leads.draw(random, /*mustHaveKin=*/false), nullptr);
  EXPECT_THAT(leads.count({"first", {1, 2}, 1})->edges, ElementsAre(1, 2));
  EXPECT_EQ(leads.count({"again", {2, 1}, 1}), nullptr);
  EXPECT_THAT(leads.count({"further", {2, 7}, 1})->edges, ElementsAre(7));
  EXPECT_EQ(leads.draw(random, /*mustHaveKin=*/true), nullptr);
}

TEST(RareCases, OneFadesAsItsEdgesGrowCommonOrItCostsMore) {
  RareCases leads;
  Random random(2);
  RareCase *common = leads.count({"common", {1}, 1}),
           *rare = leads.count({"rare", {2}, 1});
  for (int visit = 0; visit < 20; ++visit)
    leads.count({"", {1}, 1});
  EXPECT_EQ(leads.draw(random, /*mustHaveKin=*/false), rare);
  rare->charge({"misses its edge", {}, 100});
  EXPECT_EQ(leads.draw(random, /*mustHaveKin=*/false), common);
}

TEST(RareCases, OneThatThePassChangesComesFirst) {
  RareCases leads;
  Random random(3);
  leads.count({"idle", {1}, 0.5, /*changed=*/false});
  RareCase *changed = leads.count({"changed", {2}, 1});
  EXPECT_EQ(leads.draw(random, /*mustHaveKin=*/false), changed);
}

TEST(RareCases, OneShrinksOnlyWhileItKeepsItsEdges) {
  RareCase lead{.text = "a long case", .cost = 1, .edges = {1, 2}};
  lead.charge({"short", {1}, 1});
  lead.charge({"a longer case", {1, 2}, 1});
  lead.charge({"idle", {1, 2}, 1, /*changed=*/false});
  EXPECT_EQ(lead.text, "a long case");
  lead.charge({"shorter", {3, 2, 1}, 1});
  EXPECT_EQ(lead.text, "shorter");
}

TEST_F(SearchTest, TimeGoesToTheWayThatFindsEdges) {
  auto ordersIfNovel = [&](Order::Kind fruitful) {
    Strategy strategy(plan, Strategy::ByLength);
    std::map<Order::Kind, int> orders;
    for (uint32_t step = 0; step < 5000; ++step) {
      Order order = strategy.next(aCase, aCase, step);
      ++orders[order.kind];
      strategy.expect({aCase});
      strategy.record(aCase, /*changed=*/true,
                      {order.kind == fruitful ? step : 0});
    }
    return orders;
  };
  for (Order::Kind kind : {Order::Fresh, Order::Scramble}) {
    std::map<Order::Kind, int> orders = ordersIfNovel(kind);
    EXPECT_GT(orders[kind], 3000);
    EXPECT_GT(orders[Order::Mutate], 0);
  }
}

TEST_F(SearchTest, ANovelProgramGetsKinAndOneWithoutFeedbackNone) {
  for (bool guided : {true, false}) {
    Strategy strategy(plan, Strategy::ByLength);
    int kin = 0;
    for (uint32_t step = 0; step < 100; ++step) {
      Order order = strategy.next("", "", step);
      if (order.kind == Order::Similar) {
        ++kin;
        EXPECT_THAT(order.features, ElementsAre("tosa.pad"));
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
  auto countGathers = [&](Order::Kind kind) {
    return llvm::count_if(llvm::seq<uint64_t>(100), [&](uint64_t seed) {
      Offspring child = breed({.kind = kind,
                               .seed = seed,
                               .number = target,
                               .setup = {plan.targets()[target].pipeline},
                               .features = {"tosa.gather"}},
                              plan, context());
      return llvm::is_contained(child.features, "tosa.gather") &&
             StringRef(child.text).contains("tosa.gather");
    });
  };
  EXPECT_GT(countGathers(Order::Similar), 2 * countGathers(Order::Fresh) + 2);
}

TEST_F(SearchTest, WhatBreedingLeavesParsedIsWhatTheTextSays) {
  std::string parent;
  int compared = 0;
  for (uint64_t seed = 0; seed < 120; ++seed) {
    constexpr Order::Kind kinds[] = {Order::Fresh, Order::Mutate,
                                     Order::Scramble, Order::Splice};
    std::optional<ParsedCase> kept;
    Offspring child = breed({kinds[seed % 4], seed,
                             seed / 4 % plan.targets().size(), parent, parent},
                            plan, context(), &kept);
    if (!kept)
      continue;
    SCOPED_TRACE(parent = child.text);
    ++compared;
    std::optional<ParsedCase> read = parseCase(child.text, plan, context());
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
