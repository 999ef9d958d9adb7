//===- LibraryFunction.h - A function without a body ------------*- C++ -*-===//

#ifndef PASSFUZZ_LIBRARYFUNCTION_H
#define PASSFUZZ_LIBRARYFUNCTION_H

#include "passfuzz/Registry.h"

namespace passfuzz {

/// A function that programs declare and do not define, and that compiled runs
/// find in the C library or in MLIR's runner library. Add one to the registry.
struct LibraryFunction {
  std::string name;
  /// Whether a call has the types that the function takes and gives.
  std::function<bool(Operation *call)> fits;
  /// It is given the call, whose operands are the arguments.
  Meaning meaning;
};

} // namespace passfuzz

#endif // PASSFUZZ_LIBRARYFUNCTION_H
