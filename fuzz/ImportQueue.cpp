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

std::optional<Order> ImportQueue::next(uint64_t seed) {
  for (; orders.empty() && !files.empty(); files.pop_front()) {
    std::string contents = readFile(files.front()).value_or("");
    // A case keeps its bytes, and so its name in the corpus.
    std::vector<std::string> programs =
        looksLikeCase(contents) && !StringRef(contents).contains('\r')
            ? std::vector{contents}
            : splitSource(contents, files.front())
                  .value_or(std::vector<std::string>());
    for (std::string &program : programs)
      orders.push_back({Order::Adopt, 0, 0, std::move(program)});
  }
  if (orders.empty())
    return std::nullopt;
  Order order = std::move(orders.front());
  orders.pop_front();
  order.seed = seed;
  return order;
}

void ImportQueue::followUp(const Order &order, const Offspring &offspring) {
  if (order.number + 1 < offspring.entries)
    orders.push_front({Order::Adopt, 0, order.number + 1, order.parent});
}

} // namespace passfuzz
