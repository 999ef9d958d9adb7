//===- Store.cpp - A campaign's folder ------------------------------------===//

#include "fuzz/campaign/Store.h"

#include "support/Files.h"
#include "triage/store/StoredJson.h"

#include "llvm/Support/FileSystem.h"

#include <unistd.h>

namespace passfuzz {

namespace fs = llvm::sys::fs;

std::string corpusFolder(StringRef out) { return joinPath(out, "corpus"); }

std::string findingFolder(StringRef out, StringRef id) {
  return joinPath(joinPath(out, "crashes"), id);
}

std::string internalErrorFolder(StringRef out) {
  return joinPath(out, "internal-errors");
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
    if (StringRef(path).ends_with(draftSuffix))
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
  SmallString<128> path(joinPath(out, ".passfuzz-scratch"));
  (void)fs::make_absolute(path);
  return std::string(path);
}

/// Renames the file `path`, of which reading gave `damage`, over no other.
static absl::Status setAside(StringRef path, const absl::Status &damage,
                             WarningHandler warn) {
  std::string aside = (path + ".damaged").str();
  for (int number = 2; fs::exists(aside); ++number)
    aside = formatv("{0}.damaged.{1}", path, number);
  if (std::error_code error = fs::rename(path, aside))
    return badInput("cannot rename " + path + ": " + error.message());
  warn(messageOf(damage) + "; it is set aside as " + aside);
  return absl::OkStatus();
}

absl::StatusOr<Statistics> Store::loadStatistics(WarningHandler warn) const {
  absl::StatusOr<Statistics> statistics = passfuzz::loadStatistics(out);
  if (!isDamage(statistics.status()))
    return statistics;
  if (absl::Status moved =
          setAside(statisticsPath(out), statistics.status(), warn);
      !moved.ok())
    return moved;
  return Statistics();
}

absl::StatusOr<std::vector<Finding>>
Store::loadFindings(WarningHandler warn) const {
  std::vector<Finding> all;
  for (const std::string &folder :
       findFindingFolders(joinPath(out, "crashes"))) {
    std::string path = joinPath(folder, "finding.json");
    if (!fs::exists(path))
      continue;
    if (absl::Status read = loadFinding(folder).status(); isDamage(read)) {
      if (absl::Status moved = setAside(path, read, warn); !moved.ok())
        return moved;
      continue;
    }
    absl::StatusOr<std::vector<Finding>> findings =
        passfuzz::loadFindings(folder, warn);
    if (!findings.ok())
      return findings.status();
    llvm::append_range(all, *findings);
  }
  return all;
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
