//===- Metadata.h - What an access says of itself ---------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_LLVM_METADATA_H
#define PASSFUZZ_DIALECTS_LLVM_METADATA_H

#include "dialects/llvm/Pointers.h"

namespace passfuzz::dialects::llvmir {

/// Holds an access of `op`, which has been made, to its alias scopes and its
/// TBAA tag, and to what is invariant. A volatile one is an event of the run.
LogicalResult checkMetadata(Interpreter &in, Operation *op,
                            const Scalar &pointer, uint64_t size, bool writes);

/// Keeps what an invariant load will need to know, before `op` writes `buffer`.
void beforeWrite(Interpreter &in, Operation *op, const Buffer &buffer);

/// From here on `buffer` is a new object, which no earlier access has reached.
void forgetAccesses(Interpreter &in, const Buffer &buffer);

/// Runs a function. Alias scopes say nothing across calls.
FailureOr<Data> callInOwnScopes(Interpreter &in, FunctionOpInterface callee,
                                ArrayRef<Datum> arguments);

} // namespace passfuzz::dialects::llvmir

#endif // PASSFUZZ_DIALECTS_LLVM_METADATA_H
