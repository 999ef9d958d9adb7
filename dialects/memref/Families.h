//===- Families.h - The parts of the memref dialect -------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_MEMREF_FAMILIES_H
#define PASSFUZZ_DIALECTS_MEMREF_FAMILIES_H

#include "passfuzz/Registry.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace passfuzz::dialects::memref {

using namespace mlir::memref;

void addAccesses(Registry &registry);
void addAllocations(Registry &registry);
void addLifetimes(Registry &registry);
void addViewOps(Registry &registry);
void addPasses(Registry &registry);

} // namespace passfuzz::dialects::memref

#endif // PASSFUZZ_DIALECTS_MEMREF_FAMILIES_H
