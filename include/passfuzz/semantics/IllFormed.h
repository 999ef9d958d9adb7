//===- IllFormed.h - Invalid ops that verify --------------------*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_ILLFORMED_H
#define PASSFUZZ_SEMANTICS_ILLFORMED_H

#include "passfuzz/Registry.h"

namespace passfuzz {

/// A rule on the types of an op that its documentation states, and that its
/// verifier does not check.
struct UncheckedRule {
  /// A clause that says what is wrong with an op that breaks it.
  StringRef complaint;
  /// Takes any op.
  bool (*isBrokenBy)(Operation *op);
};

/// Holds `ops`, which have their meanings already, to `rule`. An op that breaks
/// it is ill-formed. If a pass has written one, running it is undefined.
void addUncheckedRule(Registry &registry, ArrayRef<StringRef> ops,
                      UncheckedRule rule);

/// Names an ill-formed op inside `root`, and its fault. Such a program has no
/// meaning, whether or not the op would run.
std::optional<std::string> findIllFormed(Operation *root);

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_ILLFORMED_H
