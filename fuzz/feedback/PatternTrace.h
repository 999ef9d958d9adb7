//===- PatternTrace.h - What patterns did on one case -----------*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_FEEDBACK_PATTERNTRACE_H
#define PASSFUZZ_FUZZ_FEEDBACK_PATTERNTRACE_H

#include "triage/store/CoverageRecord.h"

namespace passfuzz {

/// A pattern that was neither tried nor fired was only offered.
struct PatternUse {
  /// See `PatternName::id`.
  uint64_t id;
  bool tried = false, fired = false;
  /// A bit for each way in which it fired. The types of its root, and the ops
  /// that give the root its operands, decide the way.
  uint8_t ways = 0;
  /// An op of the case that it was tried on, by its place in a walk; -1 if that
  /// is not known.
  int32_t site = -1;
};

struct PassTrace {
  std::string pass;
  bool changed = false;
  std::vector<PatternUse> uses;
};

struct PatternTrace {
  /// Each id is named in the first trace of a process that has it.
  std::vector<PatternName> names;
  /// Those that ran, in order. Each pass appears once.
  std::vector<PassTrace> passes;
  /// For each op of `Watch::ops`, under the id of `anyRewriteOf`. It is tried
  /// if the passes met that op, and has fired if they changed one.
  std::vector<PatternUse> ops;
};

/// What to look at more closely than the rest.
struct Watch {
  std::vector<std::string> ops;
  /// Patterns to follow through every case, even in an outside tool.
  std::vector<std::string> names;
  /// Report each pattern that is offered, and not only those that are news.
  bool allOffers = false;
};

/// A class's name without its namespaces and its template arguments.
StringRef bareNameOf(StringRef pattern);

/// Whether `name` is that of `pattern`, with or without those.
bool isNamed(const PatternName &pattern, StringRef name);

/// Stands for whatever a pass does to `op`, by a pattern or not.
inline PatternName anyRewriteOf(StringRef op) { return {"", op.str()}; }

inline auto fieldsOf(PassTrace &t) {
  return std::tie(t.pass, t.changed, t.uses);
}
inline auto fieldsOf(PatternTrace &t) {
  return std::tie(t.names, t.passes, t.ops);
}
inline auto fieldsOf(Watch &w) { return std::tie(w.ops, w.names, w.allOffers); }

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_FEEDBACK_PATTERNTRACE_H
