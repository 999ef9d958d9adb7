//===- SymbolsTest.cpp - The symbols that a function needs ----------------===//

#include "Interpret.h"
#include "semantics/NeededSymbols.h"

#include "mlir/Parser/Parser.h"

namespace passfuzz::test {
namespace {

TEST(NeededSymbols, UnknownOpsKeepWhatTheirPropertiesName) {
  MLIRContext unknown;
  unknown.loadDialect<func::FuncDialect>();
  unknown.allowUnregisteredDialects();
  auto module = parseSourceString<ModuleOp>(R"(
    func.func @entry() {
      "x.address_of"() <{symbol = @global}> : () -> ()
      return
    }
    func.func @unrelated() { return }
    func.func @initializer() { return }
    "x.global"() <{sym_name = "global"}> ({
      "x.call"() <{callee = @initializer}> : () -> ()
    }) : () -> ()
  )",
                                            &unknown);
  ASSERT_TRUE(module);
  auto ops = llvm::to_vector(llvm::make_pointer_range(module->getOps()));
  SymbolTable symbols(*module);
  EXPECT_THAT(findNeededSymbols(ops[0], symbols).takeVector(),
              testing::UnorderedElementsAre(ops[0], ops[2], ops[3]));
  EXPECT_THAT(findNeededSymbols(ops[1], symbols).takeVector(),
              testing::ElementsAre(ops[1]));
}

} // namespace
} // namespace passfuzz::test
