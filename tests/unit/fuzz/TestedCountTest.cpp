//===- TestedCountTest.cpp - When a run counts as tested ------------------===//

#include "fuzz/campaign/TestedCount.h"

#include <gmock/gmock.h>

namespace passfuzz::test {
namespace {

using ::testing::HasSubstr;

void addCases(TestedCount &count, int cases, const Judgement &judgement) {
  for (int number = 0; number < cases; ++number)
    count.add(judgement, /*acted=*/true);
}

TEST(TestedCount, NeedsAVerdictOnMostChangedCases) {
  TestedCount count;
  addCases(count, 3, {Verdict::Agree});
  addCases(count, 9, {Verdict::Undefined, "it divides by 0"});
  addCases(count, 1, {Verdict::Unsupported, "a rare reason"});
  addCases(count, 1, {Verdict::Unsupported, "my.op on line 4 has no meaning"});
  addCases(count, 1, {Verdict::Unsupported, "my.op on line 17 has no meaning"});
  EXPECT_EQ(count.whyUntested("program"), std::nullopt);
  count.addUnjudged("it does not repeat");
  EXPECT_THAT(count.whyUntested("program").value_or(""),
              HasSubstr("4 of 6 did not; in 2 of 15 cases, my.op on line 4"));
}

TEST(TestedCount, LeavesOutAnAgreementThatCouldNotHaveFailed) {
  for (Omission::Check check :
       {Omission::Definedness, Omission::Refinement, Omission::Values}) {
    TestedCount count;
    EXPECT_FALSE(count.add({.omissions = {{check, "why"}}}, /*acted=*/true));
    EXPECT_TRUE(count.whyUntested("program"));
  }
  EXPECT_TRUE(TestedCount().add(
      {.omissions = {{Omission::Refinement, "why"}}, .ranWith = true},
      /*acted=*/true));
}

} // namespace
} // namespace passfuzz::test
