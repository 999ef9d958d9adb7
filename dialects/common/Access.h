//===- Access.h - Affine maps and accesses of many elements -----*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_COMMON_ACCESS_H
#define PASSFUZZ_DIALECTS_COMMON_ACCESS_H

#include "dialects/common/Shapes.h"

#include "mlir/IR/AffineMap.h"

namespace passfuzz::dialects::common {

/// One operator of an affine expression.
FailureOr<Scalar> applyOperator(Interpreter &in, Operation *op,
                                AffineExprKind kind, const Scalar &lhs,
                                const Scalar &rhs);

/// `point` holds the `dims` dimensions, and then the symbols.
FailureOr<Scalar> evaluate(Interpreter &in, Operation *op, AffineExpr expr,
                           ArrayRef<Scalar> point, unsigned dims);
/// The same for expressions whose values must be exact.
FailureOr<Dims> evaluateExactly(Interpreter &in, Operation *op,
                                ArrayRef<AffineExpr> exprs,
                                ArrayRef<Scalar> point, unsigned dims);

/// The results of `map`, which must all be exact, at a point.
FailureOr<Dims> applyMap(Interpreter &in, Operation *op, AffineMap map,
                         ArrayRef<Scalar> point);

/// Carries out an affine.dma_start or memref.dma_start at once.
struct DirectTransfer {
  Value source, target;
  Dims sourceStart, targetStart;
  /// The last two are null unless it is strided.
  Value count, stride, countPerStride;

  LogicalResult run(Interpreter &in, Operation *op) const;
};

} // namespace passfuzz::dialects::common

#endif // PASSFUZZ_DIALECTS_COMMON_ACCESS_H
