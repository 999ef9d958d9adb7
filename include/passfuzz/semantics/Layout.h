//===- Layout.h - Where the elements of a new buffer lie --------*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_LAYOUT_H
#define PASSFUZZ_SEMANTICS_LAYOUT_H

#include "passfuzz/semantics/Datum.h"

namespace passfuzz {

/// The element type of `type`; for a memref of vectors, that of their lanes.
std::optional<ScalarType> laneTypeOf(Type type);

/// The dimensions that the vectors in a memref add to its own; none otherwise.
ArrayRef<int64_t> laneShapeOf(Type type);

/// Whether `type` leaves its caller to choose a stride or the offset.
bool hasDynamicLayout(Type type);

/// `type` with its offset and its strides left to the caller, but for the last
/// stride if it `keepsRows`.
MemRefType withDynamicLayout(MemRefType type, bool keepsRows);

/// Whether each stride clears all shorter ones, so that no elements overlap.
bool areNested(ArrayRef<int64_t> strides, ArrayRef<int64_t> shape);

/// Whether each element of `shape` is known to have a place of its own, as a
/// layout "must avoid internal aliasing". It may try every element.
bool separatesElements(ArrayRef<int64_t> strides, ArrayRef<int64_t> shape);
bool separatesElements(AffineMap map, ArrayRef<int64_t> shape);

/// Gives each dynamic stride and offset a value for a buffer of `shape`, and
/// returns the number of elements from the first to the last. With a `seed` of
/// 0 the elements are as close as they can be.
int64_t chooseLayout(ArrayRef<int64_t> shape, uint64_t seed, Dims &strides,
                     int64_t &offset);

/// A seed for which the offset is 1, and each dimension has a gap of 1.
constexpr uint64_t layoutWithGaps = 1 + 7 * (1 + 3 + 9 + 27);

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_LAYOUT_H
