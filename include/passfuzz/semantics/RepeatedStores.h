//===- RepeatedStores.h - Threads that store the same value -----*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_REPEATEDSTORES_H
#define PASSFUZZ_SEMANTICS_REPEATEDSTORES_H

namespace passfuzz {

/// Some lowerings let all threads store a value that they agree on. Where that
/// is allowed, a store that changes nothing is no access, and so no race. Get
/// it from `Interpreter::state`.
struct RepeatedStores {
  bool areAllowed = false;
};

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_REPEATEDSTORES_H
