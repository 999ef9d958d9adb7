//===- Control.cpp - Moves that take calls, loops and branches apart ------===//

#include "generators/Editing.h"
#include "mutators/shrink/Moves.h"
#include "passfuzz/semantics/Aliasing.h"

#include "mlir/Interfaces/LoopLikeInterface.h"

namespace passfuzz::shrinking {
using namespace edit;

//===--- Functions ---===//

static SmallVector<func::CallOp> callsOf(func::FuncOp callee) {
  SmallVector<func::CallOp> calls;
  callee->getParentOp()->walk([&](func::CallOp call) {
    if (call.getCallee() == callee.getName())
      calls.push_back(call);
  });
  return calls;
}

static SmallVector<func::FuncOp> definedFunctions(const Case &c) {
  return llvm::filter_to_vector(
      c.module.get().getOps<func::FuncOp>(),
      [](func::FuncOp function) { return !function.isExternal(); });
}

Edits inlineCall(const Case &c) {
  Edits edits;
  for (func::FuncOp callee : definedFunctions(c))
    for (func::CallOp call : callsOf(callee))
      if (callee.getBody().hasOneBlock() && !callee->isAncestor(call))
        edits.push_back([=](Case &) mutable {
          return replaceByBody(call, callee.front(), call.getOperands());
        });
  for (Operation *op : opsIn(c.module.get()))
    askModels(Move::InlineCall, op, edits);
  return edits;
}

Edits dropArguments(const Case &c) {
  Edits edits;
  for (func::FuncOp function : definedFunctions(c)) {
    auto drop = [&](const BitVector &dropped) {
      edits.push_back([=](Case &c) mutable {
        for (func::CallOp call : callsOf(function))
          call->eraseOperands(dropped);
        for (int i = dropped.find_last();
             i >= 0 && c.input && function.getName() == c.entry;
             i = dropped.find_prev(i))
          eraseArgument(*c.input, i);
        return function.eraseArguments(dropped);
      });
    };
    BitVector unused(function.getNumArguments());
    for (BlockArgument argument : function.getArguments())
      unused[argument.getArgNumber()] = argument.use_empty();
    if (unused.count() > 1)
      drop(unused);
    for (unsigned position : unused.set_bits())
      drop(BitVector(unused.size()).set(position));
  }
  return edits;
}

Edits dropCalleeResult(const Case &c) {
  Edits edits;
  for (func::FuncOp callee : definedFunctions(c)) {
    SmallVector<func::CallOp> calls = callsOf(callee);
    for (unsigned i = 0; i < callee.getNumResults() && !calls.empty(); ++i) {
      if (llvm::any_of(calls, [&](func::CallOp call) {
            return !call.getResult(i).use_empty();
          }))
        continue;
      edits.push_back([=](Case &) mutable {
        for (func::CallOp call : calls)
          eraseResult(call, i);
        for (auto exit : callee.getOps<func::ReturnOp>())
          exit->eraseOperand(i);
        updateFunctionType(callee);
        return success();
      });
    }
  }
  return edits;
}

//===--- Regions ---===//

/// A constant for the first value of an induction variable, or for its last.
static Value makeEnd(Operation *loop, Value variable, bool last) {
  IndexRange range = rangeOf(variable).value_or(IndexRange{0, 1});
  OpBuilder builder(loop);
  return makeInteger(builder, variable.getType(),
                     last ? range.high : range.low);
}

static LogicalResult runOnce(Operation *loop, bool last) {
  Block &body = loop->getRegion(0).front();
  SmallVector<Value> carried, arguments;
  if (auto like = dyn_cast<LoopLikeOpInterface>(loop);
      like && !like.getRegionIterArgs().empty())
    carried = llvm::to_vector(like.getInits());
  for (Value variable : body.getArguments().drop_back(carried.size()))
    arguments.push_back(makeEnd(loop, variable, last));
  arguments.append(carried);
  return replaceByBody(loop, body, arguments);
}

/// Runs `body` once, on the last operands of `op`.
static LogicalResult runOnOperands(Operation *op, Block &body) {
  OperandRange inputs = op->getOperands().take_back(body.getNumArguments());
  if (!llvm::equal(inputs.getTypes(), body.getArgumentTypes()))
    return failure();
  return replaceByBody(op, body, inputs);
}

Edits inlineRegion(const Case &c) {
  Edits edits;
  for (Operation *op : opsIn(c.module.get())) {
    if (has(op, OpModel::CountedLoop)) {
      for (bool last : {false, true})
        edits.push_back([=](Case &) { return runOnce(op, last); });
    } else if (has(op, OpModel::Choice) || isa<LoopLikeOpInterface>(op) ||
               isUnknown(op)) {
      for (Region &region : op->getRegions())
        if (region.hasOneBlock())
          edits.push_back([=, body = &region.front()](Case &) {
            return runOnOperands(op, *body);
          });
    }
    askModels(Move::InlineRegion, op, edits);
  }
  return edits;
}

static LogicalResult dropChoiceResult(Operation *op, unsigned position) {
  for (Region &region : op->getRegions()) {
    if (!region.hasOneBlock())
      return failure();
    region.front().getTerminator()->eraseOperand(position);
  }
  eraseResult(op, position);
  return success();
}

Edits dropCarried(const Case &c) {
  Edits edits;
  for (Operation *op : opsIn(c.module.get())) {
    askModels(Move::DropCarried, op, edits);
    if (!has(op, OpModel::Choice))
      continue;
    for (OpResult result : op->getResults())
      if (result.use_empty())
        edits.push_back([=](Case &) {
          return dropChoiceResult(op, result.getResultNumber());
        });
    // The verifier knows whether the op can do without its `else`.
    if (op->getNumRegions() == 2 && !op->getNumResults() &&
        !op->getRegion(1).empty())
      edits.push_back([=](Case &) {
        op->getRegion(1).dropAllReferences();
        op->getRegion(1).getBlocks().clear();
        return success();
      });
  }
  return edits;
}

SmallVector<OpOperand *> boundsFromArguments(Operation *op) {
  SmallVector<OpOperand *> bounds;
  if (!has(op, OpModel::CountedLoop) ||
      op->getNumResults() > op->getNumOperands())
    return bounds;
  // What the loop carries comes last.
  for (OpOperand &use : op->getOpOperands().drop_back(op->getNumResults()))
    if (auto argument = dyn_cast<BlockArgument>(use.get());
        argument && argument.getOwner()->isEntryBlock() &&
        isa<func::FuncOp>(argument.getOwner()->getParentOp()) &&
        argument.getType().isIntOrIndex())
      bounds.push_back(&use);
  return bounds;
}

Edits pinBounds(const Case &c) {
  Edits edits;
  for (Operation *op : opsIn(c.module.get()))
    for (OpOperand *bound : boundsFromArguments(op))
      if (c.input && op->getParentOfType<func::FuncOp>() == c.entryFunction())
        edits.push_back([=](Case &c) {
          auto argument = cast<BlockArgument>(bound->get());
          auto builder = OpBuilder::atBlockBegin(argument.getOwner());
          Value constant = makeConstant(builder, argument.getType(),
                                        (*c.input)[argument.getArgNumber()]);
          if (constant)
            bound->set(constant);
          return success(bool(constant));
        });
  return edits;
}

} // namespace passfuzz::shrinking
