//===- Judgement.h - What the oracle says of a case -------------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_JUDGEMENT_H
#define PASSFUZZ_ORACLE_JUDGEMENT_H

#include "oracle/Sandbox.h"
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
  Unsupported,
  Agree
};

StringRef nameOf(Verdict verdict);
std::optional<Verdict> parseVerdict(StringRef name);

inline bool isWrongCode(Verdict verdict) {
  return verdict == Verdict::Lowering || verdict == Verdict::Miscompile;
}
inline bool isFinding(Verdict verdict) {
  return verdict <= Verdict::InvalidIR || isWrongCode(verdict);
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

struct Judgement {
  Verdict verdict = Verdict::Agree;
  /// A sentence for people. For `agree` it says what could not be checked.
  std::string reason;
  Evidence evidence = Evidence::Jit;

  /// For a crash, a hang, invalid IR or a decline: the pass, whether it is one
  /// under test, and its complaint or the verifier's.
  std::string pass;
  bool passIsUnderTest = false;
  std::string complaint;
  std::vector<uintptr_t> stack;

  /// The number of inputs on which the interpreter found the program defined.
  int definedInputs = 0;
  /// The elements of its results on them all, and how many of those are open.
  int64_t elements = 0, openElements = 0;
  /// The interpreter has every op, so the program was checked for definedness.
  bool checked = false;
  /// The passes did more than move, merge or drop constants.
  bool changed = false;
  /// The program ran through the JIT without the passes, and with them.
  bool ranWithout = false, ranWith = false;
  bool outsideSpec = false;
  /// The passes have made the program undefined, so what it gives may vary.
  bool becameUndefined = false;

  /// The deciding input, and the results on it. Those of a side that did not
  /// run are missing; `with` is the interpreter's where the JIT hides the
  /// fault.
  Input input;
  std::optional<std::vector<Tensor>> reference, without, with;
};

/// The verdict on a case whose process died.
Judgement judgeDeath(const Death &death);

inline auto fieldsOf(Tensor &tensor) {
  return std::tie(tensor.type, tensor.shape, tensor.elements);
}
inline auto fieldsOf(Judgement &j) {
  return std::tie(j.verdict, j.reason, j.evidence, j.pass, j.passIsUnderTest,
                  j.complaint, j.stack, j.definedInputs, j.elements,
                  j.openElements, j.checked, j.changed, j.ranWithout, j.ranWith,
                  j.outsideSpec, j.becameUndefined, j.input, j.reference,
                  j.without, j.with);
}

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_JUDGEMENT_H
