//===- Moves.h - The shrinking moves, by file -------------------*- C++ -*-===//

#ifndef PASSFUZZ_MUTATORS_SHRINK_MOVES_H
#define PASSFUZZ_MUTATORS_SHRINK_MOVES_H

#include "mutators/Shrink.h"
#include "passfuzz/OpModel.h"

#include <array>

namespace passfuzz::shrinking {

// Each move lists its edits, which must be given the case that they were listed
// for.

// Dataflow.cpp
Edits dropDeadCode(const Case &c);
Edits dropResults(const Case &c);
Edits returnEarlier(const Case &c);
Edits deleteStatements(const Case &c);
Edits statementToInput(const Case &c);
Edits forwardOperand(const Case &c);
Edits bypassView(const Case &c);
Edits isolateOp(const Case &c);
Edits resultToArgument(const Case &c);
Edits resultToConstant(const Case &c);
Edits reuseValue(const Case &c);
Edits constantToArgument(const Case &c);
Edits shareConstants(const Case &c);
Edits dropOperand(const Case &c);

// Control.cpp
Edits inlineCall(const Case &c);
Edits inlineRegion(const Case &c);
Edits dropCarried(const Case &c);
Edits pinBounds(const Case &c);
Edits dropArguments(const Case &c);
Edits dropCalleeResult(const Case &c);

// Details.cpp
Edits plainOp(const Case &c);
Edits defaultAttribute(const Case &c);
Edits shrinkExtent(const Case &c);
Edits shrinkRank(const Case &c);
Edits plainElementType(const Case &c);
Edits narrowElementType(const Case &c);
Edits simplifyConstant(const Case &c);
Edits simplifyInput(const Case &c);

/// The bounds and steps of `op` that are arguments of a function, if it is a
/// loop.
SmallVector<OpOperand *> boundsFromArguments(Operation *op);

/// Whether an integer has too many digits to take in at a glance.
bool isLong(const Scalar &number);

/// Runs the entry function, within limits that keep shrinking quick.
Run study(const Case &c);

/// Appends what the models of `op` offer for `move`.
void askModels(Move move, Operation *op, Edits &edits);

/// Counts that are compared in order. None is negative, so no sequence of ever
/// simpler cases is endless.
using Complexity = std::array<int64_t, 12>;
Complexity complexityOf(const Case &c);

} // namespace passfuzz::shrinking

#endif // PASSFUZZ_MUTATORS_SHRINK_MOVES_H
