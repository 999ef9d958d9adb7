//===- SlowAggregates.cpp - Keeping LLVM's fast selector at work ----------===//

#include "compat/SlowAggregates.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

namespace passfuzz::compat {

void forwardAggregates(llvm::Function &function) {
  SmallVector<llvm::Instruction *> moves;
  for (llvm::Instruction &instruction : llvm::instructions(function)) {
    if (isa<llvm::ExtractValueInst, llvm::InsertValueInst>(instruction))
      moves.push_back(&instruction);
    if (auto *extract = dyn_cast<llvm::ExtractValueInst>(&instruction))
      if (llvm::Value *field = llvm::FindInsertedValue(
              extract->getAggregateOperand(), extract->getIndices()))
        extract->replaceAllUsesWith(field);
  }
  for (llvm::Instruction *move : llvm::reverse(moves))
    if (move->use_empty())
      move->eraseFromParent();
}

} // namespace passfuzz::compat
