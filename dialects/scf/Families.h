//===- Families.h - The parts of the scf dialect ----------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_SCF_FAMILIES_H
#define PASSFUZZ_DIALECTS_SCF_FAMILIES_H

#include "passfuzz/Registry.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace passfuzz::dialects::scf {

using namespace mlir::scf;

void addSCFOps(Registry &registry);
void addStatements(Registry &registry);
void addTensorRecipes(Registry &registry);
void addPasses(Registry &registry);

} // namespace passfuzz::dialects::scf

#endif // PASSFUZZ_DIALECTS_SCF_FAMILIES_H
