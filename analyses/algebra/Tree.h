//===- Tree.h - Affine expressions of our own -------------------*- C++ -*-===//
//
// MLIR simplifies an expression as it builds it. These trees stay as they are
// written, and have an evaluator that shares nothing with MLIR's.
//
//===----------------------------------------------------------------------===//

#ifndef PASSFUZZ_ANALYSES_ALGEBRA_TREE_H
#define PASSFUZZ_ANALYSES_ALGEBRA_TREE_H

#include "passfuzz/support/Basics.h"

#include "mlir/IR/AffineExpr.h"

namespace passfuzz::analyses {

struct Node;
using Tree = std::shared_ptr<const Node>;

struct Node {
  AffineExprKind kind;
  /// Of a constant, or the position of a dimension or a symbol.
  int64_t value = 0;
  Tree lhs, rhs;
  /// With each shared node counted as often as it is used; saturating.
  unsigned size = 1;
  bool hasDims = false, hasSymbols = false;
  /// It multiplies or divides only by constants.
  bool isPure = true;

  bool isLeaf() const { return !lhs; }
  bool isConstant() const { return !hasDims && !hasSymbols; }
};

Tree makeLeaf(AffineExprKind kind, int64_t value);
inline Tree makeConstant(int64_t value) {
  return makeLeaf(AffineExprKind::Constant, value);
}
Tree makeNode(AffineExprKind kind, Tree lhs, Tree rhs);

/// Whether MLIR allows `kind` on these operands.
bool isAffine(AffineExprKind kind, const Tree &lhs, const Tree &rhs);

/// `expr`, with `leaf` of each of its dimensions and symbols.
Tree treeOf(AffineExpr expr, function_ref<Tree(AffineExpr)> leaf);

/// What MLIR's operators make of `tree`.
AffineExpr build(const Tree &tree, MLIRContext *context);

/// "mod", or "+".
StringRef spellingOf(AffineExprKind kind);
/// In MLIR's syntax, with parentheses around each operand that has operands.
std::string print(const Tree &tree);
/// `affine_map<...>` with `expression` for its result.
std::string printMap(StringRef expression, unsigned dims, unsigned symbols);

struct Number {
  enum State : uint8_t { Known, Overflows, BadDivisor };
  int64_t value = 0;
  State state = Known;

  bool isKnown() const { return state == Known; }
};

/// `point` holds the `dims` dimensions, and then the symbols.
Number evaluate(const Tree &tree, ArrayRef<int64_t> point, unsigned dims);
Number evaluate(AffineExpr expr, ArrayRef<int64_t> point, unsigned dims);

} // namespace passfuzz::analyses

#endif // PASSFUZZ_ANALYSES_ALGEBRA_TREE_H
