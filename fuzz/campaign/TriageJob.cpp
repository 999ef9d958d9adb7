//===- TriageJob.cpp - The triage of one case, in a fork ------------------===//

#include "fuzz/campaign/TriageJob.h"

#include "oracle/sandbox/CrashGuard.h"

#include "llvm/ADT/StringExtras.h"

#include <poll.h>
#include <sys/wait.h>

namespace passfuzz {

TriageJob::TriageJob(const TriageContext &context, std::string text,
                     std::optional<Diagnosis> failure, absl::Duration limit,
                     std::string finishes)
    : text(std::move(text)), finishes(std::move(finishes)),
      failure(std::move(failure)), context(context), limit(limit) {
  start();
}

void TriageJob::start() {
  child.emplace([&](int parent) {
    runGuarded(
        *progress,
        [&] { (void)wire::send(parent, wire::encode(triageHere())); },
        [](const Progress &) { return false; });
  });
}

Triaged TriageJob::triageHere() const {
  absl::Duration end = monotonicTime() + limit;
  SandboxedOracle oracle(context.toolchain, context.namer);
  std::optional<CaseText> caseText = oracle.readCase(text);
  if (!caseText)
    return {.whyDropped = "it failed, but its text does not read back"};
  caseText->options = OracleOptions::forFuzzing();
  caseText->options.searchesInputs = context.searchesInputs;
  bool isGuess = failure && isWrongCode(failure->judgement.verdict) &&
                 failure->judgement.evidence == Evidence::Reference &&
                 !failure->judgement.ranWith;
  Diagnosis diagnosis =
      failure && !isGuess ? *failure : oracle.diagnose(*caseText);
  if (!isFinding(diagnosis.judgement.verdict))
    return {.whyDropped =
                "the JIT does not confirm what the interpreter found"};

  auto outOfTime = [&] {
    return (context.hurry && *context.hurry) || monotonicTime() > end;
  };
  StoredFindings stored = context.stored;
  std::erase_if(stored.earlier,
                [&](const Finding &finding) { return finding.id == finishes; });
  return triage(oracle, {*caseText, diagnosis}, stored,
                {outOfTime, context.writesFiles});
}

bool isOwnFault(int status) {
  return WIFSIGNALED(status) &&
         llvm::is_contained({SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGTRAP},
                            WTERMSIG(status));
}

bool TriageJob::isDone() const {
  pollfd reply{child->socket(), POLLIN};
  return poll(&reply, 1, /*timeout=*/0) > 0;
}

Triaged TriageJob::finish(function_ref<void(InternalError)> onInternalError) {
  std::optional<std::string> reply = wire::receive(child->socket());
  int status = child->finish();
  if (reply)
    return wire::decode<Triaged>(*reply);
  Triaged lost{.whyDropped = "it failed, and its triage died"};
  if (!isOwnFault(status))
    return lost;

  // The frames end where a pass begins. One that uses freed memory may die here
  // although it has survived in the sandbox.
  Death death = deathAt(*progress, WTERMSIG(status));
  std::vector<std::string> frames = context.namer.name(death.stack);
  if (llvm::any_of(
          frames, [](StringRef frame) { return frame.contains("passfuzz::"); }))
    onInternalError(
        {formatv("passfuzz {0} in {1}", death.how, tellingFrame(frames)),
         "while reducing the case\n\n" + llvm::join(frames, "\n") + "\n",
         text});
  if (std::exchange(limit, absl::ZeroDuration()) == absl::ZeroDuration())
    return lost;
  start();
  return finish(onInternalError);
}

} // namespace passfuzz
