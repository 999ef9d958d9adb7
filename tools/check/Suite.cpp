//===- Suite.cpp - The tests of some lit files ----------------------------===//

#include "tools/check/Suite.h"

#include "support/Files.h"
#include "support/Source.h"

#include "llvm/ADT/StringSet.h"

namespace passfuzz {

static absl::Status addCommand(Suite &suite, const UserFile &file,
                               OptCommand command) {
  if (!command.whySkipped.empty()) {
    suite.skipped.add(command.whySkipped);
    return absl::OkStatus();
  }
  absl::StatusOr<Sections> sections = findSections(file, command);
  if (!sections.ok())
    return sections.status();
  suite.sectionsExpectingErrors += sections->expectingErrors;
  suite.commands.push_back({file.name, std::move(command)});
  for (std::string &program : sections->programs)
    suite.tests.push_back(
        {&suite.commands.back(), sections->name, std::move(program)});
  return absl::OkStatus();
}

static absl::Status addFile(Suite &suite, StringRef path,
                            const CaseReader &reader) {
  absl::StatusOr<UserFile> file = readUserFile(path);
  if (!file.ok())
    return file.status();
  ++suite.files;
  absl::Status status;
  for (OptCommand &command : reader.commandsOf(*file)) {
    if (file->commands.empty() && !file->namesItsPasses() &&
        !reader.passOptions().pipeline)
      command.whySkipped = "the file has no RUN line";
    else if (!holdsCode(file->text) && command.input.empty())
      command.whySkipped = "the file has no program";
    status.Update(addCommand(suite, *file, std::move(command)));
  }
  return status;
}

absl::StatusOr<std::unique_ptr<Suite>> readSuite(ArrayRef<std::string> paths,
                                                 const CaseReader &reader) {
  auto suite = std::make_unique<Suite>();
  llvm::StringSet<> seen;
  for (const std::string &path : paths) {
    std::vector<std::string> files = findPrograms(path);
    if (files.empty())
      return badInput(path + " holds no .mlir file");
    for (const std::string &file : files)
      if (seen.insert(file).second)
        if (absl::Status added = addFile(*suite, file, reader); !added.ok())
          suite->errors.push_back(messageOf(added));
  }
  return suite;
}

} // namespace passfuzz
