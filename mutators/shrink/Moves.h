//===- Moves.h - The shrinking moves, by file -------------------*- C++ -*-===//

#ifndef PASSFUZZ_MUTATORS_SHRINK_MOVES_H
#define PASSFUZZ_MUTATORS_SHRINK_MOVES_H

#include "mutators/Shrink.h"

#include <array>
#include <functional>

namespace passfuzz::shrinking {

/// A move at one site. It must be given the specimen that it was listed for.
using Edit = std::function<LogicalResult(Specimen &)>;
/// Each move lists its sites, the most promising first.
using Edits = std::vector<Edit>;

// Dataflow.cpp
Edits dropDeadCode(const Specimen &specimen);
Edits dropResults(const Specimen &specimen);
Edits returnEarlier(const Specimen &specimen);
Edits deleteStatements(const Specimen &specimen);
Edits forwardOperand(const Specimen &specimen);
Edits bypassView(const Specimen &specimen);
Edits resultToArgument(const Specimen &specimen);
Edits resultToConstant(const Specimen &specimen);
Edits reuseValue(const Specimen &specimen);
Edits constantToArgument(const Specimen &specimen);
Edits shareConstants(const Specimen &specimen);
Edits dropOperand(const Specimen &specimen);

// Control.cpp
Edits inlineCall(const Specimen &specimen);
Edits inlineRegion(const Specimen &specimen);
Edits dropCarried(const Specimen &specimen);
Edits dropArguments(const Specimen &specimen);
Edits dropCalleeResult(const Specimen &specimen);
Edits simplifyParallel(const Specimen &specimen);
Edits simplifyBranches(const Specimen &specimen);

// Details.cpp
Edits plainOp(const Specimen &specimen);
Edits plainAccess(const Specimen &specimen);
Edits defaultAttribute(const Specimen &specimen);
Edits shrinkFormula(const Specimen &specimen);
Edits shrinkStep(const Specimen &specimen);
Edits shrinkWindow(const Specimen &specimen);
Edits shrinkExtent(const Specimen &specimen);
Edits shrinkRank(const Specimen &specimen);
Edits plainElementType(const Specimen &specimen);
Edits simplifyConstant(const Specimen &specimen);
Edits simplifyInput(const Specimen &specimen);

/// Runs the entry function, within limits that keep shrinking quick.
Run study(func::FuncOp entry, const Input &input);

/// Counts that are compared in order. None is negative, so no sequence of ever
/// simpler specimens is endless.
using Complexity = std::array<int64_t, 10>;
Complexity complexityOf(const Specimen &specimen);

/// How hard some numbers are to read: least for a splat of 0, then of 1.
int64_t complexityOf(const Tensor &numbers);

} // namespace passfuzz::shrinking

#endif // PASSFUZZ_MUTATORS_SHRINK_MOVES_H
