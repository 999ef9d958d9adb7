//===- EmptyProgram.h - What a generator starts from ------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_COMMON_EMPTYPROGRAM_H
#define PASSFUZZ_DIALECTS_COMMON_EMPTYPROGRAM_H

#include "passfuzz/generators/Generator.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace passfuzz::dialects::common {

/// A module whose entry function takes nothing and only returns.
struct EmptyProgram {
  explicit EmptyProgram(MLIRContext &context) {
    OpBuilder builder(&context);
    Location loc = builder.getUnknownLoc();
    module = ModuleOp::create(loc);
    builder.setInsertionPointToEnd(module->getBody());
    entry = func::FuncOp::create(builder, loc, entryName,
                                 builder.getFunctionType({}, {}));
    builder.setInsertionPointToEnd(entry.addEntryBlock());
    exit = func::ReturnOp::create(builder, loc);
  }

  OwningModule module;
  func::FuncOp entry;
  func::ReturnOp exit;
};

} // namespace passfuzz::dialects::common

#endif // PASSFUZZ_DIALECTS_COMMON_EMPTYPROGRAM_H
