//===- Scheduler.h - Choosing how the next case is made ---------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_SEARCH_SCHEDULER_H
#define PASSFUZZ_FUZZ_SEARCH_SCHEDULER_H

#include "fuzz/cases/CaseFactory.h"
#include "fuzz/search/Focus.h"
#include "fuzz/search/Shares.h"
#include "fuzz/search/UnfiredPatterns.h"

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
  /// It must see every trace, since each names a pattern only once. A firing
  /// counts only if its case `isKept`.
  void record(const PatternTrace &trace, const Pipeline &pipeline, bool isKept);
  /// The code of `pass` has been seen to mention `ops`.
  void recordNamedOps(const std::string &pass, ArrayRef<std::string> ops);

private:
  /// A target, and perhaps what gives a pattern of its passes a chance.
  struct Aim {
    size_t target;
    Pipeline pipeline;
    /// The op to write, if there is one, and the pattern that matches it.
    std::string op, pattern;
    /// Its batches of missing pairs in a row that have brought none.
    int idleBatches = 0;
  };
  /// Small programs have shares of their own.
  struct Starts {
    void add(double weight, double smallWeight, double delay) {
      others.add(weight, delay);
      small.add(smallWeight, delay);
    }
    Shares &of(bool isSmall) { return isSmall ? small : others; }

    Shares others, small;
  };
  struct Aims {
    void add(Aim aim, double weight, double smallWeight, double delay);
    void add(Aim aim, const Target &target, double scale, double delay);

    std::vector<Aim> all;
    Starts shares;
  };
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

  void addFirstAims(Random &random);
  void addRoot(const std::string &pass, const std::string &op);
  void addOffers(const PatternName &pattern, const PassCall &call);
  void addRareEdges(const CaseResult &result, ArrayRef<uint32_t> fresh);
  bool takesPairs(const Target &target) const;
  bool writes(size_t target, StringRef op);
  std::optional<Turn> begin(size_t method, bool hasParent);
  Aims &aimsOf(size_t method);
  size_t drawTarget(size_t like, bool isSmall, Random &random) const;
  size_t drawVariant(size_t parent, Random &random) const;

  const Plan &plan;
  const Registry &registry;
  ArrayRef<Focus> focus;
  bool screens;
  /// One aim for each target, for each generator, and for each op that the
  /// passes of a target match or mention.
  Aims targets, generators, roots;
  DenseMap<uint64_t, PatternName> patterns;
  UnfiredPatterns unfired;
  /// Those that have just that pass.
  llvm::StringMap<SmallVector<const Target *>> targetsByPass;
  /// A pass, and an op.
  std::set<std::pair<std::string, std::string>> knownRoots;
  std::vector<std::string> namedOps;
  DenseMap<const Generator *, std::vector<StringRef>> opsByGenerator;
  std::vector<RareCase> rareCases;
  std::vector<RareEdges> rareEdges;
  Shares methods, edgeShares;
  Starts rareShares;
  /// By edge: the cases that have reached it.
  std::vector<uint32_t> hits;
  llvm::BitVector reachedBySmall;
  /// By target: its passes had no work on the last program that they met.
  std::vector<bool> wasIdle;
  /// By target: it may have small programs.
  std::vector<bool> takesSmall;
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
