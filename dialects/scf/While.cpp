//===- While.cpp - scf.while ----------------------------------------------===//

#include "dialects/affine/generator/Loops.h"
#include "dialects/common/Loops.h"
#include "dialects/scf/Families.h"
#include "dialects/scf/Shared.h"
#include "passfuzz/Editing.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace passfuzz::dialects::scf {

using namespace common;
using namespace loops;

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

static LogicalResult runWhile(Interpreter &in, WhileOp op) {
  FailureOr<Data> carried = in.get(op.getInits());
  while (succeeded(carried)) {
    FailureOr<Data> tested = in.run(op.getBefore(), *carried);
    if (failed(tested))
      break;
    FailureOr<int64_t> again = in.concrete(op, tested->front().scalar());
    if (failed(again))
      break;
    ArrayRef<Datum> forwarded = ArrayRef(*tested).drop_front();
    if (!*again)
      return in.set(op.getResults(), forwarded);
    carried = in.run(op.getAfter(), forwarded);
  }
  return failure();
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

/// A loop that does all its work in its first region. It carries its counter,
/// or keeps it in memory.
static void writeDoWhile(LoopWriter &w) {
  Type type = w.builder.getI32Type();
  SmallVector<Value> starts = drawStarts(w, 1);
  Value first = w.scalars.number(type, 0), cell;
  if (w.random.chance(0.5)) {
    cell = w.create<mlir::memref::AllocaOp>(MemRefType::get({1}, type));
    w.create<mlir::memref::StoreOp>(first, cell, w.index(0));
  } else {
    starts.push_back(first);
  }
  auto loop = w.create<WhileOp>(ValueRange(starts).getTypes(), starts, nullptr,
                                nullptr);
  {
    LoopWriter::Scope scope(w, loop.getBeforeBody());
    w.here.trips *= 4;
    ValueRange carried = loop.getBeforeArguments();
    SmallVector<Value> next = carryOn(w, carried.drop_back(!cell));
    Value counter = cell ? w.create<mlir::memref::LoadOp>(cell, w.index(0))
                         : carried.back();
    counter =
        w.scalars.create("arith.addi", {counter, w.scalars.number(type, 1)});
    if (cell)
      w.create<mlir::memref::StoreOp>(counter, cell, w.index(0));
    else
      next.push_back(counter);
    Value more =
        w.create<arith::CmpIOp>(arith::CmpIPredicate::slt, counter,
                                w.scalars.number(type, w.random.between(1, 4)));
    w.create<ConditionOp>(more, next);
    w.builder.setInsertionPointToEnd(loop.getAfterBody());
    w.create<YieldOp>(loop.getAfterArguments());
  }
  w.scalars.offer(loop.getResults().drop_back(!cell));
}

/// A counted loop. Its first region forwards values in any order, some twice.
static bool whileLoop(LoopWriter &w) {
  if (w.policy.wants("while.test-last", 0.15)) {
    writeDoWhile(w);
    return true;
  }
  SmallVector<Bounds> bounds = drawBounds(w, LoopKind::Scf);
  BoundValues limits = materialize(w, bounds);
  SmallVector<Value> starts = drawStarts(w, 1);
  starts.push_back(limits.lower[0]);
  SmallVector<Location> locations(starts.size(), w.loc);

  // The result types are known only once the first region is written, and what
  // is written must sit in the function; so a placeholder holds it meanwhile.
  auto placeholder = w.create<ExecuteRegionOp>(TypeRange());
  Block *before = &placeholder.getRegion().emplaceBlock();
  before->addArguments(ValueRange(starts).getTypes(), locations);
  SmallVector<Value> forwarded(before->getArguments());
  {
    LoopWriter::Scope scope(w, before);
    w.here.trips *= 6;
    Value more = w.create<arith::CmpIOp>(arith::CmpIPredicate::slt,
                                         forwarded.back(), limits.upper[0]);
    w.scalars.offer(before->getArguments().drop_back());
    size_t mark = w.scalars.mark();
    if (w.policy.wants("while.guarded", 0.25))
      writeIf(w, more, w.element);
    else if (w.policy.wants("while.computing", 0.3))
      w.statement();
    llvm::append_range(forwarded, w.scalars.unused(mark));
    if (w.policy.wants("while.invariant", 0.2))
      forwarded.push_back(w.scalars.operand(w.element));
    if (w.policy.wants("while.duplicate", 0.3))
      forwarded.push_back(w.random.chance(0.6) ? forwarded.back()
                                               : w.random.pick(forwarded));
    if (w.random.chance(0.4))
      w.random.shuffle(forwarded);
    w.create<ConditionOp>(more, forwarded);
  }
  auto loop = w.create<WhileOp>(ValueRange(forwarded).getTypes(), starts);
  loop.getBefore().takeBody(placeholder.getRegion());
  placeholder.erase();

  Block *after = &loop.getAfter().emplaceBlock();
  SmallVector<Value> carried(starts.size()), extras;
  for (Value value : forwarded) {
    Value argument = after->addArgument(value.getType(), w.loc);
    auto source = dyn_cast<BlockArgument>(value);
    if (source && source.getOwner() == before &&
        !carried[source.getArgNumber()])
      carried[source.getArgNumber()] = argument;
    else
      extras.push_back(argument);
  }
  {
    LoopWriter::Scope scope(w, after);
    Value counter = carried.pop_back_val();
    enterLoop(w, counter, bounds[0]);
    SmallVector<Value> next = carryOn(w, carried);
    for (Value extra : extras)
      next[0] = w.scalars.mix(next[0], extra);
    next.push_back(w.scalars.create("arith.addi", {counter, limits.steps[0]}));
    w.create<YieldOp>(next);
  }
  for (auto [result, argument] :
       llvm::zip(loop.getResults(), after->getArguments()))
    if (llvm::is_contained(carried, argument) || w.random.chance(0.3))
      w.scalars.offer(result);
  return true;
}

//===----------------------------------------------------------------------===//
// Repair, mutation and shrinking
//===----------------------------------------------------------------------===//

/// The two halves of an scf.while may carry different values.
static void offerToDropStates(WhileOp loop, Edits &edits) {
  for (BlockArgument argument : loop.getBeforeArguments())
    edits.push_back([=](Case &) mutable {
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
      edits.push_back([=](Case &) mutable {
        loop.getAfterBody()->eraseArgument(position);
        loop.getConditionOp().getArgsMutable().erase(position);
        edit::eraseResult(loop, position);
        return success();
      });
  }
  if (loop->getNumOperands() == loop->getNumResults())
    edit::offerToDropCarried(loop, edits);
}

void addWhile(Registry &registry) {
  registry.defineYields<ConditionOp>();
  registry.define<WhileOp>(runWhile)
      .is(OpModel::HoldsStatements)
      .shrinkBy(Move::DropCarried, offerToDropStates);

  registry.add(
      Recipe{feature::scfWhile, 1.2, whileLoop, types::Any, Recipe::Nests});
  registry.add(WrittenOps::by<LoopWriter>({"scf.condition", "scf.while"}));
}

} // namespace passfuzz::dialects::scf
