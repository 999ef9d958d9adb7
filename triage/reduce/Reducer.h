//===- Reducer.h - Making a finding as small as it can be -------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REDUCE_REDUCER_H
#define PASSFUZZ_TRIAGE_REDUCE_REDUCER_H

#include "triage/SandboxedOracle.h"

namespace passfuzz {

struct ReduceOptions {
  function_ref<bool()> outOfTime;
  /// A miscompile that is the fault of a later lowering pass may become a
  /// `lowering` of the program that reaches that pass.
  bool mayChangeVerdict = false;
  /// If set, a candidate must also pass this.
  function_ref<bool(const JudgedCase &)> keeps;
  /// If set, it is shown each case that becomes the best so far.
  function_ref<void(const JudgedCase &)> onProgress;
};

/// Reduces the program, pipeline, options and input of a finding together. The
/// result has the same evidence, the same site unless that was a guess, and is
/// defined if the original was. Its case has one explicit input, if one can be
/// drawn.
JudgedCase reduce(SandboxedOracle &sandbox, JudgedCase finding,
                  const ReduceOptions &options);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_REDUCE_REDUCER_H
