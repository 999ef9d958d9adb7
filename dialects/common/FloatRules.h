//===- FloatRules.h - Float rules that several dialects share ---*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_COMMON_FLOATRULES_H
#define PASSFUZZ_DIALECTS_COMMON_FLOATRULES_H

#include "passfuzz/semantics/Floats.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace passfuzz::dialects::common {

bool hasFastMath(Operation *op, arith::FastMathFlags flags);

/// Whether every member of `x` is a finite number.
inline bool isFinite(const Scalar &x) {
  return !x.mayBeNaN() && std::isfinite(x.low()) && std::isfinite(x.high());
}
inline bool mayBeZero(const Scalar &x) { return x.low() <= 0 && x.high() >= 0; }

/// `x`, with both zeros if it holds either.
Scalar withEitherZero(const Scalar &x);

/// Rounds the result of an op to `type`. The x86 instruction that makes a bf16
/// flushes subnormals, so those may be zero too.
Scalar roundResult(const Scalar &x, ScalarType type);
Scalar roundResult(const Scalar &x, ScalarType type, llvm::RoundingMode mode);

/// The image of `operands` under `function`. Where some are inexact it is open,
/// unless the caller knows that the `extremesAtCorners` of the box they span.
Scalar image(ArrayRef<Scalar> operands, bool extremesAtCorners,
             function_ref<double(ArrayRef<double>)> function);

/// maxnumf and minnumf: they ignore a NaN, and take the two zeros for equal.
Scalar maxNumber(const Scalar &a, const Scalar &b);
Scalar minNumber(const Scalar &a, const Scalar &b);

/// `a * b + c` of three operands, rounded once, or also twice if `mayUnfuse`.
Scalar multiplyAdd(ArrayRef<Scalar> operands, ScalarType type, bool mayUnfuse);

} // namespace passfuzz::dialects::common

#endif // PASSFUZZ_DIALECTS_COMMON_FLOATRULES_H
