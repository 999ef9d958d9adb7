//===- DirectTransfer.cpp - Direct memory access --------------------------===//

#include "dialects/common/Access.h"

namespace passfuzz::dialects::common {

/// The cells of a view's buffer as one row, from the one at `start`.
static FailureOr<MemRef> rowFrom(Interpreter &in, Operation *op,
                                 const MemRef &view, Index start) {
  // The lanes of a memref of vectors start at 0.
  if (failed(in.checkBounds(op, start, view.shape)))
    return failure();
  uint64_t first = view.offset;
  for (auto [subscript, stride] : llvm::zip(start, view.strides))
    first += uint64_t(subscript) * stride;
  return MemRef{view.buffer, view.type, int64_t(first), {INT64_MAX}, {1}};
}

LogicalResult DirectTransfer::run(Interpreter &in, Operation *op) const {
  auto spaceOf = [](Value memRef) {
    return dyn_cast_or_null<IntegerAttr>(
        cast<MemRefType>(memRef.getType()).getMemorySpace());
  };
  int64_t sourceSpace = spaceOf(source) ? spaceOf(source).getInt() : 0;
  int64_t targetSpace = spaceOf(target) ? spaceOf(target).getInt() : 0;
  Type element = getElementTypeOrSelf(source);
  if (element != getElementTypeOrSelf(target) &&
      (holdsVectors(source.getType()) || holdsVectors(target.getType()) ||
       typeOf(source) != typeOf(target)))
    return in.unsupported(op, "its elements change their type");
  int64_t lanes = isa<VectorType>(element)
                      ? elementCount(in.shapeOf(cast<VectorType>(element)))
                      : 1;
  // The stride applies to the slower space, which has the lower number.
  if (stride && sourceSpace == targetSpace)
    return in.undecided(op, "dma-one-space",
                        "neither memory space is the slower one");

  FailureOr<int64_t> total = in.concrete(op, in.scalar(count));
  FailureOr<Dims> chunking = Dims{1, 1};
  if (stride)
    chunking = in.concrete(op, ValueRange{stride, countPerStride});
  if (failed(total) || failed(chunking))
    return failure();
  if (*total <= 0)
    return success();
  int64_t pitch = chunking->front(), chunk = chunking->back();
  if (chunk <= 0)
    return in.undefined(op, "it moves " + Twine(chunk) + " elements a stride");
  FailureOr<MemRef> from, to;
  if (failed(from = rowFrom(in, op, in.memRef(source), sourceStart)) ||
      failed(to = rowFrom(in, op, in.memRef(target), targetStart)))
    return failure();
  for (int64_t i = 0; i / lanes < *total; ++i) {
    auto strided =
        int64_t((Wide(i / lanes / chunk) * pitch + i / lanes % chunk) * lanes +
                i % lanes);
    bool gathers = sourceSpace < targetSpace;
    FailureOr<Scalar> value =
        in.memory().load(op, *from, gathers ? strided : i);
    if (failed(value) || failed(in.charge(op, 1)) ||
        failed(in.memory().store(op, *to, gathers ? i : strided, *value)))
      return failure();
  }
  return success();
}

} // namespace passfuzz::dialects::common
