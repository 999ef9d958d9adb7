//===- Replay.cpp - passfuzz replay ---------------------------------------===//

#include "oracle/verdict/Checked.h"
#include "support/Files.h"
#include "tools/CaseReader.h"
#include "tools/PrintDiagnosis.h"
#include "triage/Triage.h"
#include "triage/blame/OlderVersion.h"
#include "triage/group/Tags.h"
#include "triage/store/Finding.h"
#include "triage/store/Statistics.h"

#include "llvm/ADT/ScopeExit.h"

namespace passfuzz {
namespace {

class ReplayCommand : public Command {
public:
  ReplayCommand()
      : Command("replay", "Judge programs, or the findings in a folder again") {
  }
  absl::StatusOr<Exit> run(Toolchain &toolchain) override;

private:
  /// What came of a file. A later one outweighs an earlier one.
  enum Result : uint8_t { Passes, Unjudged, Fails };

  /// If `wasWrongCode`, the file passes only if its values are checked.
  Result replayFile(StringRef path, bool wasWrongCode, Toolchain &toolchain,
                    SandboxedOracle &sandbox);
  Result replayCase(const CaseText &caseText, int runLine, bool wasWrongCode,
                    SandboxedOracle &sandbox);
  absl::Status replayPath(StringRef path, Toolchain &toolchain,
                          SandboxedOracle &sandbox);

  cl::list<std::string> paths{cl::Positional, cl::sub(sub),
                              cl::desc("FILE|DIR... ('-' is standard input)")};
  CaseReader reader{sub};
  cl::list<std::string> knownPaths{
      "known", cl::sub(sub), cl::value_desc("DIR|FILE"),
      cl::desc("Do not fail on these findings, or those of the ids in a file")};
  cl::opt<bool> json{"json", cl::sub(sub),
                     cl::desc("Print a JSON line per entry function")};

  KnownFindings known;
  std::optional<OlderVersion> olderVersion;
  bool anyError = false, anyJudged = false, anyFinding = false,
       anyFindingUnjudged = false, anyInternalError = false;
};

} // namespace

auto ReplayCommand::replayCase(const CaseText &caseText, int runLine,
                               bool wasWrongCode, SandboxedOracle &sandbox)
    -> Result {
  Diagnosis diagnosis = sandbox.diagnose(caseText);
  olderVersion->dismiss(caseText, diagnosis);
  addTags(diagnosis, caseText, sandbox);
  const Judgement &judgement = diagnosis.judgement;
  std::optional<std::string> cause;
  if (isFinding(judgement.verdict))
    cause = findKnown(sandbox, {caseText, diagnosis}, known);
  if (json) {
    llvm::json::OStream line(llvm::outs());
    line.object([&] {
      printDiagnosisFields(caseText, diagnosis, line);
      if (runLine)
        line.attribute("run_line", runLine);
      if (cause)
        line.attribute("known", jsonText(*cause));
    });
    llvm::outs() << "\n";
  } else {
    printDiagnosis(caseText, diagnosis, llvm::outs(), runLine);
    if (cause)
      llvm::outs() << "  known as " << printable(*cause) << "\n";
  }
  llvm::outs().flush();

  // A finding whose claim is no longer made has been judged too.
  anyJudged |= reader.passOptions().analyses.empty()
                   ? isJudged(judgement.verdict)
                   : judgement.claims > 0 || isFinding(judgement.verdict);
  anyInternalError |= judgement.verdict == Verdict::InternalError;
  if (!isFinding(judgement.verdict))
    return !isJudged(judgement.verdict) || (wasWrongCode && judgement.changed &&
                                            whyNotChecked(judgement))
               ? Unjudged
               : Passes;
  anyFinding |= !cause;
  return cause ? Passes : Fails;
}

auto ReplayCommand::replayFile(StringRef path, bool wasWrongCode,
                               Toolchain &toolchain, SandboxedOracle &sandbox)
    -> Result {
  Result result = Passes;
  reader.read(
      path, toolchain, sandbox,
      [&](const CaseText &caseText, int runLine) {
        result = std::max(result,
                          replayCase(caseText, runLine, wasWrongCode, sandbox));
        return success();
      },
      [&](const absl::Status &error) {
        printError(error);
        anyError = true;
        result = std::max(result, Unjudged);
      });
  return result;
}

absl::Status ReplayCommand::replayPath(StringRef path, Toolchain &toolchain,
                                       SandboxedOracle &sandbox) {
  FolderContents contents = findContents(path);
  if (contents.findings.empty() && contents.programs.empty() &&
      !isCampaign(path))
    return badInput(path + " holds no finding and no .mlir file");
  for (const std::string &program : contents.programs)
    replayFile(program, /*wasWrongCode=*/false, toolchain, sandbox);
  if (contents.findings.empty() && !contents.programs.empty())
    return absl::OkStatus();

  size_t leftOut = 0, counts[Fails + 1] = {};
  for (const std::string &folder : contents.findings) {
    absl::StatusOr<Finding> finding = loadFinding(folder);
    if (finding.ok() && known.covers(*finding))
      ++leftOut;
    else
      ++counts[replayFile(joinPath(folder, "repro.mlir"),
                          !finding.ok() || isWrongCode(finding->verdict),
                          toolchain, sandbox)];
  }
  raw_ostream &out = json ? llvm::errs() : llvm::outs();
  size_t judged = counts[Passes] + counts[Fails];
  if (counts[Unjudged] > 0)
    out << formatv("{0} of {1} findings in {2} could not be judged",
                   counts[Unjudged], judged + counts[Unjudged], printable(path))
        << (judged ? formatv("; of the others, {0} still fail", counts[Fails])
                         .str()
                   : "");
  else
    out << formatv("{0} of {1} findings in {2} still fail", counts[Fails],
                   judged, printable(path));
  out << (leftOut ? formatv("; left out as known: {0}\n", leftOut).str()
                  : "\n");
  anyFindingUnjudged |= counts[Unjudged] > 0;
  anyJudged |= judged + counts[Unjudged] == 0;
  return absl::OkStatus();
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

  absl::StatusOr<KnownFindings> loaded =
      KnownFindings::load(*&knownPaths, printWarning);
  if (!loaded.ok())
    return loaded.status();
  known = std::move(*loaded);

  for (const std::string &path : paths)
    if (absl::Status status = replayPath(path, toolchain, sandbox);
        !status.ok())
      return status;
  return anyError                           ? Exit::BadInput
         : anyFinding                       ? Exit::Finding
         : anyInternalError                 ? Exit::InternalError
         : anyJudged && !anyFindingUnjudged ? Exit::NoFinding
                                            : Exit::NotJudged;
}

std::unique_ptr<Command> makeReplayCommand() {
  return std::make_unique<ReplayCommand>();
}

} // namespace passfuzz
