//===- PatternTracer.h - Watching patterns as passes run --------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_FEEDBACK_PATTERNTRACER_H
#define PASSFUZZ_FUZZ_FEEDBACK_PATTERNTRACER_H

#include "fuzz/feedback/Coverage.h"
#include "fuzz/feedback/PatternTrace.h"
#include "oracle/sandbox/Progress.h"
#include "support/platform/RewriteHooks.h"

#include "mlir/IR/Action.h"

namespace passfuzz {

/// Makes the `PatternTrace` of each case in one context.
class PatternTracer : RewriteHooks::Listener {
public:
  /// `usesHooks` adds folds and offers: see RewriteHooks.h.
  PatternTracer(MLIRContext &context, const Progress &progress,
                Coverage &coverage, bool usesHooks)
      : context(context), progress(progress), coverage(coverage),
        usesHooks(usesHooks) {}

  void beginCase(ModuleOp program, Watch watch);
  /// Call these around each pass under test.
  void beginPass();
  void endPass();
  /// Call this if the passes have changed the program.
  void noteChange(ModuleOp before, ModuleOp after);
  /// Whether the case has a focus, and none has fired.
  bool hasMissed() const;
  PatternTrace endCase();

private:
  /// The op that a pattern is tried on, as a `PatternUse` describes it.
  struct Root {
    int32_t site;
    uint8_t way;
  };

  void onOffer(const Pattern &pattern) override;
  void onFold(Operation *op, bool folded) override;
  void handle(function_ref<void()> perform, const tracing::Action &action);
  void tryPattern(function_ref<void()> perform, const tracing::Action &action);

  uint64_t idOf(StringRef debugName, std::optional<OperationName> root);
  uint64_t introduce(PatternName name);
  Root describe(Operation *op) const;
  PassTrace &currentPass();
  PatternUse &useOf(uint64_t id);
  void noteTry(uint64_t id, Root root, bool fired);
  void settleChanges(llvm::hash_code now);

  MLIRContext &context;
  const Progress &progress;
  Coverage &coverage;
  bool usesHooks;

  // These last as long as the context.
  DenseMap<std::pair<uint64_t, const void *>, uint64_t> patternIds;
  DenseMap<OperationName, uint64_t> foldIds;
  DenseMap<uint64_t, PatternName> names;
  /// The hashes of the debug names of patterns that match more than one op.
  DenseSet<uint64_t> rootless;
  /// A hash of a pass and of a pattern that it has offered, and that one's
  /// root.
  DenseSet<std::pair<uint64_t, const void *>> offers;

  // These last for a case.
  Watch watch;
  PatternTrace trace;
  DenseMap<Location, int32_t> sites;
  /// A place in `trace.passes` and an id give a place among the pass's uses.
  DenseMap<std::pair<size_t, uint64_t>, size_t> usePlaces;
  bool isTracing = false;
  /// The program's structure before the last pass, which made
  /// the entries `unsettled` of `trace.passes`.
  std::optional<llvm::hash_code> lastHash;
  SmallVector<size_t> unsettled;

  // These last for a pass.
  bool inPass = false;
  std::optional<RewriteHooks> hooks;
  /// What the outermost action runs on.
  Operation *top = nullptr;
  /// The pass at `progress.serial`: a schedule's steps count as passes.
  uint32_t serial = 0;
  size_t passPlace = 0;
  uint64_t passHash = 0;
  /// After a try that changed nothing, the next on the same op starts from the
  /// same program.
  Operation *lastFailed = nullptr;
  Root lastRoot;
  uint64_t lastFingerprint = 0;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_FEEDBACK_PATTERNTRACER_H
