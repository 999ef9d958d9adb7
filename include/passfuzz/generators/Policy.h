//===- Policy.h - One program's features and weights ------------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_POLICY_H
#define PASSFUZZ_GENERATORS_POLICY_H

#include "passfuzz/support/Random.h"

#include "llvm/ADT/StringMap.h"

namespace passfuzz {

/// The names of the features that a pass needs in order to have work to do.
using Aim = ArrayRef<StringRef>;

/// Every weight behind one program. Each program switches most features off and
/// reweighs the rest, because rare patterns need a small vocabulary to meet in.
///
/// A feature is a recipe of a generator or a trait that recipes ask about. Its
/// name may have a family before a dot, as in "loop.symbolic-bound"; to aim at
/// a family is to aim at all its members.
class Policy {
public:
  Policy(Random &random, Aim aim);

  /// `base`, scaled for this program: often to zero, and far up if aimed at.
  double weight(StringRef feature, double base = 1);

  /// A fresh coin for an optional trait. Over all programs it comes up about
  /// `base` of the time, but never in some and often in others.
  bool wants(StringRef feature, double base);

  bool aimsAt(StringRef feature) const;

  /// One of `recipes`, which have a `name` and a `weight`.
  template <typename Range>
  const auto &choose(const Range &recipes) {
    SmallVector<double, 64> weights;
    for (const auto &recipe : recipes)
      weights.push_back(weight(recipe.name, recipe.weight));
    const auto &recipe =
        *std::next(std::begin(recipes), random.weighted(weights));
    use(recipe.name);
    return recipe;
  }

  /// Notes that the program has `feature`, as `wants` and `choose` do.
  void use(StringRef feature);

  /// The features that the program has, in the order of their first use.
  ArrayRef<std::string> used() const { return usedFeatures; }

private:
  double scale(StringRef feature);

  Random &random;
  Aim aim;
  /// The share of features that this program keeps.
  double breadth;
  llvm::StringMap<double> scales;
  std::vector<std::string> usedFeatures;
};

} // namespace passfuzz

#endif // PASSFUZZ_GENERATORS_POLICY_H
