//===- Ops.h - TOSA ops that several recipes write --------------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_TOSA_OPS_H
#define PASSFUZZ_GENERATORS_TOSA_OPS_H

#include "generators/tosa/Graph.h"

namespace passfuzz::tosagen {

// ElementwiseBinary.cpp.

/// The shape to which `operands` broadcast.
Dims broadcastShape(const Graph &graph, ArrayRef<Value> operands);
/// A broadcasting op that needs no attribute.
Value binary(Graph &graph, StringRef name, Value a, Value b);
Value compare(Graph &graph, StringRef name, Value a, Value b);
Value select(Graph &graph, Value condition, Value a, Value b);

// ElementwiseUnary.cpp.

Value clamp(Graph &graph, Value x, Scalar low, Scalar high);

// Conversion.cpp.

Value convert(Graph &graph, Value x, Type element);

// Quantization.cpp.

/// A zero point for `x`. It is zero unless `x` is of i8.
Scalar drawZeroPoint(Graph &graph, Value x);
/// `x`, rescaled or cast if it is of i48, which no other op takes.
Value leaveAccumulator(Graph &graph, Value x);

// Layout.cpp.

using Permutation = SmallVector<int32_t>;
Permutation drawPermutation(Graph &graph, int64_t rank);
Permutation inverseOf(ArrayRef<int32_t> permutation);
Dims permuted(ArrayRef<int64_t> shape, ArrayRef<int32_t> permutation);
/// A shape of `rank` dimensions, at least one, and `count` elements.
Dims drawFactors(Graph &graph, int64_t count, int64_t rank);

Value transpose(Graph &graph, Value x, ArrayRef<int32_t> permutation);
Value reshape(Graph &graph, Value x, ArrayRef<int64_t> shape);
Value slice(Graph &graph, Value x, ArrayRef<int64_t> start,
            ArrayRef<int64_t> size);
/// `padding` holds the amounts before and after each dimension in turn.
Value pad(Graph &graph, Value x, ArrayRef<int64_t> padding, Scalar filler);
Dims drawPadding(Graph &graph, Value x);

// Pooling.cpp.

/// How a kernel slides over the spatial dimensions of an NHWC or NDHWC tensor.
struct Window {
  Dims kernel, stride, dilation, padding;
  /// The input's shape, with the spatial sizes of the output.
  Dims output;
};
enum class WindowKind : uint8_t { Pool, Convolution };
Window drawWindow(Graph &graph, Value x, WindowKind kind);

} // namespace passfuzz::tosagen

#endif // PASSFUZZ_GENERATORS_TOSA_OPS_H
