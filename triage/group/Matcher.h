//===- Matcher.h - Whether a stored finding has a cause ---------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_GROUP_MATCHER_H
#define PASSFUZZ_TRIAGE_GROUP_MATCHER_H

#include "triage/SandboxedOracle.h"
#include "triage/store/Finding.h"

namespace passfuzz {

/// Whether `stored`, which nobody will look at again, is too unlike `finding`
/// to cover it, though they have one cause by name: `finding` is far simpler,
/// or needs no reading of the documentation that `stored` needs.
bool pointsToNewFault(const Finding &finding, const Finding &stored);

/// Compares one reduced case with stored findings. A stored finding is its
/// reproducer, so its cause is worked out again from that, by today's rules and
/// with the passes under test.
class Matcher {
public:
  /// `finding` describes `reduced`.
  Matcher(SandboxedOracle &sandbox, JudgedCase reduced, Finding finding);
  ~Matcher();

  /// The passes may have changed since an earlier run. A known finding also
  /// keeps what it covers out of the report.
  enum Origin : uint8_t { ThisRun, EarlierRun, Known };

  /// The one of `stored` that has the cause of the case, or null.
  const Finding *findIn(ArrayRef<Finding> stored, Origin origin);

private:
  /// passfuzz's own MLIR, where an outside tool is under test.
  struct BuiltIn;

  bool isWorthTrying(const Finding &stored) const;
  bool matches(const Finding &stored, Origin origin);
  std::optional<bool> matchesInBuiltIn(const Finding &stored, Origin origin);
  bool failsLike(const JudgedCase &program, const JudgedCase &other,
                 const Cause &otherCause);

  SandboxedOracle &sandbox;
  const JudgedCase reduced;
  const Finding finding;
  std::unique_ptr<BuiltIn> builtIn;
};

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_GROUP_MATCHER_H
