//===- Leads.h - Cases that reached rare edges ------------------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_LEADS_H
#define PASSFUZZ_FUZZ_LEADS_H

#include "fuzz/Breeder.h"

#include <deque>

namespace passfuzz {

/// What became of a case.
struct Visit {
  StringRef text;
  ArrayRef<uint32_t> edges;
  /// In seconds.
  double cost;
  /// By the passes under test.
  bool changed = true;
};

/// A case that was the first to reach some edges.
struct Lead {
  /// The shortest case so far that reaches `edges`, and its cost in seconds.
  std::string text;
  double cost;
  bool changed = true;
  /// The order for more programs of its kind, if it was generated.
  std::optional<Order> kin;
  /// A sample of its new edges.
  SmallVector<uint32_t, 4> edges;
  /// The cost of all the cases that have followed it up.
  double spent = 0;

  /// Notes a case that followed it up.
  void charge(const Visit &followUp);
};

/// Unreached branches lie in code that few cases have reached. A lead is
/// followed up until its edges are common, or it has cost more than its share.
class Leads {
public:
  /// Counts `visit` for each of its edges. If one of them had none before, the
  /// case becomes a lead, which is returned. Leads last as long as this does.
  Lead *count(const Visit &visit);

  /// A promising lead, or null if none was found.
  Lead *draw(Random &random, bool mustHaveKin);

private:
  double promiseOf(const Lead &lead) const;

  /// By edge. A count stops at its largest value.
  std::vector<uint16_t> visits;
  std::deque<Lead> all;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_LEADS_H
