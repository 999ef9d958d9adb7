//===- Files.cpp - Reading and writing whole files ------------------------===//

#include "support/Files.h"

#include "support/Process.h"
#include "support/Source.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"

#include <set>

namespace passfuzz {

namespace fs = llvm::sys::fs;

std::string joinPath(const Twine &folder, const Twine &name) {
  SmallString<128> path;
  llvm::sys::path::append(path, folder, name);
  return std::string(path);
}

absl::StatusOr<std::string> readFile(StringRef path) {
  auto cannotRead = [&](llvm::Error error) {
    return badInput("cannot read " + path + ": " +
                    llvm::toString(std::move(error)));
  };
  llvm::Expected<fs::file_t> file =
      path == "-" ? fs::getStdinHandle() : fs::openNativeFileForRead(path);
  if (!file)
    return cannotRead(file.takeError());
  llvm::scope_exit close([&] {
    if (path != "-")
      (void)fs::closeFile(*file);
  });
  // In pieces, since a stream has no size to ask for and may have no end.
  std::string contents;
  for (char piece[1 << 16]; contents.size() <= maxFileSize;) {
    llvm::Expected<size_t> size = fs::readNativeFile(*file, piece);
    if (!size)
      return cannotRead(size.takeError());
    if (*size == 0)
      return contents;
    contents.append(piece, *size);
  }
  return badInput(formatv("{0} is larger than the limit of {1} MiB", path,
                          maxFileSize >> 20));
}

absl::StatusOr<llvm::json::Object> readJsonObject(StringRef path) {
  absl::StatusOr<std::string> text = readFile(path);
  if (!text.ok())
    return text.status();
  llvm::Expected<llvm::json::Value> value = llvm::json::parse(*text);
  if (!value)
    return badInput(path +
                    " is not JSON: " + llvm::toString(value.takeError()));
  if (!value->getAsObject())
    return badInput(path + " is not a JSON object");
  return std::move(*value->getAsObject());
}

absl::Status writeFile(StringRef path, StringRef contents) {
  // A stream that is destroyed with an error on it would end the process.
  auto write = [&](StringRef target) {
    std::error_code error;
    llvm::raw_fd_ostream stream(target, error);
    if (error)
      return error;
    stream << contents;
    stream.flush();
    error = stream.error();
    stream.clear_error();
    return error;
  };
  std::error_code error;
  SmallString<128> target;
  if (fs::real_path(path, target))
    target = path;
  fs::file_status old;
  bool exists = !fs::status(target, old, /*follow=*/false);
  // A device, a pipe, or a link to a file that is yet to be made.
  if (path == "-" || (exists && !fs::is_regular_file(old))) {
    error = write(path);
  } else {
    std::string draft = (target + draftSuffix).str();
    if (!(error = write(draft)) && exists)
      (void)fs::setPermissions(draft, old.permissions());
    if (error || (error = fs::rename(draft, target)))
      (void)fs::remove(draft);
  }
  return error ? badInput("cannot write " + path + ": " + error.message())
               : absl::OkStatus();
}

absl::Status makeFolder(StringRef path) {
  if (std::error_code error = fs::create_directories(path))
    return badInput("cannot create " + path + ": " + error.message());
  return fs::is_directory(path) ? absl::OkStatus()
                                : badInput(path + " is a file, not a folder");
}

std::vector<std::string> listFolder(StringRef folder) {
  std::vector<std::string> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error))
    paths.push_back(entry->path());
  llvm::sort(paths);
  return paths;
}

/// Projects have extensions of their own, such as ".fir", so the start of a
/// file has to tell. Copies such as "a.mlir.orig" are no programs.
static bool isProgramByContents(StringRef path) {
  constexpr size_t enough = 64 << 10;
  StringRef name = llvm::sys::path::filename(path);
  uint64_t size = 0;
  if (name.starts_with(".") || name.contains(".mlir") ||
      !llvm::all_of(name.rsplit('.').second, llvm::isAlnum) ||
      !fs::is_regular_file(path) || fs::file_size(path, size))
    return false;
  auto start =
      llvm::MemoryBuffer::getFileSlice(path, std::min(size, enough), 0);
  StringRef text = start ? (*start)->getBuffer().ltrim() : "";
  while (text.starts_with("//"))
    text = text.split('\n').second.ltrim();
  // A module, an alias, an op in the generic form, or one that has a name.
  static const llvm::Regex firstLine(
      "^(module( @| attributes|[ ]*\\{)|[#!][A-Za-z0-9_.]+ = |"
      "\"[a-z0-9_]+\\.[a-z0-9_.]+\"\\(|[a-z0-9_]+\\.[a-z0-9_.]+ [a-z_ ]*@)");
  return firstLine.match(text.split('\n').first);
}

static void addPrograms(StringRef folder, std::set<fs::UniqueID> &seen,
                        std::vector<std::string> &programs) {
  if (fs::UniqueID id; fs::getUniqueID(folder, id) || !seen.insert(id).second)
    return;
  std::error_code error;
  if (fs::directory_iterator(folder, error); error)
    programs.push_back(folder.str());
  for (std::string &path : listFolder(folder)) {
    StringRef extension = llvm::sys::path::extension(path);
    if (fs::is_directory(path))
      addPrograms(path, seen, programs);
    // Opening a pipe would wait for its writer.
    else if (extension == ".mlir" || extension == ".mlirbc"
                 ? fs::is_regular_file(path) || !fs::exists(path)
                 : isProgramByContents(path))
      programs.push_back(std::move(path));
  }
}

std::vector<std::string> findPrograms(StringRef path) {
  if (!fs::is_directory(path))
    return {path.str()};
  std::vector<std::string> programs;
  std::set<fs::UniqueID> seen;
  addPrograms(path, seen, programs);
  llvm::sort(programs);
  return programs;
}

std::string digest(StringRef text) {
  return llvm::utohexstr(llvm::xxh3_64bits(text), /*LowerCase=*/true, 16);
}

ScratchFolder::ScratchFolder() {
  if (std::error_code error = fs::createUniqueDirectory("passfuzz", path))
    exitWithError("cannot create a folder in TMPDIR: " + error.message());
}

ScratchFolder::~ScratchFolder() { (void)fs::remove_directories(path); }

} // namespace passfuzz
