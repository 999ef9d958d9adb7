//===- TestedCount.h - How many cases tested the passes ---------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_CAMPAIGN_TESTEDCOUNT_H
#define PASSFUZZ_FUZZ_CAMPAIGN_TESTEDCOUNT_H

#include "oracle/verdict/Judgement.h"
#include "support/Reasons.h"

namespace passfuzz {

struct TestedCount {
  /// `acted` is whether the passes under test changed the program, or failed on
  /// it. Says whether the case tested them.
  bool add(const Judgement &judgement, bool acted);
  /// Takes back a failing case that `add` has counted, and of which triage
  /// could make nothing.
  void addUnjudged(StringRef why);
  TestedCount &operator+=(const TestedCount &other);

  /// Nothing if the passes were tested. Otherwise why not, as the end of a
  /// sentence. `programs` names the kind of program that was counted.
  std::optional<std::string> whyUntested(StringRef programs) const;

  int64_t cases = 0, tested = 0;
  /// Those of analyses that were checked.
  int64_t claims = 0;
  /// The cases on which the passes acted: those that got no verdict, and those
  /// that are undefined as written, and so have nothing to check.
  Reasons unjudged, undefined;
  /// The other cases that did not simply agree, as when a pass declines.
  Reasons refused;
  /// The ids of the exemptions of its cases, once for each case. They are not
  /// summed here, but in the campaign's `Statistics`.
  std::vector<std::string> exemptions;
};

inline auto fieldsOf(TestedCount &c) {
  return std::tie(c.cases, c.tested, c.claims, c.unjudged, c.undefined,
                  c.refused, c.exemptions);
}

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_CAMPAIGN_TESTEDCOUNT_H
