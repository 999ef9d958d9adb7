//===- Focus.h - The ops and patterns of --focus ----------------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_SEARCH_FOCUS_H
#define PASSFUZZ_FUZZ_SEARCH_FOCUS_H

#include "fuzz/cases/Plan.h"
#include "fuzz/feedback/PatternTrace.h"

namespace passfuzz {

/// What one name stands for.
struct Focus {
  /// A place in the plan where a pattern has a chance.
  struct Offer {
    PatternName pattern;
    size_t target;
    /// The target's passes with the options that offer it; empty if any do.
    Pipeline pipeline;
  };

  /// Of an op, or as `isNamed` takes it.
  std::string name;
  /// Whether it names an op, and so every rewrite of that op.
  bool isOp = false;
  std::vector<Offer> offers;
};

/// With no offers.
std::vector<Focus> describeFocus(ArrayRef<std::string> names,
                                 const Toolchain &toolchain);

/// Runs the passes of `plan` on a few programs, to see which of them offer the
/// patterns among `names`. A name that matches nothing is an error.
absl::StatusOr<std::vector<Focus>> resolveFocus(ArrayRef<std::string> names,
                                                const Plan &plan,
                                                const Toolchain &toolchain);

/// What a `PatternTracer` has to watch for `focus`.
Watch watchOf(ArrayRef<Focus> focus);

/// Cases in which a focus was tried, those in which it fired, and those of the
/// latter that were compared through the JIT, and that tested the passes.
struct FocusTally {
  int64_t tried = 0, fired = 0, compared = 0, tested = 0;

  /// Nothing if `name`, whose tally this is, was tested. Otherwise why not.
  std::optional<std::string> whyUntested(StringRef name) const;
  FocusTally &operator+=(const FocusTally &other) {
    tried += other.tried;
    fired += other.fired;
    compared += other.compared;
    tested += other.tested;
    return *this;
  }
};

/// Adds a case to `tallies`, which gets one for each of its `uses`.
void countFocus(ArrayRef<PatternUse> uses, bool wasCompared, bool wasTested,
                std::vector<FocusTally> &tallies);

class FocusCounter {
public:
  explicit FocusCounter(ArrayRef<Focus> focus);

  /// What each focus did on a case. It must see every trace of its executor,
  /// since each names a pattern only once.
  std::vector<PatternUse> find(const PatternTrace &trace);

private:
  ArrayRef<Focus> focus;
  std::vector<DenseSet<uint64_t>> ids;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_SEARCH_FOCUS_H
