//===- Reduce.cpp - passfuzz reduce ---------------------------------------===//

#include "mutators/Shrink.h"
#include "support/Files.h"
#include "tools/PrintDiagnosis.h"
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
                              SandboxedOracle &sandbox);
  void printJson(const JudgedCase &judged, llvm::json::Object extras);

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

void ReduceCommand::printJson(const JudgedCase &judged,
                              llvm::json::Object extras) {
  llvm::json::OStream line(llvm::outs());
  line.object([&] {
    printDiagnosisFields(judged.text, judged.diagnosis, line);
    for (const auto *extra : llvm::json::sortedElements(extras))
      line.attribute(extra->first, extra->second);
  });
  llvm::outs() << "\n";
}

absl::Status ReduceCommand::reduceAndWrite(const JudgedCase &finding,
                                           SandboxedOracle &sandbox) {
  MLIRContext &context = sandbox.oracle().context();
  auto opsOf = [&](const JudgedCase &judged) {
    return countOps(*loadModule(judged.text, context).value());
  };
  absl::Duration deadline = monotonicTime() + absl::Minutes(2);
  sandbox.setPassTime(absl::Seconds(
      finding.diagnosis.judgement.verdict == Verdict::Hang ? 1 : 10));
  JudgedCase reduced =
      reduce(sandbox, finding, {[&] { return monotonicTime() > deadline; }});

  // With its input baked in, the case must show the same fault; else it keeps
  // its arguments.
  sandbox.setPassTime(absl::Seconds(10));
  JudgedCase result =
      bakeInput(reduced, context, [&](const CaseText &caseText) {
        return sandbox.diagnose(caseText);
      });
  if (result.diagnosis.judgement.verdict != reduced.diagnosis.judgement.verdict)
    result = reduced.diagnosis.judgement.verdict == Verdict::Hang ? finding
                                                                  : reduced;
  std::string text = printCase(result.text, context);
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
                            nameOf(reduced.diagnosis.judgement.verdict),
                            reduced.diagnosis.blame.pass, opsOf(finding),
                            opsOf(reduced));
  return absl::OkStatus();
}

absl::StatusOr<Exit> ReduceCommand::run(Toolchain &toolchain) {
  if (path.empty())
    return badInput("reduce needs a file; '-' is standard input");
  if (absl::Status status = questions.apply(toolchain); !status.ok())
    return status;
  StackNamer namer;
  SandboxedOracle sandbox(toolchain, namer);

  std::string file = llvm::sys::fs::exists(joinPath(path, "repro.mlir"))
                         ? joinPath(path, "repro.mlir")
                         : path;
  absl::Status error;
  std::vector<JudgedCase> cleared;
  for (const CaseText &caseText :
       questions.read(file, sandbox, [&](const absl::Status &status) {
         error.Update(status);
       })) {
    JudgedCase judged{caseText, sandbox.diagnose(caseText)};
    if (!isFinding(judged.diagnosis.judgement.verdict)) {
      cleared.push_back(std::move(judged));
      continue;
    }
    if (absl::Status status = reduceAndWrite(judged, sandbox); !status.ok())
      return status;
    return Exit::Finding;
  }
  if (!error.ok())
    return error;

  for (const JudgedCase &judged : cleared) {
    if (json)
      printJson(judged, {});
    else
      printDiagnosis(judged.text, judged.diagnosis, llvm::errs());
  }
  llvm::errs() << "there is no finding, so nothing to reduce\n";
  bool anyJudged = llvm::any_of(cleared, [](const JudgedCase &judged) {
    return isJudged(judged.diagnosis.judgement.verdict);
  });
  return anyJudged ? Exit::NoFinding : Exit::NotJudged;
}

std::unique_ptr<Command> makeReduceCommand() {
  return std::make_unique<ReduceCommand>();
}

} // namespace passfuzz
