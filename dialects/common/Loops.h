//===- Loops.h - Counted loops, serial and parallel -------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_COMMON_LOOPS_H
#define PASSFUZZ_DIALECTS_COMMON_LOOPS_H

#include "dialects/common/Meanings.h"

namespace passfuzz::dialects::common {

/// The values of an induction variable: from `lower` up to but not `upper`.
struct LoopRange {
  Wide lower, upper, step;
  /// The greatest value of the variable's type.
  Wide greatest = INT64_MAX;
};

/// Runs the body of an affine.for or scf.for, and sets the loop's results.
LogicalResult runSerialLoop(Interpreter &in, Operation *op,
                            const LoopRange &range, ValueRange inits);

/// Calls `iteration` with the induction variables of each point of `ranges`,
/// and watches for races between the calls.
LogicalResult
runParallelLoop(Interpreter &in, Operation *op, ArrayRef<LoopRange> ranges,
                function_ref<LogicalResult(ArrayRef<Datum>)> iteration);

} // namespace passfuzz::dialects::common

#endif // PASSFUZZ_DIALECTS_COMMON_LOOPS_H
