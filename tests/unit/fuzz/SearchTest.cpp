//===- SearchTest.cpp - Shares, the scheduler and making cases ------------===//

#include "Interpret.h"
#include "fuzz/engine/Screener.h"
#include "fuzz/search/Scheduler.h"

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

/// The seconds that each choice gets, if it costs and yields that on each turn.
std::vector<double> timeOf(ArrayRef<std::array<double, 3>> choices) {
  Shares shares;
  for (auto [weight, seconds, yield] : choices)
    shares.add(weight);
  std::vector<double> time(choices.size());
  // So many that the favour shown to a choice's first turns does not count.
  for (int turn = 0; turn < 200'000; ++turn) {
    size_t next = *shares.next([](size_t) { return true; });
    auto [weight, seconds, yield] = choices[next];
    shares.charge(next, yield, seconds);
    time[next] += seconds;
  }
  return time;
}

TEST(Shares, FollowWeightAndYieldWhateverATurnCosts) {
  std::vector<double> time =
      timeOf({{1, 0.01, 0}, {1, 0.1, 0}, {3, 0.01, 0}, {1, 0.01, 0.09}});
  EXPECT_NEAR(time[1] / time[0], 1, 0.05);
  EXPECT_NEAR(time[2] / time[0], 3, 0.05);
  EXPECT_THAT(time[3] / time[0],
              testing::AllOf(testing::Gt(7), testing::Lt(10)));
}

TEST(Shares, OneThatYieldsNothingStillHasTurnsBesideOneThatYieldsMuch) {
  std::vector<double> time = timeOf({{1, 0.01, 100}, {1, 0.3, 0}});
  EXPECT_THAT(time[1] / time[0],
              testing::AllOf(testing::Gt(0.05), testing::Lt(0.2)));
}

TEST(Shares, ASlowFirstTurnWithNoYieldIsSoonFollowedByAnother) {
  Shares shares;
  shares.add(1);
  shares.add(1, /*delay=*/1e-3);
  int turns = 0;
  for (int slowTurns = 0; slowTurns < 2; ++turns) {
    size_t next = *shares.next([](size_t) { return true; });
    shares.charge(next, next == 0 ? 1 : 0, next == 0 ? 0.01 : 0.1);
    slowTurns += next;
  }
  EXPECT_LT(turns, 30);
}

TEST(Shares, ATurnThatHangsCostsLittleMoreThanItsTime) {
  Shares shares;
  shares.add(1);
  shares.add(1);
  for (int turn = 0; turn < 1000; ++turn)
    shares.charge(turn % 2, 1, 0.01);
  shares.charge(0, 0, 3);
  double wait = 0;
  for (; shares.next([](size_t) { return true; }) == 1u; wait += 0.01)
    shares.charge(1, 1, 0.01);
  EXPECT_LT(wait, 2 * 3);
}

TEST(Shares, AClosedChoiceSavesNothingUp) {
  Shares shares;
  shares.add(1);
  shares.add(1);
  int late = 0;
  for (int turn = 0; turn < 200; ++turn) {
    size_t next = *shares.next([&](size_t n) { return n == 0 || turn >= 100; });
    shares.charge(next, 0, 1);
    late += next;
  }
  EXPECT_NEAR(late, 50, 2);
}

/// Runs a scheduler on cases that reach a new edge where `isNovel` says so.
std::vector<CaseRequest>
simulate(const Plan &plan, function_ref<bool(const CaseRequest &)> isNovel) {
  Scheduler scheduler(plan, registry(), {}, /*screens=*/true);
  std::vector<CaseRequest> requests;
  for (uint32_t step = 0; step < 4000; ++step) {
    CaseRequest request = scheduler.next(aCase, aCase, step);
    bool novel = isNovel(request);
    scheduler.record({.text = aCase, .features = {"tosa.pad"}}, 0.005);
    scheduler.record({.text = aCase,
                      .target = request.number,
                      .edges = ArrayRef(&step, novel),
                      .changed = novel,
                      .isTest = novel,
                      .seconds = 0.005});
    requests.push_back(std::move(request));
  }
  return requests;
}

TEST_F(SearchTest, TimeGoesToTheMethodThatFindsEdges) {
  for (auto kind : {CaseRequest::Fresh, CaseRequest::Small}) {
    std::vector<CaseRequest> requests =
        simulate(plan, [&](const CaseRequest &r) { return r.kind == kind; });
    EXPECT_GT(std::ranges::count(requests, kind, &CaseRequest::kind), 3000);
    EXPECT_GT(
        std::ranges::count(requests, CaseRequest::Mutate, &CaseRequest::kind),
        0);
  }
}

TEST_F(SearchTest, TimeGoesToTheTargetThatRepaysItAndNoneStarves) {
  std::vector<int> turns(plan.targets().size());
  for (const CaseRequest &request :
       simulate(plan, [](const CaseRequest &r) { return r.number == 1; })) {
    // Only a target whose passes are idle gets drafts.
    if (request.kind == CaseRequest::Fresh && request.features.empty() &&
        turns[request.number]++ > 0)
      EXPECT_EQ(request.triesDrafts, request.number != 1);
  }
  // The others are still in their first turns, which are favoured.
  EXPECT_GT(turns[1], 10 * turns[0]);
  EXPECT_THAT(turns, ::testing::Each(::testing::Gt(0)));
}

