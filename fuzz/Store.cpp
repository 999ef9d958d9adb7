//===- Store.cpp - A campaign's folder ------------------------------------===//

#include "fuzz/Store.h"

#include "support/Files.h"

#include "llvm/Support/FileSystem.h"

#include <unistd.h>

namespace passfuzz {

namespace fs = llvm::sys::fs;

std::string corpusFolder(StringRef out) { return joinPath(out, "corpus"); }

std::string findingFolder(StringRef out, StringRef id) {
  return joinPath(joinPath(out, "crashes"), id);
}

std::string corpusPath(StringRef out, StringRef text) {
  return joinPath(corpusFolder(out), digest(text) + ".mlir");
}

absl::StatusOr<std::unique_ptr<Store>> Store::open(StringRef out) {
  if (absl::Status made = makeFolder(out); !made.ok())
    return made;
  int lock;
  if (std::error_code error =
          fs::openFileForWrite(joinPath(out, ".lock"), lock, fs::CD_OpenAlways))
    return badInput("cannot write to " + out + ": " + error.message());
  // The lock is the process's own: forks do not inherit it, and a kill frees
  // it.
  if (fs::tryLockFile(lock)) {
    close(lock);
    return badInput(
        out +
        " is in use by another campaign: wait for it, or give another --out");
  }

  std::unique_ptr<Store> store(new Store(out.str(), lock));
  (void)fs::remove_directories(store->scratchFolder());
  for (const std::string &path : listFolder(corpusFolder(out)))
    if (StringRef(path).ends_with(".mlir.partial"))
      (void)fs::remove(path);
  for (const std::string &folder :
       {corpusFolder(out), joinPath(out, "crashes"), store->scratchFolder()})
    if (absl::Status made = makeFolder(folder); !made.ok())
      return made;
  return store;
}

Store::~Store() {
  (void)fs::remove_directories(scratchFolder());
  close(lock);
}

std::string Store::scratchFolder() const {
  SmallString<128> path(joinPath(out, ".scratch"));
  (void)fs::make_absolute(path);
  return std::string(path);
}

absl::StatusOr<std::vector<Finding>> Store::loadFindings() const {
  return passfuzz::loadFindings(joinPath(out, "crashes"));
}

absl::Status Store::saveEntry(StringRef text) const {
  std::string path = corpusPath(out, text);
  return fs::exists(path) ? absl::OkStatus() : writeFile(path, text);
}

absl::Status Store::saveFindingFiles(const FindingFiles &files) const {
  return passfuzz::saveFindingFiles(files, findingFolder(out, files.finding.id),
                                    joinPath(scratchFolder(), "finding"));
}

} // namespace passfuzz
