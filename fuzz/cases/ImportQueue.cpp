//===- ImportQueue.cpp - Programs that come from outside a worker ---------===//

#include "fuzz/cases/ImportQueue.h"

#include "fuzz/engine/LibFuzzer.h"
#include "support/Files.h"
#include "support/Source.h"

#include "llvm/Support/FileSystem.h"

namespace passfuzz {

void ImportQueue::scan(StringRef path) {
  for (std::string &file : findPrograms(path))
    if (seenFiles.insert(file).second)
      files.push_back(std::move(file));
}

void ImportQueue::addPieces(StringRef file, ArrayRef<std::string> pieces) {
  for (const std::string &piece : pieces)
    requests.push_back({CaseRequest::Adopt, 0, 0, piece});
  // A short file may have other functions, and is soon read.
  if (uint64_t size = 0;
      !llvm::sys::fs::file_size(file, size) && size > 4 * maxCaseSize)
    ignore(file);
}

std::optional<CaseRequest> ImportQueue::next(uint64_t seed) {
  for (; requests.empty() && !files.empty(); files.pop_front()) {
    currentFile = files.front();
    std::string contents = readFile(files.front()).value_or("");
    // A case keeps its bytes, and so its name in the corpus.
    std::vector<std::string> programs =
        looksLikeCase(contents) && !StringRef(contents).contains('\r')
            ? std::vector{contents}
            : splitSource(contents, files.front())
                  .value_or(std::vector<std::string>());
    for (std::string &program : programs)
      requests.push_back({CaseRequest::Adopt, 0, 0, std::move(program)});
  }
  if (requests.empty()) {
    credit = std::min<int64_t>(credit, 2 * maxCaseSize);
    return std::nullopt;
  }
  if (int64_t(requests.front().parent.size()) > credit)
    return std::nullopt;
  credit -= requests.front().parent.size();
  CaseRequest request = std::move(requests.front());
  requests.pop_front();
  request.seed = seed;
  return request;
}

std::optional<std::string> ImportQueue::followUp(const CaseRequest &request,
                                                 const CaseReply &made,
                                                 absl::Duration time) {
  // About what the search earns in the same time.
  constexpr int64_t bytesPerMillisecond = 4 << 10;
  if (time > absl::Milliseconds(100))
    credit -= absl::ToInt64Milliseconds(time) * bytesPerMillisecond;
  if (request.number + 1 < made.entries)
    requests.push_front(
        {CaseRequest::Adopt, 0, request.number + 1, request.parent});

  if (made.text.size() > maxCaseSize)
    return formatv("{0}: a function of it makes a case of {1} KiB, and the "
                   "limit is {2} KiB",
                   currentFile, made.text.size() >> 10, maxCaseSize >> 10);
  if (made.hasDied)
    return currentFile + ": reading it takes too long, or kills the process";
  return std::nullopt;
}

} // namespace passfuzz
