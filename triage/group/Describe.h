//===- Describe.h - From a reduced case to its finding ----------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_GROUP_DESCRIBE_H
#define PASSFUZZ_TRIAGE_GROUP_DESCRIBE_H

#include "triage/SandboxedOracle.h"
#include "triage/store/Finding.h"

namespace passfuzz {

/// The id that a reduced case whose essence is `traits` gets, in every campaign
/// and every release. If a finding with another cause has that id, `attempt`
/// gives others.
std::string idOf(const Diagnosis &diagnosis, const Traits &traits,
                 int attempt = 0);

/// The finding that `reduced` is, with its cause. `isMinimal` says that its
/// reduction was finished.
Finding describe(SandboxedOracle &sandbox, const JudgedCase &reduced,
                 bool isMinimal = true);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_GROUP_DESCRIBE_H
