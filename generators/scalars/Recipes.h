//===- Recipes.h - What the scalar recipes share ----------------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_SCALARS_RECIPES_H
#define PASSFUZZ_GENERATORS_SCALARS_RECIPES_H

#include "generators/Scalars.h"
#include "passfuzz/semantics/Scalar.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/TypeUtilities.h"

namespace passfuzz::scalars {

struct Recipe {
  /// The name of the op, for a recipe of one op.
  StringRef name;
  double weight;
  /// Gives null, and writes nothing, if `type` does not suit it.
  Value (*build)(Scalars &s, StringRef name, Type type);
};

/// Recipes by the element type of their result.
struct Family {
  ArrayRef<Recipe> booleans, integers, floats;
};

/// Defined in the files of the same names.
Family singleOps();
Family chains();

// These look at the elements of a vector.
inline unsigned widthOf(Type type) { return ScalarType::of(type)->width; }
inline bool isIndex(Type type) { return getElementTypeOrSelf(type).isIndex(); }
inline bool isFloat(Type type) { return getElementTypeOrSelf(type).isFloat(); }

/// `element`, in the shape of `type`.
inline Type shapedLike(Type type, Type element) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.clone(element) : element;
}

inline Type integerLike(Scalars &s, Type type, unsigned width) {
  return shapedLike(type, s.builder.getIntegerType(width));
}

/// A value from outside if there is one. Tame inputs are small and positive,
/// which suits every op; computed values may be anything.
Value tame(Scalars &s, Type type);
/// A variable, or now and then an integer with a bounded range.
Value subject(Scalars &s, Type type, Value other = {});
/// Two operands, of which the first is seldom constant.
SmallVector<Value, 2> operandPair(Scalars &s, Type type);
/// Often next to a power of two, where a narrower type stops holding a value.
int64_t drawLimit(Scalars &s, Type type);

/// A comparison by any predicate.
Value compare(Scalars &s, Value left, Value right);
/// Sets the flags of the op that defines `value`.
Value withFlags(Value value, arith::IntegerOverflowFlags flags);

} // namespace passfuzz::scalars

#endif // PASSFUZZ_GENERATORS_SCALARS_RECIPES_H
