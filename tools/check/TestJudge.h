//===- TestJudge.h - Judging the functions of a test ------------*- C++ -*-===//

#ifndef PASSFUZZ_TOOLS_CHECK_TESTJUDGE_H
#define PASSFUZZ_TOOLS_CHECK_TESTJUDGE_H

#include "fuzz/engine/Executor.h"
#include "tools/check/Suite.h"
#include "tools/check/TestResult.h"
#include "triage/blame/OlderVersion.h"
#include "triage/group/KnownFindings.h"

namespace passfuzz {

struct JudgeOptions {
  const CaseReader &reader;
  const KnownFindings &known;
  ArrayRef<Focus> focus;
  bool wantsJson = false, wantsSeeds = false;
};

/// One for each process that judges tests.
class TestJudge {
public:
  TestJudge(Toolchain &toolchain, JudgeOptions options);

  std::vector<TestResult> judge(const Test &test);

private:
  /// A toolchain, and the command that it was last set up for.
  struct Bench {
    Bench(Toolchain &toolchain, StackNamer &namer)
        : toolchain(toolchain), sandbox(toolchain, namer) {}

    Toolchain &toolchain;
    SandboxedOracle sandbox;
    const TestCommand *last = nullptr;
    absl::StatusOr<OptCommand> prepared;
  };

  absl::StatusOr<std::vector<CaseText>> read(const Test &test, Bench &bench);
  Bench *stockBench();
  Diagnosis diagnose(CaseText &text, Bench &bench);
  void observeUnusedValues(CaseText &text, Diagnosis &diagnosis, Bench &bench);
  std::vector<TestResult> judgeCases(const Test &test, ArrayRef<CaseText> cases,
                                     Bench &bench);
  TestResult judgeCase(const Test &test, CaseText text, Bench &bench);
  void countFocus(const CaseText &text, const Judgement &judgement,
                  TestResult &result);

  JudgeOptions options;
  StackNamer namer;
  Bench own;
  /// The stock mlir-opt, for the test dialect and the passes that only it has.
  std::optional<Toolchain> stockToolchain;
  std::optional<Bench> stock;
  OlderVersion olderVersion;
  /// For watching patterns.
  std::optional<Plan> plan;
  std::optional<Executor> executor;
  FocusCounter focusCounter;
};

} // namespace passfuzz

#endif // PASSFUZZ_TOOLS_CHECK_TESTJUDGE_H
