//===- Shared.h - What the families of scf share ----------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_SCF_SHARED_H
#define PASSFUZZ_DIALECTS_SCF_SHARED_H

#include "dialects/affine/generator/LoopWriter.h"
#include "dialects/scf/Families.h"
#include "passfuzz/OpModel.h"

namespace passfuzz::dialects::scf {

/// Writes an scf.if with statements inside, and offers its results.
void writeIf(loops::LoopWriter &w, Value condition, TypeRange types);

// For an scf.for or scf.parallel, whose operands start with the lower bounds,
// the upper bounds and the steps.
LogicalResult giveFewTrips(LoopLikeOpInterface loop, Random &random);
bool changeBounds(LoopLikeOpInterface loop, Mutation &mutation);

} // namespace passfuzz::dialects::scf

#endif // PASSFUZZ_DIALECTS_SCF_SHARED_H
