//===- Aims.h - What new programs can be written for ------------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_SEARCH_AIMS_H
#define PASSFUZZ_FUZZ_SEARCH_AIMS_H

#include "fuzz/cases/Plan.h"
#include "fuzz/search/Focus.h"
#include "fuzz/search/UnfiredPatterns.h"

namespace passfuzz {

/// What is left, under a focus, of the weight of what does not serve it.
constexpr double besideFocus = 0.05;

/// Aims of one kind, numbered as their shares are.
struct AimList {
  /// A target, and perhaps what gives a pattern of its passes a chance.
  struct Aim {
    size_t target;
    Pipeline pipeline;
    /// The op to write, if there is one, and the pattern that matches it.
    std::string op, pattern;
    /// Its batches of missing pairs in a row that have brought none.
    int idleBatches = 0;
  };

  std::vector<Aim> all;
  SplitShares shares;
};

/// Gathers the aims of a search: first from its plan, and then from what the
/// passes show of their patterns and their code.
class Aims {
public:
  /// Without `screens`, a pass may run only on a case.
  Aims(const Plan &plan, const Registry &registry, ArrayRef<Focus> focus,
       bool screens);

  /// Adds those of the plan and the focus.
  void addFirst(Random &random);
  /// It must see every trace, since each names a pattern only once. A firing
  /// counts only if its case `isKept`.
  void record(const PatternTrace &trace, const Pipeline &pipeline, bool isKept);
  /// The code of `pass` has been seen to mention `ops`.
  void recordNamedOps(const std::string &pass, ArrayRef<std::string> ops);

  /// Whether the target may have small programs.
  bool takesSmall(size_t target) const { return suitsSmall[target]; }
  /// Whether its passes also meet the pairs of ops that are written for it.
  bool takesPairs(size_t target) const {
    return takesSmall(target) && !plan.targets()[target].isLowered();
  }

  /// One aim for each target, for each generator, and for each op that the
  /// passes of a target match or mention.
  AimList targets, generators, roots;
  UnfiredPatterns unfired;
  std::vector<std::string> namedOps;

private:
  void add(AimList &list, AimList::Aim aim, double scale, double delay);
  void addRoot(const std::string &pass, const std::string &op);
  void addOffers(const PatternName &pattern, const PassCall &call);
  bool writes(const Target &target, StringRef op);

  const Plan &plan;
  const Registry &registry;
  ArrayRef<Focus> focus;
  bool screens;
  /// By target.
  std::vector<bool> suitsSmall;
  llvm::StringMap<llvm::SetVector<const Target *>> targetsWithPass;
  DenseMap<uint64_t, PatternName> patterns;
  /// A pass, and an op.
  std::set<std::pair<std::string, std::string>> knownRoots;
  DenseMap<const Generator *, std::vector<StringRef>> opsByGenerator;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_SEARCH_AIMS_H
