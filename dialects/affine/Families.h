//===- Families.h - The parts of the affine dialect -------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_AFFINE_FAMILIES_H
#define PASSFUZZ_DIALECTS_AFFINE_FAMILIES_H

#include "passfuzz/Registry.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

namespace passfuzz::dialects::affine {

using namespace mlir::affine;

void addAccessOps(Registry &registry);
void addConditionOps(Registry &registry);
void addIndexOps(Registry &registry);
void addLoopOps(Registry &registry);
void addMapOps(Registry &registry);
void addNestRecipes(Registry &registry);
void addPasses(Registry &registry);

} // namespace passfuzz::dialects::affine

#endif // PASSFUZZ_DIALECTS_AFFINE_FAMILIES_H
