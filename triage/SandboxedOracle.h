//===- SandboxedOracle.h - Judging and blaming a case, safely ---*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_SANDBOXEDORACLE_H
#define PASSFUZZ_TRIAGE_SANDBOXEDORACLE_H

#include "triage/blame/Blame.h"
#include "triage/blame/Stack.h"

namespace passfuzz {

/// A pass is hung after the first. Reducing and matching make do with the
/// second.
constexpr absl::Duration fullPassTime = absl::Seconds(10),
                         briefPassTime = absl::Milliseconds(500);

/// Whether `now` is a finding of the kind of `before`. A pass that uses freed
/// IR may die, or live to leave it to the verifier.
inline bool isSameKind(Verdict before, Verdict now) {
  return isFinding(now) && isWrongCode(now) == isWrongCode(before) &&
         (now == Verdict::Hang) == (before == Verdict::Hang);
}

/// Such a fault shows in the IR, on any input, and its pass is known.
inline bool breaksInterface(Symptom symptom) {
  return symptom == Symptom::LostFunction || symptom == Symptom::UnresolvedCast;
}

/// One entry function of one program, and how to try it.
struct CaseText {
  /// As `splitSource` gives it, and the name of its file.
  std::string program, name;
  /// Empty if the program has no function.
  std::string entry;
  /// Its pipeline has been through `Toolchain::resolve`.
  Setup setup;
  std::optional<Input> input;
  OracleOptions options;
  /// Leave out the JIT unless the interpreter has doubts.
  bool screen = false;
  /// After invalid IR, neither look for the rewrite that has left it nor start
  /// a fresh process. Either costs more than the verdict.
  bool isRough = false;
};

struct Diagnosis {
  Judgement judgement;
  /// For findings only.
  Blame blame;
  /// For a crash or an internal error: its stack, innermost first.
  std::vector<std::string> frames;
  /// Empty until `addTags`.
  std::vector<std::string> tags;

  /// The same for the same fault in the same pass, as far as one can tell
  /// without reducing the program. Ids are hashed from it, so its wording is
  /// frozen.
  std::string site() const;
};

/// A case with the diagnosis that it got.
struct JudgedCase {
  CaseText text;
  Diagnosis diagnosis;
};

/// What a program holds, as far as is needed to make cases of it.
struct ProgramSummary {
  /// If not empty, why the program cannot be read.
  std::string error;
  std::string note;
  std::optional<Setup> setup;
  /// Those that `findEntries` gives, and all that have a body.
  std::vector<std::string> entries, functions;
  std::string schedule;
  /// If there are several entries, a program for each that has only what it
  /// needs, so that no case costs a parse of the whole file.
  std::vector<std::string> parts;
};

inline auto fieldsOf(CaseText &c) {
  return std::tie(c.program, c.name, c.entry, c.setup, c.input, c.options,
                  c.screen, c.isRough);
}
inline auto fieldsOf(Diagnosis &d) {
  return std::tie(d.judgement, d.blame, d.frames, d.tags);
}
inline auto fieldsOf(ProgramSummary &s) {
  return std::tie(s.error, s.note, s.setup, s.entries, s.functions, s.schedule,
                  s.parts);
}

/// Makes `entry` public and, where it is one of several, drops the functions
/// that it does not need.
void isolateEntry(ModuleOp module, EntryPoint entry);

/// Parses the program of `caseText`, and isolates its entry.
absl::StatusOr<OwningModule> loadModule(const CaseText &caseText,
                                        MLIRContext &context);

/// Judges `testCase` in this process, and blames a finding.
Diagnosis diagnoseHere(Oracle &oracle, const Case &testCase,
                       const OracleOptions &options,
                       const Shortcuts &shortcuts = {}, bool isRough = false);

Diagnosis diagnoseDeath(const Death &death, StackNamer &namer);

/// Judges cases in a sandbox, so that any program may be given.
class SandboxedOracle {
public:
  SandboxedOracle(const Toolchain &toolchain, StackNamer &namer);

  ProgramSummary summarize(StringRef program, StringRef name);
  Diagnosis diagnose(const CaseText &caseText);

  bool hasPasses(ArrayRef<PassCall> pipeline) const;

  /// The first entry of a case file. Nothing if the text is no case, or needs a
  /// pass that the toolchain lacks.
  std::optional<CaseText> readCase(StringRef file);

  /// The next diagnosis comes from a fresh process.
  void restart() { sandbox.restart(); }
  absl::Duration passTime() const { return sandbox.limits.passTime; }
  void setPassTime(absl::Duration limit);

  /// What the sandbox's forks start from. Run its passes only `inFork`: one
  /// that uses freed memory may survive one run, and die or hang in the next.
  Oracle &oracle() { return warmOracle; }

  /// What `body` gives in a new fork, under the sandbox's limits. Nothing if it
  /// dies there.
  template <typename Body, typename Result = std::invoke_result_t<Body>>
  std::optional<Result> inFork(Body body) {
    auto reply = Sandbox(progress, sandbox.limits, [&](StringRef) {
                   return wire::encode(body());
                 }).call("");
    auto *bytes = std::get_if<std::string>(&reply);
    return bytes ? std::optional(wire::decode<Result>(*bytes)) : std::nullopt;
  }

  StackNamer &namer;

private:
  std::string serve(StringRef request);

  Shared<Progress> progress;
  Oracle warmOracle;
  Sandbox sandbox;
};

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_SANDBOXEDORACLE_H
