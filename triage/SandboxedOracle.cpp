//===- SandboxedOracle.cpp - Judging and blaming a case, safely -----------===//

#include "triage/SandboxedOracle.h"

#include "semantics/Entries.h"
#include "support/Source.h"
#include "triage/Preconditions.h"

#include "llvm/ADT/SetVector.h"

namespace passfuzz {

/// The first byte of a request.
enum Request : char { SummaryRequest, DiagnosisRequest };

std::string Diagnosis::site() const {
  // One fault of a lowering pass may be met on either side.
  StringRef kind = judgement.symptom == Symptom::Leak ? "leak"
                   : isWrongCode(judgement.verdict) ? "wrong code"
                                                    : nameOf(judgement.verdict);
  // A fold goes wrong in any pass that folds.
  if (blame.culprit.kind == Culprit::Fold)
    return formatv("{0} in {1}", kind, blame.culprit.key());
  std::string key = blame.culprit.key();
  return formatv("{0} in {1}{2}{3}", kind, blame.pass, key.empty() ? "" : ": ",
                 key);
}

void isolateEntry(ModuleOp module, func::FuncOp entry) {
  entry.setPublic();
  if (findEntries(module).size() < 2)
    return;
  SymbolTable symbols(module);
  llvm::SetVector<Operation *> needed;
  needed.insert(entry);
  for (size_t next = 0; next < needed.size(); ++next)
    if (std::optional<SymbolTable::UseRange> uses =
            SymbolTable::getSymbolUses(needed[next]))
      for (const SymbolTable::SymbolUse &use : *uses)
        if (Operation *symbol =
                symbols.lookup(use.getSymbolRef().getRootReference()))
          needed.insert(symbol);
  for (auto function :
       llvm::make_early_inc_range(module.getOps<func::FuncOp>()))
    if (!needed.contains(function))
      function.erase();
}

absl::StatusOr<OwningModule> loadModule(const CaseText &caseText,
                                        MLIRContext &context) {
  absl::StatusOr<Program> program =
      loadProgram(caseText.program, caseText.name, context);
  if (!program.ok())
    return program.status();
  if (auto entry = program->module->lookupSymbol<func::FuncOp>(caseText.entry))
    isolateEntry(*program->module, entry);
  return std::move(program->module);
}

static Blame blameFailedPass(const Judgement &judgement) {
  if (judgement.symptom == Symptom::VerifierDies)
    return {judgement.pass, {Culprit::DanglingUse}};
  if (judgement.verdict == Verdict::InvalidIR)
    return {judgement.pass, Culprit::ofComplaint(judgement.complaint)};
  if (judgement.verdict == Verdict::Crash && !judgement.complaint.empty())
    return {judgement.pass, {Culprit::Function, judgement.complaint}};
  return {judgement.pass};
}

Diagnosis diagnoseHere(Oracle &oracle, const Case &testCase,
                       const OracleOptions &options,
                       const Shortcuts &shortcuts) {
  Diagnosis diagnosis{oracle.judge(testCase, options, shortcuts)};
  excuseBrokenPrecondition(oracle, testCase, options.limits,
                           diagnosis.judgement);
  if (isWrongCode(diagnosis.judgement.verdict))
    diagnosis.blame =
        blameWrongCode(oracle, testCase, diagnosis.judgement, options.limits);
  else if (isFinding(diagnosis.judgement.verdict))
    diagnosis.blame = blameFailedPass(diagnosis.judgement);
  return diagnosis;
}

Diagnosis diagnoseDeath(const Death &death, StackNamer &namer) {
  Diagnosis diagnosis{judgeDeath(death)};
  Judgement &judgement = diagnosis.judgement;
  Blame &blame = diagnosis.blame = blameFailedPass(judgement);
  if (isWrongCode(judgement.verdict))
    blame.pass =
        death.lastPassUnderTest.empty() || death.phase == Phase::RunWithout
            ? death.pass
            : death.lastPassUnderTest;
  diagnosis.frames = namer.name(judgement.stack);
  if (std::string frame = tellingFrame(diagnosis.frames); !frame.empty()) {
    blame.culprit = {Culprit::Function, frame};
    judgement.reason += " in " + frame;
  } else if (judgement.verdict == Verdict::Crash) {
    blame.culprit = death.cause == Death::Signal
                        ? Culprit{Culprit::Signal,
                                  std::string("SIG") + sigabbrev_np(death.code)}
                        : Culprit{Culprit::Exit, std::to_string(death.code)};
  }
  return diagnosis;
}

SandboxedOracle::SandboxedOracle(const Toolchain &toolchain, StackNamer &namer)
    : namer(namer), warmOracle(toolchain, *progress),
      sandbox(progress, {},
              [this](StringRef request) { return serve(request); }) {}

void SandboxedOracle::setPassTime(absl::Duration limit) {
  sandbox.limits.passTime = warmOracle.passes().outsideToolTime = limit;
  if (!warmOracle.toolchain.optTool.empty())
    restart();
}

static ProgramSummary summarizeHere(const CaseText &caseText,
                                    MLIRContext &context) {
  absl::StatusOr<Program> program =
      loadProgram(caseText.program, caseText.name, context);
  if (!program.ok())
    return {messageOf(program.status())};
  ProgramSummary summary{"", program->note, program->setup};
  summary.schedule = program->schedule;
  for (func::FuncOp entry : findEntries(*program->module))
    summary.entries.push_back(entry.getName().str());
  for (auto function : program->module->getOps<func::FuncOp>())
    if (!function.isExternal())
      summary.functions.push_back(function.getName().str());
  return summary;
}

std::string SandboxedOracle::serve(StringRef request) {
  auto text = wire::decode<CaseText>(request.drop_front());
  progress->enter(Phase::Parser);
  if (request.front() == SummaryRequest)
    return wire::encode(summarizeHere(text, warmOracle.context()));

  absl::StatusOr<OwningModule> module = loadModule(text, warmOracle.context());
  progress->enter(Phase::Harness);
  if (!module.ok())
    return wire::encode(
        Diagnosis{{Verdict::Unsupported, messageOf(module.status())}});
  Case testCase{std::move(*module), text.entry, text.setup, text.input};
  return wire::encode(diagnoseHere(warmOracle, testCase, text.options,
                                   {[&](bool) { return !text.screen; }}));
}

ProgramSummary SandboxedOracle::summarize(StringRef program, StringRef name) {
  auto reply = sandbox.call(char(SummaryRequest) +
                            wire::encode(CaseText{program.str(), name.str()}));
  if (auto *death = std::get_if<Death>(&reply))
    return {
        formatv("{0}: MLIR's parser or verifier {1} on it", name, death->how)};
  return wire::decode<ProgramSummary>(std::get<std::string>(reply));
}

Diagnosis SandboxedOracle::diagnose(const CaseText &caseText) {
  auto reply = sandbox.call(char(DiagnosisRequest) + wire::encode(caseText));
  if (auto *death = std::get_if<Death>(&reply))
    return diagnoseDeath(*death, namer);
  auto diagnosis = wire::decode<Diagnosis>(std::get<std::string>(reply));
  // A pass that leaves broken IR may have harmed the heap as well.
  if (diagnosis.judgement.verdict == Verdict::InvalidIR)
    restart();
  return diagnosis;
}

} // namespace passfuzz
