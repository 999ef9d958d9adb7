//===- TriageJob.h - The triage of one case, in a fork ----------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_CAMPAIGN_TRIAGEJOB_H
#define PASSFUZZ_FUZZ_CAMPAIGN_TRIAGEJOB_H

#include "fuzz/campaign/KnownCauses.h"
#include "fuzz/campaign/Worker.h"
#include "triage/Triage.h"

namespace passfuzz {

/// Triage edits IR and runs passes in its own process, so a worker leaves it to
/// a fork. That sees the known causes as they were when it started.
class TriageJob {
public:
  /// With no `failure`, it judges `text` first. `limit` is for the reduction.
  TriageJob(const WorkerConfig &config, const KnownCauses &knownCauses,
            StackNamer &namer, std::string text,
            std::optional<Diagnosis> failure, absl::Duration limit);

  /// Whether `finish` has next to no waiting to do.
  bool isDone() const;

  /// Waits for the result. If the reduction dies, that is the case unreduced.
  Triaged finish(function_ref<void(InternalError)> onInternalError);

  const std::string text;
  const std::optional<Diagnosis> failure;

private:
  void start();
  std::optional<Triaged> triageHere() const;
  SmallVector<const Finding *> findResembling(const Finding &finding) const;

  const WorkerConfig &config;
  const KnownCauses &knownCauses;
  StackNamer &namer;
  absl::Duration limit;
  Shared<Progress> progress;
  std::optional<Child> child;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_CAMPAIGN_TRIAGEJOB_H
