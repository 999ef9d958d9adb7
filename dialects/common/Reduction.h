//===- Reduction.h - Combining terms in an unspecified order ----*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_COMMON_REDUCTION_H
#define PASSFUZZ_DIALECTS_COMMON_REDUCTION_H

#include "dialects/common/Meanings.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace passfuzz::dialects::common {

using Combiner = arith::AtomicRMWKind;

/// One step of a reduction. `assign` gives `term`.
Scalar combine(Combiner combiner, ScalarType type, const Scalar &partial,
               const Scalar &term);

/// The result of reducing no terms.
Scalar identityOf(Combiner combiner, ScalarType type);

/// The values that some terms can reduce to, in any order and grouping.
class Reduction {
public:
  Reduction(Combiner combiner, ScalarType type, const Scalar &first);

  void add(const Scalar &term);
  /// Its nominal value is that of the order in which the terms were added.
  Scalar result() const;

private:
  void measure(const Scalar &term);
  Scalar sumInAnyOrder() const;
  Scalar productInAnyOrder() const;

  Combiner combiner;
  ScalarType type;
  Scalar inOrder;
  int64_t terms = 0;

  // What bounds the error of a float sum or product.
  bool hasNaN = false, hasUnbounded = false, allExact = true;
  /// No partial result is greater in magnitude.
  double greatest;
  /// No partial product but zero is less in magnitude.
  double least = 1;
  /// Sums: a power of two that divides every term.
  double quantum = INFINITY;
  /// Products: the product of the terms' significands, as odd integers.
  double significands = 1;
};

/// How the body of a loop computes the next value of one that it carries.
struct Recurrence {
  /// `carried` is a block argument, and `next` is yielded for it.
  Recurrence(Value carried, Value next);

  /// Set if the next value is `combiner(carried, term)`.
  std::optional<Combiner> combiner;
  Value term;
  /// Whether it is float arithmetic, whose result depends on the order.
  bool rounds = false;
};

/// `datum` with every element open. A memref stays as it is.
Datum opened(const Datum &datum);

} // namespace passfuzz::dialects::common

#endif // PASSFUZZ_DIALECTS_COMMON_REDUCTION_H
