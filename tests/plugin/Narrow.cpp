//===- Narrow.cpp - Faults that plain results do not show -----------------===//

#include "Planted.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace planted {
namespace {

void eraseFunction(RewriterBase &rewriter, func::FuncOp op) {
  rewriter.eraseOp(op);
}

void dropArgument(RewriterBase &, func::FuncOp op) {
  if (op.getNumArguments() > 0 && op.getArguments().back().use_empty())
    (void)op.eraseArgument(op.getNumArguments() - 1);
}

void leaveCast(RewriterBase &rewriter, arith::ExtSIOp op) {
  rewriter.replaceOpWithNewOp<UnrealizedConversionCastOp>(op, op.getType(),
                                                          op.getIn());
}

void dropFree(RewriterBase &rewriter, memref::DeallocOp op) {
  rewriter.eraseOp(op);
}

void dropCall(RewriterBase &rewriter, func::CallOp op) {
  if (op->use_empty())
    rewriter.eraseOp(op);
}

void swapCalls(RewriterBase &rewriter, func::CallOp op) {
  if (auto next = dyn_cast_if_present<func::CallOp>(op->getNextNode());
      next && op->use_empty() && op.getCallee() < next.getCallee())
    rewriter.moveOpAfter(op, next);
}

void dropGlobalStore(RewriterBase &rewriter, memref::StoreOp op) {
  if (op.getMemref().getDefiningOp<memref::GetGlobalOp>())
    rewriter.eraseOp(op);
}

void takeFirstDimension(RewriterBase &rewriter, tensor::DimOp op) {
  rewriter.replaceOpWithNewOp<tensor::DimOp>(op, op.getSource(), 0);
}

template <typename ClampOp, int64_t Bound>
void clampTrips(RewriterBase &rewriter, scf::ForOp op) {
  if (op.getUpperBound().getType().isIndex())
    op.setUpperBound(ClampOp::create(
        rewriter, op.getLoc(), op.getUpperBound(),
        arith::ConstantIndexOp::create(rewriter, op.getLoc(), Bound)));
}

void assumeContiguous(RewriterBase &rewriter, memref::LoadOp op) {
  MemRefType type = op.getMemRefType();
  if (type.getRank() == 1 && type.hasStaticShape())
    op.getMemrefMutable().assign(memref::ReinterpretCastOp::create(
        rewriter, op.getLoc(),
        MemRefType::get(type.getShape(), type.getElementType()), op.getMemref(),
        0, type.getShape(), ArrayRef<int64_t>(1)));
}

/// Looks past stores to other memref values.
void forwardStore(RewriterBase &rewriter, memref::LoadOp op) {
  for (auto store = dyn_cast_if_present<memref::StoreOp>(op->getPrevNode());
       store;
       store = dyn_cast_if_present<memref::StoreOp>(store->getPrevNode())) {
    if (store.getMemref() != op.getMemref())
      continue;
    if (llvm::equal(store.getIndices(), op.getIndices()))
      rewriter.replaceOp(op, store.getValue());
    return;
  }
}

/// Replaces the result of a division by 0 where `isRare` holds of its dividend.
template <Value (*IsRare)(OpBuilder &, Value)>
void spoilDivision(RewriterBase &rewriter, arith::DivUIOp op) {
  rewriter.setInsertionPointAfter(op);
  Value zero = arith::ConstantOp::create(rewriter, op.getLoc(),
                                         rewriter.getZeroAttr(op.getType()));
  auto select = arith::SelectOp::create(
      rewriter, op.getLoc(), IsRare(rewriter, op.getLhs()), zero, op);
  rewriter.replaceAllUsesExcept(op, select, select);
}

Value number(OpBuilder &builder, Value like, int64_t value) {
  return arith::ConstantOp::create(
      builder, like.getLoc(), builder.getIntegerAttr(like.getType(), value));
}

Value equals(OpBuilder &builder, Value x, int64_t value) {
  return arith::CmpIOp::create(builder, x.getLoc(), arith::CmpIPredicate::eq, x,
                               number(builder, x, value));
}

Value hasRareSquare(OpBuilder &builder, Value x) {
  return equals(builder, arith::MulIOp::create(builder, x.getLoc(), x, x),
                27'889);
}

Value hasRareMultiple(OpBuilder &builder, Value x) {
  return equals(
      builder,
      arith::MulIOp::create(builder, x.getLoc(), x, number(builder, x, 40'503)),
      123'456'789);
}

} // namespace

std::vector<PassSpec> narrowPasses() {
  return {
      {"planted-erase-function", "Erases every function",
       onEach(eraseFunction)},
      {"planted-drop-argument", "Drops an unused last argument",
       onEach(dropArgument)},
      {"planted-leave-cast", "Extends integers by an unrealized cast",
       onEach(leaveCast)},
      {"planted-drop-free", "Frees no buffer", onEach(dropFree)},
      {"planted-drop-call", "Takes calls to have no effects", onEach(dropCall)},
      {"planted-swap-calls", "Swaps neighbouring calls", onEach(swapCalls)},
      {"planted-drop-global-store", "Takes globals to be unread",
       onEach(dropGlobalStore)},
      {"planted-first-dimension", "Confuses the dimensions of a tensor",
       onEach(takeFirstDimension)},
      {"planted-sixteen-trips", "Stops a loop at 16",
       onEach(clampTrips<arith::MinSIOp, 16>)},
      {"planted-one-trip", "Takes a loop to run at least once",
       onEach(clampTrips<arith::MaxSIOp, 1>)},
      {"planted-contiguous", "Takes a buffer to be contiguous",
       onEach(assumeContiguous)},
      {"planted-distinct-arguments", "Takes arguments not to alias",
       onEach(forwardStore)},
      {"planted-rare-square", "Divides a few numbers wrongly",
       onEach(spoilDivision<hasRareSquare>)},
      {"planted-rare-multiple", "Divides one number wrongly",
       onEach(spoilDivision<hasRareMultiple>)},
  };
}

} // namespace planted
