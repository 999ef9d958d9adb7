//===- ContextTest.cpp - Verifying a module -------------------------------===//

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

} // namespace

} // namespace passfuzz::test
