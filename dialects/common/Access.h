//===- Access.h - Affine maps and accesses of many elements -----*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_COMMON_ACCESS_H
#define PASSFUZZ_DIALECTS_COMMON_ACCESS_H

#include "dialects/common/Shapes.h"

#include "mlir/IR/AffineMap.h"

namespace passfuzz::core {

/// The results of `map`, which must all be exact, at a point.
FailureOr<Dims> applyMap(Interpreter &in, Operation *op, AffineMap map,
                         ArrayRef<Scalar> point);

/// The contiguous vector of `op`'s result type that starts at `start`. A lane
/// out of bounds is poison.
FailureOr<Tensor> loadVector(Interpreter &in, Operation *op, const MemRef &view,
                             Index start);
LogicalResult storeVector(Interpreter &in, Operation *op, const MemRef &view,
                          Index start, const Tensor &vector);

/// Carries out an affine.dma_start or memref.dma_start at once.
struct DirectTransfer {
  Value source, target;
  Dims sourceStart, targetStart;
  /// The last two are null unless it is strided.
  Value count, stride, countPerStride;

  LogicalResult run(Interpreter &in, Operation *op) const;
};

} // namespace passfuzz::core

#endif // PASSFUZZ_DIALECTS_COMMON_ACCESS_H
