//===- Formula.h - The maps and sets of affine ops, for editing -*- C++ -*-===//

#ifndef PASSFUZZ_MUTATORS_FORMULA_H
#define PASSFUZZ_MUTATORS_FORMULA_H

#include "passfuzz/support/Basics.h"

#include "mlir/IR/AffineExpr.h"

namespace passfuzz {

/// A copy of one affine map or integer set of an op, with its operands.
struct Formula {
  Operation *op;
  StringAttr name;
  /// The results of the map, or the constraints of the set.
  SmallVector<AffineExpr> exprs;
  /// For a set, whether each constraint is an equality; empty for a map.
  SmallVector<bool> equalities;
  SmallVector<Value> dims, symbols;

  /// Whether the op takes any positive number of `exprs`.
  bool isVariadic() const;

  /// Writes this back to the op, without the operands that it no longer uses.
  void store() const;
};

/// Empty unless `op` is of the affine dialect.
SmallVector<Formula, 2> formulasOf(Operation *op);

/// `expr` and all its sub-expressions, parents first.
SmallVector<AffineExpr> nodesOf(AffineExpr expr);

/// `lhs kind rhs`, or null if that is not semi-affine or divides by a constant
/// that is not positive.
AffineExpr combineExprs(AffineExprKind kind, AffineExpr lhs, AffineExpr rhs);

/// `expr` with `replacement` at position `node` of `nodesOf`; null as above.
AffineExpr replaceNode(AffineExpr expr, size_t node, AffineExpr replacement);

} // namespace passfuzz

#endif // PASSFUZZ_MUTATORS_FORMULA_H
