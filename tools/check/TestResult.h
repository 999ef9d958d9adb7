//===- TestResult.h - What came of one function of a test -------*- C++ -*-===//

#ifndef PASSFUZZ_TOOLS_CHECK_TESTRESULT_H
#define PASSFUZZ_TOOLS_CHECK_TESTRESULT_H

#include "fuzz/search/Focus.h"
#include "oracle/verdict/Judgement.h"

namespace passfuzz {

/// Of one function under one RUN line.
struct TestResult {
  enum Status : uint8_t {
    /// The passes changed it, and its values were compared.
    Checked,
    Unchanged,
    /// The passes changed it, or might have, and nothing vouches for that.
    Unjudged,
    Failed,
    /// It fails, but so it does with `--since`, or as `--known` or `--accept`
    /// says.
    Excused,
    /// The section cannot be read, or its passes cannot be run.
    Error,
  };
  Status status = Error;
  std::string file, entry;
  int line = 0, runLine = 0;
  std::string command;

  Verdict verdict = Verdict::Unsupported;
  bool isExhaustive = false;
  /// For all but `Checked` and `Unchanged`.
  std::string reason;
  /// For a failure: the blamed pass and its culprit, and the lines that explain
  /// it.
  std::string pass, culprit, details;
  /// The line for `--json`, if that is wanted.
  std::string json;

  /// One for each focus.
  std::vector<FocusTally> focus;
  /// A case to fuzz from, if one is wanted and the test can give one.
  std::string seed;
  Pipeline pipeline;
};

inline auto fieldsOf(TestResult &r) {
  return std::tie(r.status, r.file, r.entry, r.line, r.runLine, r.command,
                  r.verdict, r.isExhaustive, r.reason, r.pass, r.culprit,
                  r.details, r.json, r.focus, r.seed, r.pipeline);
}

} // namespace passfuzz

#endif // PASSFUZZ_TOOLS_CHECK_TESTRESULT_H
