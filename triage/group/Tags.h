//===- Tags.h - Why upstream might dispute a failure ------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_GROUP_TAGS_H
#define PASSFUZZ_TRIAGE_GROUP_TAGS_H

#include "triage/SandboxedOracle.h"

namespace passfuzz {

/// Each is "a short name: the argument". Unless `failure` is minimal, a tag may
/// be for an op that has no part in the fault.
std::vector<std::string> findTags(const JudgedCase &failure,
                                  MLIRContext &context, bool isMinimal);

/// Fills in the tags of `diagnosis`, which `text` got as it stands.
void addTags(Diagnosis &diagnosis, const CaseText &text,
             SandboxedOracle &sandbox);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_GROUP_TAGS_H
