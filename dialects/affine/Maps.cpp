//===- Maps.cpp - Recipes of the ops that apply maps ----------------------===//

#include "dialects/affine/Families.h"
#include "dialects/common/loops/Expressions.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace passfuzz::dialects::affine {

using namespace common::loops;

namespace {

Value apply(LoopWriter &w, AffineExpr expr) {
  BoundMap bound = w.indices.bind(expr);
  Value value = w.create<AffineApplyOp>(bound.map, bound.operands);
  w.offerIndex(value);
  return value;
}

bool applyOne(LoopWriter &w) {
  apply(w, drawExpression(w, w.random.between(1, 3), false));
  return true;
}

/// A second map over the result of the first and the same terms.
bool compose(LoopWriter &w) {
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

bool minOrMax(LoopWriter &w) {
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

/// The size of the current tile, or nearly: min(step, end - counter).
bool tileSize(LoopWriter &w) {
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

Shape drawBasis(LoopWriter &w) {
  Shape basis(w.random.between(2, 3));
  for (int64_t &size : basis)
    size = w.random.between(1, 5);
  return basis;
}

/// Now and then a size is a value, not an attribute.
SmallVector<OpFoldResult> asOperands(LoopWriter &w, ArrayRef<int64_t> basis) {
  SmallVector<OpFoldResult> sizes;
  for (int64_t size : basis)
    sizes.push_back(w.random.chance(0.15) ? OpFoldResult(w.index(size))
                                          : w.builder.getIndexAttr(size));
  return sizes;
}

/// A value in `0..extent - 1`; one that is at hand if there is such.
Value indexBelow(LoopWriter &w, int64_t extent) {
  for (Value value : llvm::reverse(w.here.indices)) {
    Interval range = *w.indices.rangeOf(value);
    if (value.use_empty() && range.low >= 0 && range.high < extent)
      return value;
  }
  if (!w.here.counters.empty())
    return w.materialize(drawSubscript(w, extent));
  return w.materialize(w.indices.term(w.symbol()) % extent);
}

ValueRange delinearize(LoopWriter &w, Value linear, ArrayRef<int64_t> basis) {
  bool hasOuterBound = w.random.chance(0.6);
  auto op = w.create<AffineDelinearizeIndexOp>(
      linear, asOperands(w, basis.drop_front(!hasOuterBound)), hasOuterBound);
  for (auto [result, size] : llvm::zip(op.getResults(), basis)) {
    w.indices.assume(result, {0, size - 1});
    w.offerIndex(result);
  }
  return op.getResults();
}

Value linearize(LoopWriter &w, ValueRange parts, ArrayRef<int64_t> basis) {
  SmallVector<OpFoldResult> sizes =
      asOperands(w, basis.drop_front(w.random.below(2)));
  Value linear = w.create<AffineLinearizeIndexOp>(
      parts, sizes, /*disjoint=*/w.random.chance(0.5));
  w.indices.assume(linear, {0, llvm::product_of(basis) - 1});
  w.offerIndex(linear);
  return linear;
}

/// Splits an index, and may join the parts again in another order.
bool split(LoopWriter &w) {
  Shape basis = drawBasis(w);
  SmallVector<Value> parts =
      delinearize(w, indexBelow(w, llvm::product_of(basis)), basis);
  if (w.random.chance(0.4)) {
    size_t other = w.random.below(parts.size());
    std::swap(parts[0], parts[other]);
    std::swap(basis[0], basis[other]);
    linearize(w, parts, basis);
  }
  return true;
}

/// Joins indices, and may split the result again on another basis.
bool join(LoopWriter &w) {
  Shape basis = drawBasis(w);
  SmallVector<Value> parts;
  for (int64_t size : basis)
    parts.push_back(indexBelow(w, size));
  Value linear = linearize(w, parts, basis);
  if (w.random.chance(0.4)) {
    w.random.shuffle(basis);
    if (basis.size() > 2 && w.random.chance(0.5))
      basis = {basis[0] * basis[1], basis[2]};
    delinearize(w, linear, basis);
  }
  return true;
}

} // namespace

void addMapRecipes(Registry &registry) {
  registry.add<Recipe>({
      {feature::mapApply, 2, applyOne},
      {feature::mapCompose, 1, compose},
      {feature::mapMinMax, 1, minOrMax},
      {feature::mapTileSize, 0.7, tileSize},
      {feature::mapDelinearize, 0.25, split},
      {feature::mapLinearize, 0.25, join},
  });
  registry.add(WrittenOps::by<LoopWriter>(
      {"affine.apply", "affine.min", "affine.max", "affine.delinearize_index",
       "affine.linearize_index"}));
}

} // namespace passfuzz::dialects::affine
