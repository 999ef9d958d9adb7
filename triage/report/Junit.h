//===- Junit.h - Results for test dashboards --------------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REPORT_JUNIT_H
#define PASSFUZZ_TRIAGE_REPORT_JUNIT_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

struct JunitTest {
  enum Outcome : uint8_t { Passed, Failure, Error, Skipped };

  std::string className, name;
  Outcome outcome = Passed;
  /// For a test that did not pass: one line, the kind of failure, and the rest.
  std::string message, type, details;
};

std::string writeJunit(ArrayRef<JunitTest> tests, double seconds);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_REPORT_JUNIT_H
