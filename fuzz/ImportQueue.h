//===- ImportQueue.h - Programs that come from outside a worker -*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_IMPORTQUEUE_H
#define PASSFUZZ_FUZZ_IMPORTQUEUE_H

#include "fuzz/CaseFactory.h"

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
  void ignore(StringRef file) { seenFiles.insert(file); }

  /// An `Adopt` request for the next program, if there is one.
  std::optional<CaseRequest> next(uint64_t seed);

  /// Queues the other entry functions of the program of `request`.
  void followUp(const CaseRequest &request, const CaseReply &made);

private:
  llvm::StringSet<> seenFiles;
  std::deque<std::string> files;
  std::deque<CaseRequest> requests;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_IMPORTQUEUE_H
