//===- Trials.h - The inputs that a case is judged on -----------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_TRIALS_H
#define PASSFUZZ_ORACLE_TRIALS_H

#include "oracle/Oracle.h"

namespace passfuzz {

/// The options under which the program of `testCase` is interpreted as written.
RunOptions referenceOptions(const Case &testCase, const OracleOptions &options,
                            int64_t vscale);

struct ChosenTrials {
  std::vector<Trial> trials;
  /// They are all the inputs that there are.
  bool areAll = false;
};

/// Inputs for the entry of `testCase`, defined or not, and the program's run on
/// each. `firstTrials` are as in `Shortcuts`.
ChosenTrials chooseTrials(const Case &testCase, const OracleOptions &options,
                          int64_t vscale, ArrayRef<Trial> firstTrials);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_TRIALS_H
