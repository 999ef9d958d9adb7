//===- Fuzzer.cpp - The loop that libFuzzer drives ------------------------===//

#include "fuzz/engine/Fuzzer.h"

namespace passfuzz {

constexpr absl::Duration slowCase = absl::Milliseconds(400);

Fuzzer::Fuzzer(const Toolchain &toolchain, const Plan &plan,
               FuzzerOptions options)
    : executor(toolchain, plan, std::move(options.executor)),
      strategy(plan,
               options.repeatable ? Strategy::ByLength : Strategy::ByClock),
      guided(options.guided),
      barsSlowCases(!options.repeatable && toolchain.optTool.empty()),
      makesSiblings(toolchain.optTool.empty()) {
  // Steering needs the patterns of every case, and not of a sample.
  if ((options.guided && toolchain.optTool.empty()) || !options.focus.empty())
    strategy.aimAtPatterns(toolchain.registry, options.focus);
}

void Fuzzer::passOnInternalError() {
  if (std::optional<InternalError> error = executor.takeInternalError())
    onInternalError(std::move(*error));
}

CaseReply Fuzzer::makeCase(const CaseRequest &request) {
  CaseReply made = executor.makeCase(request);
  passOnInternalError();
  strategy.expect(made);
  return made;
}

bool Fuzzer::test(StringRef text) {
  if (!looksLikeCase(text))
    return false;
  willRun();
  absl::Duration began = monotonicTime();
  Outcome outcome =
      executor.run(text, strategy.watch(),
                   {jitShare.oneIn(), std::exchange(nextIsReplay, false)});
  passOnInternalError();
  if (!outcome.ran)
    return false;

  // The edges of a barred case are forgotten, or they would keep out the sound
  // cases that reach them.
  const Judgement &judgement = outcome.diagnosis.judgement;
  bool fails = isFinding(judgement.verdict) ||
               judgement.verdict == Verdict::InternalError;
  Fate fate = fails || (barsSlowCases && monotonicTime() - began > slowCase)
                  ? Fate::Barred
              : executor.absorbEdges() ? Fate::Novel
                                       : Fate::Known;
  bool isKept = guided && fate != Fate::Barred;
  strategy.recordPatterns(text, outcome, /*mayBeParent=*/fate != Fate::Barred);
  strategy.record(text, outcome.hasNewResult || fails,
                  isKept ? executor.edges() : ArrayRef<uint32_t>());
  // Other options seldom give a pass work where it has found none.
  if (makesSiblings && fate != Fate::Barred && judgement.changed)
    strategy.offerSibling(text, outcome.target);
  if (isKept)
    reportEdges(executor.edges());
  onOutcome(text, outcome, fate);
  return isKept;
}

} // namespace passfuzz
