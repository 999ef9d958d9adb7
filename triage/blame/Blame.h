//===- Blame.h - Which pass, and which part of it, is at fault --*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_BLAME_BLAME_H
#define PASSFUZZ_TRIAGE_BLAME_BLAME_H

#include "oracle/Oracle.h"
#include "oracle/verdict/Excuses.h"
#include "triage/blame/Culprit.h"
#include "triage/group/Traits.h"

namespace passfuzz {

struct Blame {
  /// The first pass after which the program is wrong.
  std::string pass;
  Culprit culprit;
  /// The verifier's rule that the pass breaks, or that the culprit does on the
  /// way to wrong code. For invalid IR it is the culprit too, unless a rewrite
  /// is.
  Culprit rule;
  /// For wrong code: the IR before and after the pass, and the traits of the
  /// former.
  std::string before, after;
  Traits traits;
  /// `pass` is only the lowering pass after which the interpreter can no longer
  /// run the program. The fault may lie in a later one.
  bool isGuess = false;
  /// What the interpreter gives after the pass, if that is wrong: a digest of
  /// the results, or the op at which the program is undefined.
  std::string outcome;
  /// That op, if there is one.
  std::string undefinedOp;
};

inline auto fieldsOf(Blame &b) {
  return std::tie(b.pass, b.culprit, b.rule, b.before, b.after, b.traits,
                  b.isGuess, b.outcome, b.undefinedOp);
}

/// Replays `testCase`, which `judgement` finds wrong, pass by pass under the
/// interpreter.
Blame blameWrongCode(Oracle &oracle, const Case &testCase,
                     const Judgement &judgement, const Limits &limits,
                     bool withPassesUnderTest);

/// The same for a case with lowerings.
Blame blameThroughLowering(Oracle &oracle, const Case &testCase,
                           const Judgement &judgement, const Limits &limits);

/// The first precondition of one of its steps that the schedule of `testCase`
/// breaks on the deciding input of a miscompile.
std::optional<Excuse> findBrokenPrecondition(Oracle &oracle,
                                             const Case &testCase,
                                             const Limits &limits,
                                             const Judgement &judgement);

/// The rewrite with which `blame.pass` breaks `blame.rule` in `testCase`, if it
/// is one that can be watched.
Culprit findRuleBreaker(Oracle &oracle, const Case &testCase,
                        const Blame &blame);

/// Calls `run` with each pass of `setup`, on the side with the
/// passes under test or on that without, until it fails. `run` is told whether
/// the pass is under test, and must apply it to `module`, a copy of the
/// program.
void forEachPass(
    const Setup &setup, bool withPassesUnderTest, OwningModule &module,
    function_ref<LogicalResult(const PassCall &, bool underTest)> run);

/// Runs one such pass. After a failure `module` is null.
LogicalResult applyPass(Oracle &oracle, const PassCall &call, bool underTest,
                        OwningModule &module);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_BLAME_BLAME_H
