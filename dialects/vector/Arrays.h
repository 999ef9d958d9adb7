//===- Arrays.h - Memrefs and tensors for vectors to access -----*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_VECTOR_ARRAYS_H
#define PASSFUZZ_DIALECTS_VECTOR_ARRAYS_H

#include "dialects/vector/VectorWriter.h"

namespace passfuzz::dialects::vector {

/// What an op needs of the array that it accesses.
struct ArrayNeeds {
  Type element;
  /// The least size of each dimension.
  Dims shape;
  bool isTensor = false;
  /// It may be no larger than `shape`.
  bool isExact = false;
  /// The elements of a row must lie side by side.
  bool needsUnitStride = false;
};

/// An earlier array, or a new one, all of whose elements have been written.
Array drawArray(VectorWriter &w, const ArrayNeeds &needs);

/// A new argument whose last sizes are dynamic. All that is known of those is
/// that they are at least 1.
Array addArrayOfAnySize(VectorWriter &w, const ArrayNeeds &needs);

/// Another value for the same memory, which a pass may take for other memory.
/// A tensor stays as it is.
Array aliasOf(VectorWriter &w, const Array &array);

/// Makes `tensor`, an updated copy of `old`, an array and a likely result.
Array offerUpdated(VectorWriter &w, const Array &old, Value tensor);

/// An array, and subscripts at which a block fits into it.
struct Place {
  Array array;
  SmallVector<Value> subscripts;
};

/// A place with unit strides for a block of `axes`, at any `vscale` up to 4.
Place drawPlace(VectorWriter &w, ArrayRef<Axis> axes, Type element,
                bool isTensor = false);

} // namespace passfuzz::dialects::vector

#endif // PASSFUZZ_DIALECTS_VECTOR_ARRAYS_H
