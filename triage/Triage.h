//===- Triage.h - From a failing case to a finding's folder -----*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_TRIAGE_H
#define PASSFUZZ_TRIAGE_TRIAGE_H

#include "triage/group/KnownFindings.h"
#include "triage/group/Matcher.h"

namespace passfuzz {

constexpr absl::Duration reductionTime = absl::Seconds(20);

/// What a reduced case is compared with.
struct StoredFindings {
  const KnownFindings &known;
  /// The campaign's own: of its earlier runs, and of this one.
  std::vector<Finding> earlier, recent;
  /// `loadShippedFindings()`, if a finding is to say whether it is one of them.
  std::vector<Finding> shipped;

  /// Null if none has this id.
  const Finding *find(StringRef id) const;
};

struct Triaged {
  /// Nothing if the case proves nothing; `whyDropped` then says why. It has
  /// only the finding, unless that is worth saving.
  std::optional<FindingFiles> files;
  std::string whyDropped;
  /// The id of the stored or known finding with the same cause, if any.
  std::string sameAs;
};
inline auto fieldsOf(Triaged &t) {
  return std::tie(t.files, t.whyDropped, t.sameAs);
}

struct TriageOptions {
  /// Cuts the reduction short.
  function_ref<bool()> outOfTime;
  /// Without files, stock tools are spared their run.
  bool writesFiles = true;
  /// If set, the case is this finding's, which is described anew.
  const Finding *renews = nullptr;
};

/// Confirms `failure` in a fresh process, reduces it, looks for its cause among
/// `stored`, and checks the reproducer with stock tools.
Triaged triage(SandboxedOracle &sandbox, const JudgedCase &failure,
               const StoredFindings &stored, const TriageOptions &options);

/// The id of the known finding whose cause `failure` has once it is reduced.
std::optional<std::string> findKnown(SandboxedOracle &sandbox,
                                     const JudgedCase &failure,
                                     const KnownFindings &known);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_TRIAGE_H
