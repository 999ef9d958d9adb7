//===- CauseTest.cpp - When two causes are one ----------------------------===//

#include "triage/group/Matcher.h"
#include "triage/store/StoredJson.h"

#include <gtest/gtest.h>

namespace passfuzz::test {
namespace {

Cause wrongCode(Traits traits, Culprit culprit = {}, std::string pass = "p") {
  return {.pass = std::move(pass),
          .culprit = std::move(culprit),
          .symptom = Symptom::WrongValue,
          .traits = std::move(traits)};
}

Cause invalidIR(StringRef complaint, bool wroteOp, Culprit culprit = {}) {
  Culprit rule = Culprit::ofComplaint(complaint);
  return {.verdict = Verdict::InvalidIR,
          .pass = "p",
          .culprit = culprit.isUnknown() ? rule : culprit,
          .op = wroteOp ? rule.root : "",
          .rule = rule.wordsOfRule()};
}

TEST(Cause, WithoutACulpritTheTraitsDecide) {
  EXPECT_TRUE(isSameCause(wrongCode({"x.for"}), wrongCode({"x.for"})));
  EXPECT_FALSE(isSameCause(wrongCode({"x.for"}), wrongCode({"view", "x.for"})));
  EXPECT_FALSE(
      isSameCause(wrongCode({"x.for"}), wrongCode({"x.for"}, {}, "q")));
}

TEST(Cause, ATrapIsAWrongValueAndALeakOrUndefinedBehaviourIsNot) {
  Cause value = wrongCode({"x.for"}), other = value;
  other.symptom = Symptom::Trap;
  EXPECT_TRUE(isSameCause(value, other));
  other.op = "x.load";
  EXPECT_FALSE(isSameCause(value, other));
  other = value;
  other.symptom = Symptom::Leak;
  EXPECT_FALSE(isSameCause(value, other));
}

TEST(Cause, AnOpWhoseOwnRuleIsBrokenOutweighsTheOthers) {
  auto undefinedAt = [](std::string op, std::string rule, Traits traits,
                        std::string rewritten) {
    return Cause{
        .op = op, .rule = rule, .traits = traits, .rewritten = rewritten};
  };
  EXPECT_TRUE(
      isSameCause(undefinedAt("x.for", "for", {"x.for"}, "x.add"),
                  undefinedAt("x.for", "for", {"if", "x.for"}, "x.mul")));
  EXPECT_TRUE(isSameCause(undefinedAt("x.load", "load", {"x.a"}, "x.alloca"),
                          undefinedAt("x.load", "load", {"x.b"}, "x.alloca")));
  EXPECT_FALSE(isSameCause(undefinedAt("x.load", "load", {"x.a"}, "x.a"),
                           undefinedAt("x.load", "load", {"x.b"}, "x.b")));
  // Many faults end in an access out of bounds.
  EXPECT_FALSE(isSameCause(undefinedAt("x.load", "", {"x.for"}, "x.a"),
                           undefinedAt("x.load", "", {"if", "x.for"}, "x.a")));
}

TEST(Cause, OpsAroundTheRewrittenOneDoNotCount) {
  auto around = [](Traits traits, std::string rewritten = "x.a") {
    Cause cause = wrongCode(traits);
    cause.rewritten = std::move(rewritten);
    cause.surroundings = std::move(traits);
    return cause;
  };
  Cause bare = around({"x.a"}), inLoop = around({"x.a", "x.for"});
  EXPECT_TRUE(isSameCause(bare, inLoop));
  EXPECT_FALSE(isSameCause(inLoop, around({"x.a", "x.if"})));
  EXPECT_FALSE(isSameCause(bare, around({"x.a", "x.b"}, "x.b")));
  inLoop.op = "x.load";
  EXPECT_FALSE(isSameCause(bare, inLoop));
}

TEST(Cause, AFoldIsOneInAnyProgramButFloatsHaveTheirOwn) {
  Culprit fold{Culprit::Fold, "x.mul"};
  EXPECT_TRUE(isSameCause(wrongCode({"x.mul"}, fold),
                          wrongCode({"x.add", "x.mul"}, fold)));
  EXPECT_FALSE(isSameCause(wrongCode({"x.mul"}, fold),
                           wrongCode({"float", "x.mul"}, fold)));
}

TEST(Cause, ARuleNamesOnlyAnOpThatThePassWrote) {
  StringRef min =
                "'x.min' op operand #0 must be variadic of index, but got 'a'",
            shift = "'y.shift' op operand #1 must be index, but got 'b'";
  EXPECT_TRUE(isSameCause(invalidIR(min, false), invalidIR(shift, false)));
  EXPECT_FALSE(isSameCause(invalidIR(min, true), invalidIR(shift, true)));
  EXPECT_FALSE(isSameCause(invalidIR(min, false),
                           invalidIR("'x.min' op needs a map", false)));
}

TEST(Cause, InstancesOfATemplateAreOneIfTheyBreakOneRule) {
  Culprit read{Culprit::Pattern, "Flatten<Read>"},
      write{Culprit::Pattern, "Flatten<Write>"};
  EXPECT_TRUE(isSameCause(invalidIR("'x.read' op needs a map", true, read),
                          invalidIR("'x.write' op needs a map", true, write)));
  EXPECT_FALSE(isSameCause(invalidIR("'x.read' op needs a map", true, read),
                           invalidIR("'x.write' op is odd", true, write)));
  EXPECT_FALSE(isSameCause(wrongCode({}, read), wrongCode({}, write)));
}

TEST(Cause, IsStoredAsFields) {
  Cause cause{Verdict::InvalidIR,
              "p",
              {Culprit::Pattern, "P<a>"},
              Symptom::Undefined,
              "x.a",
              "needs a map",
              {"float"},
              "x.b",
              {"x.b", "x.c"},
              "0123"};
  auto read = [](llvm::json::Value json) {
    llvm::json::Object unused;
    std::optional<Cause> stored;
    JsonFields{unused, /*isReading=*/true}.read(json, stored);
    return stored;
  };
  EXPECT_EQ(read(JsonFields::write(cause)), cause);
  EXPECT_EQ(read(llvm::json::Object{{"verdict", "odd"}}), std::nullopt);
}

TEST(Cause, APatternThatBreaksTwoRulesHasTwoFaults) {
  Culprit fold{Culprit::Pattern, "FoldCast"};
  EXPECT_FALSE(isSameCause(invalidIR("'x.mask' op takes one op", false, fold),
                           invalidIR("'x.pool' op is empty", false, fold)));
}

TEST(Cause, AFoldOnAConstantIsNotOneOnAnotherOp) {
  Cause onConstant = wrongCode({"x.add"}, {Culprit::Fold, "x.add"}),
        onOp = onConstant;
  onConstant.surroundings = {"constant"};
  onOp.surroundings = {"op"};
  EXPECT_FALSE(isSameCause(onConstant, onOp));
}

TEST(Finding, IsPlainOnlyIfAShippedPassReachesItAndItHasNoTag) {
  Finding plain{.pass = "test-a", .otherPasses = {"b"}, .ops = 9},
      testOnly{.pass = "test-a", .otherPasses = {"test-b"}},
      disputable{.pass = "b", .tags = {"odd"}};
  EXPECT_EQ(countByStanding({plain, plain, testOnly, disputable}),
            "2 plain, 1 only through test passes, 1 disputable");
  EXPECT_TRUE(ranksBefore(plain, testOnly));
  EXPECT_TRUE(ranksBefore(testOnly, disputable));
  EXPECT_TRUE((Finding{.pass = "b", .ops = 9}.improvesOn(testOnly)));
}

TEST(Matcher, AFarSimplerOrUndisputedCasePointsToANewFault) {
  auto findingOf = [](int64_t ops, std::vector<std::string> tags = {}) {
    return Finding{.tags = std::move(tags), .ops = ops};
  };
  EXPECT_TRUE(pointsToNewFault(findingOf(2), findingOf(4)));
  EXPECT_FALSE(pointsToNewFault(findingOf(3), findingOf(4)));
  EXPECT_FALSE(pointsToNewFault(findingOf(1), findingOf(2)));
  EXPECT_TRUE(pointsToNewFault(findingOf(4), findingOf(4, {"aliasing"})));
  EXPECT_FALSE(pointsToNewFault(findingOf(4, {"aliasing"}), findingOf(4)));

  Finding masked{.conditions = {"mask"}}, strided{.conditions = {"stride"}},
      both{.conditions = {"mask", "stride"}};
  EXPECT_TRUE(pointsToNewFault(masked, strided));
  EXPECT_FALSE(pointsToNewFault(both, strided));
}

} // namespace
} // namespace passfuzz::test
