//===- Families.h - The parts of the math dialect ---------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_MATH_FAMILIES_H
#define PASSFUZZ_DIALECTS_MATH_FAMILIES_H

#include "passfuzz/Registry.h"

#include "mlir/Dialect/Math/IR/Math.h"

namespace passfuzz::dialects::math {

using namespace mlir::math;

void addFloatOps(Registry &registry);
void addIntegerOps(Registry &registry);
void addPasses(Registry &registry);

} // namespace passfuzz::dialects::math

#endif // PASSFUZZ_DIALECTS_MATH_FAMILIES_H
