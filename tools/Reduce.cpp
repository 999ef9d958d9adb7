//===- Reduce.cpp - passfuzz reduce ---------------------------------------===//

#include "mutators/Shrink.h"
#include "support/AnalysisCall.h"
#include "support/Files.h"
#include "tools/CaseReader.h"
#include "tools/PrintDiagnosis.h"
#include "triage/Triage.h"
#include "triage/blame/OlderVersion.h"
#include "triage/group/Tags.h"
#include "triage/reduce/Bake.h"
#include "triage/reduce/Reducer.h"

#include "llvm/Support/FileSystem.h"

#include <csignal>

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
  absl::Status writeFolder(const JudgedCase &finding, SandboxedOracle &sandbox);
  void printJson(const JudgedCase &judged, llvm::json::Object extras);

  cl::opt<std::string> path{cl::Positional, cl::sub(sub),
                            cl::desc("FILE ('-' is standard input)")};
  CaseReader reader{sub};
  cl::opt<std::string> output{
      "o", cl::sub(sub), cl::init("-"), cl::value_desc("FILE"),
      cl::desc("Write the reduced case here (default: standard output)")};
  cl::opt<std::string> out{
      "out", cl::sub(sub), cl::value_desc("DIR"),
      cl::desc(
          "Write a finding's whole folder, with its report, into this one")};
  cl::opt<unsigned> seconds{
      "max-seconds", cl::sub(sub), cl::init(120), cl::value_desc("N"),
      cl::desc("Give up after this long, and write the best so far (default: "
               "120)")};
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

/// Holds back Ctrl-C and SIGTERM from now on, for `wasInterrupted` to see.
static void deferInterrupts() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
}

static bool wasInterrupted() {
  sigset_t pending;
  sigpending(&pending);
  return sigismember(&pending, SIGINT) || sigismember(&pending, SIGTERM);
}

absl::Status ReduceCommand::reduceAndWrite(const JudgedCase &finding,
                                           SandboxedOracle &sandbox) {
  MLIRContext &context = sandbox.oracle().context();
  auto opsOf = [&](const JudgedCase &judged) {
    return countOps(*loadModule(judged.text, context).value());
  };
  deferInterrupts();
  // A new sandbox holds them back too, and so outlives a Ctrl-C.
  sandbox.restart();
  sandbox.setPassTime(absl::Seconds(
      finding.diagnosis.judgement.verdict == Verdict::Hang ? 1 : 10));
  absl::Duration start = monotonicTime(), lastNote = start;
  bool gaveUp = false;
  auto outOfTime = [&] {
    return gaveUp |= wasInterrupted() || monotonicTime() - start >=
                                             absl::Seconds(seconds.getValue());
  };
  auto showProgress = [&](const JudgedCase &best) {
    absl::Duration now = monotonicTime();
    if (now - lastNote < absl::Seconds(5))
      return;
    lastNote = now;
    llvm::errs() << formatv("{0} s: {1} ops, {2} bytes\n",
                            absl::ToInt64Seconds(now - start), opsOf(best),
                            best.text.program.size());
  };
  JudgedCase reduced = reduce(
      sandbox, finding, {.outOfTime = outOfTime, .onProgress = showProgress});
  if (gaveUp)
    llvm::errs()
        << (wasInterrupted() ? "interrupted" : "out of time")
        << ": writing the best case so far, which may reduce further\n";

  sandbox.setPassTime(absl::Seconds(10));
  JudgedCase result =
      chooseSavedForm(reduced, finding, context, [&](const CaseText &text) {
        return sandbox.diagnose(text);
      }).value_or(reduced);
  addTags(result.diagnosis, result.text, sandbox);
  std::string text = printCase(result.text, context);
  if (absl::Status written =
          json && output == "-" ? absl::OkStatus() : writeFile(output, text);
      !written.ok())
    return written;

  if (json)
    printJson(result, llvm::json::Object{{"ops", opsOf(reduced)},
                                         {"original_ops", opsOf(finding)},
                                         {"finished", !gaveUp},
                                         {"case", jsonText(text)}});
  else
    llvm::errs() << formatv("{0} in {1}: reduced from {2} ops to {3}\n",
                            nameOf(reduced.diagnosis.judgement.verdict),
                            reduced.diagnosis.blame.pass, opsOf(finding),
                            opsOf(reduced));
  return absl::OkStatus();
}

