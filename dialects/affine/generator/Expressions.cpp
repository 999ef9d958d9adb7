//===- Expressions.cpp - Drawing affine expressions -----------------------===//

#include "dialects/affine/generator/Expressions.h"

namespace passfuzz::dialects::loops {

AffineExpr drawSymbolicDivisor(LoopWriter &w) {
  Value value = w.symbol();
  if (isa<BlockArgument>(value)
          ? w.ownsSignature &&
                llvm::is_contained(w.function.getArguments(), value)
          : w.indices.rangeOf(value)->low > 0)
    return w.indices.term(value);
  return w.indices.number(w.random.between(2, 5));
}

namespace {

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

} // namespace

Vocabulary::Vocabulary(LoopWriter &w, bool forAffineOps) : w(w) {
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

AffineExpr Vocabulary::drawAround(AffineExpr inner) {
  return w.policy.choose(forms).build(*this, inner, 0);
}

AffineExpr drawExpression(LoopWriter &w, int depth, bool forAffineOps) {
  return Vocabulary(w, forAffineOps).draw(depth);
}

} // namespace passfuzz::dialects::loops
