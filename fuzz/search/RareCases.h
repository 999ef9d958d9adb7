//===- RareCases.h - Cases that reached rare edges --------------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_SEARCH_RARECASES_H
#define PASSFUZZ_FUZZ_SEARCH_RARECASES_H

#include "fuzz/cases/CaseFactory.h"

#include <deque>

namespace passfuzz {

/// What became of a case.
struct CaseResult {
  StringRef text;
  ArrayRef<uint32_t> edges;
  /// In seconds.
  double cost;
  /// By the passes under test.
  bool changed = true;
};

/// A case that was the first to reach some edges.
struct RareCase {
  /// The shortest case so far that reaches `edges`, and its cost in seconds.
  std::string text;
  double cost;
  bool changed = true;
  /// The request for more programs of its kind, if it was generated.
  std::optional<CaseRequest> kin;
  /// A sample of its new edges.
  SmallVector<uint32_t, 4> edges;
  /// The cost of all the cases that have followed it up.
  double spent = 0;

  /// Notes a case that followed it up.
  void charge(const CaseResult &followUp);
};

/// Unreached branches lie in code that few cases have reached. A rare case is
/// followed up until its edges are common, or it has cost more than its share.
class RareCases {
public:
  /// Counts `result` for each of its edges. If one of them had none before, the
  /// case becomes a rare case, which is returned and lives as long as this
  /// does.
  RareCase *count(const CaseResult &result);

  /// A promising rare case, or null if none was found.
  RareCase *draw(Random &random, bool mustBeGenerated);

private:
  double promiseOf(const RareCase &rare) const;

  /// By edge. A count stops at its largest value.
  std::vector<uint16_t> hitCounts;
  std::deque<RareCase> all;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_SEARCH_RARECASES_H
