//===- UserFile.cpp - A user's file, ready to be judged -------------------===//

#include "tools/UserFile.h"

#include "support/Files.h"
#include "support/LitFile.h"
#include "support/Source.h"

namespace passfuzz {

absl::StatusOr<UserFile> readUserFile(StringRef path) {
  StringRef name = path == "-" ? "<stdin>" : path;
  absl::StatusOr<std::string> text = readFile(path);
  if (text.ok())
    text = decodeSource(*text, name);
  if (!text.ok())
    return text.status();
  return UserFile{name.str(), *text, findOptCommands(*text, path)};
}

absl::StatusOr<Sections> findSections(const UserFile &file,
                                      const OptCommand &command) {
  std::string name = command.input.empty() ? file.name : command.input;
  absl::StatusOr<std::string> text =
      command.input.empty() ? file.text : readFile(name);
  absl::StatusOr<std::vector<std::string>> programs =
      text.ok() ? splitSource(*text, name, command.splitMarker) : text.status();
  if (!programs.ok())
    return programs.status();
  size_t expectingErrors = std::erase_if(*programs, expectsError);
  return Sections{name, std::move(*programs), expectingErrors};
}

} // namespace passfuzz
