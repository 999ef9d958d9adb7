//===- Families.h - The parts of the cf dialect -----------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_CF_FAMILIES_H
#define PASSFUZZ_DIALECTS_CF_FAMILIES_H

#include "passfuzz/Registry.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

namespace passfuzz::dialects::cf {

using namespace mlir::cf;

void addBranches(Registry &registry);

} // namespace passfuzz::dialects::cf

#endif // PASSFUZZ_DIALECTS_CF_FAMILIES_H
