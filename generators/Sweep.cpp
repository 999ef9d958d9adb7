//===- Sweep.cpp - Erasing what nothing uses ------------------------------===//

#include "passfuzz/generators/Sweep.h"

#include "mlir/IR/Iterators.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace passfuzz {

void eraseDeadOps(ModuleOp module) {
  module.getBody()->walk<WalkOrder::PostOrder, ReverseIterator>(
      [](Operation *op) {
        if (isOpTriviallyDead(op))
          op->erase();
      });
}

void eraseDeadOpsAndArguments(ModuleOp module, func::FuncOp entry) {
  eraseDeadOps(module);
  llvm::BitVector unused(entry.getNumArguments());
  for (BlockArgument argument : entry.getArguments())
    unused[argument.getArgNumber()] = argument.use_empty();
  (void)entry.eraseArguments(unused);
}

} // namespace passfuzz
