//===- Families.h - The parts of the scf dialect ----------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_SCF_FAMILIES_H
#define PASSFUZZ_DIALECTS_SCF_FAMILIES_H

#include "dialects/common/Loops.h"
#include "passfuzz/Registry.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace passfuzz::dialects::scf {

using namespace mlir::scf;

/// The range of each induction variable of an scf.parallel or scf.forall.
FailureOr<SmallVector<common::LoopRange>> rangesOf(Interpreter &in,
                                                   LoopLikeOpInterface op);

void addConditions(Registry &registry);
void addFor(Registry &registry);
void addParallel(Registry &registry);
void addWhile(Registry &registry);
void addForall(Registry &registry);
void addTensorRecipes(Registry &registry);
void addPasses(Registry &registry);

} // namespace passfuzz::dialects::scf

#endif // PASSFUZZ_DIALECTS_SCF_FAMILIES_H
