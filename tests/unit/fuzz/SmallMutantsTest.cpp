//===- SmallMutantsTest.cpp - Mutants keep most of their parent -----------===//

#include "fuzz/cases/SmallMutants.h"

#include "Interpret.h"
#include "fuzz/cases/SmallWriter.h"
#include "generators/Editing.h"
#include "oracle/Batch.h"
#include "passfuzz/support/Context.h"

namespace passfuzz {
namespace {

StringRef nameOf(Operation *op) {
  return op ? op->getName().getStringRef() : "";
}

/// How many ops of the mutants of `text` pass `test`.
int countInMutants(StringRef text, function_ref<bool(Operation *)> test) {
  small::Enumerator enumerator(test::generatorNamed("affine"), test::context());
  OwningModule parent = test::parse(text);
  Random random(1);
  int count = 0;
  for (int batch = 0; batch < 60; ++batch)
    for (OwningModule &mutant : draftMutants(*parent, enumerator, random))
      count += llvm::count_if(edit::opsIn(*mutant), test);
  return count;
}

constexpr StringLiteral copyAndLoad = R"(
  func.func @compute(%a: memref<4xi8>, %b: memref<4xi8>, %i: index) -> i8 {
    memref.copy %a, %b : memref<4xi8> to memref<4xi8>
    %0 = memref.load %b[%i] : memref<4xi8>
    return %0 : i8
  })";

TEST(SmallMutants, AWriteComesBetweenTwoAccesses) {
  auto isWriteBetween = [](Operation *op) {
    Operation *before = op->getPrevNode();
    while (before && nameOf(before) != "memref.copy")
      before = before->getPrevNode();
    return before && nameOf(op).ends_with(".store") &&
           op->getOperand(1) == before->getOperand(0) &&
           nameOf(op->getNextNode()) == "memref.load";
  };
  EXPECT_GT(countInMutants(copyAndLoad, isWriteBetween), 0);
}

TEST(SmallMutants, AnAddedAccessMeetsAnother) {
  auto storesThere = [](Operation *op) {
    return nameOf(op) == "affine.store" &&
           op->getAttr("map") ==
               op->getBlock()->back().getPrevNode()->getAttr("map");
  };
  EXPECT_GT(countInMutants(R"(
    func.func @compute(%a: memref<9x9xi8>) -> i8 {
      %0 = affine.load %a[7, 5] : memref<9x9xi8>
      return %0 : i8
    })",
                           storesThere),
            5);
}

TEST(SmallMutants, AllAccessesMoveToANewBuffer) {
  auto loadsCopyInNewBuffer = [](Operation *op) {
    Operation *before = op->getPrevNode();
    return nameOf(op) == "memref.load" && nameOf(before) == "memref.copy" &&
           op->getOperand(0) == before->getOperand(1) &&
           op->getOperand(0).getDefiningOp();
  };
  EXPECT_GT(countInMutants(copyAndLoad, loadsCopyInNewBuffer), 0);
}

TEST(SmallMutants, AnOpWithoutSiblingsIsReplacedAndKeepsItsOperands) {
  auto isReplaced = [](Operation *op) {
    Operation *first =
        nameOf(op) == "index.mul" ? op->getOperand(0).getDefiningOp() : nullptr;
    return nameOf(first).starts_with("index.") &&
           nameOf(first) != "index.divs" && first->getNumOperands() == 2 &&
           first->getOperand(1) == op->getOperand(1);
  };
  EXPECT_GT(countInMutants(R"(
    func.func @compute(%a: index, %b: index) -> index {
      %0 = index.divs %a, %b
      %1 = index.mul %0, %b
      return %1 : index
    })",
                           isReplaced),
            20);
}

TEST(SmallMutants, EachKeepsAGlobalOfItsOwnInABatch) {
  small::Enumerator enumerator(test::generatorNamed("affine"), test::context());
  OwningModule parent = test::parse(R"(
    memref.global "private" @table : memref<2xi32> = dense<[1, 2]>
    func.func @compute(%i: index) -> i32 {
      %m = memref.get_global @table : memref<2xi32>
      %0 = memref.load %m[%i] : memref<2xi32>
      return %0 : i32
    })");
  Random random(2);
  std::vector<OwningModule> mutants = draftMutants(*parent, enumerator, random);
  ASSERT_GT(mutants.size(), 16u);
  std::vector<OwningModule> read =
      readSmallPrograms(printModule(*mergePrograms(llvm::map_to_vector(
                            mutants, std::mem_fn(&OwningModule::get)))),
                        test::context());
  ASSERT_EQ(read.size(), mutants.size());
  for (auto [before, after] : llvm::zip(mutants, read)) {
    EXPECT_TRUE(verifyModule(*after).ok());
    for (auto symbol : after->getOps<SymbolOpInterface>())
      EXPECT_EQ(symbol->getAttrDictionary(),
                before->lookupSymbol(symbol.getName())->getAttrDictionary());
  }
}

TEST(SmallMutants, AnAccessGoesThroughAViewOfOtherSizes) {
  auto loadsFromView = [](Operation *op) {
    Operation *view = nameOf(op) == "memref.load"
                          ? op->getOperand(0).getDefiningOp()
                          : nullptr;
    return nameOf(view) == "memref.subview" &&
           view->getResult(0).getType() != view->getOperand(0).getType();
  };
  EXPECT_GT(countInMutants(copyAndLoad, loadsFromView), 0);
}

TEST(SmallMutants, ALargeProgramIsCutDown) {
  std::string text =
      "func.func @compute(%a: memref<4xi8>, %i: index, %x: i8) {\n";
  for (int count = 0; count < 40; ++count)
    text += "memref.store %x, %a[%i] : memref<4xi8>\n";
  auto isSmallFunction = [](Operation *op) {
    return isa<func::FuncOp>(op) && edit::opsIn(op).size() < 30;
  };
  EXPECT_GT(countInMutants(text + "return }", isSmallFunction), 1000);
}

TEST(SmallMutants, AProgramOfTwoEntriesHasNone) {
  EXPECT_EQ(countInMutants(copyAndLoad.str() + "func.func @other() { return }",
                           [](Operation *) { return true; }),
            0);
}

} // namespace
} // namespace passfuzz
