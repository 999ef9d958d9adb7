//===- StridedBuffer.h - A constant buffer with gaps ------------*- C++ -*-===//

#ifndef PASSFUZZ_STRIDEDBUFFER_H
#define PASSFUZZ_STRIDEDBUFFER_H

#include "passfuzz/semantics/Datum.h"

#include "mlir/IR/Builders.h"

namespace passfuzz {

/// Writes a buffer with the strides and the offset that `layout` chooses for an
/// argument of `type`: see `Environment`. Gives null if it cannot.
struct StridedBufferWriter {
  Value (*write)(OpBuilder &builder, Type type, const Tensor &contents,
                 uint64_t layout);
};

} // namespace passfuzz

#endif // PASSFUZZ_STRIDEDBUFFER_H
