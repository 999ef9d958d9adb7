//===- Branches.cpp - Unstructured control flow ---------------------------===//

#include "generators/affine/Loops.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

namespace passfuzz::loops {

Value drawCondition(Writer &w) {
  if (!w.here.counters.empty() && w.random.chance(0.5)) {
    using Predicate = arith::CmpIPredicate;
    Value counter = w.random.pick(w.here.counters);
    Interval range = *w.indices.rangeOf(counter);
    Value limit = w.index(w.random.between(range.low, range.high));
    return w.create<arith::CmpIOp>(
        w.random.pick({Predicate::eq, Predicate::ne, Predicate::slt,
                       Predicate::sge, Predicate::ule}),
        counter, limit);
  }
  Value flag =
      w.random.chance(0.25) ? w.argument(w.builder.getI1Type()) : Value();
  return flag ? flag : w.scalars.condition(w.element);
}

/// Of the regions that are written here, only a function has several blocks.
static bool mayBranch(Writer &w) {
  return w.builder.getBlock()->getParentOp() == w.function && w.here.depth == 0;
}

/// Moves what follows the insertion point to a new block, which it gives.
static Block *splitOff(Writer &w, TypeRange types) {
  Block *block = w.builder.getBlock();
  Block *rest = block->splitBlock(w.builder.getInsertionPoint());
  for (Type type : types)
    rest->addArgument(type, w.loc);
  w.builder.setInsertionPointToEnd(block);
  return rest;
}

static Block *newBlockBefore(Writer &w, Block *next, TypeRange types = {}) {
  OpBuilder::InsertionGuard guard(w.builder);
  return w.builder.createBlock(next, types,
                               SmallVector<Location>(types.size(), w.loc));
}

static void resumeAt(Writer &w, Block *rest) {
  w.builder.setInsertionPointToStart(rest);
  w.scalars.offer(rest->getArguments());
}

namespace {
struct Edge {
  Block *target;
  SmallVector<Value> operands;
};
} // namespace

/// A way to `join`: straight there, or through a block of statements.
static Edge drawArm(Writer &w, Block *join) {
  SmallVector<Type> types(join->getArgumentTypes());
  Edge edge{join};
  if (w.random.chance(0.4)) {
    for (Type type : types)
      edge.operands.push_back(w.scalars.operand(type));
    return edge;
  }
  edge.target = newBlockBefore(w, join);
  Writer::Scope scope(w, edge.target);
  w.create<cf::BranchOp>(join, w.body(types));
  return edge;
}

static bool diamond(Writer &w) {
  if (!mayBranch(w))
    return false;
  Value condition = drawCondition(w);
  Block *join = splitOff(w, w.drawResultTypes(0.9));
  Edge taken = drawArm(w, join), other = drawArm(w, join);
  w.create<cf::CondBranchOp>(condition, taken.target, taken.operands,
                             other.target, other.operands);
  resumeAt(w, join);
  return true;
}

static bool multiway(Writer &w) {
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
  w.create<cf::SwitchOp>(selector, fallback.target, fallback.operands, cases,
                         BlockRange{first.target, second.target},
                         ArrayRef<ValueRange>{first.operands, second.operands});
  resumeAt(w, join);
  return true;
}

/// A counted loop, which may have a second back edge or a second exit.
static bool loop(Writer &w) {
  if (!mayBranch(w))
    return false;
  SmallVector<Bounds> bounds = drawBounds(w, LoopKind::Scf);
  BoundValues limits = materialize(w, bounds);
  SmallVector<Value> starts = drawStarts(w, 0.9);
  Block *exit = splitOff(w, ValueRange(starts).getTypes());
  starts.push_back(limits.lower[0]);
  Block *head = newBlockBefore(w, exit, ValueRange(starts).getTypes());
  Block *body = newBlockBefore(w, exit);
  w.create<cf::BranchOp>(head, starts);

  Value counter = head->getArguments().back();
  ValueRange carried = head->getArguments().drop_back();
  w.builder.setInsertionPointToEnd(head);
  Value more = w.create<arith::CmpIOp>(arith::CmpIPredicate::slt, counter,
                                       limits.upper[0]);
  w.create<cf::CondBranchOp>(more, body, ValueRange(), exit, carried);
  {
    Writer::Scope scope(w, body);
    enterLoop(w, counter, bounds[0]);
    SmallVector<Value> next = carryOn(w, carried), other;
    next.push_back(w.scalars.create("arith.addi", {counter, limits.steps[0]}));
    if (w.random.chance(0.5)) {
      w.create<cf::BranchOp>(head, next);
    } else {
      w.scalars.offer(carried);
      Value condition = drawCondition(w);
      for (Value value : carried)
        other.push_back(w.scalars.operand(value.getType()));
      bool leaves = w.random.chance(0.5);
      if (!leaves)
        other.push_back(next.back());
      w.create<cf::CondBranchOp>(condition, head, next, leaves ? exit : head,
                                 other);
    }
  }
  resumeAt(w, exit);
  return true;
}

Family branches() {
  static constexpr Recipe recipes[] = {
      {"cf.diamond", 0.8, diamond, true},
      {"cf.switch", 0.4, multiway, true},
      {"cf.loop", 1, loop, true},
  };
  static constexpr StringRef ops[] = {"cf.br", "cf.cond_br", "cf.switch"};
  return {recipes, ops};
}

} // namespace passfuzz::loops
