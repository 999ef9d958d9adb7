//===- Expressions.h - Drawing affine expressions ---------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_AFFINE_GENERATOR_EXPRESSIONS_H
#define PASSFUZZ_DIALECTS_AFFINE_GENERATOR_EXPRESSIONS_H

#include "dialects/affine/generator/Statements.h"

namespace passfuzz::dialects::loops {

/// Draws expressions from a small vocabulary. Simplifiers act where two parts
/// of an expression are equal, which independent draws almost never are.
class Vocabulary {
public:
  Vocabulary(LoopWriter &w, bool forAffineOps);

  AffineExpr draw(int depth);
  /// An expression around `inner`.
  AffineExpr drawAround(AffineExpr inner);

  /// One of the terms, or an expression that was drawn before.
  AffineExpr leaf() {
    return w.random.pick(!drawn.empty() && w.random.chance(0.35) ? drawn
                                                                 : terms);
  }

  /// Often the last one again, or a multiple of it.
  AffineExpr divisor() {
    if (lastDivisor && w.random.chance(0.6))
      return w.random.chance(0.25) ? lastDivisor * 2 : lastDivisor;
    return lastDivisor = w.policy.wants(feature::exprSymbolicDivisor, 0.15)
                             ? drawSymbolicDivisor(w)
                             : w.indices.number(w.random.between(2, 6));
  }

  int64_t smallNumber() {
    return w.random.pick({-4, -3, -2, -1, -1, 1, 1, 2, 3, 5});
  }

  LoopWriter &w;
  SmallVector<AffineExpr> terms, drawn;

private:
  AffineExpr lastDivisor;
};

} // namespace passfuzz::dialects::loops

#endif // PASSFUZZ_DIALECTS_AFFINE_GENERATOR_EXPRESSIONS_H
