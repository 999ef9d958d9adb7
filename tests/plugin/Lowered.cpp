//===- Lowered.cpp - Faults in passes on the LLVM dialect -----------------===//

#include "Planted.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Matchers.h"

namespace planted {
namespace {

using namespace LLVM;

//===--- False claims ---===//

/// Two sums without signed overflow may have it once they are merged.
void keepNswOnMerge(RewriterBase &rewriter, AddOp op) {
  auto inner = op.getLhs().getDefiningOp<AddOp>();
  APInt first, second;
  if (inner && op.getType().isInteger() &&
      matchPattern(inner.getRhs(), m_ConstantInt(&first)) &&
      matchPattern(op.getRhs(), m_ConstantInt(&second)))
    rewriter.replaceOpWithNewOp<AddOp>(
        op, inner.getLhs(),
        ConstantOp::create(rewriter, op.getLoc(), op.getType(), first + second),
        IntegerOverflowFlags::nsw);
}

/// A shift clears only as many bits as it shifts by.
void takeShiftAsDisjoint(RewriterBase &, OrOp op) {
  if (op.getLhs().getDefiningOp<ShlOp>())
    op.setIsDisjoint(true);
}

/// A field is not aligned as the allocation that it is in is.
void inheritAlignment(RewriterBase &, LoadOp op) {
  auto field = op.getAddr().getDefiningOp<GEPOp>();
  if (auto stack = field ? field.getBase().getDefiningOp<AllocaOp>() : nullptr;
      stack && stack.getAlignment())
    op.setAlignment(stack.getAlignment());
}

/// A caller may pass one pointer twice.
void takeArgumentsAsApart(RewriterBase &rewriter, LLVMFuncOp op) {
  for (auto [position, type] : llvm::enumerate(op.getArgumentTypes()))
    if (op.getLinkage() == Linkage::Internal && isa<LLVMPointerType>(type))
      op.setArgAttr(position, LLVMDialect::getNoAliasAttrName(),
                    rewriter.getUnitAttr());
}

/// A pointer may also leave as a result.
void takeArgumentsAsDropped(RewriterBase &rewriter, LLVMFuncOp op) {
  if (op.getLinkage() != Linkage::Internal)
    return;
  for (BlockArgument argument : op.getArguments())
    if (isa<LLVMPointerType>(argument.getType()) &&
        llvm::all_of(argument.getUsers(), llvm::IsaPred<GEPOp, ReturnOp>))
      op.setArgAttr(argument.getArgNumber(),
                    LLVMDialect::getNoCaptureAttrName(),
                    rewriter.getUnitAttr());
}

/// A part of an argument may be read through another pointer to it.
void takeArgumentsAsUnread(RewriterBase &rewriter, LLVMFuncOp op) {
  if (op.getLinkage() != Linkage::Internal)
    return;
  for (BlockArgument argument : op.getArguments())
    if (isa<LLVMPointerType>(argument.getType()) &&
        !op.getArgAttrDict(argument.getArgNumber()) &&
        llvm::none_of(argument.getUsers(), llvm::IsaPred<LoadOp>))
      op.setArgAttr(argument.getArgNumber(),
                    LLVMDialect::getWriteOnlyAttrName(),
                    rewriter.getUnitAttr());
}

/// Only a constant global keeps its value.
void takeGlobalAsInvariant(RewriterBase &, LoadOp op) {
  if (op.getAddr().getDefiningOp<AddressOfOp>())
    op.setInvariant(true);
}

//===--- Wrong values ---===//

/// Each volatile access must stay.
void dropRepeatedLoad(RewriterBase &rewriter, LoadOp op) {
  if (auto store = dyn_cast_if_present<StoreOp>(op->getPrevNode());
      store && store.getAddr() == op.getAddr() &&
      store.getValue().getType() == op.getType())
    rewriter.replaceOp(op, store.getValue());
}

/// A call may write through a pointer.
void forwardPastCalls(RewriterBase &rewriter, LoadOp op) {
  for (Operation *before = op->getPrevNode(); before;
       before = before->getPrevNode()) {
    auto store = dyn_cast<StoreOp>(before);
    if (store && store.getAddr() == op.getAddr() &&
        store.getValue().getType() == op.getType() && !op.getVolatile_())
      return rewriter.replaceOp(op, store.getValue());
    if (!isa<CallOp, LoadOp>(before) && !isMemoryEffectFree(before))
      return;
  }
}

/// A shift rounds down, and a division toward zero.
void shiftForDivision(RewriterBase &rewriter, SDivOp op) {
  APInt divisor;
  if (op.getType().isInteger() &&
      matchPattern(op.getRhs(), m_ConstantInt(&divisor)) &&
      divisor.isStrictlyPositive() && divisor.isPowerOf2())
    rewriter.replaceOpWithNewOp<AShrOp>(
        op, op.getLhs(),
        ConstantOp::create(rewriter, op.getLoc(), op.getType(),
                           divisor.logBase2()));
}

/// Two paths that start alike may still part.
void extractWhatWasInserted(RewriterBase &rewriter, ExtractValueOp op) {
  auto insert = op.getContainer().getDefiningOp<InsertValueOp>();
  if (insert && insert.getPosition().front() == op.getPosition().front() &&
      insert.getValue().getType() == op.getType())
    rewriter.replaceOp(op, insert.getValue());
}

/// Only a byte of zeros makes the same number at any width.
void storeForFill(RewriterBase &rewriter, MemsetOp op) {
  APInt length;
  if (!matchPattern(op.getLen(), m_ConstantInt(&length)) || length != 4)
    return;
  Value word =
      ZExtOp::create(rewriter, op.getLoc(), rewriter.getI32Type(), op.getVal());
  rewriter.replaceOpWithNewOp<StoreOp>(op, word, op.getDst(), /*alignment=*/1);
}

/// A flag may make poison of operands that are not.
void dropFreeze(RewriterBase &rewriter, FreezeOp op) {
  if (isa_and_present<AddOp, SubOp, MulOp, ShlOp>(op.getVal().getDefiningOp()))
    rewriter.replaceOp(op, op.getVal());
}

/// A comparison of poison is poison, and a branch on that is undefined.
void dropFreezeOfCondition(RewriterBase &rewriter, FreezeOp op) {
  if (op.getVal().getDefiningOp<ICmpOp>())
    rewriter.replaceOp(op, op.getVal());
}

//===--- Sound ---===//

/// Any value may stand for frozen poison, and so for what may be poison.
void freezeOperands(RewriterBase &rewriter, FreezeOp op) {
  auto compare = op.getVal().getDefiningOp<ICmpOp>();
  if (compare)
    rewriter.replaceOpWithNewOp<ICmpOp>(
        op, compare.getPredicate(),
        FreezeOp::create(rewriter, op.getLoc(), compare.getLhs()),
        FreezeOp::create(rewriter, op.getLoc(), compare.getRhs()));
}

void claimWhatHolds(RewriterBase &, ZExtOp op) {
  APInt mask;
  if (auto masked = op.getArg().getDefiningOp<AndOp>();
      masked && matchPattern(masked.getRhs(), m_ConstantInt(&mask)) &&
      mask.isNonNegative())
    op.setNonNeg(true);
}

void moveForCopy(RewriterBase &rewriter, MemcpyOp op) {
  rewriter.replaceOpWithNewOp<MemmoveOp>(op, op.getDst(), op.getSrc(),
                                         op.getLen(), op.getIsVolatile());
}

} // namespace

std::vector<PassSpec> loweredPasses() {
  return {
      {"planted-llvm-nsw", "Merges sums, with nsw", onEach(keepNswOnMerge)},
      {"planted-llvm-disjoint", "Marks an or of a shift disjoint",
       onEach(takeShiftAsDisjoint)},
      {"planted-llvm-alignment", "Aligns a field as its alloca",
       onEach(inheritAlignment)},
      {"planted-llvm-noalias", "Marks internal functions' pointers noalias",
       onEach(takeArgumentsAsApart)},
      {"planted-llvm-forward", "Forwards a store past a call",
       onEach(forwardPastCalls)},
      {"planted-llvm-division", "Turns a signed division into a shift",
       onEach(shiftForDivision)},
      {"planted-llvm-extract", "Folds an extractvalue of an insertvalue",
       onEach(extractWhatWasInserted)},
      {"planted-llvm-fill", "Turns a memset into a store",
       onEach(storeForFill)},
      {"planted-llvm-freeze", "Drops the freeze of a sum or a product",
       onEach(dropFreeze)},
      {"planted-llvm-branch", "Drops the freeze of a comparison",
       onEach(dropFreezeOfCondition)},
      {"planted-llvm-nocapture", "Marks pointers that are not stored nocapture",
       onEach(takeArgumentsAsDropped)},
      {"planted-llvm-writeonly", "Marks pointers that no load uses writeonly",
       onEach(takeArgumentsAsUnread)},
      {"planted-llvm-invariant", "Marks the loads of globals invariant",
       onEach(takeGlobalAsInvariant)},
      {"planted-llvm-volatile", "Forwards a store to the load right after it",
       onEach(dropRepeatedLoad)},
      {"sound-llvm-freeze", "Freezes the operands of a frozen comparison",
       onEach(freezeOperands)},
      {"sound-llvm-nneg", "Marks the extension of a masked value nneg",
       onEach(claimWhatHolds)},
      {"sound-llvm-memmove", "Turns memcpy into memmove", onEach(moveForCopy)},
  };
}

} // namespace planted
