//===- Reduce.cpp - passfuzz reduce ---------------------------------------===//

#include "mutators/Shrink.h"
#include "support/Files.h"
#include "tools/Questions.h"
#include "triage/Bake.h"
#include "triage/Reducer.h"

#include "llvm/Support/FileSystem.h"

namespace passfuzz {
namespace {

class ReduceCommand : public Command {
public:
  ReduceCommand()
      : Command("reduce",
                "Shrink a failing program, with its pipeline and input") {}
  absl::StatusOr<Exit> run(Toolchain &toolchain) override;

private:
  absl::Status reduceAndWrite(const JudgedCase &finding,
                              SandboxedOracle &examiner);
  void printJson(const JudgedCase &exhibit, llvm::json::Object extras);

  cl::opt<std::string> path{cl::Positional, cl::sub(sub),
                            cl::desc("FILE ('-' is standard input)")};
  QuestionOptions questions{sub};
  cl::opt<std::string> output{
      "o", cl::sub(sub), cl::init("-"), cl::value_desc("FILE"),
      cl::desc("Write the reduced case here (default: standard output)")};
  cl::opt<bool> json{
      "json", cl::sub(sub),
      cl::desc("Print one JSON line, with the reduced case in it")};
};

} // namespace

void ReduceCommand::printJson(const JudgedCase &exhibit,
                              llvm::json::Object extras) {
  llvm::json::OStream line(llvm::outs());
  line.object([&] {
    printAnswerFields(exhibit.question, exhibit.answer, line);
    for (const auto *extra : llvm::json::sortedElements(extras))
      line.attribute(extra->first, extra->second);
  });
  llvm::outs() << "\n";
}

absl::Status ReduceCommand::reduceAndWrite(const JudgedCase &finding,
                                           SandboxedOracle &examiner) {
  MLIRContext &context = examiner.oracle().context();
  auto opsOf = [&](const JudgedCase &exhibit) {
    return countOps(*loadForQuestion(exhibit.question, context).value());
  };
  absl::Duration deadline = monotonicTime() + absl::Minutes(2);
  examiner.setPassTime(absl::Seconds(
      finding.answer.judgement.verdict == Verdict::Hang ? 1 : 10));
  JudgedCase reduced =
      reduce(examiner, finding, {[&] { return monotonicTime() > deadline; }});

  // With its input baked in, the case must show the same fault; else it keeps
  // its arguments.
  examiner.setPassTime(absl::Seconds(10));
  JudgedCase result =
      bakeInput(reduced, context, [&](const CaseText &question) {
        return examiner.ask(question);
      });
  if (result.answer.judgement.verdict != reduced.answer.judgement.verdict)
    result =
        reduced.answer.judgement.verdict == Verdict::Hang ? finding : reduced;
  std::string text = printCase(result.question, context);
  if (absl::Status written =
          json && output == "-" ? absl::OkStatus() : writeFile(output, text);
      !written.ok())
    return written;

  if (json)
    printJson(result, llvm::json::Object{{"ops", opsOf(reduced)},
                                         {"original_ops", opsOf(finding)},
                                         {"case", jsonText(text)}});
  else
    llvm::errs() << formatv("{0} in {1}: reduced from {2} ops to {3}\n",
                            nameOf(reduced.answer.judgement.verdict),
                            reduced.answer.blame.pass, opsOf(finding),
                            opsOf(reduced));
  return absl::OkStatus();
}

absl::StatusOr<Exit> ReduceCommand::run(Toolchain &toolchain) {
  if (path.empty())
    return badInput("reduce needs a file; '-' is standard input");
  if (absl::Status status = questions.apply(toolchain); !status.ok())
    return status;
  StackNamer namer;
  SandboxedOracle examiner(toolchain, namer);

  std::string file = llvm::sys::fs::exists(joinPath(path, "repro.mlir"))
                         ? joinPath(path, "repro.mlir")
                         : path;
  absl::Status error;
  std::vector<JudgedCase> cleared;
  for (const CaseText &question :
       questions.read(file, examiner, [&](const absl::Status &status) {
         error.Update(status);
       })) {
    JudgedCase exhibit{question, examiner.ask(question)};
    if (!isFinding(exhibit.answer.judgement.verdict)) {
      cleared.push_back(std::move(exhibit));
      continue;
    }
    if (absl::Status status = reduceAndWrite(exhibit, examiner); !status.ok())
      return status;
    return Exit::Finding;
  }
  if (!error.ok())
    return error;

  for (const JudgedCase &exhibit : cleared) {
    if (json)
      printJson(exhibit, {});
    else
      printAnswer(exhibit.question, exhibit.answer, llvm::errs());
  }
  llvm::errs() << "there is no finding, so nothing to reduce\n";
  bool judged = llvm::any_of(cleared, [](const JudgedCase &exhibit) {
    return exhibit.answer.judgement.verdict != Verdict::Unsupported;
  });
  return judged ? Exit::NoFinding : Exit::NotJudged;
}

std::unique_ptr<Command> makeReduceCommand() {
  return std::make_unique<ReduceCommand>();
}

} // namespace passfuzz
