//===- Breakpoints.h - Counters for a library that has none -----*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_PLATFORM_BREAKPOINTS_H
#define PASSFUZZ_SUPPORT_PLATFORM_BREAKPOINTS_H

#include "support/platform/Binary.h"

#include <csignal>

namespace passfuzz {

/// Gives each block of some libraries of this process a counter, by way of a
/// breakpoint that sets the counter and removes itself.
class Breakpoints {
public:
  /// `bias` is what the process adds to the addresses of `library`.
  void add(Binary library, uintptr_t bias);

  /// One for each block. They stay in place after the last `add`.
  MutableArrayRef<uint8_t> counters() { return reached; }
  size_t size() const { return blocks.size(); }

  /// The addresses of the symbols that the block of this counter mentions.
  SmallVector<const void *> symbolsOf(size_t counter) const;

  /// Sets the breakpoints: at first all, and then those whose counters are set.
  /// A trap costs microseconds, so a block that many runs have reached loses
  /// its breakpoint. The first call takes over SIGTRAP for good, and so is for
  /// a sandbox.
  void arm();

private:
  struct Block {
    uint8_t *start;
    uint8_t original = 0, runs = 0;
  };

  struct Library {
    Binary binary;
    uintptr_t bias;
  };

  static void onTrap(int number, siginfo_t *info, void *context);

  std::vector<Library> libraries;
  /// Sorted by their start.
  std::vector<Block> blocks;
  std::vector<uint8_t> reached;
  struct sigaction displaced;
};

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_PLATFORM_BREAKPOINTS_H
