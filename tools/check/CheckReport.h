//===- CheckReport.h - What a check says in the end -------------*- C++ -*-===//

#ifndef PASSFUZZ_TOOLS_CHECK_CHECKREPORT_H
#define PASSFUZZ_TOOLS_CHECK_CHECKREPORT_H

#include "fuzz/campaign/Campaign.h"
#include "tools/check/Suite.h"
#include "tools/check/TestResult.h"

namespace passfuzz {

struct CheckReport {
  const Suite &suite;
  /// Without their JSON and their seeds.
  std::vector<TestResult> results;
  /// The patterns and ops that were aimed at, over the tests and the fuzzing.
  std::vector<std::string> focusNames;
  std::vector<FocusTally> focus;
  /// Those that the fuzzing has hit, with their folders.
  std::vector<std::pair<Finding, std::string>> findings;
  /// Of the fuzzing.
  Tally fuzzed;
  int64_t internalErrors = 0;
  double seconds = 0;

  size_t count(TestResult::Status status) const {
    return std::ranges::count(results, status, &TestResult::status);
  }
  /// Nothing if a clean exit would mean "checked". Otherwise why not.
  std::optional<std::string> whyUntested() const;

  void print(raw_ostream &out) const;
  std::string junit() const;
  std::string sarif() const;
};

} // namespace passfuzz

#endif // PASSFUZZ_TOOLS_CHECK_CHECKREPORT_H
