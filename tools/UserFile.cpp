//===- UserFile.cpp - A user's file, ready to be judged -------------------===//

#include "tools/UserFile.h"

#include "oracle/outside/OptTool.h"
#include "passfuzz/support/Context.h"
#include "support/Files.h"
#include "support/Source.h"
#include "tools/Command.h"

#include "llvm/Support/WithColor.h"

namespace passfuzz {

absl::StatusOr<UserFile> readUserFile(StringRef path, StringRef name,
                                      const Toolchain &toolchain) {
  absl::StatusOr<std::string> text = readFile(path);
  if (text.ok())
    text = decodeSource(*text, name);
  absl::StatusOr<std::vector<std::string>> programs =
      text.ok() ? splitSource(*text, name) : text.status();
  if (!programs.ok())
    return programs.status();

  size_t skipped = std::erase_if(*programs, expectsError);
  if (programs->empty())
    return badInput(name + " holds only programs that expect an error");
  if (skipped)
    llvm::WithColor::note(llvm::errs(), "passfuzz") << formatv(
        "{0}: skipping {1} {2} an error\n", printable(name), skipped,
        skipped == 1 ? "section that expects" : "sections that expect");
  return UserFile{std::move(*programs),
                  findOptCommand(*text, [&](StringRef flag) {
                    return toolchain.hasPass(flag);
                  })};
}

absl::StatusOr<std::string>
translateThroughTool(StringRef program, StringRef name, Oracle &oracle) {
  absl::StatusOr<OwningModule> module =
      oracle.passes().outsideTool()->read(program, name);
  if (!module.ok())
    return module.status();
  StringRef resources = program.substr(program.rfind("{-#"));
  return printModule(**module) +
         (resources.contains("mlir_reproducer") &&
                  !resources.contains("dialect_resources")
              ? resources.str()
              : "");
}

} // namespace passfuzz
