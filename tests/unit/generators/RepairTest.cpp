//===- RepairTest.cpp - Tests of making programs defined ------------------===//

#include "generators/Repair.h"

#include "Interpret.h"
#include "passfuzz/semantics/Inputs.h"

namespace passfuzz::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr uint64_t inputSeed = 7;

bool isDefined(ModuleOp module) {
  return llvm::none_of(
      drawTrials(findEntries(module).front(), inputSeed,
                 {Limits::forFuzzing()}),
      [](const Trial &trial) { return trial.reference.fault.has_value(); });
}

OwningModule repaired(StringRef text) {
  Random random(1);
  return repair(parse(text), inputSeed, random);
}

struct Mending {
  const char *name;
  /// Text that the mended program has, and text that it lacks.
  const char *kept, *gone;
  const char *program;
};

const Mending mendings[] = {
    {"ShiftAmount", "arith.shli %arg0", "40", R"(
      func.func @compute(%x: i32) -> i32 {
        %n = arith.constant 40 : i32
        %r = arith.shli %x, %n : i32
        return %r : i32
      })"},
    {"TosaShiftAmount", "tosa.logical_left_shift %arg0", "dense<9>", R"(
      func.func @compute(%x: tensor<3xi8>) -> tensor<3xi8> {
        %n = "tosa.const"() <{values = dense<9> : tensor<3xi8>}> : () -> tensor<3xi8>
        %r = tosa.logical_left_shift %x, %n : (tensor<3xi8>, tensor<3xi8>) -> tensor<3xi8>
        return %r : tensor<3xi8>
      })"},
    {"Divisor", "arith.divsi %arg0", "arith.subi", R"(
      func.func @compute(%x: i32) -> i32 {
        %zero = arith.subi %x, %x : i32
        %r = arith.divsi %x, %zero : i32
        return %r : i32
      })"},
    {"OverflowFlag", "2147483647", "nsw", R"(
      func.func @compute(%x: i32) -> i32 {
        %n = arith.constant 2147483647 : i32
        %r = arith.addi %n, %n overflow<nsw> : i32
        return %r : i32
      })"},
    {"LargeConstant", "tosa.add", "2147483647", R"(
      func.func @compute() -> tensor<2xi32> {
        %n = "tosa.const"() <{values = dense<2147483647> : tensor<2xi32>}> : () -> tensor<2xi32>
        %r = tosa.add %n, %n : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
        return %r : tensor<2xi32>
      })"},
    {"ShiftedSubscript", "[%arg2 + 2]", "mod", R"(
      func.func @compute(%a: memref<6xi32>, %x: i32) {
        affine.for %i = 0 to 4 {
          affine.store %x, %a[%i + 5] : memref<6xi32>
        }
        return
      })"},
    {"WrappedSubscript", "mod 6", "arith.constant", R"(
      func.func @compute(%a: memref<6xi32>, %x: i32) {
        affine.for %i = 0 to 9 {
          affine.store %x, %a[%i] : memref<6xi32>
        }
        return
      })"},
    {"TensorSubscript", "tensor.extract", "11", R"(
      func.func @compute(%t: tensor<3xi32>) -> i32 {
        %i = arith.constant 11 : index
        %r = tensor.extract %t[%i] : tensor<3xi32>
        return %r : i32
      })"},
    {"GatherIndices", "tosa.gather", "dense<5>", R"(
      func.func @compute(%x: tensor<1x3x1xi32>) -> tensor<1x2x1xi32> {
        %i = "tosa.const"() <{values = dense<5> : tensor<1x2xi32>}> : () -> tensor<1x2xi32>
        %r = tosa.gather %x, %i : (tensor<1x3x1xi32>, tensor<1x2xi32>) -> tensor<1x2x1xi32>
        return %r : tensor<1x2x1xi32>
      })"},
    {"Race", "affine.for", "affine.parallel", R"(
      func.func @compute(%a: memref<6xi32>) {
        affine.parallel (%i) = (0) to (4) {
          %x = affine.load %a[%i] : memref<6xi32>
          affine.store %x, %a[%i + 1] : memref<6xi32>
        }
        return
      })"},
    {"FreshBuffer", "affine.store", "linalg.fill", R"(
      func.func @compute() -> f32 {
        %a = memref.alloc() : memref<2x3xf32>
        %x = affine.load %a[1, 2] : memref<2x3xf32>
        return %x : f32
      })"},
    {"EmptyTensor", "linalg.fill", "affine.store", R"(
      func.func @compute() -> tensor<2xf32> {
        %t = tensor.empty() : tensor<2xf32>
        return %t : tensor<2xf32>
      })"},
    {"UseAfterFree", "affine.load", "memref.dealloc", R"(
      func.func @compute(%x: i32) -> i32 {
        %a = memref.alloc() : memref<1xi32>
        affine.store %x, %a[0] : memref<1xi32>
        memref.dealloc %a : memref<1xi32>
        %r = affine.load %a[0] : memref<1xi32>
        return %r : i32
      })"},
    {"LongLoop", "affine.for", "1000000", R"(
      func.func @compute(%a: memref<1xi32>, %x: i32) {
        affine.for %i = 0 to 1000000 {
          affine.store %x, %a[0] : memref<1xi32>
        }
        return
      })"},
    {"LastResort", "arith.constant", "ub.poison", R"(
      func.func @compute() -> i32 {
        %r = ub.poison : i32
        return %r : i32
      })"},
};

TEST(Repair, MendsEachFaultWhereItArises) {
  for (const Mending &mending : mendings) {
    SCOPED_TRACE(mending.name);
    EXPECT_FALSE(isDefined(*parse(mending.program)));
    OwningModule module = repaired(mending.program);
    EXPECT_TRUE(module);
    if (!module)
      continue;
    EXPECT_TRUE(isDefined(*module));
    EXPECT_THAT(printModule(*module), HasSubstr(mending.kept));
    EXPECT_THAT(printModule(*module), Not(HasSubstr(mending.gone)));
  }
}

TEST(Repair, LeavesADefinedProgramAlone) {
  constexpr StringLiteral text = R"(
    func.func @compute(%x: i32, %y: i32) -> i32 {
      %dead = arith.muli %x, %y : i32
      %r = arith.shli %x, %y overflow<nsw> : i32
      return %r : i32
    })";
  OwningModule module = repaired(text);
  ASSERT_TRUE(module);
  EXPECT_EQ(printModule(*module), printModule(*parse(text)));
}

TEST(Repair, RefusesAProgramThatDoesNotVerify) {
  OwningModule module = parse("func.func @compute() { return }");
  findEntries(*module).front().front().clear();
  Random random(1);
  EXPECT_FALSE(repair(std::move(module), inputSeed, random));
}

TEST(Repair, GivesUpOnAProgramThatNeverEnds) {
  EXPECT_FALSE(repaired(R"(
    func.func @compute() {
      cf.br ^spin
    ^spin:
      cf.br ^spin
    })"));
}

} // namespace
} // namespace passfuzz::test
