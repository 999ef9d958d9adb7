//===- Conditions.cpp - affine.if -----------------------------------------===//

#include "dialects/affine/Formula.h"
#include "dialects/affine/generator/Loops.h"
#include "dialects/common/Access.h"
#include "dialects/common/Wrapping.h"

#include "mlir/IR/IntegerSet.h"

namespace passfuzz::dialects::affine {

using namespace common;
using namespace loops;

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

static LogicalResult runIf(Interpreter &in, AffineIfOp op) {
  IntegerSet set = op.getIntegerSet();
  FailureOr<Dims> values =
      evaluateExactly(in, op, set.getConstraints(),
                      pointOf(in, op.getOperands()), set.getNumDims());
  if (failed(values))
    return failure();
  bool inside = true;
  for (auto [value, isEquality] : llvm::zip(*values, set.getEqFlags()))
    inside &= isEquality ? value == 0 : value >= 0;
  return runForResults(in, op,
                       inside ? op.getThenRegion() : op.getElseRegion());
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

/// One or two constraints, each of which holds for some values of its terms.
static bool condition(LoopWriter &w) {
  SmallVector<AffineExpr> constraints;
  SmallVector<bool> equalities;
  for (int count = w.random.pick({1, 1, 2}); count > 0; --count) {
    AffineExpr expr = drawExpression(w, w.random.pick({0, 0, 1, 1, 2}), true);
    Interval range = w.indices.rangeOf(expr);
    expr = expr - w.random.between(range.low, range.high);
    constraints.push_back(w.random.chance(0.4) ? -expr : expr);
    equalities.push_back(w.policy.wants("expr.equality", 0.25));
  }
  BoundMap bound = w.indices.bind(constraints);
  auto set = IntegerSet::get(bound.map.getNumDims(), bound.map.getNumSymbols(),
                             bound.map.getResults(), equalities);
  SmallVector<Type> types = w.drawResultTypes(0.3);
  auto branch = w.create<AffineIfOp>(types, set, bound.operands,
                                     !types.empty() || w.random.chance(0.4));
  for (Region &region : branch->getRegions()) {
    if (region.empty())
      continue;
    LoopWriter::Scope scope(w, &region.front());
    if (SmallVector<Value> values = w.body(types); !values.empty())
      w.create<AffineYieldOp>(values);
  }
  w.scalars.offer(branch.getResults());
  return true;
}

//===----------------------------------------------------------------------===//
// Repair, mutation and shrinking
//===----------------------------------------------------------------------===//

static LogicalResult wrap(Operation *op, OpOperand *feedback,
                          Mutation &mutation) {
  Value dim = edit::pickValue(op, mutation.random, [](Value value) {
    return isa<BlockArgument>(value) && isValidDim(value);
  });
  if (!dim || !canWrap(op))
    return failure();
  Random &random = mutation.random;
  OpBuilder builder(op);
  AffineExpr d0 = builder.getAffineDimExpr(0);
  int64_t number = random.between(1, 3);
  AffineExpr constraint =
      random.pick({d0 - number, number - d0, d0 % (number + 1) - 1});
  auto branch = AffineIfOp::create(
      builder, op->getLoc(), op->getResultTypes(),
      IntegerSet::get(1, 0, constraint, random.chance(0.3)), dim,
      /*withElseRegion=*/op->getNumResults() > 0);
  moveInto<AffineYieldOp>(branch, op, feedback);
  return success();
}

void addConditionOps(Registry &registry) {
  OpModel &model = registry.define<AffineIfOp>(runIf);
  model.is(OpModel::Choice | OpModel::HoldsStatements)
      .mutateBy(Change::Formula, changeFormula);
  model.addTraits = [](Operation *, TraitWords &words) {
    words.companions.insert("if");
  };
  registry.add(Wrapper{Wrapper::Branch, wrapperWeight, wrap});

  registry.add(
      Recipe{feature::nestIf, 1.5, condition, types::Any, Recipe::Nests});
  registry.add(WrittenOps::by<LoopWriter>({"affine.if"}));
}

} // namespace passfuzz::dialects::affine
