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

  /// As the user gave it.
  std::string name;
  /// Whether it names an op, and so every rewrite of that op.
  bool isOp = false;
  std::vector<Offer> offers;
};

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

  void count(const Focus &focus, const PatternTrace &trace, bool wasCompared,
             bool wasTested);
  FocusTally &operator+=(const FocusTally &other) {
    tried += other.tried;
    fired += other.fired;
    compared += other.compared;
    tested += other.tested;
    return *this;
  }
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_SEARCH_FOCUS_H