absl::Status ReduceCommand::writeFolder(const JudgedCase &finding,
                                        SandboxedOracle &sandbox) {
  absl::StatusOr<Finding> old = loadFinding(path);
  if (old.ok() && !isFindingId(old->id))
    return badInput(path + ": '" + old->id + "' is not an id");
  absl::Duration end = monotonicTime() + absl::Seconds(seconds.getValue());
  JudgedCase start = old.ok() ? takeOutInput(sandbox, finding) : finding;
  auto reduceInTime = [&] {
    return triage(sandbox, start,
                  {.known = KnownFindings(), .shipped = loadShippedFindings()},
                  {.outOfTime = [&] { return monotonicTime() > end; },
                   .renews = old.ok() ? &*old : nullptr});
  };
  Triaged triaged = reduceInTime();
  // A reproducer that stock tools confirm is worth more than a smaller one.
  if (old.ok() && old->evidence == Evidence::Jit && triaged.files &&
      triaged.files->finding.evidence != Evidence::Jit) {
    end = -absl::InfiniteDuration();
    triaged = reduceInTime();
  }
  if (!triaged.files)
    return badInput(path + ": " + triaged.whyDropped);
  FindingFiles &files = *triaged.files;
  if (old.ok())
    files.original = readFile(joinPath(path, "original.mlir")).value_or("");

  std::string folder = joinPath(out, files.finding.id);
  absl::Status status = makeFolder(out);
  if (status.ok())
    status = saveFindingFiles(files, folder, folder + ".partial");
  if (old.ok())
    for (const std::string &joined : old->ids())
      if (auto text = readFile(reproducerPath(*old, joined));
          text.ok() && isFindingId(joined))
        status.Update(writeFile(joinPath(folder, joined + ".mlir"), *text));
  if (status.ok() && json)
    llvm::outs() << llvm::json::Value(toJson(files.finding)) << "\n";
  else if (status.ok())
    llvm::outs() << printable(files.finding.title + "\n  " + folder) << "\n";
  return status;
}

absl::StatusOr<Exit> ReduceCommand::run(Toolchain &toolchain) {
  if (path.empty())
    return badInput("reduce needs a file; '-' is standard input");
  if (!out.empty() && output.getNumOccurrences())
    return badInput("give -o for a file or --out for a folder, and not both");
  if (absl::Status status = reader.apply(toolchain); !status.ok())
    return status;
  StackNamer namer;
  SandboxedOracle sandbox(toolchain, namer);
  OlderVersion olderVersion(toolchain, namer);

  std::string file = llvm::sys::fs::exists(joinPath(path, "repro.mlir"))
                         ? joinPath(path, "repro.mlir")
                         : path;
  absl::Status error;
  std::vector<JudgedCase> cleared;
  std::optional<JudgedCase> finding;
  auto judge = [&](const CaseText &caseText, int) {
    JudgedCase judged{caseText, sandbox.diagnose(caseText)};
    olderVersion.dismiss(caseText, judged.diagnosis);
    if (isFinding(judged.diagnosis.judgement.verdict))
      finding = std::move(judged);
    else
      cleared.push_back(std::move(judged));
    return success(!finding);
  };
  reader.read(file, toolchain, sandbox, judge,
              [&](const absl::Status &status) { error.Update(status); });
  if (finding)
    error = out.empty() ? reduceAndWrite(*finding, sandbox)
                        : writeFolder(*finding, sandbox);
  if (!error.ok())
    return error;
  if (finding)
    return Exit::Finding;

  for (const JudgedCase &judged : cleared) {
    if (json)
      printJson(judged, {});
    else
      printDiagnosis(judged.text, judged.diagnosis, llvm::errs());
  }
  llvm::errs() << "there is no finding, so nothing to reduce\n";
  if (llvm::any_of(cleared, [](const JudgedCase &judged) {
        return judged.diagnosis.judgement.verdict == Verdict::InternalError;
      }))
    return Exit::InternalError;
  bool anyJudged = llvm::any_of(cleared, [](const JudgedCase &judged) {
    const Judgement &judgement = judged.diagnosis.judgement;
    return analysisOf(judged.text.setup.pipeline).empty()
               ? isJudged(judgement.verdict)
               : judgement.claims > 0;
  });
  return anyJudged ? Exit::NoFinding : Exit::NotJudged;
}

std::unique_ptr<Command> makeReduceCommand() {
  return std::make_unique<ReduceCommand>();
}

} // namespace passfuzz
