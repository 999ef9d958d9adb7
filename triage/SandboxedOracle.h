//===- SandboxedOracle.h - Judging and blaming a case, safely ---*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_SANDBOXEDORACLE_H
#define PASSFUZZ_TRIAGE_SANDBOXEDORACLE_H

#include "triage/Blame.h"
#include "triage/Stack.h"

namespace passfuzz {

/// One entry function of one program, and how to try it.
struct CaseText {
  /// As `splitSource` gives it, and the name of its file.
  std::string program, name;
  /// Empty if the program has no function.
  std::string entry;
  /// Its pipeline has been through `Toolchain::resolve`.
  Setup setup;
  std::optional<Input> input;
  OracleOptions rigor;
  /// Leave out the JIT unless the interpreter has doubts.
  bool screen = false;
};

struct Diagnosis {
  Judgement judgement;
  /// For findings only.
  Blame blame;
  /// For a crash: its stack, innermost first.
  std::vector<std::string> frames;

  /// The same for the same fault in the same pass, as far as one can tell
  /// without reducing the program.
  std::string site() const;
};

/// What a program offers to ask about.
struct Survey {
  /// If not empty, why the program cannot be read.
  std::string error;
  std::string note;
  std::optional<Setup> setup;
  /// Those that `findEntries` gives, and all that have a body.
  std::vector<std::string> entries, functions;
  std::string schedule;
};

inline auto fieldsOf(CaseText &q) {
  return std::tie(q.program, q.name, q.entry, q.setup, q.input, q.rigor,
                  q.screen);
}
inline auto fieldsOf(Diagnosis &a) {
  return std::tie(a.judgement, a.blame, a.frames);
}
inline auto fieldsOf(Survey &s) {
  return std::tie(s.error, s.note, s.setup, s.entries, s.functions, s.schedule);
}

/// Makes `entry` public and, where it is one of several, drops the functions
/// that it does not need.
void isolateEntry(ModuleOp module, func::FuncOp entry);

/// Parses the program of `question`, and isolates its entry.
absl::StatusOr<OwningModule> loadForQuestion(const CaseText &question,
                                             MLIRContext &context);

/// Judges `subject` in this process, and blames a finding.
Diagnosis answerHere(Oracle &oracle, const Subject &subject,
                     const OracleOptions &rigor,
                     function_ref<bool(bool changed)> worthCompiling = nullptr);

Diagnosis answerForDeath(const Death &death, StackNamer &namer);

/// Answers questions in a sandbox, so that any program may be asked about.
class SandboxedOracle {
public:
  SandboxedOracle(const Toolchain &toolchain, StackNamer &namer);

  Survey survey(StringRef program, StringRef name);
  Diagnosis ask(const CaseText &question);

  /// The next answer comes from a fresh process.
  void restart() { sandbox.restart(); }
  void setPassTime(absl::Duration limit);

  /// What the sandbox's forks start from. Run only passes here that have
  /// already survived there.
  Oracle &oracle() { return warmOracle; }

private:
  std::string serve(StringRef request);

  StackNamer &namer;
  Shared<Progress> progress;
  Oracle warmOracle;
  Sandbox sandbox;
};

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_SANDBOXEDORACLE_H
