//===- Expressions.cpp - Affine expressions and the ops that apply them ---===//

#include "generators/affine/Recipes.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace passfuzz::loops {

AffineExpr drawSymbolicDivisor(Writer &w) {
  Value value = w.symbol();
  if (isa<BlockArgument>(value)
          ? w.ownsSignature &&
                llvm::is_contained(w.function.getArguments(), value)
          : w.indices.rangeOf(value)->low > 0)
    return w.indices.term(value);
  return w.indices.number(w.random.between(2, 5));
}

namespace {

/// Draws expressions from a small vocabulary. Simplifiers act where two parts
/// of an expression are equal, which independent draws almost never are.
class Vocabulary {
public:
  Vocabulary(Writer &w, bool forAffineOps) : w(w) {
    SmallVector<Value> values(w.here.counters);
    if (!w.here.indices.empty() && w.random.chance(0.5))
      values.push_back(w.random.pick(w.here.indices));
    if (forAffineOps)
      llvm::erase_if(values, [](Value v) { return !affine::isValidDim(v); });
    w.random.shuffle(values);
    values.truncate(std::min<size_t>(values.size(), 2));
    while (values.empty() || (values.size() < 3 && w.random.chance(0.3)))
      values.push_back(w.symbol());
    for (Value value : values)
      terms.push_back(w.indices.term(value, w.random.chance(0.3)));
  }

  AffineExpr draw(int depth);

  /// One of the terms, or an expression that was drawn before.
  AffineExpr leaf() {
    return w.random.pick(!drawn.empty() && w.random.chance(0.35) ? drawn
                                                                 : terms);
  }

  /// Often the last one again, or a multiple of it.
  AffineExpr divisor() {
    if (lastDivisor && w.random.chance(0.6))
      return w.random.chance(0.25) ? lastDivisor * 2 : lastDivisor;
    return lastDivisor = w.policy.wants("expr.symbolic-divisor", 0.15)
                             ? drawSymbolicDivisor(w)
                             : w.indices.number(w.random.between(2, 6));
  }

  int64_t smallNumber() {
    return w.random.pick({-4, -3, -2, -1, -1, 1, 1, 2, 3, 5});
  }

