//===- ImportQueue.h - Programs that come from outside a worker -*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_CASES_IMPORTQUEUE_H
#define PASSFUZZ_FUZZ_CASES_IMPORTQUEUE_H

#include "fuzz/cases/CaseFactory.h"

#include "absl/time/time.h"
#include "llvm/ADT/StringSet.h"

#include <deque>

namespace passfuzz {

/// The seeds, and the entries that earlier runs and other workers have put in
/// the corpus. They reach libFuzzer as if the mutator had made them, so a
/// worker starts at once, and libFuzzer, whose writes are not atomic, never
/// touches the folder.
class ImportQueue {
public:
  /// Queues the programs at `path` that were not queued or ignored before.
  void scan(StringRef path);
  /// Queues the small programs that a large one in `file` was cut into.
  void addPieces(StringRef file, ArrayRef<std::string> pieces);
  void ignore(StringRef file) { seenFiles.insert(file); }

  /// An `Adopt` request for the next program, if there is one and its turn has
  /// come. Imports are paid for in bytes, which the search earns, so that
  /// neither a long queue nor a huge seed holds up the search.
  std::optional<CaseRequest> next(uint64_t seed);
  void earn(size_t bytesOfSearch) { credit += 7 * bytesOfSearch; }

  /// Tells what came of the last request, and how long that took if the clock
  /// counts. Queues the other entry functions of its program. If the user
  /// should know that the program is of no use, says why.
  std::optional<std::string> followUp(const CaseRequest &request,
                                      const CaseReply &made,
                                      absl::Duration time);

  /// The file of the last request.
  StringRef source() const { return currentFile; }

private:
  llvm::StringSet<> seenFiles;
  std::deque<std::string> files;
  /// Of `currentFile`.
  std::deque<CaseRequest> requests;
  std::string currentFile;
  int64_t credit = 64 << 10;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_CASES_IMPORTQUEUE_H
