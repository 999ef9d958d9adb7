//===- Families.h - The parts of the vector dialect -------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_VECTOR_FAMILIES_H
#define PASSFUZZ_DIALECTS_VECTOR_FAMILIES_H

#include "passfuzz/Registry.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace passfuzz::dialects::vector {

using namespace mlir::vector;

/// Whether `module` has an op that does not lower on dynamic strides, which
/// bufferization gives to arguments by default.
bool needsUnitStrides(ModuleOp module);

void addBitCastOp(Registry &registry);
void addContractionOps(Registry &registry);
void addElementOps(Registry &registry);
void addGatherOps(Registry &registry);
void addLayoutOps(Registry &registry);
void addMaskOps(Registry &registry);
void addMemoryOps(Registry &registry);
void addRankHooks(Registry &registry);
void addReductionOps(Registry &registry);
void addUncheckedRules(Registry &registry);
void addShuffleOps(Registry &registry);
void addSliceOps(Registry &registry);
void addTransferOps(Registry &registry);
void addArithmetic(Registry &registry);
void addTransferChains(Registry &registry);
void addGenerator(Registry &registry);
void addStatements(Registry &registry);
void addPasses(Registry &registry);

} // namespace passfuzz::dialects::vector

#endif // PASSFUZZ_DIALECTS_VECTOR_FAMILIES_H
