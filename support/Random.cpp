//===- Random.cpp - The source of every random choice ---------------------===//

#include "passfuzz/support/Random.h"

namespace passfuzz {

size_t Random::weighted(ArrayRef<double> weights) {
  if (llvm::all_of(weights, [](double weight) { return weight == 0; }))
    return below(weights.size());
  return std::discrete_distribution<size_t>(weights.begin(),
                                            weights.end())(engine);
}

} // namespace passfuzz
