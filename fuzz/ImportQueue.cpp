//===- ImportQueue.cpp - Programs that come from outside a worker ---------===//

#include "fuzz/ImportQueue.h"

#include "support/Files.h"
#include "support/Source.h"

namespace passfuzz {

void ImportQueue::scan(StringRef path) {
  for (std::string &file : findPrograms(path))
    if (seenFiles.insert(file).second)
      files.push_back(std::move(file));
}

std::optional<CaseRequest> ImportQueue::next(uint64_t seed) {
  for (; requests.empty() && !files.empty(); files.pop_front()) {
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
  if (requests.empty())
    return std::nullopt;
  CaseRequest request = std::move(requests.front());
  requests.pop_front();
  request.seed = seed;
  return request;
}

void ImportQueue::followUp(const CaseRequest &request, const CaseReply &made) {
  if (request.number + 1 < made.entries)
    requests.push_front(
        {CaseRequest::Adopt, 0, request.number + 1, request.parent});
}

} // namespace passfuzz
