//===- RepeatsTest.cpp - Findings that differ only in a name --------------===//

#include "triage/group/Repeats.h"

#include "Interpret.h"
#include "triage/blame/Culprit.h"

namespace passfuzz::test {
namespace {

bool repeats(const Finding &a, const Finding &b) {
  bool forward = isRepeatOf(a, b, context());
  EXPECT_EQ(forward, isRepeatOf(b, a, context()));
  return forward;
}

Finding invalid(StringRef complaint, StringRef before = "",
                StringRef culprit = "") {
  return {.verdict = Verdict::InvalidIR,
          .pass = "p",
          .culprit = culprit.empty() ? Culprit::ofComplaint(complaint).key()
                                     : culprit.str(),
          .reason = ("p leaves IR that does not verify: " + complaint).str(),
          .before = before.str()};
}

/// A finding in which the op `name` of linalg has operands that do not fit.
Finding misfit(StringRef name, StringRef left, StringRef right, StringRef out) {
  return invalid(
      formatv("'linalg.{0}' op inferred operand #1 has shape's", name).str(),
      formatv("func.func @f(%a: memref<{1}xf32>, %b: memref<{2}xf32>, "
              "%c: memref<{3}xf32>) {{ linalg.{0} ins(%a, %b : memref<{1}xf32>,"
              " memref<{2}xf32>) outs(%c : memref<{3}xf32>) return }",
              name, left, right, out)
          .str());
}

TEST(Repeats, OnePatternInTwoPassesOfTheCatalogue) {
  auto wrongIn = [](std::string pass, std::string culprit) {
    return Finding{.pass = std::move(pass), .culprit = std::move(culprit)};
  };
  Finding first = wrongIn("convert-vector-to-scf", "pattern Unroll");
  EXPECT_TRUE(repeats(first, wrongIn("canonicalize", "pattern Unroll")));
  EXPECT_FALSE(repeats(first, wrongIn("canonicalize", "pattern Other")));
  EXPECT_FALSE(repeats(first, wrongIn("a-users-pass", "pattern Unroll")));
  EXPECT_FALSE(repeats(wrongIn("cse", "pattern for math.exp"),
                       wrongIn("sccp", "pattern for math.exp")));
  Finding crash = wrongIn("canonicalize", "pattern Unroll");
  crash.verdict = Verdict::InvalidIR;
  EXPECT_FALSE(repeats(first, crash));
}

TEST(Repeats, OneRuleInTwoInstancesOfATemplate) {
  StringRef rule = "'vector.mask' op expects only one operation to mask";
  Finding read = invalid(rule, "", "pattern Fold<ReadOp>");
  EXPECT_TRUE(repeats(read, invalid(rule, "", "pattern Fold<WriteOp>")));
  EXPECT_FALSE(repeats(read, invalid(rule, "", "pattern Split<WriteOp>")));
  EXPECT_FALSE(repeats(invalid(rule, "", "pattern FoldRead"),
                       invalid(rule, "", "pattern FoldWrite")));
  EXPECT_FALSE(repeats(read, invalid("'vector.mask' op expects a", "",
                                     "pattern Fold<WriteOp>")));
}

TEST(Repeats, OneRuleInTwoKindsOfAnIntrinsic) {
  auto signless = [](std::string op) {
    return invalid("'" + op + "' op operand #0 must be signless");
  };
  EXPECT_TRUE(repeats(signless("llvm.intr.vp.reduce.or"),
                      signless("llvm.intr.vp.reduce.add")));
  EXPECT_FALSE(repeats(signless("arith.ori"), signless("arith.addi")));
}

TEST(Repeats, OneRuleInStructuredOpsWithLikeSubscripts) {
  Finding matvec = misfit("matvec", "2x3", "3", "2");
  EXPECT_TRUE(repeats(matvec, misfit("vecmat", "2", "2x3", "3")));
  EXPECT_FALSE(repeats(matvec, misfit("conv_1d", "4", "2", "3")));
}

TEST(Repeats, OneUndefinedBehaviourInStructuredOpsWithLikeSubscripts) {
  auto undefined = [](Finding finding, std::string op, StringRef fault) {
    return Finding{.pass = "p",
                   .traits = {op},
                   .reason = formatv(
                       "the program has become undefined: {0}: {1}", op, fault),
                   .before = finding.before};
  };
  Finding matvec = misfit("matvec", "2x3", "3", "2"),
          vecmat = misfit("vecmat", "2", "2x3", "3");
  Finding first = undefined(matvec, "linalg.matvec", "subscript 3 is outside");
  EXPECT_TRUE(repeats(
      first, undefined(vecmat, "linalg.vecmat", "subscript -1 is outside")));
  EXPECT_FALSE(
      repeats(first, undefined(vecmat, "linalg.vecmat", "shapes differ")));
  EXPECT_FALSE(
      repeats(first, undefined(misfit("conv_1d", "4", "2", "3"),
                               "linalg.conv_1d", "subscript 3 is outside")));

  // Two wrong values may have any two causes.
  Finding wrong = first;
  wrong.reason = "result 0[0] is 1.5 with the pass, and should be 2.0";
  EXPECT_FALSE(repeats(wrong, wrong));
}

TEST(Repeats, WrongValuesOfStructuredOpsThatComputeAlike) {
  auto keeps = [](const Finding &finding) {
    return Finding{
        .pass = "p", .before = finding.before, .after = finding.before};
  };
  Finding matvec = keeps(misfit("matvec", "2x3", "3", "2")),
          vecmat = keeps(misfit("vecmat", "2", "2x3", "3"));
  EXPECT_TRUE(repeats(matvec, vecmat));
  EXPECT_FALSE(repeats(matvec, keeps(misfit("conv_1d", "4", "2", "3"))));
  EXPECT_FALSE(repeats(matvec, keeps(misfit("max", "2", "2", "2"))));
  // A pass that replaces an op may do so by its name.
  vecmat.after = matvec.before;
  EXPECT_FALSE(repeats(matvec, vecmat));
}

TEST(Repeats, OneRuleInTwoOpsOfADialectThatThePassDidNotWrite) {
  auto givenVector = [](std::string op, StringRef before) {
    return invalid("'" + op + "' op operand #0 must be index", before);
  };
  Finding first = givenVector("index.sub", "%0 = index.sub %a, %b");
  EXPECT_TRUE(repeats(first, givenVector("index.rems", "index.rems %a, %b")));
  EXPECT_FALSE(repeats(first, givenVector("index.rems", "arith.remsi %a, %b")));
  EXPECT_FALSE(repeats(first, givenVector("affine.min", "affine.min #map()")));
}

TEST(Repeats, OneSpeculatedDialectInAnyLoop) {
  auto hoists = [](std::string loop, StringRef op) {
    return Finding{.pass = "p",
                   .traits = {loop},
                   .reason = formatv("it dies ({0}: division by zero)", op),
                   .tags = {"speculation: the op is pure"}};
  };
  Finding first = hoists("scf.for", "arith.remui");
  EXPECT_TRUE(repeats(first, hoists("affine.for", "arith.remsi")));
  EXPECT_FALSE(repeats(first, hoists("scf.for", "index.remu")));
}

TEST(Repeats, OneUndefinedBehaviourInTwoInstancesOfATemplate) {
  auto wrongIn = [](std::string culprit, std::string reason) {
    return Finding{.pass = "p", .culprit = culprit, .reason = reason};
  };
  std::string negative = "it is undefined: memref.subview: size -1 is negative";
  Finding read = wrongIn("pattern Fold<ReadOp>", negative);
  EXPECT_TRUE(repeats(read, wrongIn("pattern Fold<WriteOp>", negative)));
  EXPECT_FALSE(repeats(read, wrongIn("pattern Split<WriteOp>", negative)));
  EXPECT_FALSE(repeats(read, wrongIn("pattern Fold<WriteOp>", "it gives 1")));
}

TEST(Repeats, AFindingWhoseCulpritIsNotFound) {
  Finding named{.id = "p-1",
                .pass = "p",
                .culprit = "pattern Fold",
                .aliases = {"p-2"},
                .traits = {"float", "x.a"}};
  EXPECT_TRUE(
      repeats(named, {.id = "p-2", .pass = "p", .traits = {"x.a", "x.b"}}));
  EXPECT_FALSE(repeats(named, {.id = "p-2", .pass = "p", .traits = {"x.b"}}));
  EXPECT_FALSE(repeats(named, {.id = "p-2",
                               .pass = "p",
                               .traits = {"x.a"},
                               .reason = "undefined: x.a: it overflows"}));
  EXPECT_FALSE(repeats(named, {.id = "p-3", .pass = "p", .traits = {"x.a"}}));
}

TEST(Repeats, HangsThatDifferInTheirFloats) {
  auto hangOn = [](Traits traits) {
    return Finding{
        .verdict = Verdict::Hang, .pass = "p", .traits = std::move(traits)};
  };
  EXPECT_TRUE(repeats(hangOn({"float", "x.a"}), hangOn({"x.a"})));
  EXPECT_FALSE(repeats(hangOn({"x.b"}), hangOn({"x.a"})));
}

} // namespace
} // namespace passfuzz::test
