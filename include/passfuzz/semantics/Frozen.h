//===- Frozen.h - Open values that cannot be poison -------------*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_FROZEN_H
#define PASSFUZZ_SEMANTICS_FROZEN_H

#include "passfuzz/semantics/Interpreter.h"

namespace passfuzz {

/// An open integer may have been free to be poison, unless it was frozen. This
/// registry entry says of an op that has just run that it gave no open integer
/// of the first kind. If that holds for each op of a run, a pass may not make
/// poison of what the run returns.
struct FrozenResults {
  std::function<bool(Interpreter &, Operation *)> holds;
};

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_FROZEN_H
