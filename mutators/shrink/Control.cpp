//===- Control.cpp - Moves that take calls, loops and branches apart ------===//

#include "generators/Editing.h"
#include "generators/Subscripts.h"
#include "mutators/shrink/Moves.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/RegionUtils.h"

namespace passfuzz::shrinking {
using namespace edit;

/// Replaces `op` by a copy of `body`, run once on `arguments`. The last
/// operands of its terminator become the results.
static LogicalResult replaceByBody(Operation *op, Block &body,
                                   ValueRange arguments) {
  if (arguments.size() != body.getNumArguments())
    return failure();
  OpBuilder builder(op);
  IRMapping mapping;
  mapping.map(body.getArguments(), arguments);
  for (Operation &inner : body.without_terminator())
    builder.clone(inner, mapping);
  OperandRange yielded = body.getTerminator()->getOperands();
  if (yielded.size() < op->getNumResults())
    return failure();
  for (auto [result, value] :
       llvm::zip(op->getResults(), yielded.take_back(op->getNumResults())))
    result.replaceAllUsesWith(mapping.lookupOrDefault(value));
  op->erase();
  return success();
}

/// Replaces `op` by one without the result at `position`, which has no uses.
static void eraseResult(Operation *op, unsigned position) {
  SmallVector<Type> types(op->getResultTypes());
  types.erase(types.begin() + position);
  OperationState state(op->getLoc(), op->getName(), op->getOperands(), types,
                       op->getAttrDictionary().getValue());
  for (Region &region : op->getRegions())
    state.addRegion()->takeBody(region);
  Operation *smaller = OpBuilder(op).create(state);
  for (auto [kept, result] : llvm::enumerate(smaller->getResults()))
    op->getResult(kept + (kept >= position)).replaceAllUsesWith(result);
  op->erase();
}

//===--- Functions ---===//

static SmallVector<func::CallOp> callsOf(func::FuncOp callee) {
  SmallVector<func::CallOp> calls;
  callee->getParentOp()->walk([&](func::CallOp call) {
    if (call.getCallee() == callee.getName())
      calls.push_back(call);
  });
  return calls;
}

static SmallVector<func::FuncOp> definedFunctions(const Specimen &specimen) {
  return llvm::filter_to_vector(
      specimen.module.get().getOps<func::FuncOp>(),
      [](func::FuncOp function) { return !function.isExternal(); });
}

/// For a callee of several blocks, called from a function's own body.
static LogicalResult inlineBlocks(func::CallOp call, func::FuncOp callee) {
  if (!isa<func::FuncOp>(call->getParentOp()))
    return failure();
  Block *before = call->getBlock(), *after = before->splitBlock(call);
  for (Value result : call.getResults())
    result.replaceAllUsesWith(
        after->addArgument(result.getType(), call.getLoc()));
  IRMapping mapping;
  callee.getBody().cloneInto(after->getParent(), after->getIterator(), mapping);
  auto builder = OpBuilder::atBlockEnd(before);
  cf::BranchOp::create(builder, call.getLoc(), mapping.lookup(&callee.front()),
                       call.getOperands());
  call.erase();
  for (auto exit : callee.getOps<func::ReturnOp>()) {
    Operation *copy = mapping.lookup(exit->getBlock())->getTerminator();
    builder.setInsertionPoint(copy);
    cf::BranchOp::create(builder, copy->getLoc(), after, copy->getOperands());
    copy->erase();
  }
  return success();
}

Edits inlineCall(const Specimen &specimen) {
  Edits edits;
  for (func::FuncOp callee : definedFunctions(specimen))
    for (func::CallOp call : callsOf(callee))
      if (!callee->isAncestor(call))
        edits.push_back([=](Specimen &) mutable {
          if (!callee.getBody().hasOneBlock())
            return inlineBlocks(call, callee);
          return replaceByBody(call, callee.front(), call.getOperands());
        });
  return edits;
}

Edits dropArguments(const Specimen &specimen) {
  Edits edits;
  for (func::FuncOp function : definedFunctions(specimen)) {
    auto drop = [&](const BitVector &dropped) {
      edits.push_back([=](Specimen &s) mutable {
        for (func::CallOp call : callsOf(function))
          call->eraseOperands(dropped);
        for (int i = dropped.find_last();
             i >= 0 && function.getName() == s.entry; i = dropped.find_prev(i))
          s.input.erase(s.input.begin() + i);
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

Edits dropCalleeResult(const Specimen &specimen) {
  Edits edits;
  for (func::FuncOp callee : definedFunctions(specimen)) {
    SmallVector<func::CallOp> calls = callsOf(callee);
    for (unsigned i = 0; i < callee.getNumResults() && !calls.empty(); ++i) {
      if (llvm::any_of(calls, [&](func::CallOp call) {
            return !call.getResult(i).use_empty();
          }))
        continue;
      edits.push_back([=](Specimen &) mutable {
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

static bool isChoice(Operation *op) {
  return isa<affine::AffineIfOp, scf::IfOp, scf::IndexSwitchOp,
             scf::ExecuteRegionOp, memref::AllocaScopeOp, tosa::IfOp>(op);
}

static bool isCountedLoop(Operation *op) {
  return isa<affine::AffineForOp, affine::AffineParallelOp, scf::ForOp,
             scf::ParallelOp, scf::ForallOp>(op);
}

/// A constant for the first value of an induction variable, or for its last.
static Value makeEnd(Operation *loop, Value variable, bool last) {
  Interval range = intervalOf(variable).value_or(Interval{0, 1});
  OpBuilder builder(loop);
  return makeInteger(builder, variable.getType(),
                     last ? range.high : range.low);
}

static LogicalResult runOnce(Operation *loop, bool last) {
  Block &body = loop->getRegion(0).front();
  SmallVector<Value> carried, arguments;
  if (isa<affine::AffineForOp, scf::ForOp>(loop))
    carried = llvm::to_vector(cast<LoopLikeOpInterface>(loop).getInits());
  else if (isa<scf::ForallOp>(loop) && loop->getNumResults())
    return failure();
  for (Value variable : body.getArguments().drop_back(carried.size()))
    arguments.push_back(makeEnd(loop, variable, last));
  arguments.append(carried);
  return replaceByBody(loop, body, arguments);
}

Edits inlineRegion(const Specimen &specimen) {
  Edits edits;
  for (Operation *op : opsIn(specimen.module.get())) {
    if (isCountedLoop(op)) {
      for (bool last : {false, true})
        edits.push_back([=](Specimen &) { return runOnce(op, last); });
    } else if (isChoice(op) || isa<scf::WhileOp, tosa::WhileOp>(op)) {
      for (Region &region : op->getRegions())
        if (region.hasOneBlock())
          edits.push_back([=, body = &region.front()](Specimen &) {
            OperandRange inputs =
                op->getOperands().take_back(body->getNumArguments());
            if (!llvm::equal(inputs.getTypes(), body->getArgumentTypes()))
              return failure();
            return replaceByBody(op, *body, inputs);
          });
    }
  }
  return edits;
}

/// Makes the value that `loop` carries at `position` stay what it starts as.
static LogicalResult dropLoopState(Operation *loop, unsigned position) {
  unsigned fromEnd = loop->getNumResults() - position;
  Value initial = loop->getOperand(loop->getNumOperands() - fromEnd);
  for (Region &region : loop->getRegions()) {
    Block &body = region.front();
    unsigned argument = body.getNumArguments() - fromEnd;
    if (body.getArgument(argument).getType() != initial.getType())
      return failure();
    body.getArgument(argument).replaceAllUsesWith(initial);
    body.eraseArgument(argument);
    // The first region of a tosa.while_loop yields only its condition.
    Operation *yield = body.getTerminator();
    if (!isa<tosa::WhileOp>(loop) || region.getRegionNumber() == 1)
      yield->eraseOperand(yield->getNumOperands() - fromEnd);
  }
  loop->getResult(position).replaceAllUsesWith(initial);
  if (auto affineLoop = dyn_cast<affine::AffineForOp>(loop))
    affineLoop.getInitsMutable().slice(position, 1).clear();
  else
    loop->eraseOperand(loop->getNumOperands() - fromEnd);
  eraseResult(loop, position);
  return success();
}

/// The two halves of an scf.while may carry different values.
static void listWhileStates(scf::WhileOp loop, Edits &edits) {
  for (BlockArgument argument : loop.getBeforeArguments())
    edits.push_back([=](Specimen &) mutable {
      unsigned position = argument.getArgNumber();
      argument.replaceAllUsesWith(loop.getInits()[position]);
      loop.getBeforeBody()->eraseArgument(position);
      loop.getYieldOp()->eraseOperand(position);
      loop->eraseOperand(position);
      return success();
    });
  for (BlockArgument argument : loop.getAfterArguments()) {
    unsigned position = argument.getArgNumber();
    if (argument.use_empty() && loop.getResult(position).use_empty())
      edits.push_back([=](Specimen &) mutable {
        loop.getAfterBody()->eraseArgument(position);
        loop.getConditionOp().getArgsMutable().erase(position);
        eraseResult(loop, position);
        return success();
      });
  }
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

static LogicalResult dropOutput(linalg::GenericOp generic, unsigned position) {
  unsigned operand = generic.getInputs().size() + position;
  if (!generic.getBody()->getArgument(operand).use_empty())
    return failure();
  SmallVector<AffineMap> maps = generic.getIndexingMapsArray();
  maps.erase(maps.begin() + operand);
  generic.setIndexingMapsAttr(Builder(generic).getAffineMapArrayAttr(maps));
  generic.getBody()->getTerminator()->eraseOperand(position);
  generic.getBody()->eraseArgument(operand);
  generic.getOutputsMutable().erase(position);
  eraseResult(generic, position);
  return success();
}

Edits dropCarried(const Specimen &specimen) {
  Edits edits;
  for (Operation *op : opsIn(specimen.module.get())) {
    bool carries = isa<affine::AffineForOp, scf::ForOp>(op) ||
                   (isa<scf::WhileOp, tosa::WhileOp>(op) &&
                    op->getNumOperands() == op->getNumResults());
    if (auto loop = dyn_cast<scf::WhileOp>(op))
      listWhileStates(loop, edits);
    auto generic = dyn_cast<linalg::GenericOp>(op);
    for (unsigned i = 0; i < op->getNumResults(); ++i) {
      bool unused = op->getResult(i).use_empty();
      if (carries)
        edits.push_back([=](Specimen &) { return dropLoopState(op, i); });
      else if (unused && isChoice(op))
        edits.push_back([=](Specimen &) { return dropChoiceResult(op, i); });
      else if (unused && generic && op->getNumResults() > 1)
        edits.push_back([=](Specimen &) { return dropOutput(generic, i); });
    }
    if (isa<affine::AffineIfOp, scf::IfOp>(op) && !op->getNumResults() &&
        !op->getRegion(1).empty())
      edits.push_back([=](Specimen &) {
        op->getRegion(1).dropAllReferences();
        op->getRegion(1).getBlocks().clear();
        return success();
      });
  }
  return edits;
}

static LogicalResult dropDimension(scf::ParallelOp loop, unsigned d) {
  loop.getBody()->getArgument(d).replaceAllUsesWith(loop.getLowerBound()[d]);
  loop.getBody()->eraseArgument(d);
  loop.getLowerBoundMutable().erase(d);
  loop.getUpperBoundMutable().erase(d);
  loop.getStepMutable().erase(d);
  return success();
}

Edits simplifyParallel(const Specimen &specimen) {
  Edits edits;
  for (Operation *op : opsIn(specimen.module.get())) {
    if (auto loop = dyn_cast<scf::ParallelOp>(op);
        loop && loop.getNumLoops() > 1)
      for (unsigned d = 0; d < loop.getNumLoops(); ++d)
        edits.push_back([=](Specimen &) { return dropDimension(loop, d); });
    if (isa<affine::AffineParallelOp, scf::ParallelOp>(op))
      edits.push_back([=](Specimen &) { return serialize(op); });
  }
  return edits;
}

//===--- Blocks ---===//

static SmallVector<Value> passedTo(BranchOpInterface branch, unsigned edge) {
  return llvm::to_vector(
      branch.getSuccessorOperands(edge).getForwardedOperands());
}

static LogicalResult takeEdge(BranchOpInterface branch, unsigned edge) {
  IRRewriter rewriter(branch);
  Region *region = branch->getParentRegion();
  cf::BranchOp::create(rewriter, branch.getLoc(), branch->getSuccessor(edge),
                       passedTo(branch, edge));
  branch.erase();
  (void)eraseUnreachableBlocks(rewriter, *region);
  return success();
}

static LogicalResult mergeWithSuccessor(BranchOpInterface branch) {
  Block *block = branch->getBlock(), *next = branch->getSuccessor(0);
  if (next == block || !next->getSinglePredecessor())
    return failure();
  SmallVector<Value> arguments = passedTo(branch, 0);
  IRRewriter rewriter(branch.getContext());
  branch.erase();
  rewriter.mergeBlocks(next, block, arguments);
  return success();
}

/// Replaces a block argument by `source`, which one predecessor passes for it.
static LogicalResult dropBlockArgument(BlockArgument argument, Value source) {
  Block *block = argument.getOwner();
  for (BlockOperand &edge : block->getUses()) {
    auto branch = dyn_cast<BranchOpInterface>(edge.getOwner());
    if (!branch)
      return failure();
    branch.getSuccessorOperands(edge.getOperandNumber())
        .erase(argument.getArgNumber());
  }
  argument.replaceAllUsesWith(source);
  block->eraseArgument(argument.getArgNumber());
  return success();
}

Edits simplifyBranches(const Specimen &specimen) {
  Edits edits;
  for (Operation *op : opsIn(specimen.module.get())) {
    if (!isa<cf::BranchOp, cf::CondBranchOp, cf::SwitchOp>(op))
      continue;
    auto branch = cast<BranchOpInterface>(op);
    for (unsigned edge = 0; edge < op->getNumSuccessors(); ++edge) {
      edits.push_back([=](Specimen &) {
        return isa<cf::BranchOp>(op) ? mergeWithSuccessor(branch)
                                     : takeEdge(branch, edge);
      });
      for (auto [argument, source] : llvm::zip(
               op->getSuccessor(edge)->getArguments(), passedTo(branch, edge)))
        if (argument != source)
          edits.push_back([argument, source](Specimen &) {
            return dropBlockArgument(argument, source);
          });
    }
  }
  return edits;
}

} // namespace passfuzz::shrinking
