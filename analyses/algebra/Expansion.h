//===- Expansion.h - A map with the maps that feed it -----------*- C++ -*-===//

#ifndef PASSFUZZ_ANALYSES_ALGEBRA_EXPANSION_H
#define PASSFUZZ_ANALYSES_ALGEBRA_EXPANSION_H

#include "analyses/algebra/Tree.h"

#include "llvm/ADT/SetVector.h"

namespace passfuzz::analyses {

/// The expressions of one map or set, as trees over the values that are no
/// results of an affine.apply.
struct Formula {
  Formula(Operation *op, AffineMap map, ValueRange operands);

  Tree expand(AffineExpr expr, unsigned mapDims, ValueRange values,
              bool asSymbol);
  /// The position in a point of a value among `dims` or `symbols`.
  std::optional<size_t> positionOf(Value value) const;

  Operation *op;
  AffineMap map;
  SmallVector<Value> operands;
  llvm::SetVector<Value> dims, symbols;
  std::vector<Tree> trees;
  /// Bounds the size of the trees, in which a value counts at each use.
  int appliesLeft = 48;
};

} // namespace passfuzz::analyses

#endif // PASSFUZZ_ANALYSES_ALGEBRA_EXPANSION_H
