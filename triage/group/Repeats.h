//===- Repeats.h - Findings that differ only in a name ----------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_GROUP_REPEATS_H
#define PASSFUZZ_TRIAGE_GROUP_REPEATS_H

#include "triage/store/Finding.h"

namespace passfuzz {

/// Whether `finding` and `other` have one cause by what they record, though
/// their ids differ. docs/campaigns.md lists the rules. SameCause.h has the
/// joins that take an experiment.
bool isRepeatOf(const Finding &finding, const Finding &other,
                MLIRContext &context);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_GROUP_REPEATS_H
