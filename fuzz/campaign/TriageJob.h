//===- TriageJob.h - The triage of one case, in a fork ----------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_CAMPAIGN_TRIAGEJOB_H
#define PASSFUZZ_FUZZ_CAMPAIGN_TRIAGEJOB_H

#include "fuzz/engine/Executor.h"
#include "triage/Triage.h"

namespace passfuzz {

struct TriageContext {
  const Toolchain &toolchain;
  StackNamer &namer;
  StoredFindings stored;
  /// If set, it cuts reductions short.
  const std::atomic<bool> *hurry = nullptr;
  bool writesFiles = true;
  /// As in `OracleOptions`.
  bool searchesInputs = false;
};

/// Triage edits IR and runs passes in its own process, so a fuzzer leaves it to
/// a fork. That sees the stored findings as they were when it started.
class TriageJob {
public:
  /// With no `failure`, it judges `text` first. `limit` is for the reduction.
  /// `finishes` is the id of the unfinished finding whose case `text` is.
  TriageJob(const TriageContext &context, std::string text,
            std::optional<Diagnosis> failure, absl::Duration limit,
            std::string finishes = "");

  /// Whether `finish` has next to no waiting to do.
  bool isDone() const;

  /// Waits for the result. If the reduction dies, that is the case unreduced.
  Triaged finish(function_ref<void(InternalError)> onInternalError);

  const std::string text, finishes;
  const std::optional<Diagnosis> failure;

private:
  void start();
  Triaged triageHere() const;

  const TriageContext &context;
  absl::Duration limit;
  Shared<Progress> progress;
  std::optional<Child> child;
};

/// Whether a process with this status from `waitpid` died of a bug of its own.
bool isOwnFault(int status);

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_CAMPAIGN_TRIAGEJOB_H
