//===- Families.h - The parts of the complex dialect ------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_COMPLEX_FAMILIES_H
#define PASSFUZZ_DIALECTS_COMPLEX_FAMILIES_H

#include "passfuzz/Registry.h"

#include "mlir/Dialect/Complex/IR/Complex.h"

namespace passfuzz::dialects::complex {

using namespace mlir::complex;

/// The id of the `LossyLowering` whose formulas overflow, underflow or cancel
/// on very large or very small numbers.
constexpr StringLiteral extremeComplex = "extreme-complex";

void addComplexOps(Registry &registry);

} // namespace passfuzz::dialects::complex

#endif // PASSFUZZ_DIALECTS_COMPLEX_FAMILIES_H
