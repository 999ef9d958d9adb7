//===- TraceTest.cpp - Which pass a trace points to -----------------------===//

#include "triage/blame/Trace.h"

#include <gtest/gtest.h>

namespace passfuzz::test {
namespace {

using enum Sighting::Run;
using enum Suspect::Ground;

constexpr bool tested = true, lowering = false;

std::optional<Suspect> suspectOf(std::vector<Sighting> sightings) {
  return findSuspect({.sightings = std::move(sightings)});
}

TEST(Trace, BlamesThePassThatBreaksTheProgram) {
  EXPECT_EQ(suspectOf({{lowering}, {tested}, {tested, Broken}}),
            (Suspect{2, Broke}));
  EXPECT_EQ(suspectOf({{tested}, {lowering, Broken}}), (Suspect{1, Broke}));
  EXPECT_EQ(suspectOf({{tested}, {lowering}}), std::nullopt);
}

TEST(Trace, ARightProgramClearsThePassesBeforeIt) {
  EXPECT_EQ(suspectOf({{tested, Undecided}, {tested}, {lowering, Unknown}}),
            (Suspect{2, LostInLowering}));
  EXPECT_EQ(
      suspectOf({{.underTest = true, .run = Unknown, .compiledIsRight = true},
                 {tested, Unknown}}),
      (Suspect{1, LostUnderTest}));
}

TEST(Trace, ProofOutweighsAGuess) {
  EXPECT_EQ(suspectOf({{tested, Unknown}, {lowering, Broken}}),
            (Suspect{1, Broke}));
  EXPECT_EQ(
      suspectOf({{lowering, Unknown}, {tested, Unknown}, {tested, Unknown}}),
      (Suspect{1, LostUnderTest}));
}

TEST(Trace, APassThatOpensAValueIsBlamedForWhatFollows) {
  Sighting opens{tested, Holds, /*open=*/1}, stillOpen{lowering, Holds, 1};
  EXPECT_EQ(suspectOf({opens, stillOpen, {lowering, Broken}}),
            (Suspect{0, Blurred}));
  EXPECT_EQ(suspectOf({{.plainRunIsWrong = true}, {lowering, Broken}}),
            (Suspect{0, Blurred}));
}

TEST(Trace, NoPassUnderTestIsBlamedForWhatItsStageHides) {
  EXPECT_EQ(
      suspectOf({{lowering, Holds, 1}, {tested, Holds, 1}, {lowering, Broken}}),
      (Suspect{2, Broke}));
  EXPECT_EQ(
      suspectOf(
          {{lowering, Undecided}, {tested, Undecided}, {lowering, Broken}}),
      (Suspect{2, Broke}));
}

TEST(Trace, OpsThatDoNotCompileYieldToProof) {
  Sighting writes{.underTest = true, .hasUncompiledOps = true};
  EXPECT_EQ(suspectOf({writes, {lowering, Unknown}}),
            (Suspect{0, WroteUncompiledOps}));
  EXPECT_EQ(suspectOf({writes, {lowering, Broken}}),
            (Suspect{0, WroteUncompiledOps}));
  EXPECT_EQ(
      suspectOf(
          {writes, {.open = 1, .plainRunIsWrong = true}, {lowering, Broken}}),
      (Suspect{0, WroteUncompiledOps}));
  EXPECT_EQ(suspectOf({writes, {tested, Broken}}), (Suspect{1, Broke}));
}

} // namespace
} // namespace passfuzz::test
