//===- Meanings.h - What the meanings of most dialects use ------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_COMMON_MEANINGS_H
#define PASSFUZZ_DIALECTS_COMMON_MEANINGS_H

#include "passfuzz/semantics/Interpreter.h"

#include "mlir/IR/TypeUtilities.h"

namespace passfuzz::dialects::common {

/// Holds any sum or signed product of two 64-bit integers.
using Wide = __int128;

/// The element type of a value that has been computed or is about to be.
inline ScalarType typeOf(Value value) {
  std::optional<ScalarType> type = ScalarType::orComplex(value.getType());
  return type ? *type : *ScalarType::orComplex(getElementTypeOrSelf(value));
}

/// Whether `type` is a memref of vectors. Its view has the dimensions of the
/// vectors after its own.
inline bool holdsVectors(Type type) {
  return isa<VectorType>(getElementTypeOrSelf(type));
}

/// Sets the only result of `op`, or passes a failure on.
template <typename T>
LogicalResult setResult(Interpreter &in, Operation *op, FailureOr<T> result) {
  if (failed(result))
    return failure();
  return in.set(Value(op->getResult(0)), std::move(*result));
}

/// Sets the results of `op` to what `region` yields.
LogicalResult runForResults(Interpreter &in, Operation *op, Region &region);

/// The handler of an op whose results are its operands.
LogicalResult forwardOperands(Interpreter &in, Operation *op);

} // namespace passfuzz::dialects::common

#endif // PASSFUZZ_DIALECTS_COMMON_MEANINGS_H
