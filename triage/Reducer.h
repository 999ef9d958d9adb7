//===- Reducer.h - Making a finding as small as it can be -------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REDUCER_H
#define PASSFUZZ_TRIAGE_REDUCER_H

#include "triage/SandboxedOracle.h"

namespace passfuzz {

/// A question with the answer that it got.
struct JudgedCase {
  CaseText question;
  Diagnosis answer;
};

struct ReduceOptions {
  function_ref<bool()> outOfTime;
  /// A miscompile that is the fault of a later lowering pass may become a
  /// `lowering` of the program that reaches that pass.
  bool mayChangeVerdict = false;
};

/// Reduces the program, pipeline, options and input of a finding together. The
/// result has the same site and evidence, and is defined if the original was.
/// Its question has one explicit input, if one can be drawn.
JudgedCase reduce(SandboxedOracle &examiner, JudgedCase finding,
                  const ReduceOptions &options);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_REDUCER_H
