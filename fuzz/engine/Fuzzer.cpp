//===- Fuzzer.cpp - The loop that libFuzzer drives ------------------------===//

#include "fuzz/engine/Fuzzer.h"

#include "oracle/verdict/Checked.h"

namespace passfuzz {

constexpr absl::Duration slowCase = absl::Milliseconds(400);

Fuzzer::Fuzzer(const Toolchain &toolchain, const Plan &plan,
               FuzzerOptions options)
    : executor(toolchain, plan, options.executor),
      scheduler(plan, toolchain.registry, options.focus,
                /*screens=*/!options.executor.recovers),
      focusCounter(options.focus), watch(options.executor.focus),
      guided(options.executor.guided), repeatable(options.repeatable),
      hasTool(!toolchain.optTool.empty()) {}

void Fuzzer::passOnInternalError() {
  if (std::optional<InternalError> error = executor.takeInternalError())
    onInternalError(std::move(*error));
}

double Fuzzer::costSince(absl::Duration began, double estimate) const {
  return repeatable ? estimate : absl::ToDoubleSeconds(monotonicTime() - began);
}

CaseReply Fuzzer::makeCase(const CaseRequest &request) {
  absl::Duration began = monotonicTime();
  CaseReply made = executor.makeCase(request);
  passOnInternalError();
  scheduler.record(
      made, costSince(began, 1e-3 + 2e-4 * (made.drafts + made.smallRun)));
  return made;
}

bool Fuzzer::test(StringRef text) {
  if (!looksLikeCase(text))
    return false;
  willRun();
  absl::Duration began = monotonicTime();
  Outcome outcome =
      executor.run(text, watch, std::exchange(nextIsReplay, false));
  passOnInternalError();
  if (!outcome.ran)
    return false;

  // The edges of a barred case are forgotten, or they would keep out the sound
  // cases that reach them.
  const Judgement &judgement = outcome.diagnosis.judgement;
  bool isBarred =
      isFinding(judgement.verdict) ||
      judgement.verdict == Verdict::InternalError ||
      (!repeatable && !hasTool && monotonicTime() - began > slowCase);
  Fate fate = isBarred                 ? Fate::Barred
              : executor.absorbEdges() ? Fate::Novel
                                       : Fate::Known;
  bool isKept = guided && !isBarred;
  focusUses = focusCounter.find(outcome.patterns);
  if (guided || !focusUses.empty())
    scheduler.aims.record(outcome.patterns, outcome.pipeline, isKept);
  for (const PassCall &call : outcome.pipeline)
    scheduler.aims.recordNamedOps(call.name, outcome.namedOps);
  auto focus = llvm::max_element(focusUses, [](PatternUse a, PatternUse b) {
    return std::pair(a.fired, a.tried) < std::pair(b.fired, b.tried);
  });
  // With a focus, only that counts.
  PatternUse use = focusUses.empty() ? PatternUse{0, true, true} : *focus;
  scheduler.record(
      {.text = text,
       .target = outcome.target,
       .edges = isKept && use.tried ? executor.edges() : ArrayRef<uint32_t>(),
       .changed = outcome.hadWork,
       .isTest = outcome.hasNewResult && use.fired && !isBarred &&
                 !whyNotChecked(judgement),
       // An outside tool costs more than variants share.
       .invitesVariant = outcome.hadWork && use.fired && !isBarred && !hasTool,
       .site = use.site < 0 ? std::nullopt : std::optional<size_t>(use.site),
       // A new result goes through the JIT.
       .seconds = costSince(began, 1e-6 * text.size() *
                                       (outcome.hasNewResult ? 4 : 1)),
       .newPairs = outcome.pairs.size(),
       .ops = outcome.ops});
  if (isKept)
    reportEdges(executor.edges());
  onOutcome(text, outcome, fate);
  return isKept;
}

} // namespace passfuzz
