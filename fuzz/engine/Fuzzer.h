//===- Fuzzer.h - The loop that libFuzzer drives ----------------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_ENGINE_FUZZER_H
#define PASSFUZZ_FUZZ_ENGINE_FUZZER_H

#include "fuzz/campaign/TriageBudget.h"
#include "fuzz/engine/LibFuzzer.h"
#include "fuzz/search/Strategy.h"

namespace passfuzz {

struct FuzzerOptions {
  ExecutorOptions executor;
  /// Decide nothing by the clock, so that a seeded run repeats.
  bool repeatable = true;
  bool guided = true;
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
  Strategy strategy;
  TriageBudget triageBudget;
  /// It stays whole unless the subclass tells it of runs.
  JitShare jitShare;
  /// The next case comes from the corpus of this campaign.
  bool nextIsReplay = false;

private:
  void passOnInternalError();

  bool guided, barsSlowCases;
  /// An outside tool takes cases in batches, and costs more than they share.
  bool makesSiblings;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_ENGINE_FUZZER_H
