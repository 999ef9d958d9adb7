//===- LitFile.h - The directives of a lit test -----------------*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_LITFILE_H
#define PASSFUZZ_SUPPORT_LITFILE_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

/// Whether `program`, a section of a lit test, is meant to be refused.
bool expectsError(StringRef program);

/// A line for the shell, with its continuations.
struct CommandLine {
  /// Where it starts in its file; 0 if it stands in none.
  int line = 0;
  std::string text;
  /// The lines that may have made it: from the first definition that it uses,
  /// to its last continuation.
  int firstLine = 0, lastLine = 0;
};

/// The RUN lines of `text`, as lit reads them. The test's own `%{name}` are
/// expanded, and each `%if` gives its first branch.
std::vector<CommandLine> findRunLines(StringRef text);

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_LITFILE_H
