//===- Ops.h - TOSA ops that several recipes write --------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_TOSA_OPS_H
#define PASSFUZZ_DIALECTS_TOSA_OPS_H

#include "dialects/tosa/GraphWriter.h"

namespace passfuzz::dialects::tosa {

// ElementwiseBinary.cpp.

/// The shape to which `operands` broadcast.
Dims broadcastShape(const GraphWriter &graph, ArrayRef<Value> operands);
/// A broadcasting op that needs no attribute.
Value binary(GraphWriter &graph, StringRef name, Value a, Value b);
Value compare(GraphWriter &graph, StringRef name, Value a, Value b);
Value select(GraphWriter &graph, Value condition, Value a, Value b);

// ElementwiseUnary.cpp.

Value clamp(GraphWriter &graph, Value x, Scalar low, Scalar high);

// Conversion.cpp.

Value convert(GraphWriter &graph, Value x, Type element);

// Quantization.cpp.

/// A zero point for `x`. It is zero unless `x` is of i8.
Scalar drawZeroPoint(GraphWriter &graph, Value x);
/// `x`, rescaled or cast if it is of i48, which no other op takes.
Value leaveAccumulator(GraphWriter &graph, Value x);

// Layout.cpp.

using Permutation = SmallVector<int32_t>;
Permutation drawPermutation(GraphWriter &graph, int64_t rank);
Permutation inverseOf(ArrayRef<int32_t> permutation);
Dims permuted(ArrayRef<int64_t> shape, ArrayRef<int32_t> permutation);
/// A shape of `rank` dimensions, at least one, and `count` elements.
Dims drawFactors(GraphWriter &graph, int64_t count, int64_t rank);

Value transpose(GraphWriter &graph, Value x, ArrayRef<int32_t> permutation);
Value reshape(GraphWriter &graph, Value x, ArrayRef<int64_t> shape);
Value slice(GraphWriter &graph, Value x, ArrayRef<int64_t> start,
            ArrayRef<int64_t> size);
/// `padding` holds the amounts before and after each dimension in turn.
Value pad(GraphWriter &graph, Value x, ArrayRef<int64_t> padding,
          Scalar filler);
Dims drawPadding(GraphWriter &graph, Value x);

// Pooling.cpp.

/// How a kernel slides over the spatial dimensions of an NHWC or NDHWC tensor.
struct DrawnWindow {
  Dims kernel, stride, dilation, padding;
  /// The input's shape, with the spatial sizes of the output.
  Dims output;
};
enum class WindowKind : uint8_t { Pool, Convolution };
DrawnWindow drawWindow(GraphWriter &graph, Value x, WindowKind kind);

} // namespace passfuzz::dialects::tosa

#endif // PASSFUZZ_DIALECTS_TOSA_OPS_H
