//===- Excuses.h - What clears a finding after the fact ---------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_VERDICT_EXCUSES_H
#define PASSFUZZ_ORACLE_VERDICT_EXCUSES_H

#include "oracle/verdict/Judgement.h"

namespace passfuzz {

/// What only a closer look at a finding shows. Callers observe it, and `excuse`
/// alone decides what becomes of the verdict.
struct Excuse {
  enum Kind : uint8_t {
    /// On the deciding input, the step `who` breaks its precondition `what`.
    BrokenPrecondition,
    /// One of MLIR's test passes dies in its own code. It takes only the
    /// programs of its tests, and only the library that it calls has users.
    TestCode,
    /// The version `who` of MLIR, which `--since` names, fails alike.
    OlderVersion,
  };
  Kind kind;
  std::string who, what;
};

void excuse(Judgement &judgement, const Excuse &why);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_VERDICT_EXCUSES_H
