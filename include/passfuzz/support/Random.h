//===- Random.h - The source of every random choice -------------*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_RANDOM_H
#define PASSFUZZ_SUPPORT_RANDOM_H

#include "passfuzz/support/Basics.h"

#include "absl/random/distributions.h"

#include <random>

namespace passfuzz {

/// A seeded stream of choices. It is always passed in, never global, so the
/// same seed gives the same program.
class Random {
public:
  explicit Random(uint64_t seed) : engine(seed) {}
  Random(const Random &) = delete;

  uint64_t bits() { return engine(); }

  /// Uniform over `low..high`, both included.
  int64_t between(int64_t low, int64_t high) {
    return absl::Uniform(absl::IntervalClosed, engine, low, high);
  }

  /// Uniform over `0..count - 1`. `count` must be positive.
  size_t below(size_t count) { return absl::Uniform<size_t>(engine, 0, count); }

  double real(double low, double high) {
    return absl::Uniform(engine, low, high);
  }

  bool chance(double probability) {
    return absl::Bernoulli(engine, probability);
  }

  /// A copy of one element of a range that is not empty.
  template <typename Range>
  auto pick(const Range &range) {
    return *std::next(std::begin(range), below(llvm::range_size(range)));
  }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  /// An index drawn in proportion to `weights`; uniform if all are zero.
  size_t weighted(ArrayRef<double> weights);

  template <typename Range>
  void shuffle(Range &range) {
    llvm::shuffle(std::begin(range), std::end(range), engine);
  }

private:
  std::mt19937_64 engine;
};

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_RANDOM_H
