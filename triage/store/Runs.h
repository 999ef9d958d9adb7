//===- Runs.h - The runs that a campaign is the sum of ----------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_STORE_RUNS_H
#define PASSFUZZ_TRIAGE_STORE_RUNS_H

#include "triage/store/Finding.h"
#include "triage/store/Statistics.h"

namespace passfuzz {

/// No other run has it, on any machine.
std::string newRunId();

/// The runs that add up to `sum`, the statistics of the campaign in `folder`.
/// Where it keeps no record of them, it is one run, whose id follows from its
/// counts, and which made all the hits of `findings`.
std::vector<Statistics> loadRuns(StringRef folder, const Statistics &sum,
                                 ArrayRef<Finding> findings);

/// The hits of a finding that is part of no campaign, as a run.
Statistics runOf(const Finding &finding);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_STORE_RUNS_H
