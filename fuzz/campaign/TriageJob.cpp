//===- TriageJob.cpp - The triage of one case, in a fork ------------------===//

#include "fuzz/campaign/TriageJob.h"

#include "oracle/sandbox/CrashGuard.h"
#include "triage/group/Grouping.h"

#include "llvm/ADT/StringExtras.h"

#include <poll.h>
#include <sys/wait.h>

namespace passfuzz {

TriageJob::TriageJob(const WorkerConfig &config, const KnownCauses &knownCauses,
                     StackNamer &namer, std::string text,
                     std::optional<Diagnosis> failure, absl::Duration limit)
    : text(std::move(text)), failure(std::move(failure)), config(config),
      knownCauses(knownCauses), namer(namer), limit(limit) {
  start();
}

void TriageJob::start() {
  child.emplace([&](int parent) {
    runGuarded(
        *progress,
        [&] {
          if (std::optional<Triaged> triaged = triageHere())
            (void)wire::send(parent, wire::encode(*triaged));
        },
        [](const Progress &) { return false; });
  });
}

/// A fault of a pass under test must not be filed under one that is not.
SmallVector<const Finding *>
TriageJob::findResembling(const Finding &finding) const {
  const CampaignOptions &options = config.options;
  return knownCauses.select([&](const Finding &other) {
    return failure &&
           (finding.pass == other.pass || resembles(finding, other)) &&
           (options.known.contains(other.id) ||
            !options.scope.covers(finding.pass) ||
            options.scope.covers(other.pass));
  });
}

std::optional<Triaged> TriageJob::triageHere() const {
  absl::Duration end = monotonicTime() + limit;
  SandboxedOracle oracle(config.toolchain, namer);
  ProgramSummary summary = oracle.summarize(text, "case");
  if (summary.entries.empty() || !summary.setup)
    return std::nullopt;
  CaseText caseText{.program = text,
                    .name = "case",
                    .entry = summary.entries.front(),
                    .setup = *summary.setup,
                    .options = OracleOptions::forFuzzing()};
  bool isGuess = failure && isWrongCode(failure->judgement.verdict) &&
                 failure->judgement.evidence == Evidence::Reference &&
                 !failure->judgement.ranWith;
  Diagnosis diagnosis =
      failure && !isGuess ? *failure : oracle.diagnose(caseText);
  if (!isFinding(diagnosis.judgement.verdict))
    return std::nullopt;

  auto outOfTime = [&] {
    return config.control.hurry || monotonicTime() > end;
  };
  auto isWanted = [&](const Finding &finding) {
    const Finding *old = knownCauses.find(finding.id);
    return !config.options.known.contains(finding.id) &&
           (!old || !failure || finding.improvesOn(*old));
  };
  const Finding idAlone;
  auto findKnown = [&](StringRef id) {
    const Finding *stored = knownCauses.find(id);
    return !stored && config.options.known.contains(id) ? &idAlone : stored;
  };
  return triage(oracle, {caseText, diagnosis}, outOfTime, isWanted,
                {findKnown, std::bind_front(&TriageJob::findResembling, this)});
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
  if (!isOwnFault(status))
    return {};

  // The frames end where a pass begins. One that uses freed memory may die here
  // although it has survived in the sandbox.
  Death death = deathAt(*progress, WTERMSIG(status));
  std::vector<std::string> frames = namer.name(death.stack);
  if (llvm::any_of(
          frames, [](StringRef frame) { return frame.contains("passfuzz::"); }))
    onInternalError(
        {formatv("passfuzz {0} in {1}", death.how, tellingFrame(frames)),
         "while reducing the case\n\n" + llvm::join(frames, "\n") + "\n",
         text});
  if (std::exchange(limit, absl::ZeroDuration()) == absl::ZeroDuration())
    return {};
  start();
  return finish(onInternalError);
}

} // namespace passfuzz
