//===- Traits.h - What a program is made of, for grouping -------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_GROUP_TRAITS_H
#define PASSFUZZ_TRIAGE_GROUP_TRAITS_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

/// Sorted names of ops and of features such as "iter_args" or "view".
using Traits = std::vector<std::string>;

/// The trait of a case whose deciding input has one buffer twice.
constexpr const char *aliasingTrait = "aliasing arguments";

/// Every trait of `module`.
Traits traitsOf(ModuleOp module);

/// The traits of a reduced program that can be what triggers its fault.
/// Reduction leaves some arithmetic and some way to observe it in any program,
/// and those would split one cause into many groups.
Traits essenceOf(ModuleOp reduced);

/// The traits of `module` but for the ops that any program has.
Traits traitsWithoutGlue(ModuleOp module);

/// Which of "call", "mask" and "stride" a reduced program has. Reduction takes
/// these away wherever it can, so its fault needs them.
Traits conditionsOf(ModuleOp reduced);

inline bool includes(const Traits &all, const Traits &some) {
  return std::ranges::includes(all, some);
}

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_GROUP_TRAITS_H
