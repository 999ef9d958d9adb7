//===- Excuses.cpp - What clears a finding after the fact -----------------===//

#include "oracle/verdict/Excuses.h"

namespace passfuzz {

void excuse(Judgement &judgement, const Excuse &why) {
  switch (why.kind) {
  case Excuse::BrokenPrecondition:
    judgement.pass = why.who;
    judgement.reason = formatv("on some input, the schedule breaks the "
                               "precondition of {0} that {1}",
                               why.who, why.what);
    break;
  case Excuse::TestCode:
    judgement.reason += ", which is the test's own code";
    break;
  case Excuse::OlderVersion:
    judgement.reason =
        formatv("no regression: MLIR {0} has this {1} too: {2}", why.who,
                nameOf(judgement.verdict), judgement.reason);
    break;
  }
  judgement.verdict =
      why.kind == Excuse::OlderVersion ? Verdict::Agree : Verdict::Declined;
}

} // namespace passfuzz
