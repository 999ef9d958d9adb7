//===- SharedLibraries.h - A project's own runtime --------------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_JIT_SHAREDLIBRARIES_H
#define PASSFUZZ_ORACLE_JIT_SHAREDLIBRARIES_H

#include "passfuzz/Registry.h"

#include "llvm/ADT/StringSet.h"

namespace passfuzz {

/// An entry of the registry, for each `--shared-libs`.
struct SharedLibrary {
  /// Absolute.
  std::string path;
  bool isArchive;
  /// What it defines.
  llvm::StringSet<> symbols;
};

absl::Status addSharedLibrary(StringRef path, Registry &registry);

/// A function that `module` calls, but that neither it, the runtime nor a
/// library has.
std::optional<StringRef> findOutsideCall(ModuleOp module);

/// Whether `module` calls a function that only a `SharedLibrary` has.
bool callsSharedLibrary(ModuleOp module);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_JIT_SHAREDLIBRARIES_H
