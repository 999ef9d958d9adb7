//===- Store.h - A campaign's folder ----------------------------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_CAMPAIGN_STORE_H
#define PASSFUZZ_FUZZ_CAMPAIGN_STORE_H

#include "triage/store/Finding.h"
#include "triage/store/Statistics.h"

namespace passfuzz {

std::string corpusFolder(StringRef out);
std::string findingFolder(StringRef out, StringRef id);

std::string internalErrorFolder(StringRef out);

/// Where the entry `text` of the corpus is kept.
std::string corpusPath(StringRef out, StringRef text);

/// The right to write to a campaign's folder, until this goes or the process
/// does.
class Store {
public:
  /// Creates the folder if need be, and clears away what a kill has left half
  /// done.
  static absl::StatusOr<std::unique_ptr<Store>> open(StringRef out);
  ~Store();

  /// These rename a damaged file, with a warning, and go on without it.
  absl::StatusOr<Statistics> loadStatistics(WarningHandler warn) const;
  absl::StatusOr<std::vector<Finding>> loadFindings(WarningHandler warn) const;

  absl::Status saveEntry(StringRef text) const;
  absl::Status saveFindingFiles(const FindingFiles &files) const;

  /// For temporary files; absolute.
  std::string scratchFolder() const;

private:
  Store(std::string out, int lock) : out(std::move(out)), lock(lock) {}

  std::string out;
  int lock;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_CAMPAIGN_STORE_H
