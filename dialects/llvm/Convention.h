//===- Convention.h - What the conversions to LLVM make of types -*- C++ -*-==//

#ifndef PASSFUZZ_DIALECTS_LLVM_CONVENTION_H
#define PASSFUZZ_DIALECTS_LLVM_CONVENTION_H

#include "passfuzz/semantics/Interpreter.h"

namespace passfuzz::dialects::llvmir {

/// How a ranked memref is passed.
enum class Buffers : uint8_t { Described, Bare };

/// `types`, with each struct and array replaced by what it is made of.
SmallVector<Type> leavesOf(TypeRange types);

/// Whether a conversion makes values of the types `converted` of ones of
/// `types`.
bool becomes(TypeRange types, TypeRange converted, Buffers buffers);

/// From one side to the other, for types of which `becomes` holds.
FailureOr<Data> lowerValues(Interpreter &in, Operation *op,
                            ArrayRef<Datum> values, TypeRange types,
                            TypeRange converted, Buffers buffers);
FailureOr<Data> raiseValues(Interpreter &in, Operation *op,
                            ArrayRef<Datum> values, TypeRange converted,
                            TypeRange types, Buffers buffers);

void addConvention(Registry &registry);

} // namespace passfuzz::dialects::llvmir

#endif // PASSFUZZ_DIALECTS_LLVM_CONVENTION_H
