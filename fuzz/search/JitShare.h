//===- JitShare.h - How many optional JIT runs to make ----------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_SEARCH_JITSHARE_H
#define PASSFUZZ_FUZZ_SEARCH_JITSHARE_H

#include <cstdint>

namespace passfuzz {

/// Which JIT runs one case may do without.
struct JitSavings {
  /// One optional run in this many is made.
  uint64_t thinning = 1;
  /// It was compiled when it joined the corpus.
  bool isReplay = false;
};

/// A JIT run is optional if only a sample or new coverage asks for it. The
/// share of these that is made halves as they keep finding nothing that the
/// interpreter does not, and is whole again once they do.
class JitShare {
public:
  /// A power of two: one optional run in this many is made.
  uint64_t oneIn() const { return uint64_t(1) << fruitless / runsPerHalving; }

  void noteRun() { fruitless += fruitless < mostHalvings * runsPerHalving; }
  void noteNewFinding() { fruitless = 0; }

private:
  static constexpr int runsPerHalving = 50, mostHalvings = 3;
  int fruitless = 0;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_SEARCH_JITSHARE_H
