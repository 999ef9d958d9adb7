//===- Shapes.h - What tensors, vectors and memrefs share -------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_COMMON_SHAPES_H
#define PASSFUZZ_DIALECTS_COMMON_SHAPES_H

#include "dialects/common/Meanings.h"

#include "mlir/Dialect/Utils/ReshapeOpsUtils.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

namespace passfuzz::dialects::common {

using Index = ArrayRef<int64_t>;

/// A scalar has the shape of rank 0.
ArrayRef<int64_t> shapeOf(const Datum &datum);

/// The elements of a tensor, or a scalar as the only one.
ArrayRef<Scalar> elementsOf(const Datum &datum);

/// `statics`, with each `kDynamic` replaced by the next of `dynamics`.
FailureOr<Dims> resolve(Interpreter &in, Operation *op,
                        ArrayRef<int64_t> statics, ValueRange dynamics);
/// The same for a shape, in which a negative size is undefined.
FailureOr<Dims> resolveShape(Interpreter &in, Operation *op,
                             ArrayRef<int64_t> statics, ValueRange dynamics);

LogicalResult checkSameShape(Interpreter &in, Operation *op,
                             ArrayRef<int64_t> a, ArrayRef<int64_t> b);
/// Succeeds if `to` has no negative size and as many elements as `from`.
LogicalResult checkSameCount(Interpreter &in, Operation *op,
                             ArrayRef<int64_t> from, ArrayRef<int64_t> to);

FailureOr<Tensor> filled(Interpreter &in, Operation *op, ScalarType type,
                         ArrayRef<int64_t> shape, const Scalar &value);
/// A tensor for the result of `op`, with `element(index)` at each index.
FailureOr<Tensor> tabulate(Interpreter &in, Operation *op,
                           ArrayRef<int64_t> shape,
                           function_ref<FailureOr<Scalar>(Index)> element);
/// A copy of `source`, counted against the limits, in a shape that must hold as
/// many elements.
FailureOr<Tensor> reshaped(Interpreter &in, Operation *op, const Tensor &source,
                           ArrayRef<int64_t> shape);
/// A copy of `source` to change, counted against the limits.
FailureOr<Tensor> updatable(Interpreter &in, Operation *op,
                            const Tensor &source);

/// One element of a tensor or memref, with its bounds checked.
FailureOr<Scalar> loadElement(Interpreter &in, Operation *op,
                              const Datum &source, Index index);

/// The shape in which each group of dimensions of `shape` is one.
Dims collapse(ArrayRef<int64_t> shape, ArrayRef<ReassociationIndices> groups);

/// A strided box inside a tensor, a vector or a memref.
struct Slice {
  Dims offsets, sizes, strides;
  /// The dimensions that rank reduction leaves.
  Dims kept;

  /// The entries of `perDimension` for the kept dimensions.
  Dims reduce(ArrayRef<int64_t> perDimension) const;
  /// Visits each element with its row-major position in the slice and in
  /// `whole`, the shape that the slice is cut from.
  void
  forEach(ArrayRef<int64_t> whole,
          function_ref<void(int64_t inSlice, int64_t inWhole)> visit) const;
  FailureOr<Tensor> extract(Interpreter &in, Operation *op,
                            const Tensor &whole) const;
  void insert(ArrayRef<Scalar> part, Tensor &whole) const;
};

/// The slice of the shape `whole` that `op` names, which must be in bounds.
/// `part` is the static type of the slice.
FailureOr<Slice> resolveSlice(Interpreter &in,
                              OffsetSizeAndStrideOpInterface op,
                              ArrayRef<int64_t> whole, ShapedType part);

/// Whether some cell is in both views.
bool overlap(const MemRef &a, const MemRef &b);
/// Whether both views give each index the same cell.
bool coincide(const MemRef &a, const MemRef &b);

// The handlers that tensor and memref have in common.
LogicalResult dim(Interpreter &in, Operation *op);
LogicalResult rank(Interpreter &in, Operation *op);

} // namespace passfuzz::dialects::common

#endif // PASSFUZZ_DIALECTS_COMMON_SHAPES_H
