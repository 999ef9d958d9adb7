//===- Core.h - The op families beside TOSA ---------------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_COMMON_CORE_H
#define PASSFUZZ_DIALECTS_COMMON_CORE_H

#include "passfuzz/semantics/Interpreter.h"

#include "mlir/IR/TypeUtilities.h"

namespace passfuzz::core {

void addAffineOps(Registry &registry);
/// The ops of arith that take or give floats.
void addArithFloatOps(Registry &registry);
/// The rest of arith, and index, which shares its rules.
void addArithIntegerOps(Registry &registry);
void addBufferizationOps(Registry &registry);
/// func and cf.
void addFuncOps(Registry &registry);
void addLinalgOps(Registry &registry);
void addMathOps(Registry &registry);
void addMemRefOps(Registry &registry);
void addMemRefViewOps(Registry &registry);
void addSCFOps(Registry &registry);
void addTensorOps(Registry &registry);
void addVectorOps(Registry &registry);
void addVectorMemoryOps(Registry &registry);

/// Holds any sum or signed product of two 64-bit integers.
using Wide = __int128;

/// The element type of a value that has been computed or is about to be.
inline ScalarType typeOf(Value value) {
  std::optional<ScalarType> type = ScalarType::of(value.getType());
  return type ? *type : *ScalarType::of(getElementTypeOrSelf(value));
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

} // namespace passfuzz::core

#endif // PASSFUZZ_DIALECTS_COMMON_CORE_H
