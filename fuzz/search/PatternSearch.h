//===- PatternSearch.h - Aiming cases at rewrite patterns -------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_SEARCH_PATTERNSEARCH_H
#define PASSFUZZ_FUZZ_SEARCH_PATTERNSEARCH_H

#include "fuzz/cases/CaseFactory.h"
#include "fuzz/search/Focus.h"

#include "llvm/ADT/StringSet.h"

namespace passfuzz {

/// Keeps, for each pattern, the cases that got deepest into it, and asks for
/// more like them. With no focus it chooses the patterns itself: those that
/// have never fired or have fired in few ways, for as long as they get further.
class PatternSearch {
public:
  PatternSearch(const Plan &plan, const Registry &registry,
                ArrayRef<Focus> focus);

  bool hasFocus() const { return !focus.empty(); }
  bool hasGoal() const { return !candidates.empty(); }

  /// The case is to be run with `pattern` watched.
  struct Aimed {
    CaseRequest request;
    uint64_t pattern;
  };
  /// There must be a goal.
  Aimed next(Random &random);

  /// A case that ran, and is no finding.
  struct Sample {
    /// Empty for a place in the plan that has had no case yet.
    std::string text;
    size_t target;
    Pipeline pipeline;
    /// Those of its `Policy`, if it was generated.
    std::vector<std::string> features;
  };
  void learnNames(const PatternTrace &trace);
  void record(Sample sample, const PatternTrace &trace,
              std::optional<uint64_t> aimedAt);

private:
  struct Example {
    std::shared_ptr<const Sample> sample;
    int32_t site = -1;
    /// 0 if the pattern was only offered; more the further it got.
    size_t depth = 0;
  };
  struct Goal {
    PatternName name;
    bool isCandidate = false;
    /// The ways in which it has fired, and the edges of it that were reached.
    uint8_t ways = 0;
    DenseSet<uint32_t> edges;
    /// Cases aimed at it since it last got further.
    int misses = 0;
    std::vector<Example> examples;
    /// Where a focus is offered.
    std::vector<Example> offers;
    /// Recipes that its name or its root suggests; filled in on first use.
    std::optional<std::vector<std::string>> hints;
  };

  void admit(uint64_t id, Goal &goal);
  void noteUse(const PatternUse &use, const PatternTrace &trace,
               const std::shared_ptr<const Sample> &sample, bool wasAimedAt);
  double promiseOf(const Goal &goal) const;
  bool writes(size_t target, StringRef op) const;
  const Example &drawExample(const Goal &goal, Random &random) const;
  void aimFresh(CaseRequest &request, const Goal &goal, const Example &example,
                Random &random) const;

  const Plan &plan;
  const Registry &registry;
  ArrayRef<Focus> focus;
  DenseMap<const Generator *, llvm::StringSet<>> opsByGenerator;
  DenseMap<uint64_t, Goal> goals;
  /// The goals that can be aimed at, in the order in which they became so.
  std::vector<uint64_t> candidates;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_SEARCH_PATTERNSEARCH_H
