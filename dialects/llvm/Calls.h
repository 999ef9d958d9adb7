//===- Calls.h - What calls, accesses and conversions share -----*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_LLVM_CALLS_H
#define PASSFUZZ_DIALECTS_LLVM_CALLS_H

#include "dialects/llvm/Pointers.h"

namespace passfuzz::dialects::llvmir {

/// The pointer to a global or a function.
FailureOr<Scalar> addressOfSymbol(Interpreter &in, Operation *symbol);

/// The values of `operands`, the first arguments of the call or intrinsic `op`,
/// under the attributes that `op` gives them.
FailureOr<Data> passArguments(Interpreter &in, Operation *op,
                              ValueRange operands);

/// Runs `callee` and holds it to its attributes, and to those of `call` if
/// there is one.
FailureOr<Data> callFunction(Interpreter &in, Operation *call,
                             FunctionOpInterface callee, Data arguments);

/// The operands of `op` are those of memcpy, or of memset.
LogicalResult copyMemory(Interpreter &in, Operation *op, bool mayOverlap);
LogicalResult setMemory(Interpreter &in, Operation *op);

/// The memref that an unranked descriptor with a 64-bit index stands for.
FailureOr<MemRef> readDescriptor(Interpreter &in, Operation *op,
                                 const Scalar &rank, const Scalar &descriptor,
                                 ScalarType element);

} // namespace passfuzz::dialects::llvmir

#endif // PASSFUZZ_DIALECTS_LLVM_CALLS_H
