//===- Transfer.h - Writing transfers, for recipes to chain -----*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_VECTOR_TRANSFER_H
#define PASSFUZZ_DIALECTS_VECTOR_TRANSFER_H

#include "dialects/vector/Arrays.h"

namespace passfuzz::dialects::vector {

/// Where a vector is read or written. Any number of ops can use one.
struct Transfer {
  /// It has no broadcast dimension unless it is `onlyRead`.
  static Transfer draw(VectorWriter &w, VectorType type, bool onlyRead = false);

  /// Draws the subscripts again, for the present array.
  void place(VectorWriter &w);

  /// Each op may get a mask of its own.
  Value read(VectorWriter &w) const;
  /// If `array` is a tensor, it becomes the result.
  void write(VectorWriter &w, Value vector);

  VectorType type;
  Array array;
  AffineMap map;
  SmallVector<Value> subscripts;
  SmallVector<bool> inBounds;
  /// Whether a mask, and not `inBounds`, keeps the lanes inside the array.
  bool masksOverhang = false;
};

} // namespace passfuzz::dialects::vector

#endif // PASSFUZZ_DIALECTS_VECTOR_TRANSFER_H
