//===- Source.h - Reading programs as people have them ----------*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_SOURCE_H
#define PASSFUZZ_SUPPORT_SOURCE_H

#include "support/CaseFile.h"

namespace passfuzz {

/// Far above any real reproducer, and far below what would exhaust the stack or
/// the memory.
constexpr size_t maxFileSize = 64 << 20;
constexpr int maxNesting = 200;

/// The programs of a file, one per `// -----` section, as plain UTF-8 or as
/// bytecode. Each keeps its line numbers.
absl::StatusOr<std::vector<std::string>> splitSource(StringRef contents,
                                                     StringRef name);

/// A program that verifies.
struct Program {
  OwningModule module;
  /// From its resources, if it is a case or an MLIR reproducer.
  std::optional<Setup> setup;
  /// What the user should know about how it was read.
  std::string note;
  /// Taken out of `module`. The passes of `setup` have it already.
  std::string schedule;
};

/// Parses and verifies one program, upgrading MLIR 19's spellings. Errors start
/// with `name` and, where there is one, the line.
absl::StatusOr<Program> loadProgram(StringRef text, StringRef name,
                                    MLIRContext &context);

/// The same without the verifier.
absl::StatusOr<Program> loadUnverified(StringRef text, StringRef name,
                                       MLIRContext &context);

/// "file:line", or "" if `location` names no file.
std::string fileAndLine(Location location);

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_SOURCE_H
