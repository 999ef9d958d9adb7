//===- Families.h - The parts of the bufferization dialect ------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_BUFFERIZATION_FAMILIES_H
#define PASSFUZZ_DIALECTS_BUFFERIZATION_FAMILIES_H

#include "passfuzz/Registry.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

namespace passfuzz::dialects::bufferization {

using namespace mlir::bufferization;

void addBufferizationOps(Registry &registry);
void addExamples(Registry &registry);
void addPasses(Registry &registry);

} // namespace passfuzz::dialects::bufferization

#endif // PASSFUZZ_DIALECTS_BUFFERIZATION_FAMILIES_H
