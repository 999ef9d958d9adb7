//===- Families.h - The parts of the math dialect ---------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_MATH_FAMILIES_H
#define PASSFUZZ_DIALECTS_MATH_FAMILIES_H

#include "passfuzz/Registry.h"

#include "mlir/Dialect/Math/IR/Math.h"

namespace passfuzz::dialects::math {

using namespace mlir::math;

/// The id of the `LossyLowering` that computes `exp(x) - 1`.
constexpr StringLiteral smallExpm1 = "small-expm1";

void addFloatOps(Registry &registry);
void addIntegerOps(Registry &registry);
void addPasses(Registry &registry);

} // namespace passfuzz::dialects::math

#endif // PASSFUZZ_DIALECTS_MATH_FAMILIES_H