TEST_F(SearchTest, AGeneratorWithNoPairToAddGivesUpItsTime) {
  auto isForMissingPairs = [](const CaseRequest &r) {
    return r.kind == CaseRequest::Small && !r.batch && r.parent.empty() &&
           r.wantedOp.empty();
  };
  std::vector<CaseRequest> requests =
      simulate(plan, [](const CaseRequest &) { return false; });
  EXPECT_TRUE(llvm::any_of(requests, isForMissingPairs));
  EXPECT_TRUE(
      llvm::none_of(ArrayRef(requests).take_back(1000), isForMissingPairs));
  for (const CaseRequest &request :
       llvm::make_filter_range(requests, isForMissingPairs))
    EXPECT_THAT(plan.targets()[request.number].stage,
                ::testing::AnyOf(Stage::Source, Stage::LLVM));
}

TEST_F(SearchTest, EnumerationTakesAtMostHalfOfTheTime) {
  auto enumerates = [](const CaseRequest &r) { return r.batch.has_value(); };
  EXPECT_THAT(llvm::count_if(simulate(plan, enumerates), enumerates),
              ::testing::AllOf(::testing::Gt(1800), ::testing::Le(2001)));
}

TEST_F(SearchTest, OnlyAPassOutsideTheCatalogueHasItsEdgesFollowedUp) {
  auto countFollowUps = [](const Plan &plan) {
    return llvm::count_if(
        simulate(plan, [](const CaseRequest &r) { return r.seed % 64 == 0; }),
        [](const CaseRequest &r) { return !r.edges.empty(); });
  };
  Plan other =
      Plan::make({*parsePipeline("strip-debuginfo")}, toolchain).value();
  ASSERT_FALSE(findPass(toolchain.registry, "strip-debuginfo"));
  EXPECT_GT(countFollowUps(other), 100);
  EXPECT_EQ(countFollowUps(plan), 0);
}

TEST_F(SearchTest, APatternHasTurnsOfItsOwnUntilItFires) {
  Scheduler scheduler(plan, registry(), {}, /*screens=*/true);
  Pipeline pipeline = plan.targets().front().pipeline;
  pipeline.front().options = "offers-it";
  PatternName name = PatternName::ofPattern("AddOfSub", "arith.addi");
  auto countTurnsAfter = [&](PatternUse use, bool isKept = true) {
    scheduler.aims.record({{name}, {{pipeline.front().name, true, {use}}}},
                          pipeline, isKept);
    return llvm::count_if(llvm::seq(200), [&](int seed) {
      CaseRequest request = scheduler.next(aCase, aCase, seed);
      scheduler.record(CaseReply(), 0.005);
      return request.wantedPattern == "AddOfSub" &&
             request.wantedOp == "arith.addi" && request.pipeline == pipeline;
    });
  };
  EXPECT_GT(countTurnsAfter({name.id()}), 40);
  EXPECT_GT(countTurnsAfter({name.id(), true, /*fired=*/true}, false), 40);
  EXPECT_EQ(countTurnsAfter({name.id(), true, /*fired=*/true}), 0);
  EXPECT_EQ(countTurnsAfter({name.id(), true, /*fired=*/false}), 0);
}

TEST(Screener, ErasingDeadOpsIsNoWork) {
  auto program = [](StringRef body) {
    return parseModule(
               ("func.func @f(%x: i8) -> i8 { " + body + " : i8 }").str(),
               context())
        .value();
  };
  OwningModule before =
      program("%a = arith.addi %x, %x : i8  %b = arith.muli %a, %a : i8 "
              "%c = arith.ori %x, %x : i8  return %c");
  EXPECT_TRUE(erasesOnlyDeadOps(
      *before, *program("%c = arith.ori %x, %x : i8  return %c")));
  EXPECT_FALSE(erasesOnlyDeadOps(*before, *program("return %x")));
}

TEST_F(SearchTest, OnlyFeedbackBringsSimilarPrograms) {
  for (bool guided : {true, false}) {
    int similar = 0;
    for (const CaseRequest &request :
         simulate(plan, [&](const CaseRequest &) { return guided; })) {
      if (!request.features.empty()) {
        ++similar;
        EXPECT_THAT(request.features, ElementsAre("tosa.pad"));
      }
    }
    EXPECT_EQ(similar > 0, guided);
  }
}

TEST_F(SearchTest, ProgramsHaveTheFeaturesThatWereAskedFor) {
  size_t target = llvm::find_if(plan.targets(),
                                [](const Target &target) {
                                  return target.generator->name == "tosa";
                                }) -
                  plan.targets().begin();
  auto countGathers = [&](const std::vector<std::string> &features) {
    return llvm::count_if(llvm::seq<uint64_t>(100), [&](uint64_t seed) {
      CaseReply child = makeCase({.kind = CaseRequest::Fresh,
                                  .seed = seed,
                                  .number = target,
                                  .features = features},
                                 plan, context());
      return llvm::is_contained(child.features, "tosa.gather") &&
             StringRef(child.text).contains("tosa.gather");
    });
  };
  EXPECT_GT(countGathers({"tosa.gather"}), 2 * countGathers({}) + 2);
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
