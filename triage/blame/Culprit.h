//===- Culprit.h - The part of a pass that is at fault ----------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_BLAME_CULPRIT_H
#define PASSFUZZ_TRIAGE_BLAME_CULPRIT_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

struct Culprit {
  /// Each comment says what `name` is.
  enum Kind : uint8_t {
    Unknown,
    /// The class of a rewrite pattern.
    Pattern,
    /// The root op of a pattern that has no name.
    UnnamedPattern,
    /// The op that is folded.
    Fold,
    /// The function in which the pass dies.
    Function,
    /// With no such function: "SIGSEGV", or the exit status.
    Signal,
    Exit,
    /// The verifier's rule, without the types and numbers of one program.
    VerifierRule,
    /// None: the verifier meets a use of a value that is gone or out of reach.
    DanglingUse,
    /// The kind of claim in LLVM IR that does not hold.
    Promise,
    /// None: the pass writes ops that the lowering is known to get wrong.
    UncompiledOps,
    /// The kind of an analysis's claim that does not hold.
    Claim,
  };
  Kind kind = Unknown;
  std::string name;
  /// For a rewrite: the name of the op that it was applied to. For a rule:
  /// that of the op that breaks it, if the verifier names one.
  std::string root;

  bool isUnknown() const { return kind == Unknown; }
  bool isRewrite() const {
    return kind == Pattern || kind == UnnamedPattern || kind == Fold;
  }
  bool namesCode() const { return isRewrite() || kind == Function; }
  bool operator==(const Culprit &) const = default;

  /// What JSON holds and ids are hashed from. Users have stored these, so their
  /// wording is frozen.
  std::string key() const;
  /// For a sentence: "the fold of dialect.op". Free to be reworded.
  std::string describe() const;

  /// For a rule: its words, which are the same whichever op breaks it.
  std::string wordsOfRule() const;

  /// The rule that a verifier's `complaint` is about.
  static Culprit ofComplaint(StringRef complaint);
};

inline auto fieldsOf(Culprit &c) { return std::tie(c.kind, c.name, c.root); }

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_BLAME_CULPRIT_H
