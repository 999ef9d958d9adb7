//===- Triage.h - From a failing case to a finding's folder -----*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_TRIAGE_H
#define PASSFUZZ_TRIAGE_TRIAGE_H

#include "triage/reduce/Reducer.h"
#include "triage/store/Finding.h"

namespace passfuzz {

struct Triaged {
  /// Nothing if a fresh, thorough look clears the case.
  std::optional<FindingFiles> files;
  /// Reduction ran out of time, so the traits may hold more than the cause.
  bool cutShort = false;
  /// The id of a stored finding with the same cause. Then `files` has only the
  /// finding.
  std::string sameAs;
};
inline auto fieldsOf(Triaged &t) {
  return std::tie(t.files, t.cutShort, t.sameAs);
}

/// The findings that a campaign has already.
struct StoredFindings {
  /// The one with an id, or null.
  function_ref<const Finding *(StringRef id)> find;
  /// Those that may take a finding in: they resemble it, or are of its pass.
  function_ref<SmallVector<const Finding *>(const Finding &)> resembling;
};

/// Confirms `failure` in a fresh process, reduces it, blames it, and checks
/// the reproducer with stock tools.
///
/// `isWanted` sees the finding once it is reduced; if it says no, the result
/// has the finding but no files, which spares the stock tools their run.
/// A cause that `stored` has under one of its aliases keeps that id.
Triaged triage(SandboxedOracle &sandbox, const JudgedCase &failure,
               function_ref<bool()> outOfTime,
               function_ref<bool(const Finding &)> isWanted,
               StoredFindings stored);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_TRIAGE_H
