//===- Memory.h - Contiguous vectors in memory ------------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_VECTOR_MEMORY_H
#define PASSFUZZ_DIALECTS_VECTOR_MEMORY_H

#include "dialects/common/Shapes.h"
#include "dialects/vector/Families.h"

namespace passfuzz::dialects::vector {

/// The contiguous vector of `op`'s result type that starts at `start`. A lane
/// out of bounds is poison.
FailureOr<Tensor> loadVector(Interpreter &in, Operation *op, const MemRef &view,
                             common::Index start);
LogicalResult storeVector(Interpreter &in, Operation *op, const MemRef &view,
                          common::Index start, const Tensor &vector);

} // namespace passfuzz::dialects::vector

#endif // PASSFUZZ_DIALECTS_VECTOR_MEMORY_H
