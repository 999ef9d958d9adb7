//===- TouchedTest.cpp - From a patch to its patterns and ops -------------===//

#include "tools/check/Touched.h"

#include <gmock/gmock.h>

namespace passfuzz::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr StringLiteral source = R"(static bool fits(int amount) {
  return amount < 32;
}
namespace {
template <typename Op>
struct Base : OpRewritePattern<Op> {
  LogicalResult matchAndRewrite(Op op, PatternRewriter &) const override {}
};
struct Left : Base<ShLIOp> {};
/// Uses no fits().
struct Merge final
    : public OpRewritePattern<arith::ShRUIOp> {
  LogicalResult matchAndRewrite(arith::ShRUIOp op) const override {
    return success(fits(1));
  }
};
} // namespace
OpFoldResult
arith::AddIOp::fold(FoldAdaptor adaptor) {
  return fits(2) ? getLhs() : nullptr;
}
LogicalResult arith::SubIOp::verify() { return success(); }
void MyPass::runOnOperation() {
  patterns.add<Merge>(context);
  apply(patterns);
}
def Swap : Pat<(Arith_MulIOp $x, $y), (Arith_MulIOp $y, $x)>;
def Fx_ShiftLeftOp
    : Fx_Op<"shl"> {
  let hasFolder = 1;
}
)";

TouchedSource touch(int line) {
  TouchedSource touched;
  addTouched(source, {line}, touched);
  return touched;
}

TEST(Touched, AHelperBelongsToItsUsers) {
  TouchedSource touched = touch(2);
  EXPECT_THAT(touched.patterns, ElementsAre("Merge"));
  EXPECT_THAT(touched.roots, ElementsAre("ShRUIOp"));
  EXPECT_THAT(touched.ops, ElementsAre("AddIOp"));
  EXPECT_FALSE(touched.touchesOtherCode);
}

TEST(Touched, ABaseClassBelongsToThePatternsThatDeriveFromIt) {
  EXPECT_THAT(touch(7).patterns, ElementsAre("Left"));
}

TEST(Touched, APassConcernsAllTestsUnlessItOnlyAddsAPattern) {
  EXPECT_THAT(touch(24).patterns, ElementsAre("Merge"));
  EXPECT_FALSE(touch(24).touchesOtherCode);
  EXPECT_TRUE(touch(25).touchesOtherCode);
}

TEST(Touched, CommentsAndVerifiersRequireNothing) {
  EXPECT_THAT(touch(10).patterns, IsEmpty());
  EXPECT_THAT(touch(22).ops, IsEmpty());
}

TEST(Touched, TableGenHasPatternsAndOps) {
  EXPECT_THAT(touch(27).patterns, ElementsAre("Swap"));
  EXPECT_THAT(touch(27).roots, ElementsAre("MulIOp"));
  EXPECT_THAT(touch(30).ops, ElementsAre("ShiftLeftOp"));
  EXPECT_THAT(findMnemonics(source, "ShiftLeftOp"), ElementsAre("shl"));
}

TEST(Diff, GivesTheLinesAfterThePatch) {
  std::vector<ChangedFile> files = parseDiff(R"(A message
--- a/gone.cpp
+++ /dev/null
@@ -1 +0,0 @@
-x
--- "a/caf\303\251.cpp"
+++ "b/caf\303\251.cpp"
@@ -2,3 +2,3 @@ struct Heading {
 same

--- removed
+++ added
\ No newline at end of file
)",
                                             "patch")
                                       .value();
  ASSERT_EQ(files.size(), 1u);
  EXPECT_EQ(files[0].path, "café.cpp");
  EXPECT_THAT(files[0].lines, ElementsAre(4));
  EXPECT_EQ(files[0].excerpt, "struct Heading {\nsame\n\n++ added\n");
}

} // namespace
} // namespace passfuzz::test
