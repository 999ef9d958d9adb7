//===- Replay.cpp - passfuzz replay ---------------------------------------===//

#include "fuzz/campaign/KnownCauses.h"
#include "support/Files.h"
#include "tools/CaseReader.h"
#include "tools/PrintDiagnosis.h"
#include "triage/blame/OlderVersion.h"
#include "triage/group/KnownFindings.h"
#include "triage/store/Finding.h"

#include "llvm/ADT/ScopeExit.h"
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
  /// Whether any function of the file has a finding that is not known.
  bool replayFile(StringRef path, SandboxedOracle &sandbox);

  cl::list<std::string> paths{cl::Positional, cl::sub(sub),
                              cl::desc("FILE|DIR... ('-' is standard input)")};
  CaseReader reader{sub};
  cl::list<std::string> knownPaths{
      "known", cl::sub(sub), cl::value_desc("DIR|FILE"),
      cl::desc("Do not fail on these findings, or those of the ids in a file")};
  KnownCauses knownCauses;
  cl::opt<bool> json{"json", cl::sub(sub),
                     cl::desc("Print a JSON line per entry function")};

  std::optional<OlderVersion> olderVersion;
  bool anyError = false, anyJudged = false;
};

} // namespace

bool ReplayCommand::replayFile(StringRef path, SandboxedOracle &sandbox) {
  bool fails = false;
  for (const CaseText &caseText :
       reader.read(path, sandbox, [&](const absl::Status &error) {
         printError(error);
         anyError = true;
       })) {
    Diagnosis diagnosis = sandbox.diagnose(caseText);
    olderVersion->dismiss(caseText, diagnosis);
    if (json) {
      llvm::json::OStream line(llvm::outs());
      line.object([&] { printDiagnosisFields(caseText, diagnosis, line); });
      llvm::outs() << "\n";
    } else {
      printDiagnosis(caseText, diagnosis, llvm::outs());
    }
    llvm::outs().flush();
    if (isFinding(diagnosis.judgement.verdict)) {
      const Finding *cause = knownCauses.likelyCause(diagnosis);
      fails |= !cause;
      if (cause)
        (json ? llvm::errs() : llvm::outs())
            << "  known as " << printable(cause->id) << "\n";
    }
    anyJudged |= isJudged(diagnosis.judgement.verdict);
  }
  return fails;
}

absl::StatusOr<Exit> ReplayCommand::run(Toolchain &toolchain) {
  if (paths.empty())
    return badInput("replay needs a file or a folder; '-' is standard input");
  if (absl::Status status = reader.apply(toolchain); !status.ok())
    return status;
  StackNamer namer;
  SandboxedOracle sandbox(toolchain, namer);
  olderVersion.emplace(toolchain, namer);
  llvm::scope_exit release([&] { olderVersion.reset(); });

  absl::StatusOr<KnownFindings> known =
      KnownFindings::load(*&knownPaths, printWarning);
  if (!known.ok())
    return known.status();
  for (const Finding &finding : known->findings())
    knownCauses.add(finding);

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
    size_t leftOut = std::erase_if(folders, [&](const std::string &folder) {
      absl::StatusOr<Finding> finding = loadFinding(folder);
      return finding.ok() && known->covers(*finding);
    });
    size_t failing = llvm::count_if(folders, [&](const std::string &folder) {
      return replayFile(joinPath(folder, "repro.mlir"), sandbox);
    });
    (json ? llvm::errs() : llvm::outs())
        << formatv("{0} of {1} findings in {2} still fail", failing,
                   folders.size(), printable(path))
        << (leftOut ? formatv("; left out as known: {0}\n", leftOut).str()
                    : "\n");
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
