//===- Shares.h - The rule by which time is shared --------------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_SEARCH_SHARES_H
#define PASSFUZZ_FUZZ_SEARCH_SHARES_H

#include "passfuzz/support/Basics.h"

#include <cmath>
#include <set>

namespace passfuzz {

/// Choices that take turns. Each gets time in proportion to its weight, times
/// one plus what it has lately yielded in a second, plus a small part of what
/// all have. So none is ever starved.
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
    Choice &choice = choices[number];
    choice.recent.add(yield, seconds);
    bool isQueued = queue.erase({choice.due, number});
    // One that has been closed for a while has saved nothing up.
    now = std::max(now, choice.due);
    // Without a part of what all yield, one slow turn that yields nothing would
    // keep a choice waiting for as long as the others yield much. That part is
    // largest in its first turns, which say little.
    constexpr double spread = 0.25;
    double part = 1.0 / ++choice.turns + spread / choices.size(),
           rate = 1 + choice.recent.rate() + part * recent.rate();
    choice.due = now + seconds / (choice.weight * rate);
    if (isQueued)
      queue.emplace(choice.due, number);
    recent.add(yield, seconds);
  }

  void remove(size_t number) { queue.erase({choices[number].due, number}); }

private:
  /// Sums in which a turn counts for less as more seconds are added.
  struct Recent {
    void add(double moreYield, double moreSeconds) {
      // One turn that hangs must not outweigh all those before it.
      double weight = std::min(1.0, memory / 4 / moreSeconds),
             kept = std::exp(-weight * moreSeconds / memory);
      yield = kept * yield + weight * moreYield;
      seconds = kept * seconds + weight * moreSeconds;
    }
    double rate() const { return yield / seconds; }

    double memory, yield = 0, seconds = 1e-6;
  };
  struct Choice {
    double weight, due;
    int64_t turns = 0;
    Recent recent{/*memory=*/0.5};
  };
  /// Of all choices together.
  Recent recent{/*memory=*/5};
  std::vector<Choice> choices;
  std::set<std::pair<double, size_t>> queue;
  double now = 0;
};

/// One set of choices, for which small programs and cases take turns apart.
struct SplitShares {
  void add(double weight, double smallWeight, double delay) {
    cases.add(weight, delay);
    small.add(smallWeight, delay);
  }
  void remove(size_t number) {
    cases.remove(number);
    small.remove(number);
  }
  Shares &of(bool isSmall) { return isSmall ? small : cases; }

  Shares cases, small;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_SEARCH_SHARES_H
