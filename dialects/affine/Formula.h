//===- Formula.h - The maps and sets of affine ops --------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_AFFINE_FORMULA_H
#define PASSFUZZ_DIALECTS_AFFINE_FORMULA_H

#include "dialects/affine/Families.h"
#include "dialects/common/Reduction.h"
#include "passfuzz/Editing.h"

namespace passfuzz::dialects::affine {

/// The values of a map's operands.
using Point = SmallVector<Scalar, 8>;
Point pointOf(Interpreter &in, ValueRange operands);

/// The least (`mins`) or greatest (`maxs`) result of `map`.
FailureOr<Scalar> extreme(Interpreter &in, Operation *op,
                          common::Combiner which, AffineMap map,
                          ValueRange operands);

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

SmallVector<Formula, 2> formulasOf(Operation *op);

/// Changes a term of one formula of `op`. False if that came out ill-formed.
bool changeFormula(Operation *op, Mutation &mutation);

void offerSimplerFormulas(Operation *op, Edits &edits);
Cost costOfFormulas(Operation *op);

/// The weight of an affine wrapper: high only where there are affine ops.
inline double wrapperWeight(ModuleOp module) {
  return edit::usesDialect(module, "affine") ? 6 : 0.1;
}

/// No pass bufferizes an affine op that gives a tensor.
inline bool canWrap(Operation *op) {
  return llvm::none_of(op->getResultTypes(), llvm::IsaPred<TensorType>);
}

} // namespace passfuzz::dialects::affine

#endif // PASSFUZZ_DIALECTS_AFFINE_FORMULA_H
