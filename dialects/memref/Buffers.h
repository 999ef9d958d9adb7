//===- Buffers.h - What the recipes of local buffers share ------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_MEMREF_BUFFERS_H
#define PASSFUZZ_DIALECTS_MEMREF_BUFFERS_H

#include "dialects/affine/generator/Loops.h"
#include "dialects/memref/Families.h"
#include "dialects/memref/Features.h"

namespace passfuzz::dialects::memref {

using loops::Array;
using loops::LoopWriter;

/// The alignment that an allocation asks for, which is mostly none.
IntegerAttr drawAlignment(LoopWriter &w);
/// `buffer`, with the promise that it has `alignment`, if that is not null.
Value assumeAligned(LoopWriter &w, Value buffer, IntegerAttr alignment);
/// A buffer with no contents yet, whose type may leave any of its sizes
/// dynamic.
Array allocateArray(LoopWriter &w, ArrayRef<int64_t> shape, bool onStack);
/// Writes a statement or two that are likely to use `array`.
void workOn(LoopWriter &w, const Array &array);
/// Offers a value that depends on every element of the 1-D `array`.
void summarize(LoopWriter &w, const Array &array);
/// Whether a recipe is to free the buffers that it allocates.
bool wantsFrees(LoopWriter &w);
/// Frees `array` if it is a new buffer on the heap, and `wantsFrees`.
void maybeFree(LoopWriter &w, const Array &array);

} // namespace passfuzz::dialects::memref

#endif // PASSFUZZ_DIALECTS_MEMREF_BUFFERS_H
