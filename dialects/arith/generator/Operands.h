//===- Operands.h - Operands for the scalar recipes -------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_ARITH_GENERATOR_OPERANDS_H
#define PASSFUZZ_DIALECTS_ARITH_GENERATOR_OPERANDS_H

#include "dialects/arith/generator/ScalarWriter.h"
#include "passfuzz/semantics/Scalar.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/TypeUtilities.h"

namespace passfuzz::dialects::scalars {

// These look at the elements of a vector.
inline unsigned widthOf(Type type) { return ScalarType::of(type)->width; }
inline bool isIndex(Type type) { return getElementTypeOrSelf(type).isIndex(); }
inline bool isFloat(Type type) { return getElementTypeOrSelf(type).isFloat(); }

/// `element`, in the shape of `type`.
inline Type shapedLike(Type type, Type element) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.clone(element) : element;
}

inline Type integerLike(ScalarWriter &s, Type type, unsigned width) {
  return shapedLike(type, s.builder.getIntegerType(width));
}

/// A value from outside if there is one. Tame inputs are small and positive,
/// which suits every op; computed values may be anything.
Value tame(ScalarWriter &s, Type type);
/// A variable, or now and then an integer with a bounded range.
Value subject(ScalarWriter &s, Type type, Value other = {});
/// Two operands, of which the first is seldom constant.
SmallVector<Value, 2> operandPair(ScalarWriter &s, Type type);
/// Often next to a power of two, where a narrower type stops holding a value.
int64_t drawLimit(ScalarWriter &s, Type type);

// Recipes for the op `name`, with operands of its result's type.
Value unary(ScalarWriter &s, StringRef name, Type type);
Value binary(ScalarWriter &s, StringRef name, Type type);
Value ternary(ScalarWriter &s, StringRef name, Type type);

/// A comparison by any predicate.
Value compare(ScalarWriter &s, Value left, Value right);
/// Sets the flags of the op that defines `value`.
Value withFlags(Value value, arith::IntegerOverflowFlags flags);

} // namespace passfuzz::dialects::scalars

#endif // PASSFUZZ_DIALECTS_ARITH_GENERATOR_OPERANDS_H
