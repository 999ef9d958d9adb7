//===- Scheduler.h - Choosing how the next case is made ---------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_SEARCH_SCHEDULER_H
#define PASSFUZZ_FUZZ_SEARCH_SCHEDULER_H

#include "fuzz/cases/CaseFactory.h"
#include "fuzz/search/Aims.h"

#include "llvm/ADT/BitVector.h"

#include <map>

namespace passfuzz {

/// What became of a case.
struct CaseResult {
  StringRef text;
  size_t target = 0;
  /// None if the case is not to be followed up.
  ArrayRef<uint32_t> edges;
  bool changed = false;
  /// The passes gave a new program that was checked, and any focus fired.
  bool isTest = false;
  /// Other passes or options are likely to have work on it.
  bool invitesVariant = false;
  /// The op that a focus was tried on: see Site.h.
  std::optional<size_t> site;
  double seconds = 0;
  /// Its ops and pairs of ops that no program before it had.
  size_t newPairs = 0;
  int ops = 0;
};

/// Makes every choice of the search. A turn is one request with the cases that
/// come of it. `Shares` picks its method, and then the aim, the rare case or
/// the rare edges that the method starts from.
class Scheduler {
public:
  /// Without `screens`, a pass may run only on a case.
  Scheduler(const Plan &plan, const Registry &registry, ArrayRef<Focus> focus,
            bool screens);

  /// Begins a turn. `parent` and `donor` are libFuzzer's picks from its corpus.
  CaseRequest next(StringRef parent, StringRef donor, uint64_t seed);
  /// What is recorded from now on was not asked for.
  void endTurn();

  void record(const CaseReply &made, double seconds);
  void record(const CaseResult &result);

  Aims aims;

private:
  /// The first case or small program to reach `edges`, or a smaller one that
  /// does.
  struct RareCase {
    std::string text;
    size_t target;
    std::optional<size_t> site;
    bool isTest;
    int ops;
    SmallVector<uint32_t, 4> edges;
    /// Of the generated program that it comes from, if any.
    Pipeline pipeline;
    std::vector<std::string> features;
    int turns = 0;
    /// See `CaseReply::successor`.
    std::string successor;
    bool takesSmall = false;
  };
  /// Edges of a user's pass that one case was the first to reach. Programs that
  /// merely change in new ways must not crowd out those that get far into it.
  struct RareEdges {
    SmallVector<uint32_t, 4> edges;
    /// A program that reaches the rarest of them, and its target.
    std::string text;
    size_t target;
  };
  struct Turn {
    size_t method, target;
    /// The number of what it starts from, and the `Shares` of such.
    size_t start = 0;
    Shares *starts = nullptr;
    Pipeline pipeline;
    std::vector<std::string> features;
    double yield = 0, seconds = 0;
    /// If set, it counts for the start in place of `yield`.
    std::optional<double> startYield;
    bool hadIdleDraft = false;
  };

  void addRareEdges(const CaseResult &result, ArrayRef<uint32_t> fresh);
  std::optional<Turn> begin(size_t method, bool hasParent);
  AimList &aimsOf(size_t method);
  size_t drawTarget(size_t like, bool isSmall, Random &random) const;
  size_t drawVariant(size_t parent, Random &random) const;

  const Plan &plan;
  const Registry &registry;
  ArrayRef<Focus> focus;
  bool screens;
  std::vector<RareCase> rareCases;
  std::vector<RareEdges> rareEdges;
  Shares methods, edgeShares;
  SplitShares rareShares;
  /// By edge: the cases that have reached it.
  std::vector<uint32_t> hits;
  llvm::BitVector reachedBySmall;
  /// By target: its passes had no work on the last program that they met.
  std::vector<bool> wasIdle;
  /// The next batch of small programs.
  std::map<std::pair<StringRef, Stage>, uint64_t> batches;
  std::optional<Turn> turn;
  /// The seconds of the turns that count through pairs, less those of all
  /// others.
  double enumerationLead = 0;
  /// That of the last case.
  size_t parentTarget = 0;
  /// The last case and its target, if that invites a variant.
  std::optional<std::pair<std::string, size_t>> last;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_SEARCH_SCHEDULER_H
