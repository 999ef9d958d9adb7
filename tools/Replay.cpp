//===- Replay.cpp - passfuzz replay ---------------------------------------===//

#include "support/Files.h"
#include "tools/PrintDiagnosis.h"
#include "tools/Questions.h"
#include "triage/Finding.h"

#include "llvm/Support/FileSystem.h"

namespace passfuzz {
namespace {

class ReplayCommand : public Command {
public:
  ReplayCommand()
      : Command("replay", "Judge programs, or the findings in a folder again") {
  }
  absl::StatusOr<Exit> run(Toolchain &toolchain) override;

private:
  /// Whether any function of the file has a finding.
  bool replayFile(StringRef path, SandboxedOracle &sandbox);

  cl::list<std::string> paths{cl::Positional, cl::sub(sub),
                              cl::desc("FILE|DIR... ('-' is standard input)")};
  QuestionOptions questions{sub};
  cl::opt<bool> json{"json", cl::sub(sub),
                     cl::desc("Print a JSON line per entry function")};

  bool anyError = false, anyJudged = false;
};

} // namespace

bool ReplayCommand::replayFile(StringRef path, SandboxedOracle &sandbox) {
  bool fails = false;
  for (const CaseText &caseText :
       questions.read(path, sandbox, [&](const absl::Status &error) {
         printError(error);
         anyError = true;
       })) {
    Diagnosis diagnosis = sandbox.diagnose(caseText);
    if (json) {
      llvm::json::OStream line(llvm::outs());
      line.object([&] { printDiagnosisFields(caseText, diagnosis, line); });
      llvm::outs() << "\n";
    } else {
      printDiagnosis(caseText, diagnosis, llvm::outs());
    }
    llvm::outs().flush();
    fails |= isFinding(diagnosis.judgement.verdict);
    anyJudged |= isJudged(diagnosis.judgement.verdict);
  }
  return fails;
}

absl::StatusOr<Exit> ReplayCommand::run(Toolchain &toolchain) {
  if (paths.empty())
    return badInput("replay needs a file or a folder; '-' is standard input");
  if (absl::Status status = questions.apply(toolchain); !status.ok())
    return status;
  StackNamer namer;
  SandboxedOracle sandbox(toolchain, namer);

  bool anyFinding = false;
  for (const std::string &path : paths) {
    std::vector<std::string> folders = findFindingFolders(path);
    if (folders.empty() &&
        !llvm::sys::fs::exists(joinPath(path, "campaign.json"))) {
      std::vector<std::string> programs = findPrograms(path);
      if (programs.empty())
        return badInput(path + " holds no finding and no .mlir file");
      for (const std::string &program : programs)
        anyFinding |= replayFile(program, sandbox);
      continue;
    }
    size_t failing = llvm::count_if(folders, [&](const std::string &folder) {
      return replayFile(joinPath(folder, "repro.mlir"), sandbox);
    });
    (json ? llvm::errs() : llvm::outs())
        << formatv("{0} of {1} findings in {2} still fail\n", failing,
                   folders.size(), printable(path));
    anyFinding |= failing > 0;
    anyJudged |= folders.empty();
  }
  return anyError     ? Exit::BadInput
         : anyFinding ? Exit::Finding
         : anyJudged  ? Exit::NoFinding
                      : Exit::NotJudged;
}

std::unique_ptr<Command> makeReplayCommand() {
  return std::make_unique<ReplayCommand>();
}

} // namespace passfuzz
