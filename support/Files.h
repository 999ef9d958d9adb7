//===- Files.h - Reading and writing whole files ----------------*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_FILES_H
#define PASSFUZZ_SUPPORT_FILES_H

#include "passfuzz/support/Basics.h"

#include "llvm/Support/JSON.h"

namespace passfuzz {

std::string joinPath(const Twine &folder, const Twine &name);

/// Reads a file, or standard input for "-". Errors name the path.
absl::StatusOr<std::string> readFile(StringRef path);

absl::StatusOr<llvm::json::Object> readJsonObject(StringRef path);

/// Writes beside `path` and renames, so that no reader and no kill ever meets
/// half a file. A link stays, and its target is written. "-" is standard
/// output.
absl::Status writeFile(StringRef path, StringRef contents);

/// The end of the name of a file that `writeFile` has not finished.
constexpr StringLiteral draftSuffix = ".passfuzz-partial";

absl::Status makeFolder(StringRef path);

/// The paths of the entries of `folder`, sorted; none if it cannot be listed.
std::vector<std::string> listFolder(StringRef folder);

/// `path` if it is a file, else the programs below it, sorted: the .mlir and
/// .mlirbc files, and those with another extension that start as MLIR does.
/// Links are followed, and a folder counts once. One that cannot be listed is
/// given itself, so that reading it fails with the reason.
std::vector<std::string> findPrograms(StringRef path);

/// 16 hexadecimal digits that depend on `text` alone.
std::string digest(StringRef text);

/// A string for JSON, which takes only valid UTF-8.
inline llvm::json::Value jsonText(StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

/// A fresh folder, removed with its contents when this goes.
class ScratchFolder {
public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder &) = delete;
  ~ScratchFolder();

  std::string operator/(const Twine &name) const {
    return joinPath(path, name);
  }

private:
  SmallString<64> path;
};

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_FILES_H
