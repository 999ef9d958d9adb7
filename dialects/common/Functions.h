//===- Functions.h - Functions as values, and those of libraries -*- C++ -*-==//

#ifndef PASSFUZZ_DIALECTS_COMMON_FUNCTIONS_H
#define PASSFUZZ_DIALECTS_COMMON_FUNCTIONS_H

#include "passfuzz/LibraryFunction.h"
#include "passfuzz/semantics/Interpreter.h"

namespace passfuzz::dialects::common {

/// The object that a value of a function type holds.
struct FunctionValue {
  FunctionOpInterface function;
};

/// The meaning of `call`, a direct call of `name`; null if there is none.
inline const Meaning *findLibraryFunction(Interpreter &in, Operation *call,
                                          StringRef name) {
  struct Found : DenseMap<Operation *, const Meaning *> {};
  auto [entry, isNew] = in.state<Found>().try_emplace(call);
  if (isNew)
    for (const LibraryFunction &function :
         Registry::of(call->getContext()).all<LibraryFunction>())
      if (function.name == name && function.fits(call))
        entry->second = &function.meaning;
  return entry->second;
}

} // namespace passfuzz::dialects::common

#endif // PASSFUZZ_DIALECTS_COMMON_FUNCTIONS_H
