//===- Source.h - Reading programs as people have them ----------*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_SOURCE_H
#define PASSFUZZ_SUPPORT_SOURCE_H

#include "support/CaseFile.h"

namespace passfuzz {

/// Far above any real reproducer, and far below what would exhaust the stack or
/// the memory.
constexpr size_t maxFileSize = 64 << 20;
constexpr int maxNesting = 200;

/// `contents` as UTF-8 with plain spaces and line ends, or as the bytecode that
/// it is.
absl::StatusOr<std::string> decodeSource(StringRef contents, StringRef name);

/// Whether `text` has more than comments.
bool holdsCode(StringRef text);

constexpr StringLiteral usualSplitMarker = "// -----";

/// The programs of a file: one per section between lines of `marker`, and in a
/// Markdown document one per block of MLIR. Each keeps its line numbers. An
/// empty marker splits nothing.
absl::StatusOr<std::vector<std::string>>
splitSource(StringRef contents, StringRef name,
            StringRef marker = usualSplitMarker);

/// An entry of the registry: a reason to keep a text from MLIR's parser.
struct TextCheck {
  absl::Status (*check)(StringRef text, StringRef name);
};

/// A program that was written for an older MLIR, in today's ops.
struct Upgraded {
  /// Not verified yet. Each op keeps the line and column that it had.
  OwningModule module;
  /// The ops that were respelled, each once.
  std::vector<std::string> ops;
};

/// An entry of the registry: a second try at a text that does not parse or
/// verify. It gives nothing if the text has no spelling that it knows.
struct Upgrader {
  absl::StatusOr<std::optional<Upgraded>> (*upgrade)(StringRef text,
                                                     StringRef name,
                                                     MLIRContext &context);
};

/// An entry of the registry: programs may hold ops of unknown dialects.
struct AllowsUnregisteredDialects {};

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
/// with `name` and, where there is one, the line. `respell` may edit the module
/// before it is verified.
absl::StatusOr<Program>
loadProgram(StringRef text, StringRef name, MLIRContext &context,
            function_ref<absl::Status(ModuleOp)> respell = nullptr);

/// "file:line", or "" if `location` names no file.
std::string fileAndLine(Location location);

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_SOURCE_H
