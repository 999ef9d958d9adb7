//===- Indices.h - Index values, their ranges and maps ----------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_AFFINE_GENERATOR_INDICES_H
#define PASSFUZZ_DIALECTS_AFFINE_GENERATOR_INDICES_H

#include "passfuzz/support/Basics.h"

#include "mlir/IR/AffineMap.h"

namespace passfuzz::dialects::loops {

/// `low..high`, both included.
struct Interval {
  int64_t low = 0, high = 0;

  int64_t size() const { return high - low + 1; }
};

/// What `drawTrials` gives an `index` argument.
constexpr Interval argumentRange = {-3, 12};

/// A map and the operands that it is applied to.
struct BoundMap {
  AffineMap map;
  SmallVector<Value> operands;
};

/// Lets recipes write affine expressions over a function's values, and know the
/// range of each, before there is a map to put them in.
class Indices {
public:
  explicit Indices(MLIRContext &context) : context(context) {}

  /// Stands for `value`, whose range must be known. It is a symbol if it may be
  /// one, unless `asDimension`.
  AffineExpr term(Value value, bool asDimension = false);
  AffineExpr number(int64_t value) const;

  /// The value that `expr` stands for, if it is a bare term.
  Value valueOf(AffineExpr expr) const;
  /// A map of `exprs` over just the values that they mention.
  BoundMap bind(ArrayRef<AffineExpr> exprs) const;
  /// Whether affine loops, conditions and accesses may take `exprs`.
  bool suitAffineOps(ArrayRef<AffineExpr> exprs) const;

  /// Records a range that the ops alone do not show.
  void assume(Value value, Interval range) { assumed[value] = range; }
  /// Nothing if `value` is not an index, or may be large.
  std::optional<Interval> rangeOf(Value value) const;
  /// Divisors are taken to be positive, as they are wherever it is defined.
  Interval rangeOf(AffineExpr expr) const;

private:
  std::optional<Interval> deduce(Value value) const;
  /// The range of the least or the greatest result of `map`.
  std::optional<Interval> rangeOf(AffineMap map, ValueRange operands,
                                  bool least) const;

  MLIRContext &context;
  /// Dimension N and symbol N both stand for element N.
  SmallVector<Value> terms;
  DenseMap<Value, Interval> assumed;
};

} // namespace passfuzz::dialects::loops

#endif // PASSFUZZ_DIALECTS_AFFINE_GENERATOR_INDICES_H
