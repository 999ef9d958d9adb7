//===- Families.h - The parts of the arith dialect --------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_ARITH_FAMILIES_H
#define PASSFUZZ_DIALECTS_ARITH_FAMILIES_H

#include "passfuzz/Registry.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace passfuzz::dialects::arith {

using namespace mlir::arith;

void addIntegerOps(Registry &registry);
void addFloatOps(Registry &registry);
void addComparisonOps(Registry &registry);
void addConversionOps(Registry &registry);
void addChains(Registry &registry);
void addStatements(Registry &registry);
void addPasses(Registry &registry);

} // namespace passfuzz::dialects::arith

#endif // PASSFUZZ_DIALECTS_ARITH_FAMILIES_H
