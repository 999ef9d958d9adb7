//===- TestCases.h - Cases a few edits from a user's tests ------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_CASES_TESTCASES_H
#define PASSFUZZ_FUZZ_CASES_TESTCASES_H

#include "fuzz/cases/CaseFactory.h"

namespace passfuzz {

class TestCases {
public:
  /// `text` is a case file. It is edited in proportion to `weight`.
  void add(std::string text, double weight) {
    texts.push_back(std::move(text));
    weights.push_back(weight);
  }
  bool empty() const { return texts.empty(); }

  /// For every other seed, a request to edit one of them.
  std::optional<CaseRequest> next(uint64_t seed) const {
    Random random(~seed);
    if (empty() || random.chance(0.5))
      return std::nullopt;
    return CaseRequest{.kind = random.chance(0.6) ? CaseRequest::Mutate
                                                  : CaseRequest::Scramble,
                       .seed = seed,
                       .parent = texts[random.weighted(weights)]};
  }

private:
  std::vector<std::string> texts;
  std::vector<double> weights;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_CASES_TESTCASES_H
