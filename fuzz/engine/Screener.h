//===- Screener.h - Trying programs before they become cases ----*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_ENGINE_SCREENER_H
#define PASSFUZZ_FUZZ_ENGINE_SCREENER_H

#include "fuzz/cases/CaseFactory.h"
#include "fuzz/engine/CaseBuffer.h"
#include "fuzz/feedback/Coverage.h"
#include "oracle/Batch.h"

#include <bitset>

namespace passfuzz {

/// A case costs as much as dozens of runs of a pass. So drafts and small
/// programs meet the passes first, and few of them become cases. It lives in a
/// sandbox.
class Screener {
public:
  using EdgeSet = std::bitset<EdgeTrace::edgeLimit>;
  /// Plain data, which outlasts the sandbox.
  struct State {
    /// The edges of all cases and drafts, and those of the small programs that
    /// were chosen for them. A large case does not show which of its ops
    /// matter.
    EdgeSet seen, seenBySmall;
    /// By edge: the batches that have reached it.
    uint32_t batches[EdgeTrace::edgeLimit];
    /// By `formOf`: the ops of small programs that the passes have changed.
    uint32_t forms[1 << 18];
    /// The drafts that have been dropped for the case at hand.
    int drafts;
    bool isOnDraft;
    /// The small program that is running alone, if one is.
    CaseBuffer smallCase;
  };

  /// The passes under test leave their edges in `trace`.
  Screener(Oracle &oracle, const Plan &plan, State &state,
           small::PairLog &pairs, EdgeTrace &trace, bool isGuided)
      : oracle(oracle), plan(plan), state(state), pairs(pairs), trace(trace),
        isGuided(isGuided) {}

  /// Whether the passes change `draft`, or it gets further into them than any
  /// program before it; or if `request` seeks a new op, whether it has one.
  bool accepts(ModuleOp draft, const Setup &setup, const CaseRequest &request);

  /// Answers a request of the kind `Small` or `OneByOne` that `SmallWriter` has
  /// completed. `firesFocus` is set if there is a focus.
  CaseReply screen(const CaseRequest &request,
                   function_ref<bool(ModuleOp, const Setup &)> firesFocus);
  /// Whether the last answer had the case `text`.
  bool hasChosen(StringRef text) const {
    return llvm::is_contained(chosen, text);
  }

private:
  SmallVector<uint32_t> newEdges(const EdgeSet &seen) const;
  SmallVector<uint32_t> noteEdges(CaseReply &made);
  double noteForms(const Effect &effect);
  bool reaches(uint32_t edge, ArrayRef<ModuleOp> programs, const Setup &setup);
  OwningModule keepEdge(uint32_t edge, ArrayRef<ModuleOp> programs,
                        const Setup &setup, Random &random);
  ModuleOp findReaching(uint32_t edge, ArrayRef<ModuleOp> programs,
                        const Setup &setup);

  Oracle &oracle;
  const Plan &plan;
  State &state;
  small::PairLog &pairs;
  EdgeTrace &trace;
  bool isGuided;
  std::vector<std::string> chosen;
};

/// Every greedy driver does that much, so the search takes it for no work.
bool erasesOnlyDeadOps(ModuleOp before, ModuleOp after);

/// Adds to `trace` what stands for the edges of passes that may have no
/// counters: see Footprint.h.
void addFootprint(const Toolchain &toolchain, ArrayRef<PassCall> pipeline,
                  ModuleOp before, ModuleOp after, EdgeTrace &trace);

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_ENGINE_SCREENER_H
