//===- CoverageRecord.h - The edges and patterns reached --------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_STORE_COVERAGERECORD_H
#define PASSFUZZ_TRIAGE_STORE_COVERAGERECORD_H

#include "passfuzz/support/Basics.h"

#include "llvm/ADT/BitVector.h"

#include <map>
#include <set>

namespace passfuzz {

/// A rewrite pattern, or the folder of an op.
struct PatternName {
  /// As findings name it: its class, "pattern for OP" if it is a plain
  /// function, or "fold of OP".
  std::string pattern;
  /// The op that it matches, or `anyRoot`.
  std::string root;

  static constexpr StringLiteral anyRoot = "(any)";

  /// `debugName` is what `Pattern::getDebugName` gives.
  static PatternName ofPattern(StringRef debugName, StringRef root);
  static PatternName ofFold(StringRef op);

  bool isFold() const { return StringRef(pattern).starts_with("fold of "); }
  /// The same in every process.
  uint64_t id() const;

  auto operator<=>(const PatternName &) const = default;
};

/// What one pass did with one pattern. A pattern that was only offered to the
/// pass's driver has all counts zero.
struct PatternTally {
  /// Cases in which it was tried, and in which it changed the program.
  int64_t tried = 0, fired = 0;
  /// A small case in which it fired, as a path, and its size in bytes.
  std::string example;
  int64_t exampleSize = 0;

  /// Keeps the smaller example.
  PatternTally &operator+=(const PatternTally &other);
};

/// How one pass fared, wherever it stood in a pipeline.
struct PassCoverage {
  /// Cases that got as far as this pass, and those that it changed.
  int64_t reached = 0, changed = 0;
  std::map<PatternName, PatternTally> patterns;
};

struct PatternCounts {
  int64_t offered = 0, tried = 0, fired = 0, foldsFired = 0;

  /// "12 of 340 patterns fired (85 were tried), and 9 folds".
  std::string str() const;
};
PatternCounts countPatterns(const std::map<PatternName, PatternTally> &all);

/// The part of campaign.json that says what was reached.
struct CoverageRecord {
  /// Edges are numbered alike in two records that have the same value here.
  /// Empty if no edges were recorded.
  std::string counters;
  /// By the keys of `Statistics::passes`.
  std::map<std::string, llvm::BitVector> edges;
  std::map<std::string, PassCoverage> passes;
  /// For each op that has met the passes, the ops of its dialect that it fed.
  std::map<std::string, std::set<std::string>> pairs;

  /// `consumer` may be empty.
  void addPair(const std::string &producer, StringRef consumer) {
    std::set<std::string> &consumers = pairs[producer];
    if (!consumer.empty())
      consumers.insert(consumer.str());
  }

  /// Edges of other counters than the ones at hand are left out.
  CoverageRecord &operator+=(const CoverageRecord &other);

  llvm::BitVector allEdges() const;
  /// Summed over the passes.
  std::map<PatternName, PatternTally> allPatterns() const;
};

struct JsonFields;
void mapFields(JsonFields &fields, CoverageRecord &record);

inline auto fieldsOf(PatternName &n) { return std::tie(n.pattern, n.root); }

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_STORE_COVERAGERECORD_H
