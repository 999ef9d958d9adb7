//===- Window.h - A kernel that slides over an image ------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_TOSA_WINDOW_H
#define PASSFUZZ_DIALECTS_TOSA_WINDOW_H

#include "dialects/tosa/Step.h"

namespace passfuzz::dialects::tosa {

/// The geometry of a convolution or a pool. Each list has an entry per spatial
/// dimension; `pad` has two.
struct Window {
  ArrayRef<int64_t> input, kernel, stride, pad, dilation;

  /// The spatial sizes of the result, if the geometry is valid.
  FailureOr<Dims> outputSizes(const Step &step) const {
    if (failed(step.requireWithin("kernel size", kernel, 1)) ||
        failed(step.requireWithin("stride", stride, 1)) ||
        failed(step.requireWithin("dilation", dilation, 1)) ||
        failed(step.requireWithin("padding", pad, 0)))
      return failure();
    Dims sizes;
    for (size_t d = 0; d < input.size(); ++d) {
      int64_t padded = input[d] + pad[2 * d] + pad[2 * d + 1];
      int64_t span = (kernel[d] - 1) * dilation[d] + 1;
      if (span > padded)
        return step.undefined(
            "a kernel that spans {0} exceeds the padded size {1}", span,
            padded);
      if ((padded - span) % stride[d] != 0)
        return step.undefined(
            "stride {0} does not divide the kernel's travel {1}", stride[d],
            padded - span);
      sizes.push_back((padded - span) / stride[d] + 1);
    }
    return sizes;
  }

  /// Where the kernel's element `tap` falls for `output`, along dimension `d`.
  int64_t position(size_t d, int64_t output, int64_t tap) const {
    return output * stride[d] - pad[2 * d] + tap * dilation[d];
  }
};

} // namespace passfuzz::dialects::tosa

#endif // PASSFUZZ_DIALECTS_TOSA_WINDOW_H
