//===- Conditions.cpp - Ops that run one of their regions once ------------===//

#include "dialects/affine/generator/Loops.h"
#include "dialects/arith/generator/Operands.h"
#include "dialects/common/Loops.h"
#include "dialects/common/Wrapping.h"
#include "dialects/scf/Families.h"
#include "dialects/scf/Shared.h"
#include "passfuzz/Editing.h"

namespace passfuzz::dialects::scf {

using namespace common;
using namespace loops;

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

static LogicalResult runIf(Interpreter &in, IfOp op) {
  FailureOr<int64_t> taken = in.concrete(op, in.scalar(op.getCondition()));
  if (failed(taken))
    return failure();
  return runForResults(in, op,
                       *taken ? op.getThenRegion() : op.getElseRegion());
}

static LogicalResult runSwitch(Interpreter &in, IndexSwitchOp op) {
  FailureOr<int64_t> flag = in.concrete(op, in.scalar(op.getArg()));
  if (failed(flag))
    return failure();
  for (auto [value, region] : llvm::zip(op.getCases(), op.getCaseRegions()))
    if (value == *flag)
      return runForResults(in, op, region);
  return runForResults(in, op, op.getDefaultRegion());
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

/// Fills each region of `op` that has a block, and offers the results.
static void fillRegions(LoopWriter &w, Operation *op) {
  for (Region &region : op->getRegions()) {
    if (region.empty())
      continue;
    LoopWriter::Scope scope(w, &region.front());
    SmallVector<Value> values;
    // A branch that only yields is what becomes a select.
    if (op->getNumResults() > 0 && w.random.chance(0.35))
      for (Type type : op->getResultTypes())
        values.push_back(w.scalars.operand(type));
    else
      values = w.body(op->getResultTypes());
    if (!region.front().mightHaveTerminator())
      w.create<YieldOp>(values);
  }
  w.scalars.offer(op->getResults());
}

void writeIf(LoopWriter &w, Value condition, TypeRange types) {
  if (w.policy.wants(feature::branchLateUse, 0.1))
    w.scalars.compute(w.element);
  fillRegions(w, w.create<IfOp>(types, condition,
                                !types.empty() || w.random.chance(0.4)));
}

/// A branch on a value that is poison on some inputs, inside a branch that
/// keeps it from running on those.
static void writeGuardedIf(LoopWriter &w) {
  IntegerType type = w.builder.getIntegerType(w.random.pick({8, 32}));
  Value amount = w.scalars.variable(type);
  Value isDefined =
      w.create<arith::CmpIOp>(arith::CmpIPredicate::ult, amount,
                              w.scalars.number(type, type.getWidth()));
  Value shifted = w.scalars.create(
      w.random.pick<StringRef>({"arith.shli", "arith.shrsi", "arith.shrui"}),
      {w.scalars.operand(type, amount), amount});
  Value condition =
      scalars::compare(w.scalars, shifted, w.scalars.operand(type));
  auto guard = w.create<IfOp>(isDefined, /*withElseRegion=*/false);
  LoopWriter::Scope scope(w, guard.thenBlock());
  writeIf(w, condition, {});
}

static bool branch(LoopWriter &w) {
  if (w.canWrite() && w.policy.wants("branch.guarded", 0.08)) {
    writeGuardedIf(w);
    return true;
  }
  Value condition = drawCondition(w);
  writeIf(w, condition, w.drawResultTypes(0.6));
  // Neighbours on one condition are merged.
  if (w.hasRoom() && w.policy.wants("branch.again", 0.2))
    writeIf(w, condition, w.drawResultTypes(0.6));
  return true;
}

static bool indexSwitch(LoopWriter &w) {
  Value selector =
      w.here.counters.empty() ? w.symbol() : w.here.counters.back();
  Shape cases = {0, 1, 2, 3, 5, -1};
  w.random.shuffle(cases);
  cases.truncate(w.random.between(1, 2));
  auto op = w.create<IndexSwitchOp>(w.drawResultTypes(0.7), selector, cases,
                                    cases.size());
  for (Region &region : op->getRegions())
    region.emplaceBlock();
  fillRegions(w, op);
  return true;
}

static bool executeRegion(LoopWriter &w) {
  auto op = w.create<ExecuteRegionOp>(w.drawResultTypes(0.8));
  op.getRegion().emplaceBlock();
  fillRegions(w, op);
  return true;
}

//===----------------------------------------------------------------------===//
// Repair, mutation and shrinking
//===----------------------------------------------------------------------===//

static LogicalResult wrap(Operation *op, OpOperand *feedback,
                          Mutation &mutation) {
  Value tested = edit::pickValue(op, mutation.random, [](Value value) {
    return value.getType().isSignlessIntOrIndex() &&
           !edit::isConstant(value.getDefiningOp());
  });
  OpBuilder builder(op);
  if (!tested && edit::scopeOf(op) == mutation.entry)
    tested = edit::addArgument(mutation.entry, builder.getI1Type());
  if (!tested)
    return failure();
  if (!tested.getType().isInteger(1)) {
    using enum arith::CmpIPredicate;
    Value bound = edit::makeInteger(builder, tested.getType(),
                                    mutation.random.between(0, 3));
    tested = arith::CmpIOp::create(builder, op->getLoc(),
                                   mutation.random.pick({ne, slt, sgt, ult}),
                                   tested, bound);
  }
  auto branch =
      IfOp::create(builder, op->getLoc(), op->getResultTypes(), tested,
                   /*withElseRegion=*/op->getNumResults() > 0);
  moveInto<YieldOp>(branch, op, feedback);
  return success();
}

void addConditions(Registry &registry) {
  registry.define<IfOp>(runIf);
  registry.define<IndexSwitchOp>(runSwitch);
  registry.define<ExecuteRegionOp>([](Interpreter &in, ExecuteRegionOp op) {
    return runForResults(in, op, op.getRegion());
  });
  addProperties<IfOp, IndexSwitchOp, ExecuteRegionOp>(
      registry, OpModel::Choice | OpModel::HoldsStatements);
  for (OpModel *model : modelsOf<IfOp, IndexSwitchOp>(registry))
    model->addTraits = [](Operation *, TraitWords &words) {
      words.companions.insert("if");
    };
  registry.add(Wrapper{Wrapper::Branch, [](ModuleOp) { return 1.0; }, wrap});

  registry.add<Recipe>({
      {feature::scfIf, 2, branch, types::Any, Recipe::Nests},
      {feature::scfIndexSwitch, 0.4, indexSwitch, types::Any, Recipe::Nests},
      {"scf.execute_region", 0.2, executeRegion, types::Any, Recipe::Nests},
  });
  registry.add(WrittenOps::by<LoopWriter>(
      {"scf.execute_region", "scf.if", "scf.index_switch"}));
}

} // namespace passfuzz::dialects::scf
