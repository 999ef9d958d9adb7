//===- Shares.h - The rule by which time is shared --------------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_SEARCH_SHARES_H
#define PASSFUZZ_FUZZ_SEARCH_SHARES_H

#include "passfuzz/support/Basics.h"

#include <cmath>
#include <set>

namespace passfuzz {

/// Choices that take turns. Each gets time in proportion to its weight, times
/// one plus what it has lately yielded in a second. So none is ever starved.
class Shares {
public:
  /// Choices are numbered from 0. This one waits as if it had had `delay`
  /// seconds.
  void add(double weight, double delay = 0) {
    queue.emplace(now + delay / weight, choices.size());
    choices.push_back({weight, now + delay / weight});
  }

  /// Of those that are open, the one that is furthest behind its share.
  std::optional<size_t> next(function_ref<bool(size_t)> isOpen) const {
    auto numbers = llvm::make_second_range(queue);
    auto found = llvm::find_if(numbers, isOpen);
    return found == numbers.end() ? std::nullopt : std::optional(*found);
  }

  void charge(size_t number, double yield, double seconds) {
    // In seconds of the choice's own time.
    constexpr double memory = 0.5;
    Choice &choice = choices[number];
    double kept = std::exp(-seconds / memory);
    choice.yield = kept * choice.yield + yield;
    choice.seconds = kept * choice.seconds + seconds;
    queue.erase({choice.due, number});
    // One that has been closed for a while has saved nothing up.
    now = std::max(now, choice.due);
    choice.due =
        now + seconds / (choice.weight * (1 + choice.yield / choice.seconds));
    queue.emplace(choice.due, number);
  }

  void remove(size_t number) { queue.erase({choices[number].due, number}); }

private:
  struct Choice {
    double weight, due, yield = 0, seconds = 1e-6;
  };
  std::vector<Choice> choices;
  std::set<std::pair<double, size_t>> queue;
  double now = 0;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_SEARCH_SHARES_H
