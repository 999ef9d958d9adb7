//===- Families.h - The parts of the tosa dialect ---------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_TOSA_FAMILIES_H
#define PASSFUZZ_DIALECTS_TOSA_FAMILIES_H

#include "passfuzz/Registry.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"

namespace passfuzz::dialects::tosa {

using namespace mlir::tosa;

void addChains(Registry &registry);
void addControlFlowOps(Registry &registry);
void addConversionOps(Registry &registry);
void addConvolutionOps(Registry &registry);
void addElementwiseBinaryOps(Registry &registry);
void addElementwiseUnaryOps(Registry &registry);
void addFourierOps(Registry &registry);
void addImageOps(Registry &registry);
void addIndexingOps(Registry &registry);
void addLayoutOps(Registry &registry);
void addPoolingOps(Registry &registry);
void addQuantizationOps(Registry &registry);
void addReductionOps(Registry &registry);
void addShapeOps(Registry &registry);
void addUncheckedRules(Registry &registry);
void addEdits(Registry &registry);
void addGenerator(Registry &registry);
void addPasses(Registry &registry);

} // namespace passfuzz::dialects::tosa

#endif // PASSFUZZ_DIALECTS_TOSA_FAMILIES_H
