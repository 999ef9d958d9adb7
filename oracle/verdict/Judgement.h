//===- Judgement.h - What the oracle says of a case -------------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_VERDICT_JUDGEMENT_H
#define PASSFUZZ_ORACLE_VERDICT_JUDGEMENT_H

#include "oracle/sandbox/Sandbox.h"
#include "passfuzz/semantics/Reference.h"

namespace passfuzz {

/// In order of precedence: see docs/verdicts.md.
enum class Verdict : uint8_t {
  Crash,
  Hang,
  InvalidIR,
  Declined,
  Undefined,
  Lowering,
  Miscompile,
  /// An analysis claims what is false.
  Unsound,
  Unsupported,
  Agree,
  /// passfuzz's own code has died, so nothing is known of the case.
  InternalError,
};

StringRef nameOf(Verdict verdict);
std::optional<Verdict> parseVerdict(StringRef name);

inline bool isWrongCode(Verdict verdict) {
  return verdict == Verdict::Lowering || verdict == Verdict::Miscompile;
}
inline bool isFinding(Verdict verdict) {
  return verdict <= Verdict::InvalidIR || isWrongCode(verdict) ||
         verdict == Verdict::Unsound;
}
/// Whether the verdict says anything about the passes or the program.
inline bool isJudged(Verdict verdict) {
  return verdict != Verdict::Unsupported && verdict != Verdict::InternalError;
}

enum class Evidence : uint8_t {
  /// Stock tools show the fault.
  Jit,
  /// Only the interpreter does.
  Reference,
};
inline StringRef nameOf(Evidence evidence) {
  return evidence == Evidence::Jit ? "jit" : "reference";
}

/// How a finding shows, where its verdict leaves that open. Code decides by
/// this, and never by the words of a reason.
enum class Symptom : uint8_t {
  None,
  WrongValue,
  /// The compiled program gives no results.
  Trap,
  /// The compiled program runs into its time limit.
  Timeout,
  /// The interpreter finds undefined behaviour that was not there before.
  Undefined,
  Leak,
  /// The IR is so broken that the verifier dies instead of complaining.
  VerifierDies,
  /// A public function is gone, or has another signature.
  LostFunction,
  /// An `unrealized_conversion_cast` is left that nothing resolves.
  UnresolvedCast,
};

/// A check that an `agree` did not get, or got only in part.
struct Omission {
  enum Check : uint8_t {
    /// Interpreting the program as written.
    Definedness,
    /// Interpreting it after the passes.
    Refinement,
    /// Running it through the JIT without the passes, and with them.
    RunWithout,
    RunWith,
    /// Comparing any value: there is none, or all are open.
    Values,
    /// Running it for this host's CPU, or optimized: LLVM is at fault there.
    HostCpu,
    Optimized,
  };
  Check check;
  std::string why;

  /// The name of the check in JSON.
  StringRef key() const;
  std::string describe() const;
};

/// A kind of claim in LLVM IR that only the optimizer acts on.
enum class Promise : uint8_t {
  None,
  /// `nsw`, `nuw`, `exact`, `disjoint` and `nneg`.
  IntegerFlags,
  /// `inbounds`, `nusw` and `nuw` on an address.
  AddressFlags,
  /// `nnan` and `ninf`.
  FloatFlags,
  Alignment,
  NoAlias,
};
StringRef nameOf(Promise promise);

/// A false claim of an analysis.
struct Refutation {
  /// "range of dialect.op", and the name of the op that it is blamed on.
  std::string kind, op;
  /// What the analysis says, and what is so.
  std::string claim, truth;
};

struct Judgement {
  Verdict verdict = Verdict::Agree;
  /// A sentence for people. For `agree` it describes the `omissions`.
  std::string reason;
  Evidence evidence = Evidence::Jit;
  Symptom symptom = Symptom::None;
  /// For wrong code, what goes wrong, with no word of the side on which it
  /// does: "result 0 is 1, and should be 0".
  std::string effect;
  std::vector<Omission> omissions;
  /// The id of each `Exemption` that applied, sorted.
  std::vector<std::string> exemptions;
  /// For `agree`: every value of the arguments was tried.
  bool exhaustive = false;
  /// For an analysis: how many of its claims were checked, and the false one.
  int64_t claims = 0;
  Refutation refutation;

  /// For a crash, a hang, invalid IR or a decline: the pass, and whether it is
  /// one under test.
  std::string pass;
  bool passIsUnderTest = false;
  /// What the pass or the verifier said; for an outside tool that crashed, the
  /// function in which it did.
  std::string complaint;
  /// For a process that died: its stack and its standard error.
  std::vector<uintptr_t> stack;
  std::string errors;

  /// The number of inputs on which the interpreter found the program defined.
  int definedInputs = 0;
  /// The elements of its results on them all, and how many of those are open.
  int64_t elements = 0, openElements = 0;
  /// The interpreter has every op, so the program was checked for definedness.
  /// For `agree`, it has every op after the passes too.
  bool checked = false;
  /// The passes under test ran to their end.
  bool passesRan = false;
  /// The passes did more than move, merge or drop constants, or the analysis
  /// made a claim that was checked.
  bool changed = false;
  /// The program ran through the JIT without the passes, and with them.
  bool ranWithout = false, ranWith = false;
  bool outsideSpec = false;
  /// The op at which the passes have made the program undefined, if they have.
  /// What it gives may then vary.
  std::string undefinedOp;
  /// As `Fault::dispute`, of the rule that is broken there.
  std::string dispute;
  /// If the fault shows only once LLVM optimizes: the level, and the claim that
  /// does not hold.
  int jitOptLevel = 0;
  Promise brokenPromise = Promise::None;

  /// The deciding input, and the results on it. Those of a side that did not
  /// run are missing; `with` is the interpreter's where the JIT hides the
  /// fault.
  Input input;
  /// Nothing if the program has no scalable vectors.
  std::optional<int64_t> vscale;
  std::optional<std::vector<Tensor>> reference, without, with;

  bool becameUndefined() const { return !undefinedOp.empty(); }
  /// The passes go wrong on an input that has one buffer twice.
  bool needsAliases() const {
    return isWrongCode(verdict) && input.environment.aliases;
  }
};

/// The verdict on a case whose process died.
Judgement judgeDeath(const Death &death);

inline auto fieldsOf(Tensor &tensor) {
  return std::tie(tensor.type, tensor.shape, tensor.elements);
}
inline auto fieldsOf(Input &input) {
  return std::tie(static_cast<std::vector<Tensor> &>(input), input.environment);
}
inline auto fieldsOf(Omission &o) { return std::tie(o.check, o.why); }
inline auto fieldsOf(Refutation &r) {
  return std::tie(r.kind, r.op, r.claim, r.truth);
}
inline auto fieldsOf(Judgement &j) {
  return std::tie(j.verdict, j.reason, j.evidence, j.symptom, j.effect,
                  j.omissions, j.exemptions, j.exhaustive, j.claims,
                  j.refutation, j.pass, j.passIsUnderTest, j.complaint, j.stack,
                  j.errors, j.definedInputs, j.elements, j.openElements,
                  j.checked, j.passesRan, j.changed, j.ranWithout, j.ranWith,
                  j.outsideSpec, j.undefinedOp, j.dispute, j.jitOptLevel,
                  j.brokenPromise, j.input, j.vscale, j.reference, j.without,
                  j.with);
}

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_VERDICT_JUDGEMENT_H
