//===- Targets.h - Ways out of MLIR beside plain LLVM -----------*- C++ -*-===//

#ifndef PASSFUZZ_TARGETS_H
#define PASSFUZZ_TARGETS_H

#include "passfuzz/semantics/Reference.h"
#include "passfuzz/support/Pipeline.h"

#include "llvm/Support/DynamicLibrary.h"

/// Entries for `Registry::add`.
namespace passfuzz {

/// What a pass takes for granted of the values in a program. It is judged only
/// on the inputs for which that holds.
struct PassAssumption {
  StringRef pass;
  /// A clause that is true when all is well.
  StringRef rule;
  /// Asked after each op that has run in the program as written.
  bool (*isBrokenBy)(Interpreter &in, Operation *op);
  /// If set, the pass assumes it only under this option, as in "width=32".
  StringRef option;
  /// If set, this option switches the assumption off.
  StringRef unlessOption;
};

/// A pass that runs work in parallel, and leaves it to its user to see that it
/// may. If the result has a race, the pass counts as having declined.
struct ParallelizingPass {
  StringRef name;
};

/// A dialect whose ops run only on a device. The interpreter alone judges a
/// program that has one.
struct DeviceDialect {
  StringRef name;
};

/// A stock library that lowered programs call. In passfuzz's own process it
/// must start no thread, since a trap or a fork would leave that behind.
struct RuntimeLibrary {
  /// Its name among MLIR's libraries.
  StringRef file;
  /// The names of its functions start so.
  StringRef prefix;
  /// If set, ops of this dialect stay until the translation to LLVM IR, which
  /// turns them into calls.
  StringRef dialect;
  /// If set, it is called once in each process that loads the library.
  void (*setUp)(llvm::sys::DynamicLibrary library) = nullptr;
  /// Functions that take the place of some of the library's.
  std::vector<std::pair<StringRef, void *>> replacements;
};

/// A dialect that stock tools turn into C or C++.
struct SourceTranslation {
  StringRef dialect;
  /// The passes that bring the rest of `module` into that dialect.
  Pipeline (*completion)(ModuleOp module);
  /// The flag for mlir-translate, and what that does.
  StringRef flag;
  LogicalResult (*translate)(ModuleOp module, raw_ostream &out);
};

} // namespace passfuzz

#endif // PASSFUZZ_TARGETS_H
