//===- Analyses.h - The analyses of MLIR that are tested --------*- C++ -*-===//

#ifndef PASSFUZZ_ANALYSES_ANALYSES_H
#define PASSFUZZ_ANALYSES_ANALYSES_H

#include "passfuzz/Analysis.h"

namespace passfuzz::analyses {

void registerUpstream(Registry &registry);

/// Each is defined in the file of its name.
void addIntRange(Registry &registry);
void addValueBounds(Registry &registry);
void addAlias(Registry &registry);
void addAffineDependence(Registry &registry);
void addAffineAlgebra(Registry &registry);
void addSpeculation(Registry &registry);

/// The generator `flow`.
void addFlowGenerator(Registry &registry);

} // namespace passfuzz::analyses

#endif // PASSFUZZ_ANALYSES_ANALYSES_H
