//===- Branches.cpp - Unstructured control flow ---------------------------===//

#include "dialects/affine/generator/Loops.h"
#include "dialects/cf/Families.h"
#include "dialects/common/Meanings.h"
#include "passfuzz/Editing.h"
#include "passfuzz/generators/OpExamples.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/RegionUtils.h"

namespace passfuzz::dialects::cf {

using namespace loops;

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

static LogicalResult branchIf(Interpreter &in, CondBranchOp op) {
  FailureOr<int64_t> taken = in.concrete(op, in.scalar(op.getCondition()));
  if (failed(taken))
    return failure();
  return *taken ? in.branch(op.getTrueDest(), op.getTrueDestOperands())
                : in.branch(op.getFalseDest(), op.getFalseDestOperands());
}

static LogicalResult branchOnCase(Interpreter &in, SwitchOp op) {
  FailureOr<int64_t> flag = in.concrete(op, in.scalar(op.getFlag()));
  if (failed(flag))
    return failure();
  if (DenseIntElementsAttr cases = op.getCaseValuesAttr())
    for (auto [i, value] : llvm::enumerate(cases.getValues<APInt>()))
      if (value.getSExtValue() == *flag)
        return in.branch(op.getCaseDestinations()[i], op.getCaseOperands(i));
  return in.branch(op.getDefaultDestination(), op.getDefaultOperands());
}

static LogicalResult checkAssertion(Interpreter &in, AssertOp op) {
  FailureOr<int64_t> holds = in.concrete(op, in.scalar(op.getArg()));
  if (failed(holds))
    return failure();
  return *holds ? success()
                : in.undefined(op, "assertion failed: " + op.getMsg());
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

/// Of the regions that are written here, only a function has several blocks.
static bool mayBranch(LoopWriter &w) {
  return w.builder.getBlock()->getParentOp() == w.function && w.here.depth == 0;
}

/// Moves what follows the insertion point to a new block, which it gives.
static Block *splitOff(LoopWriter &w, TypeRange types) {
  Block *block = w.builder.getBlock();
  Block *rest = block->splitBlock(w.builder.getInsertionPoint());
  for (Type type : types)
    rest->addArgument(type, w.loc);
  w.builder.setInsertionPointToEnd(block);
  return rest;
}

static Block *newBlockBefore(LoopWriter &w, Block *next, TypeRange types = {}) {
  OpBuilder::InsertionGuard guard(w.builder);
  return w.builder.createBlock(next, types,
                               SmallVector<Location>(types.size(), w.loc));
}

static void resumeAt(LoopWriter &w, Block *rest) {
  w.builder.setInsertionPointToStart(rest);
  w.scalars.offer(rest->getArguments());
}

namespace {

struct Edge {
  Block *target;
  SmallVector<Value> operands;
};

} // namespace

/// A way to `join`: straight there, or through a block of statements. That
/// block may branch again, often on the `condition` that led to it.
static Edge drawArm(LoopWriter &w, Block *join, Value condition = {}) {
  SmallVector<Type> types(join->getArgumentTypes());
  Edge edge{join};
  if (w.random.chance(0.4)) {
    for (Type type : types)
      edge.operands.push_back(w.scalars.operand(type));
    return edge;
  }
  edge.target = newBlockBefore(w, join);
  LoopWriter::Scope scope(w, edge.target);
  SmallVector<Value> values = w.body(types);
  if (!w.hasRoom() || !w.policy.wants("cf.branch-again", 0.2)) {
    w.create<BranchOp>(join, values);
    return edge;
  }
  if (!condition || w.random.chance(0.4))
    condition = drawCondition(w);
  Edge other = drawArm(w, join, condition);
  w.create<CondBranchOp>(condition, join, values, other.target, other.operands);
  return edge;
}

static bool diamond(LoopWriter &w) {
  if (!mayBranch(w))
    return false;
  Value condition = drawCondition(w);
  Block *join = splitOff(w, w.drawResultTypes(0.9));
  Edge taken = drawArm(w, join, condition), other = drawArm(w, join, condition);
  w.create<CondBranchOp>(condition, taken.target, taken.operands, other.target,
                         other.operands);
  resumeAt(w, join);
  return true;
}

static bool multiway(LoopWriter &w) {
  if (!mayBranch(w))
    return false;
  Type type = w.builder.getI32Type();
  Value selector = w.scalars.operand(type);
  if (w.random.chance(0.7))
    selector =
        w.scalars.create("arith.andi", {selector, w.scalars.number(type, 3)});
  Block *join = splitOff(w, w.drawResultTypes(0.9));
  SmallVector<int32_t> cases = {0, 1, 2, 3, -1};
  w.random.shuffle(cases);
  cases.truncate(2);
  Edge fallback = drawArm(w, join), first = drawArm(w, join);
  Edge second = w.random.chance(0.3) ? fallback : drawArm(w, join);
  w.create<SwitchOp>(selector, fallback.target, fallback.operands, cases,
                     BlockRange{first.target, second.target},
                     ArrayRef<ValueRange>{first.operands, second.operands});
  resumeAt(w, join);
  return true;
}

/// A counted loop, which may have a second back edge or a second exit.
static bool loop(LoopWriter &w) {
  if (!mayBranch(w))
    return false;
  SmallVector<Bounds> bounds = drawBounds(w, LoopKind::Scf);
  BoundValues limits = materialize(w, bounds);
  SmallVector<Value> starts = drawStarts(w, 0.9);
  Block *exit = splitOff(w, ValueRange(starts).getTypes());
  starts.push_back(limits.lower[0]);
  Block *head = newBlockBefore(w, exit, ValueRange(starts).getTypes());
  Block *body = newBlockBefore(w, exit);
  w.create<BranchOp>(head, starts);

  Value counter = head->getArguments().back();
  ValueRange carried = head->getArguments().drop_back();
  w.builder.setInsertionPointToEnd(head);
  Value more = w.create<arith::CmpIOp>(arith::CmpIPredicate::slt, counter,
                                       limits.upper[0]);
  w.create<CondBranchOp>(more, body, ValueRange(), exit, carried);
  {
    LoopWriter::Scope scope(w, body);
    enterLoop(w, counter, bounds[0]);
    SmallVector<Value> next = carryOn(w, carried), other;
    next.push_back(w.scalars.create("arith.addi", {counter, limits.steps[0]}));
    if (w.random.chance(0.5)) {
      w.create<BranchOp>(head, next);
    } else {
      w.scalars.offer(carried);
      Value condition = drawCondition(w);
      for (Value value : carried)
        other.push_back(w.scalars.operand(value.getType()));
      bool leaves = w.random.chance(0.5);
      if (!leaves)
        other.push_back(next.back());
      w.create<CondBranchOp>(condition, head, next, leaves ? exit : head,
                             other);
    }
  }
  resumeAt(w, exit);
  return true;
}

//===----------------------------------------------------------------------===//
// Repair, mutation and shrinking
//===----------------------------------------------------------------------===//

static SmallVector<Value> passedTo(BranchOpInterface branch, unsigned edge) {
  return llvm::to_vector(
      branch.getSuccessorOperands(edge).getForwardedOperands());
}

static LogicalResult takeEdge(BranchOpInterface branch, unsigned edge) {
  IRRewriter rewriter(branch);
  Region *region = branch->getParentRegion();
  BranchOp::create(rewriter, branch.getLoc(), branch->getSuccessor(edge),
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

/// If `back` closes a loop that `test` heads, and leaves by its edge `exit`,
/// makes the loop's body run once.
static LogicalResult runOnce(BranchOp back, CondBranchOp test, unsigned exit) {
  Block *head = test->getBlock(), *after = test->getSuccessor(exit);
  DominanceInfo dominance;
  if (!dominance.dominates(test->getSuccessor(1 - exit), back->getBlock()) ||
      !after->getSinglePredecessor())
    return failure();
  IRMapping last;
  last.map(head->getArguments(), back.getDestOperands());
  for (Value argument : head->getArguments())
    argument.replaceUsesWithIf(last.lookup(argument), [&](OpOperand &use) {
      return dominance.dominates(after, use.getOwner()->getBlock());
    });
  back.getDestOperandsMutable().assign(
      llvm::map_to_vector(passedTo(test, exit), [&](Value value) {
        return last.lookupOrDefault(value);
      }));
  back.setDest(after);
  return takeEdge(test, 1 - exit);
}

static void offerSimplerBranches(BranchOpInterface branch, Edits &edits) {
  if (auto back = dyn_cast<BranchOp>(*branch))
    if (auto test = dyn_cast<CondBranchOp>(back.getDest()->getTerminator()))
      for (unsigned exit : {0, 1})
        edits.push_back([=](Case &) { return runOnce(back, test, exit); });
  for (unsigned edge = 0; edge < branch->getNumSuccessors(); ++edge) {
    edits.push_back([=](Case &) {
      return isa<BranchOp>(branch) ? mergeWithSuccessor(branch)
                                   : takeEdge(branch, edge);
    });
    for (auto [argument, source] :
         llvm::zip(branch->getSuccessor(edge)->getArguments(),
                   passedTo(branch, edge)))
      if (argument != source)
        edits.push_back([argument, source](Case &) {
          return dropBlockArgument(argument, source);
        });
  }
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
  BranchOp::create(builder, call.getLoc(), mapping.lookup(&callee.front()),
                   call.getOperands());
  call.erase();
  for (auto exit : callee.getOps<func::ReturnOp>()) {
    Operation *copy = mapping.lookup(exit->getBlock())->getTerminator();
    builder.setInsertionPoint(copy);
    BranchOp::create(builder, copy->getLoc(), after, copy->getOperands());
    copy->erase();
  }
  return success();
}

static void offerToInline(func::CallOp call, Edits &edits) {
  auto callee = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
      call, call.getCalleeAttr());
  if (callee && !callee.isExternal() && !callee.getBody().hasOneBlock() &&
      !callee->isAncestor(call))
    edits.push_back([=](Case &) { return inlineBlocks(call, callee); });
}

constexpr StringLiteral examples = R"(
  func.func @compute(%c: i1) {
    %true = arith.constant true
    %holds = arith.ori %c, %true : i1
    cf.assert %holds, "does not hold"
    return
  })";

void addBranches(Registry &registry) {
  registry.define<BranchOp>([](Interpreter &in, BranchOp op) {
    return in.branch(op.getDest(), op.getDestOperands());
  });
  registry.define<CondBranchOp>(branchIf);
  registry.define<SwitchOp>(branchOnCase);
  registry.define<AssertOp>(checkAssertion);

  registry.add<Recipe>({
      {"cf.diamond", 0.8, diamond, types::Any, Recipe::Nests},
      {"cf.switch", 0.4, multiway, types::Any, Recipe::Nests},
      {feature::cfLoop, 1, loop, types::Any, Recipe::Nests},
  });
  registry.add(
      WrittenOps::by<LoopWriter>({"cf.br", "cf.cond_br", "cf.switch"}));

  for (OpModel *model : modelsOf<BranchOp, CondBranchOp, SwitchOp>(registry))
    model->shrinkBy(Move::SimplifyBranches, offerSimplerBranches);
  registry.model<func::CallOp>().shrinkBy(Move::InlineCall, offerToInline);
  registry.add(OpExamples{"cf", examples});
}

} // namespace passfuzz::dialects::cf
