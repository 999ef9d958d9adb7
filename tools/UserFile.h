//===- UserFile.h - A user's file, ready to be judged -----------*- C++ -*-===//

#ifndef PASSFUZZ_TOOLS_USERFILE_H
#define PASSFUZZ_TOOLS_USERFILE_H

#include "support/OptCommand.h"

namespace passfuzz {

struct UserFile {
  /// The path, or "<stdin>".
  std::string name;
  /// As `decodeSource` gives it.
  std::string text;
  /// From its RUN lines, or from the commands of a bug report.
  std::vector<OptCommand> commands;

  /// Whether it has a pipeline among its resources.
  bool namesItsPasses() const {
    return StringRef(text).contains("mlir_reproducer");
  }
};

/// "-" is standard input.
absl::StatusOr<UserFile> readUserFile(StringRef path);

struct Sections {
  /// The file that they are in.
  std::string name;
  /// As `splitSource` gives them, but for those that expect an error.
  std::vector<std::string> programs;
  size_t expectingErrors = 0;
};

/// The programs that `command` reads from `file`, or from a file beside it.
absl::StatusOr<Sections> findSections(const UserFile &file,
                                      const OptCommand &command);

} // namespace passfuzz

#endif // PASSFUZZ_TOOLS_USERFILE_H
