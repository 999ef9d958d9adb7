//===- ShellLine.h - The commands in a line of shell ------------*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_SHELLLINE_H
#define PASSFUZZ_SUPPORT_SHELLLINE_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

struct ShellCommand {
  /// Without their quotes.
  std::vector<std::string> words;
  /// The files after `<` and `>`, if any.
  std::string input, output;
  /// It reads what the command before it writes.
  bool isPiped = false;
};

/// Nothing is expanded, and nothing is run.
std::vector<ShellCommand> splitShellLine(StringRef line);

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_SHELLLINE_H
