//===- VerifyTest.cpp - Verifying a module --------------------------------===//

#include "passfuzz/support/Verify.h"
#include "Interpret.h"

namespace passfuzz::test {

namespace {

TEST(VerifyModule, RefusesAConstantWhoseBytesDoNotFitItsType) {
  OwningModule module = parse(R"(
    func.func @main() -> tensor<3xi8> {
      %c = arith.constant dense<[1, 2, 3]> : tensor<3xi8>
      return %c : tensor<3xi8>
    })");
  EXPECT_EQ(verifyModule(*module), absl::OkStatus());
  Operation &constant = findEntries(*module).front().front().front();
  auto type = cast<ShapedType>(constant.getResult(0).getType());
  constant.setAttr("value", DenseElementsAttr::getFromRawBuffer(type, {1, 2}));
  EXPECT_THAT(messageOf(verifyModule(*module)),
              testing::HasSubstr("has 2 bytes of data"));
}

TEST(IsValidDraft, RefusesADraftOnWhichAVerifierDies) {
  OwningModule module = parse(R"(
    #all = affine_map<(i) -> (i)>
    func.func @main(%v: vector<4xi8>, %x: i8, %m: vector<4xi1>) -> i8 {
      %0 = vector.mask %m {
        vector.contract {indexing_maps = [#all, #all, affine_map<(i) -> ()>],
                         iterator_types = ["reduction"]}
          %v, %v, %x : vector<4xi8>, vector<4xi8> into i8
      } : vector<4xi1> -> i8
      return %0 : i8
    })");
  EXPECT_TRUE(isValidDraft(*module));
  // The mask's verifier looks up each dimension of this operand in its map.
  Value operand = findEntries(*module).front().front().getArgument(0);
  operand.setType(VectorType::get(SmallVector<int64_t>(64, 1),
                                  getElementTypeOrSelf(operand)));
  Operation &mask = findEntries(*module).front().front().front();
  EXPECT_FALSE(isValidDraft(&mask));
}

} // namespace

} // namespace passfuzz::test
