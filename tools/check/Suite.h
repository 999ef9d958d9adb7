//===- Suite.h - The tests of some lit files --------------------*- C++ -*-===//

#ifndef PASSFUZZ_TOOLS_CHECK_SUITE_H
#define PASSFUZZ_TOOLS_CHECK_SUITE_H

#include "support/Reasons.h"
#include "tools/CaseReader.h"

#include <deque>

namespace passfuzz {

struct TestCommand {
  /// The file that has the RUN line.
  std::string file;
  OptCommand command;
};

/// One section of a file, under one RUN line.
struct Test {
  const TestCommand *command;
  std::string file;
  /// As `splitSource` gives it.
  std::string program;
};

struct Suite {
  int files = 0;
  std::deque<TestCommand> commands;
  std::vector<Test> tests;
  /// The RUN lines that have nothing to judge, and the files that have none.
  Reasons skipped;
  int sectionsExpectingErrors = 0;
  /// Why other files cannot be read.
  std::vector<std::string> errors;
};

/// Reads the files at or below `paths`, and parses no program.
absl::StatusOr<std::unique_ptr<Suite>> readSuite(ArrayRef<std::string> paths,
                                                 const CaseReader &reader);

} // namespace passfuzz

#endif // PASSFUZZ_TOOLS_CHECK_SUITE_H
