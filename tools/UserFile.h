//===- UserFile.h - A user's file, ready to be judged -----------*- C++ -*-===//

#ifndef PASSFUZZ_TOOLS_USERFILE_H
#define PASSFUZZ_TOOLS_USERFILE_H

#include "oracle/Oracle.h"
#include "support/LitFile.h"

namespace passfuzz {

struct UserFile {
  /// Its sections, but for those that expect an error.
  std::vector<std::string> programs;
  /// From its RUN lines, or from the commands of a bug report.
  std::optional<OptCommand> command;
};

/// Notes go to standard error.
absl::StatusOr<UserFile> readUserFile(StringRef path, StringRef name,
                                      const Toolchain &toolchain);

/// `program` as passfuzz can read it, if it is in the outside tool's own
/// syntax. Its pipeline is kept.
absl::StatusOr<std::string>
translateThroughTool(StringRef program, StringRef name, Oracle &oracle);

} // namespace passfuzz

#endif // PASSFUZZ_TOOLS_USERFILE_H
