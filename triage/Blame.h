//===- Blame.h - Which pass, and which part of it, is at fault --*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_BLAME_H
#define PASSFUZZ_TRIAGE_BLAME_H

#include "oracle/Oracle.h"
#include "triage/Traits.h"

namespace passfuzz {

struct Blame {
  /// The first pass after which the program is wrong.
  std::string pass;
  /// The pattern, fold, function or verifier rule, where one can be named. The
  /// same fault gives the same text.
  std::string culprit;
  /// For wrong code: the IR before and after the pass, and the traits of the
  /// former.
  std::string before, after;
  Traits traits;

  bool isFold() const { return StringRef(culprit).starts_with("fold of "); }
};

inline auto fieldsOf(Blame &b) {
  return std::tie(b.pass, b.culprit, b.before, b.after, b.traits);
}

/// Replays `subject`, of which `judgement` says `miscompile` or `lowering`,
/// pass by pass under the interpreter.
Blame blameWrongCode(Oracle &oracle, const Subject &subject,
                     const Judgement &judgement, const Limits &limits);

/// Calls `run` with each pass that `subject` goes through, on the side with the
/// passes under test or on that without, until it fails. `run` is told whether
/// the pass is under test, and must apply it to `module`, a copy of the
/// program.
void forEachPass(
    const Subject &subject, bool withPassesUnderTest, OwningModule &module,
    function_ref<LogicalResult(const PassCall &, bool underTest)> run);

/// Runs one such pass. After a failure `module` is null.
LogicalResult applyPass(Oracle &oracle, const PassCall &call, bool underTest,
                        OwningModule &module);

/// A verifier's complaint without the types and numbers of one program.
std::string generalizeComplaint(StringRef complaint);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_BLAME_H
