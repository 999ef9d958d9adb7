//===- Marshal.h - Passing values to and from compiled code -----*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_JIT_MARSHAL_H
#define PASSFUZZ_ORACLE_JIT_MARSHAL_H

#include "oracle/jit/Jit.h"

namespace llvm {
class Function;
} // namespace llvm

/// MLIR's calling convention depends only on ranks: a tensor or memref travels
/// as a descriptor, whatever its layout. So arguments and results are both flat
/// lists of scalars and pointers, which we keep a 64-bit word each.
namespace passfuzz {

using Words = std::vector<uint64_t>;

/// Adds `void name(ptr arguments, ptr results)` beside `callee`. It resets the
/// module's globals and runs `callee`, which it may use up. Fails if `callee`'s
/// words are not those of `type`.
LogicalResult addThunk(llvm::Function &callee, FunctionType type,
                       StringRef name);

size_t countWords(TypeRange types);

/// Room for the results. It holds what a bare pointer leaves unsaid.
Words blankResults(FunctionType type);

/// Copies `input` into `runtime`'s heap.
Words packArguments(FunctionType type, const Input &input, Runtime &runtime);

/// Reads the results, and then the memref arguments. A bad descriptor makes
/// this crash, so call it under `Runtime::guard`. Fails on an impossible shape.
LogicalResult unpackResults(FunctionType type, const Words &arguments,
                            const Words &results, int64_t maxElements,
                            std::vector<Tensor> &tensors);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_JIT_MARSHAL_H
