//===- Reading.h - Affine expressions as a file spells them -----*- C++ -*-===//

#ifndef PASSFUZZ_ANALYSES_ALGEBRA_READING_H
#define PASSFUZZ_ANALYSES_ALGEBRA_READING_H

#include "analyses/algebra/Tree.h"

namespace passfuzz::analyses {

/// One expression of a text, read without MLIR.
struct WrittenExpression {
  Tree tree;
  unsigned dims, symbols;
  /// As it stands, but with `d0` and `s0` for the names of its variables.
  std::string spelling;
  size_t line;
};

/// Those in the maps and sets of `text`, and in the subscripts and bounds of
/// its affine ops, that have an operator.
std::vector<WrittenExpression> findExpressions(StringRef text);

/// What MLIR's parser makes of `spelling`; null if it refuses it.
AffineExpr parseWithMlir(StringRef spelling, unsigned dims, unsigned symbols,
                         MLIRContext *context);

/// A function with this attribute, a string, has `affine-algebra` check how
/// MLIR reads the maps in it.
constexpr StringLiteral spellingName = "passfuzz.spelling";

struct MisreadMap {
  size_t line;
  /// Its function `entryName` computes the expression one operator at a time,
  /// so `affine-algebra` finds the fault in it.
  std::string program;
};

/// The expressions of `text` to which MLIR's parser gives another value.
std::vector<MisreadMap> findMisreadMaps(StringRef text, MLIRContext &context);

} // namespace passfuzz::analyses

#endif // PASSFUZZ_ANALYSES_ALGEBRA_READING_H
