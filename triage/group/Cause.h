//===- Cause.h - What a reduced case shows ----------------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_GROUP_CAUSE_H
#define PASSFUZZ_TRIAGE_GROUP_CAUSE_H

#include "oracle/verdict/Judgement.h"
#include "triage/blame/Culprit.h"
#include "triage/group/Traits.h"

namespace passfuzz {

/// All that tells one fault from another. It is made from a reduced case and
/// stored as fields, and no sentence is ever read back into it.
struct Cause {
  /// `Miscompile` stands for all wrong code, on whichever side it was met.
  Verdict verdict = Verdict::Miscompile;
  /// Empty if the culprit is the same code in whichever pass. Passes with
  /// `SharedCode` have one name here.
  std::string pass;
  Culprit culprit;

  Symptom symptom = Symptom::None;
  /// The op at which the program becomes undefined, or the op that the pass
  /// writes and the verifier refuses.
  std::string op;
  /// The words of the verifier's rule.
  std::string rule;

  /// The essence of the program, with floats only if the fault needs them.
  Traits traits;
  /// The first op that the pass rewrites, unless that has a body of its own,
  /// and then the traits of all that the program has around it. Those of a fold
  /// say only what feeds the folded op: "constant", "op" or nothing.
  std::string rewritten;
  Traits surroundings;

  /// The `Blame::outcome` of the saved reproducer.
  std::string outcome;

  bool operator==(const Cause &) const = default;
};

inline auto fieldsOf(Cause &c) {
  return std::tie(c.verdict, c.pass, c.culprit, c.symptom, c.op, c.rule,
                  c.traits, c.rewritten, c.surroundings, c.outcome);
}

/// Whether two causes name one fault: see docs/campaigns.md.
bool isSameCause(const Cause &a, const Cause &b);

struct JsonFields;
void mapFields(JsonFields &fields, Cause &cause);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_GROUP_CAUSE_H
