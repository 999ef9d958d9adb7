//===- Fitting.h - Giving an operand another shape --------------*- C++ -*-===//
//-*-===//

#ifndef PASSFUZZ_DIALECTS_LINALG_GENERATOR_FITTING_H
#define PASSFUZZ_DIALECTS_LINALG_GENERATOR_FITTING_H

#include "passfuzz/Editing.h"

namespace passfuzz::dialects::tensors {

/// Makes a tensor operand agree with the static sizes of `shape`, by replacing
/// it with an empty tensor or a constant. While shrinking `shrunk`, an argument
/// that nothing else uses changes its type instead, and the input follows.
LogicalResult fitOperand(OpOperand &use, ArrayRef<int64_t> shape,
                         Case *shrunk = nullptr);

/// Takes entry `axis` out of each of the `DenseI64ArrayAttr`s `names` of `op`.
/// Fails if one of them is dynamic.
LogicalResult dropEntries(Operation *op, ArrayRef<StringRef> names,
                          int64_t axis);

} // namespace passfuzz::dialects::tensors

#endif // PASSFUZZ_DIALECTS_LINALG_GENERATOR_FITTING_H
