//===- WatchedRun.h - One run, as the claims see it -------------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_CLAIMS_WATCHEDRUN_H
#define PASSFUZZ_ORACLE_CLAIMS_WATCHEDRUN_H

#include "oracle/claims/Probes.h"
#include "passfuzz/Analysis.h"

namespace passfuzz {

/// A claim, and one of its edges.
using ClaimEdge = std::pair<const void *, unsigned>;

struct WatchedRun {
  Run run;
  /// Whether it was defined to its end, so that `held` counts.
  bool counts = false;
  DenseSet<const void *> held;
  /// The least of each edge, in the order in which they were first met.
  llvm::MapVector<ClaimEdge, uint64_t> slack;
  /// If the run does not count, only `Claims::undefined` has given it.
  std::optional<FalseClaim> refuted;
};

/// Shows `claims` the run of `entry` on `input`. With `probed`, `entry` is in
/// its lowered module, and the claims are about the program without probes.
WatchedRun watchRun(Claims &claims, Analysis::Sight sight, EntryPoint entry,
                    const ProbedProgram *probed, const Input &input,
                    RunOptions options);

/// For claims that need no run.
WatchedRun watchNothing(Claims &claims);

/// Whether `fault` is undefined behaviour of its op, and not of a later use of
/// its result or of another thread.
bool isImmediate(const Fault &fault);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_CLAIMS_WATCHEDRUN_H
