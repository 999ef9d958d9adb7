//===- Questions.h - From a user's file to questions ------------*- C++ -*-===//

#ifndef PASSFUZZ_TOOLS_QUESTIONS_H
#define PASSFUZZ_TOOLS_QUESTIONS_H

#include "tools/Command.h"
#include "triage/SandboxedOracle.h"

#include "llvm/Support/JSON.h"

namespace passfuzz {

/// What `replay` and `reduce` share: reading files, and asking about them.
class QuestionOptions {
public:
  explicit QuestionOptions(cl::SubCommand &sub);

  /// Loads the plugins, and checks `--pass`.
  absl::Status apply(Toolchain &toolchain);

  /// A question for each entry function of each program in the file `path`.
  /// Notes go to standard error. A program that cannot be read is reported to
  /// `onError`, and does not stop the others.
  std::vector<CaseText> read(StringRef path, SandboxedOracle &examiner,
                             function_ref<void(const absl::Status &)> onError);

private:
  absl::StatusOr<Setup> setupFor(StringRef name, const Survey &survey,
                                 Oracle &oracle) const;

  PassOptions passes;
  cl::opt<std::string> entry;
  cl::opt<uint64_t> seed;
  cl::opt<unsigned> inputs;
};

/// The lines that explain `answer` to a person.
void printAnswer(const CaseText &question, const Diagnosis &answer,
                 raw_ostream &out);

/// The members that `replay --json` gives `answer`.
void printAnswerFields(const CaseText &question, const Diagnosis &answer,
                       llvm::json::OStream &out);

} // namespace passfuzz

#endif // PASSFUZZ_TOOLS_QUESTIONS_H
