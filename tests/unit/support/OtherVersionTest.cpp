//===- OtherVersionTest.cpp - Programs to and from another MLIR -----------===//

// The other versions' spellings are those that their mlir-opt prints.

#include "compat/OtherVersion.h"
#include "Interpret.h"

#include "passfuzz/support/Context.h"

#include "gmock/gmock.h"

namespace passfuzz {
namespace {

using testing::HasSubstr;
using testing::Not;

class OtherVersion : public testing::Test {
protected:
  OtherVersion() { context->allowUnregisteredDialects(); }

  static std::string inFunction(StringRef body) {
    return ("func.func @f(%i: index, %n: i32, %x: f32, %m: memref<i32>) {\n" +
            body + "\nreturn\n}")
        .str();
  }

  /// What that version is sent, which must read back as it was.
  std::string write(StringRef body, int major) {
    OwningModule module = parseModule(inFunction(body), *context).value();
    std::string text = compat::printForVersion(*module, major);
    EXPECT_EQ(load(text, major), printModule(*module));
    return text;
  }

  /// The program that `body` of that version stands for, or why there is none.
  std::string read(StringRef body, int major) {
    return load(inFunction(body), major);
  }

  std::string load(StringRef text, int major) {
    auto program = compat::loadFromVersion(text, "output", major, *context);
    return program.ok() ? printModule(*program->module)
                        : messageOf(program.status());
  }

  std::unique_ptr<MLIRContext> context = makeContext(test::registry());
};

TEST_F(OtherVersion, RenumbersKindsOfReduction) {
  StringRef op = "memref.atomic_rmw andi %n, %m[] : (i32, memref<i32>) -> i32";
  EXPECT_THAT(write(op, 21), HasSubstr("kind = 12"));
  EXPECT_THAT(write(op, 23), HasSubstr("kind = 2"));
}

TEST_F(OtherVersion, RespellsEnumsAndOperandGroups) {
  EXPECT_THAT(write("%0 = index.cmp ult(%i, %i)", 24),
              HasSubstr("#index.cmp_predicate<ult>"));
  StringRef launch = "gpu.launch blocks(%a, %b, %c) in (%d = %i, %e = %i, "
                     "%f = %i) threads(%g, %h, %j) in (%k = %i, %l = %i, "
                     "%o = %i) { gpu.terminator }";
  EXPECT_THAT(write(launch, 23), HasSubstr("1, 1, 0, 0, 0, 0>"));
  EXPECT_THAT(write(launch, 24), HasSubstr("1, 1, 0, 0, 0, 0, 0>"));
}

TEST_F(OtherVersion, RefusesANewPropertyThatHasAMeaning) {
  EXPECT_EQ(read(R"(%0 = "arith.extui"(%n) <{nonNeg}> : (i32) -> i64)", 23),
            "output: arith.extui has no property 'nonNeg' in MLIR 22");
  EXPECT_THAT(read(R"(%0 = "arith.addf"(%x, %x) <{roundingmode = 2 : i32}>
                           : (f32, f32) -> f32)",
                   23),
              HasSubstr("has no property 'roundingmode'"));
  EXPECT_THAT(
      read(
          R"("gpu.barrier"() <{scope = #gpu.barrier_scope<subgroup>}> : () -> ())",
          23),
      HasSubstr("has no property 'scope'"));
  EXPECT_THAT(read(R"("gpu.barrier"() <{address_spaces = []}> : () -> ())", 23),
              HasSubstr("has no property 'address_spaces'"));
}

TEST_F(OtherVersion, DropsANewPropertyAtItsDefault) {
  EXPECT_THAT(read(R"(%0 = "memref.load"(%m) <{invariant = false}>
                           : (memref<i32>) -> i32)",
                   23),
              HasSubstr("memref.load %arg3[] : memref<i32>"));
  EXPECT_THAT(
      read(
          R"("gpu.barrier"() <{scope = #gpu.barrier_scope<workgroup>}> : () -> ())",
          23),
      HasSubstr("gpu.barrier\n"));
}

TEST_F(OtherVersion, KeepsTheOpsAndTheTextOfUsers) {
  std::string program = read(
      R"mlir("my.op"() <{rate = 3 : i32}> {note = "a.b\22("} : () -> ())mlir",
      24);
  EXPECT_THAT(program,
              HasSubstr(R"("my.op"() <{rate = 3 : i32}> {note = "a.b\22("})"));
  EXPECT_THAT(program, Not(HasSubstr("foreign")));
}

} // namespace
} // namespace passfuzz
