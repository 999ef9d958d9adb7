//===- Support.cpp - What several analyses share --------------------------===//

#include "analyses/Support.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace passfuzz::analyses {

Operation *ownerOf(Value value) {
  Operation *op = value.getDefiningOp();
  return op ? op : value.getParentBlock()->getParentOp();
}

void forEachValue(Operation *root, function_ref<void(Value)> visit) {
  for (Region &region : root->getRegions())
    for (Block &block : region) {
      llvm::for_each(block.getArguments(), visit);
      for (Operation &op : block) {
        forEachValue(&op, visit);
        llvm::for_each(op.getResults(), visit);
      }
    }
}

bool isKnownAt(Value other, Value value, DominanceInfo &dominance) {
  Operation *op = value.getDefiningOp();
  if (op && other.getDefiningOp() == op)
    return true;
  if (!op && value.getParentBlock()->empty())
    return false;
  return dominance.properlyDominates(
      other, op ? op : &value.getParentBlock()->front());
}

OpBuilder builderAfter(Value value) {
  OpBuilder builder(value.getContext());
  builder.setInsertionPointAfterValue(value);
  return builder;
}

void writeTestOp(OpBuilder &builder, StringRef name, ValueRange operands,
                 TypeRange results, ArrayRef<NamedAttribute> attributes) {
  MLIRContext *context = builder.getContext();
  bool wasAllowed = context->allowsUnregisteredDialects();
  context->allowUnregisteredDialects();
  builder.create(builder.getUnknownLoc(), builder.getStringAttr(name), operands,
                 results, attributes);
  context->allowUnregisteredDialects(wasAllowed);
}

void returnWhetherEver(OpBuilder &builder, Value flag) {
  Location loc = flag.getLoc();
  Block *block = builder.getBlock();
  auto function = block->getParent()->getParentOfType<func::FuncOp>();
  if (!function ||
      !SymbolTable::symbolKnownUseEmpty(function, function->getParentOp()))
    return;

  Value cell;
  if (block->getParentOp() != function || !function.getBody().hasOneBlock()) {
    auto atStart = OpBuilder::atBlockBegin(&function.front());
    cell = memref::AllocaOp::create(atStart, loc,
                                    MemRefType::get({}, flag.getType()));
    memref::StoreOp::create(
        atStart, loc, arith::ConstantIntOp::create(atStart, loc, 0, 1), cell);
    Value before = memref::LoadOp::create(builder, loc, cell);
    memref::StoreOp::create(
        builder, loc, arith::OrIOp::create(builder, loc, before, flag), cell);
  }
  for (auto exit : function.getOps<func::ReturnOp>()) {
    OpBuilder atExit(exit);
    exit.getOperandsMutable().append(
        cell ? Value(memref::LoadOp::create(atExit, loc, cell)) : flag);
  }
  (void)function.insertResult(function.getNumResults(), flag.getType(), {});
}

} // namespace passfuzz::analyses
