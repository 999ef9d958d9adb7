//===- Judgement.cpp - What the oracle says of a case ---------------------===//

#include "oracle/Judgement.h"

namespace passfuzz {

constexpr StringLiteral verdictNames[] = {
    "crash",    "hang",       "invalid-ir",  "declined", "undefined",
    "lowering", "miscompile", "unsupported", "agree"};

StringRef nameOf(Verdict verdict) { return verdictNames[size_t(verdict)]; }

std::optional<Verdict> parseVerdict(StringRef name) {
  const StringLiteral *found = llvm::find(verdictNames, name);
  return found == std::end(verdictNames)
             ? std::nullopt
             : std::optional(Verdict(found - verdictNames));
}

Judgement judgeDeath(const Death &death) {
  Judgement judgement{.verdict = Verdict::Unsupported,
                      .definedInputs = death.defined,
                      .checked = death.defined};
  bool exceeded = death.cause == Death::Time || death.cause == Death::Memory;
  switch (death.phase) {
  case Phase::Harness:
  case Phase::Breeding:
  case Phase::Interpreter:
    judgement.reason =
        "passfuzz " + death.how + " on this program, outside any pass";
    return judgement;
  case Phase::Codegen:
    judgement.reason = "LLVM's code generator " + death.how;
    return judgement;
  case Phase::RunWithout:
  case Phase::RunWith:
    // Only a program that wrecks its own stack gets past `Runtime::guard`.
    judgement.reason = "the compiled program " + death.how;
    if (death.defined && !exceeded)
      judgement.verdict = death.phase == Phase::RunWith ? Verdict::Miscompile
                                                        : Verdict::Lowering;
    return judgement;
  case Phase::PassUnderTest:
  case Phase::LoweringPass:
    judgement.verdict = exceeded ? Verdict::Hang : Verdict::Crash;
    judgement.complaint = death.how;
    judgement.reason = death.pass + " " + death.how;
    judgement.stack = death.stack;
    break;
  case Phase::Verifier:
    judgement.verdict = Verdict::InvalidIR;
    judgement.complaint = "the verifier dies on it";
    judgement.reason =
        death.pass + " leaves IR on which the verifier " + death.how;
    break;
  }
  judgement.pass = death.pass;
  judgement.passIsUnderTest = death.underTest;
  return judgement;
}

} // namespace passfuzz
