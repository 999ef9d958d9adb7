//===- Exemptions.h - What a case was not held to ---------------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_VERDICT_EXEMPTIONS_H
#define PASSFUZZ_ORACLE_VERDICT_EXEMPTIONS_H

#include "passfuzz/Registry.h"
#include "passfuzz/semantics/Inputs.h"

namespace passfuzz {

/// The tolerances of the ops that gave several values for exact operands in
/// `trial`, which ran under `options`. Each goes by the name of its op. This
/// runs the program again.
SmallVector<Exemption> findInexactOps(EntryPoint entry, const Trial &trial,
                                      RunOptions options);

/// That of the `PassPrecondition` with this rule.
Exemption exemptionOfRule(const Registry &registry, StringRef rule);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_VERDICT_EXEMPTIONS_H
