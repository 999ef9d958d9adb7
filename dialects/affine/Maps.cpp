//===- Maps.cpp - affine.apply, affine.min and affine.max -----------------===//

#include "dialects/affine/Formula.h"
#include "dialects/affine/generator/Expressions.h"
#include "dialects/common/Access.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace passfuzz::dialects::affine {

using namespace common;
using namespace loops;

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

static LogicalResult runApply(Interpreter &in, AffineApplyOp op) {
  AffineMap map = op.getMap();
  return setResult(in, op,
                   evaluate(in, op, map.getResult(0),
                            pointOf(in, op.getOperands()), map.getNumDims()));
}

template <typename OpT, Combiner Which>
static LogicalResult runExtreme(Interpreter &in, OpT op) {
  return setResult(in, op,
                   extreme(in, op, Which, op.getMap(), op.getOperands()));
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

static Value apply(LoopWriter &w, AffineExpr expr) {
  BoundMap bound = w.indices.bind(expr);
  Value value = w.create<AffineApplyOp>(bound.map, bound.operands);
  w.offerIndex(value);
  return value;
}

static bool applyOne(LoopWriter &w) {
  apply(w, drawExpression(w, w.random.between(1, 3), false));
  return true;
}

/// A second map over the result of the first and the same terms.
static bool compose(LoopWriter &w) {
  Vocabulary vocabulary(w, false);
  Value first = apply(w, vocabulary.draw(w.random.between(1, 2)));
  if (!w.indices.rangeOf(first))
    return true;
  AffineExpr inner = w.indices.term(first);
  apply(w, w.random.chance(0.3)
               ? vocabulary.leaf() + inner * w.random.pick({1, -1})
               : vocabulary.drawAround(inner));
  return true;
}

static bool minOrMax(LoopWriter &w) {
  Vocabulary vocabulary(w, false);
  SmallVector<AffineExpr> exprs;
  for (int64_t count = w.random.between(2, 3); count > 0; --count)
    exprs.push_back(!exprs.empty() && w.random.chance(0.35)
                        ? w.indices.number(w.random.between(-2, 8))
                        : vocabulary.draw(w.random.between(0, 2)));
  BoundMap bound = w.indices.bind(exprs);
  if (w.random.chance(0.6))
    w.offerIndex(w.create<AffineMinOp>(bound.map, bound.operands));
  else
    w.offerIndex(w.create<AffineMaxOp>(bound.map, bound.operands));
  return true;
}

/// A quotient or a remainder of any 64-bit number, neither of which overflows.
static bool divideAnyNumber(LoopWriter &w) {
  if (w.here.level > 0)
    return false;
  Type word = w.builder.getI64Type();
  Value dividend = w.scalars.create(
      "arith.index_cast", w.scalars.variable(word), w.builder.getIndexType());
  if (!isValidSymbol(dividend))
    return true;
  AffineExpr expr = getAffineBinaryOpExpr(
      w.random.pick({AffineExprKind::FloorDiv, AffineExprKind::CeilDiv,
                     AffineExprKind::Mod}),
      w.builder.getAffineSymbolExpr(0),
      w.builder.getAffineConstantExpr(w.random.between(2, 9)));
  Value result = w.create<AffineApplyOp>(AffineMap::get(0, 1, expr), dividend);
  w.scalars.offer(w.scalars.create("arith.index_cast", result, word));
  return true;
}

/// The size of the current tile, or nearly: min(step, end - counter).
static bool tileSize(LoopWriter &w) {
  auto loop = dyn_cast<scf::ForOp>(w.builder.getBlock()->getParentOp());
  if (!loop || !w.indices.rangeOf(loop.getInductionVar()) ||
      !w.indices.rangeOf(loop.getUpperBound()))
    return false;
  AffineExpr end = w.indices.term(loop.getUpperBound());
  AffineExpr counter = w.indices.term(loop.getInductionVar());
  int64_t size = getConstantIntValue(loop.getStep()).value_or(2) +
                 w.random.pick({0, 0, 0, 1, -1});
  BoundMap bound = w.indices.bind({w.indices.number(size), end - counter});
  w.offerIndex(w.create<AffineMinOp>(bound.map, bound.operands));
  return true;
}

void addMapOps(Registry &registry) {
  registry.define<AffineApplyOp>(runApply);
  registry.define<AffineMinOp>(runExtreme<AffineMinOp, Combiner::mins>);
  registry.define<AffineMaxOp>(runExtreme<AffineMaxOp, Combiner::maxs>);

  registry.add<Recipe>({
      {feature::mapApply, 2, applyOne},
      {feature::mapCompose, 1, compose},
      {feature::mapMinMax, 1, minOrMax},
      {"map.any-number", 0.15, divideAnyNumber},
      {feature::mapTileSize, 0.7, tileSize},
  });
  registry.add(
      WrittenOps::by<LoopWriter>({"affine.apply", "affine.min", "affine.max"}));

  registry.add(Siblings{.names = {"affine.min", "affine.max"}});
  for (OpModel *model :
       modelsOf<AffineApplyOp, AffineMinOp, AffineMaxOp>(registry)) {
    model->mutateBy(Change::Formula, changeFormula);
    model->rangeOf = [](Operation *op, Value) {
      return edit::extremeOf(op->getAttrOfType<AffineMapAttr>("map").getValue(),
                             op->getOperands(), isa<AffineMaxOp>(op));
    };
  }

  OpModel &any = registry.model("affine");
  any.shrinkBy(Move::ShrinkFormula, offerSimplerFormulas);
  any.cost = costOfFormulas;
  any.accepts = [](Operation *, OpOperand &, Value value) {
    return !value.getType().isIndex() || isValidDim(value);
  };
}

} // namespace passfuzz::dialects::affine
