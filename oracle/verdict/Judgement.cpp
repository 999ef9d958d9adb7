//===- Judgement.cpp - What the oracle says of a case ---------------------===//

#include "oracle/verdict/Judgement.h"

namespace passfuzz {

constexpr StringLiteral verdictNames[] = {
    "crash",       "hang",     "invalid-ir",    "declined",
    "undefined",   "lowering", "miscompile",    "unsound",
    "unsupported", "agree",    "internal-error"};

StringRef nameOf(Verdict verdict) { return verdictNames[size_t(verdict)]; }

std::optional<Verdict> parseVerdict(StringRef name) {
  const StringLiteral *found = llvm::find(verdictNames, name);
  return found == std::end(verdictNames)
             ? std::nullopt
             : std::optional(Verdict(found - verdictNames));
}

StringRef Omission::key() const {
  constexpr StringLiteral keys[] = {"definedness", "refinement", "run_without",
                                    "run_with",    "values",     "host_cpu",
                                    "optimized"};
  return keys[check];
}

std::string Omission::describe() const {
  switch (check) {
  case Definedness:
    return "definedness was not checked (" + why + ")";
  case Refinement:
    return "new undefined behaviour after the pass was not checked (" + why +
           ")";
  case RunWithout:
    return "it does not run without the pass: " + why;
  case RunWith:
    return "judged by the reference alone: " + why;
  case Values:
    return "no value was compared: " + why;
  case HostCpu:
    return "LLVM's back end is at fault for this host's CPU, and not for the "
           "baseline CPU: " +
           why;
  case Optimized:
    return "the optimized run was left out, since no claim in the IR explains "
           "it: " +
           why;
  }
  llvm_unreachable("unknown check");
}

StringRef nameOf(Promise promise) {
  constexpr StringLiteral names[] = {"",          "integer flags",
                                     "inbounds",  "fast-math flags",
                                     "alignment", "noalias"};
  return names[size_t(promise)];
}

Judgement judgeDeath(const Death &death) {
  Judgement judgement{.verdict = Verdict::Unsupported,
                      .errors = death.errors,
                      .definedInputs = death.defined,
                      .checked = death.defined};
  if (death.cause == Death::Interference) {
    judgement.reason = "the process that judges it " + death.how;
    return judgement;
  }
  bool exceeded = death.cause == Death::Time || death.cause == Death::Memory;
  switch (death.phase) {
  case Phase::Harness:
  case Phase::Generation:
  case Phase::Interpreter:
    judgement.reason =
        "passfuzz " + death.how + " on this program, outside any pass";
    if (!exceeded) {
      judgement.verdict = Verdict::InternalError;
      judgement.stack = death.stack;
    }
    return judgement;
  case Phase::Parser:
    judgement.reason = "MLIR's parser or verifier " + death.how + " on it";
    return judgement;
  case Phase::Codegen:
    judgement.reason = "LLVM's code generator " + death.how;
    return judgement;
  case Phase::RunWithout:
  case Phase::RunWith:
    // Only a program that wrecks its own stack gets past `Runtime::guard`.
    judgement.reason = "the compiled program " + death.how;
    if (death.defined && !exceeded) {
      judgement.verdict = death.phase == Phase::RunWith ? Verdict::Miscompile
                                                        : Verdict::Lowering;
      judgement.symptom = Symptom::Trap;
      judgement.effect = judgement.reason;
    }
    return judgement;
  case Phase::PassUnderTest:
  case Phase::LoweringPass:
    judgement.verdict = exceeded ? Verdict::Hang : Verdict::Crash;
    judgement.reason = death.pass + " " + death.how;
    judgement.stack = death.stack;
    break;
  case Phase::Verifier:
    judgement.verdict = Verdict::InvalidIR;
    judgement.symptom = Symptom::VerifierDies;
    judgement.reason =
        death.pass + " leaves IR on which the verifier " + death.how;
    break;
  }
  judgement.pass = death.pass;
  judgement.passIsUnderTest = death.underTest;
  return judgement;
}

} // namespace passfuzz
