//===- Fuzzer.h - The loop that libFuzzer drives ----------------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_ENGINE_FUZZER_H
#define PASSFUZZ_FUZZ_ENGINE_FUZZER_H

#include "fuzz/campaign/TriageBudget.h"
#include "fuzz/engine/Executor.h"
#include "fuzz/engine/LibFuzzer.h"
#include "fuzz/search/Scheduler.h"

namespace passfuzz {

struct FuzzerOptions {
  ExecutorOptions executor;
  /// Decide nothing by the clock, so that a seeded run repeats.
  bool repeatable = true;
  ArrayRef<Focus> focus;
};

/// Makes cases, runs them and learns from them. A campaign's worker and the
/// standalone target differ only in what they do about an outcome.
class Fuzzer : public FuzzClient {
public:
  Fuzzer(const Toolchain &toolchain, const Plan &plan, FuzzerOptions options);

  bool test(StringRef text) final;

protected:
  /// Whether a case has become part of the corpus.
  enum class Fate : uint8_t {
    /// It is a finding, or slow, and its mutants would be too.
    Barred,
    Known,
    Novel
  };

  CaseReply makeCase(const CaseRequest &request);

  virtual void willRun() {}
  virtual void onOutcome(StringRef text, const Outcome &outcome, Fate fate) = 0;
  virtual void onInternalError(InternalError error) = 0;

  Executor executor;
  Scheduler scheduler;
  TriageBudget triageBudget;
  /// For each focus, what it did on the last case.
  std::vector<PatternUse> focusUses;
  /// The next case comes from the corpus of this campaign.
  bool nextIsReplay = false;

private:
  void passOnInternalError();
  double costSince(absl::Duration began, double estimate) const;

  FocusCounter focusCounter;
  Watch watch;
  bool guided, repeatable, hasTool;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_ENGINE_FUZZER_H