  Writer &w;
  SmallVector<AffineExpr> terms, drawn;

private:
  AffineExpr lastDivisor;
};

struct Form {
  StringRef name;
  double weight;
  /// Builds on `inner`. Any other operand is at most `depth` deep.
  AffineExpr (*build)(Vocabulary &v, AffineExpr inner, int depth);
};

AffineExpr divide(Vocabulary &v, AffineExpr inner, int) {
  AffineExprKind kind =
      v.w.random.pick({AffineExprKind::FloorDiv, AffineExprKind::FloorDiv,
                       AffineExprKind::CeilDiv, AffineExprKind::Mod});
  return getAffineBinaryOpExpr(kind, inner, v.divisor());
}

/// `inner`, rounded to a multiple.
AffineExpr roundOff(Vocabulary &v, AffineExpr inner, int) {
  AffineExpr divisor = v.divisor();
  return (v.w.random.chance(0.8) ? inner.floorDiv(divisor)
                                 : inner.ceilDiv(divisor)) *
         divisor;
}

/// A remainder spelled out, or something a sign or a constant away from one.
AffineExpr nearRemainder(Vocabulary &v, AffineExpr inner, int depth) {
  AffineExpr rounded = roundOff(v, inner, depth);
  if (v.w.random.chance(0.5))
    rounded = rounded + v.smallNumber();
  return v.w.random.chance(0.7) ? inner - rounded : inner + rounded;
}

constexpr Form forms[] = {
    {"expr.offset", 2,
     [](Vocabulary &v, AffineExpr inner, int) {
       return inner + v.smallNumber();
     }},
    {"expr.sum", 2,
     [](Vocabulary &v, AffineExpr inner, int depth) {
       return inner + v.draw(depth);
     }},
    {"expr.difference", 1.5,
     [](Vocabulary &v, AffineExpr inner, int depth) {
       return inner - v.draw(depth);
     }},
    {"expr.scaled", 1.5,
     [](Vocabulary &v, AffineExpr inner, int) {
       return inner * v.smallNumber();
     }},
    {"expr.multiple", 1,
     [](Vocabulary &v, AffineExpr inner, int) { return inner * v.divisor(); }},
    {"expr.quotient", 3, divide},
    {"expr.remainder", 2,
     [](Vocabulary &v, AffineExpr inner, int) { return inner % v.divisor(); }},
    {"expr.divided-twice", 1.5,
     [](Vocabulary &v, AffineExpr inner, int depth) {
       return divide(v, divide(v, inner, depth), depth);
     }},
    {"expr.digit", 2.5,
     [](Vocabulary &v, AffineExpr inner, int) {
       AffineExpr quotient = inner.floorDiv(v.divisor());
       return quotient % v.divisor();
     }},
    {"expr.cancelling", 2,
     [](Vocabulary &v, AffineExpr inner, int) {
       return inner - (inner + v.smallNumber());
     }},
    {"expr.rounded", 1, roundOff},
    {"expr.near-remainder", 1, nearRemainder},
};

AffineExpr Vocabulary::draw(int depth) {
  if (depth == 0)
    return leaf();
  AffineExpr inner = draw(depth - 1);
  int otherDepth = w.random.below(depth);
  AffineExpr expr = w.policy.choose(forms).build(*this, inner, otherDepth);
  // The builder folds some forms to a constant, and products grow fast.
  Interval range = w.indices.rangeOf(expr);
  if (isa<AffineConstantExpr>(expr) || range.size() > 100'000)
    return inner;
  drawn.push_back(expr);
  return expr;
}

Value apply(Writer &w, AffineExpr expr) {
  BoundMap bound = w.indices.bind(expr);
  Value value = w.create<affine::AffineApplyOp>(bound.map, bound.operands);
  w.offerIndex(value);
  return value;
}

bool applyOne(Writer &w) {
  apply(w, drawExpression(w, w.random.between(1, 3), false));
  return true;
}

/// A second map over the result of the first and the same terms.
bool compose(Writer &w) {
  Vocabulary vocabulary(w, false);
  Value first = apply(w, vocabulary.draw(w.random.between(1, 2)));
  if (!w.indices.rangeOf(first))
    return true;
  AffineExpr inner = w.indices.term(first);
  apply(w, w.random.chance(0.3)
               ? vocabulary.leaf() + inner * w.random.pick({1, -1})
               : w.policy.choose(forms).build(vocabulary, inner, 0));
  return true;
}

bool minOrMax(Writer &w) {
  Vocabulary vocabulary(w, false);
  SmallVector<AffineExpr> exprs;
  for (int64_t count = w.random.between(2, 3); count > 0; --count)
    exprs.push_back(!exprs.empty() && w.random.chance(0.35)
                        ? w.indices.number(w.random.between(-2, 8))
                        : vocabulary.draw(w.random.between(0, 2)));
  BoundMap bound = w.indices.bind(exprs);
  if (w.random.chance(0.6))
    w.offerIndex(w.create<affine::AffineMinOp>(bound.map, bound.operands));
  else
    w.offerIndex(w.create<affine::AffineMaxOp>(bound.map, bound.operands));
  return true;
}

/// The size of the current tile, or nearly: min(step, end - counter).
bool tileSize(Writer &w) {
  auto loop = dyn_cast<scf::ForOp>(w.builder.getBlock()->getParentOp());
  if (!loop || !w.indices.rangeOf(loop.getInductionVar()) ||
      !w.indices.rangeOf(loop.getUpperBound()))
    return false;
  AffineExpr end = w.indices.term(loop.getUpperBound());
  AffineExpr counter = w.indices.term(loop.getInductionVar());
  int64_t size = getConstantIntValue(loop.getStep()).value_or(2) +
                 w.random.pick({0, 0, 0, 1, -1});
  BoundMap bound = w.indices.bind({w.indices.number(size), end - counter});
  w.offerIndex(w.create<affine::AffineMinOp>(bound.map, bound.operands));
  return true;
}

Shape drawBasis(Writer &w) {
  Shape basis(w.random.between(2, 3));
  for (int64_t &size : basis)
    size = w.random.between(1, 5);
  return basis;
}

/// Now and then a size is a value, not an attribute.
SmallVector<OpFoldResult> asOperands(Writer &w, ArrayRef<int64_t> basis) {
  SmallVector<OpFoldResult> sizes;
  for (int64_t size : basis)
    sizes.push_back(w.random.chance(0.15) ? OpFoldResult(w.index(size))
                                          : w.builder.getIndexAttr(size));
  return sizes;
}

/// A value in `0..extent - 1`; one that is at hand if there is such.
Value indexBelow(Writer &w, int64_t extent) {
  for (Value value : llvm::reverse(w.here.indices)) {
    Interval range = *w.indices.rangeOf(value);
    if (value.use_empty() && range.low >= 0 && range.high < extent)
      return value;
  }
  if (!w.here.counters.empty())
    return w.materialize(drawSubscript(w, extent));
  return w.materialize(w.indices.term(w.symbol()) % extent);
}

ValueRange delinearize(Writer &w, Value linear, ArrayRef<int64_t> basis) {
  bool hasOuterBound = w.random.chance(0.6);
  auto op = w.create<affine::AffineDelinearizeIndexOp>(
      linear, asOperands(w, basis.drop_front(!hasOuterBound)), hasOuterBound);
  for (auto [result, size] : llvm::zip(op.getResults(), basis)) {
    w.indices.assume(result, {0, size - 1});
    w.offerIndex(result);
  }
  return op.getResults();
}

Value linearize(Writer &w, ValueRange parts, ArrayRef<int64_t> basis) {
  SmallVector<OpFoldResult> sizes =
      asOperands(w, basis.drop_front(w.random.below(2)));
  Value linear = w.create<affine::AffineLinearizeIndexOp>(
      parts, sizes, /*disjoint=*/w.random.chance(0.5));
  w.indices.assume(linear, {0, llvm::product_of(basis) - 1});
  w.offerIndex(linear);
  return linear;
}

/// Splits an index, and may join the parts again in another order.
bool split(Writer &w) {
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
bool join(Writer &w) {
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

AffineExpr drawExpression(Writer &w, int depth, bool forAffineOps) {
  return Vocabulary(w, forAffineOps).draw(depth);
}

Family expressions() {
  static constexpr Recipe recipes[] = {
      {"map.apply", 2, applyOne},       {"map.compose", 1, compose},
      {"map.min-max", 1, minOrMax},     {"map.tile-size", 0.7, tileSize},
      {"map.delinearize", 0.25, split}, {"map.linearize", 0.25, join},
  };
  static constexpr StringRef ops[] = {"affine.apply", "affine.min",
                                      "affine.max", "affine.delinearize_index",
                                      "affine.linearize_index"};
  return {recipes, ops};
}

} // namespace passfuzz::loops
