//===- Families.h - The parts of the linalg dialect -------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_LINALG_FAMILIES_H
#define PASSFUZZ_DIALECTS_LINALG_FAMILIES_H

#include "passfuzz/Registry.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace passfuzz::dialects::linalg {

using namespace mlir::linalg;

void addStructuredOps(Registry &registry);
void addPack(Registry &registry);
void addSoftmax(Registry &registry);
void addGenerics(Registry &registry);
void addIndexing(Registry &registry);
void addLookalikes(Registry &registry);
void addElementwise(Registry &registry);
void addMovement(Registry &registry);
void addRankHooks(Registry &registry);
void addContractions(Registry &registry);
void addConvolutions(Registry &registry);
void addBuffers(Registry &registry);
void addChains(Registry &registry);
void addPasses(Registry &registry);

} // namespace passfuzz::dialects::linalg

#endif // PASSFUZZ_DIALECTS_LINALG_FAMILIES_H
