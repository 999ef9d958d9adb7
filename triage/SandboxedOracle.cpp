//===- SandboxedOracle.cpp - Judging and blaming a case, safely -----------===//

#include "triage/SandboxedOracle.h"

#include "oracle/outside/OptTool.h"
#include "oracle/verdict/Exemptions.h"
#include "semantics/Entries.h"
#include "semantics/NeededSymbols.h"
#include "support/Source.h"
#include "support/platform/HeapCheck.h"
#include "triage/store/Finding.h"

#include "mlir/IR/IRMapping.h"

namespace passfuzz {

/// The first byte of a request.
enum Request : char { SummaryRequest, DiagnosisRequest };

std::string Diagnosis::site() const {
  // One fault of a lowering pass may be met on either side.
  StringRef kind =
      judgement.symptom == Symptom::Leak             ? "leak"
      : judgement.symptom == Symptom::LostFunction   ? "lost function"
      : judgement.symptom == Symptom::UnresolvedCast ? "unresolved cast"
      : isWrongCode(judgement.verdict)               ? "wrong code"
                                       : nameOf(judgement.verdict);
  // A fold goes wrong in any pass that folds.
  if (blame.culprit.kind == Culprit::Fold)
    return formatv("{0} in {1}", kind, blame.culprit.key());
  std::string key = blame.culprit.key();
  return formatv("{0} in {1}{2}{3}", kind, blame.pass, key.empty() ? "" : ": ",
                 key);
}

void isolateEntry(ModuleOp module, EntryPoint entry) {
  entry.setPublic();
  if (findEntries(module).size() < 2)
    return;
  llvm::SetVector<Operation *> needed =
      findNeededSymbols(entry.getOperation(), SymbolTable(module));
  for (auto function :
       llvm::make_early_inc_range(module.getOps<FunctionOpInterface>()))
    if (!needed.contains(function) &&
        function->getName().getDialectNamespace() != "transform")
      function.erase();
}

absl::StatusOr<OwningModule> loadModule(const CaseText &caseText,
                                        MLIRContext &context) {
  absl::StatusOr<Program> program =
      loadProgram(caseText.program, caseText.name, context);
  if (!program.ok())
    return program.status();
  if (EntryPoint entry = EntryPoint::find(*program->module, caseText.entry))
    isolateEntry(*program->module, entry);
  return std::move(program->module);
}

static Blame blameFailedPass(const Judgement &judgement) {
  if (judgement.verdict == Verdict::InvalidIR) {
    Culprit rule = judgement.symptom == Symptom::VerifierDies
                       ? Culprit{Culprit::DanglingUse}
                       : Culprit::ofComplaint(judgement.complaint);
    return {judgement.pass, rule, rule};
  }
  if (const Refutation &claim = judgement.refutation; !claim.kind.empty())
    return {judgement.pass, {Culprit::Claim, claim.kind, claim.op}};
  if (judgement.verdict == Verdict::Crash && !judgement.complaint.empty())
    return {judgement.pass, {Culprit::Function, judgement.complaint}};
  return {judgement.pass};
}

Diagnosis diagnoseHere(Oracle &oracle, const Case &testCase,
                       const OracleOptions &options, const Shortcuts &shortcuts,
                       bool isRough) {
  Diagnosis diagnosis{oracle.judge(testCase, options, shortcuts)};
  Judgement &judgement = diagnosis.judgement;
  if (std::optional<Excuse> broken =
          findBrokenPrecondition(oracle, testCase, options.limits, judgement)) {
    excuse(judgement, *broken);
    judgement.exemptions.push_back(
        exemptionOfRule(oracle.toolchain.registry, broken->what).id());
  }
  if (isWrongCode(judgement.verdict) && !breaksInterface(judgement.symptom))
    diagnosis.blame =
        testCase.setup.lowerings.empty()
            ? blameWrongCode(oracle, testCase, judgement, options.limits,
                             judgement.verdict == Verdict::Miscompile)
            : blameThroughLowering(oracle, testCase, judgement, options.limits);
  else if (isFinding(judgement.verdict))
    diagnosis.blame = blameFailedPass(judgement);
  if (isRough)
    return diagnosis;
  if (Culprit rewrite = findRuleBreaker(oracle, testCase, diagnosis.blame);
      !rewrite.isUnknown())
    diagnosis.blame.culprit = std::move(rewrite);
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
  std::string frame = tellingFrame(diagnosis.frames);
  if (frame == heapCheckFrame) {
    judgement.reason = death.pass + " corrupts the heap";
    diagnosis.frames.clear();
  } else if (!frame.empty()) {
    blame.culprit = {Culprit::Function, frame};
    judgement.reason += " in " + frame;
    if (judgement.verdict == Verdict::Crash && isTestPass(death.pass) &&
        StringRef(frame).starts_with("Test"))
      excuse(judgement, {Excuse::TestCode});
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
              [this](StringRef request) { return serve(request); }) {
  if (OptTool *tool = warmOracle.passes().outsideTool())
    tool->startForSandbox();
}

void SandboxedOracle::setPassTime(absl::Duration limit) {
  sandbox.limits.passTime = warmOracle.passes().outsideToolTime = limit;
  if (!warmOracle.toolchain.optTool.empty())
    restart();
}

/// A program of `entry` and the symbols that it needs, in time that follows
/// their size alone. Its ops keep their places in the file.
static std::string printAlone(EntryPoint entry, const SymbolTable &symbols,
                              ArrayRef<Operation *> unnamed) {
  SmallVector<Operation *> roots(unnamed);
  roots.push_back(entry);
  auto ops = findNeededSymbols(roots, symbols).takeVector();
  llvm::sort(ops, std::mem_fn(&Operation::isBeforeInBlock));
  OwningModule part =
      cast<ModuleOp>(entry->getParentOp()).cloneWithoutRegions();
  Block &body = part->getBodyRegion().emplaceBlock();
  IRMapping values;
  for (Operation *op : ops)
    body.push_back(op->clone(values));
  std::string text;
  llvm::raw_string_ostream stream(text);
  part->print(stream, OpPrintingFlags().printGenericOpForm().enableDebugInfo());
  return text;
}

static ProgramSummary summarizeHere(const CaseText &caseText,
                                    MLIRContext &context) {
  absl::StatusOr<Program> program =
      loadProgram(caseText.program, caseText.name, context);
  if (!program.ok())
    return {messageOf(program.status())};
  ProgramSummary summary{"", program->note, program->setup};
  summary.schedule = program->schedule;
  SmallVector<EntryPoint> entries = findEntries(*program->module);
  SymbolTable symbols(*program->module);
  SmallVector<Operation *> unnamed;
  for (Operation &op : program->module->getOps())
    if (!op.hasAttr(SymbolTable::getSymbolAttrName()))
      unnamed.push_back(&op);
  for (EntryPoint entry : entries) {
    summary.entries.push_back(entry.getName().str());
    if (entries.size() > 1)
      summary.parts.push_back(printAlone(entry, symbols, unnamed));
  }
  for (auto function : program->module->getOps<FunctionOpInterface>())
    if (!function.isExternal())
      summary.functions.push_back(function.getName().str());
  // A function of an unknown dialect runs once a lowering has made it known.
  if (entries.empty())
    for (StringAttr name : findEntryNames(*program->module)) {
      summary.entries.push_back(name.str());
      summary.functions.push_back(name.str());
      summary.parts.push_back(caseText.program);
    }
  if (summary.entries.size() == 1)
    summary.parts.clear();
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
                                   {[&](bool) { return !text.screen; }},
                                   text.isRough));
}

ProgramSummary SandboxedOracle::summarize(StringRef program, StringRef name) {
  auto reply = sandbox.call(char(SummaryRequest) +
                            wire::encode(CaseText{program.str(), name.str()}));
  if (auto *death = std::get_if<Death>(&reply))
    return {
        formatv("{0}: MLIR's parser or verifier {1} on it", name, death->how)};
  return wire::decode<ProgramSummary>(std::get<std::string>(reply));
}

bool SandboxedOracle::hasPasses(ArrayRef<PassCall> pipeline) const {
  return llvm::all_of(pipeline, [&](const PassCall &call) {
    return call.takesSchedule() || warmOracle.toolchain.hasPass(call.name);
  });
}

std::optional<CaseText> SandboxedOracle::readCase(StringRef file) {
  ProgramSummary summary = summarize(file, "case");
  if (!summary.setup || summary.entries.empty() ||
      !hasPasses(summary.setup->pipeline))
    return std::nullopt;
  return CaseText{file.str(), "case", summary.entries.front(), *summary.setup};
}

Diagnosis SandboxedOracle::diagnose(const CaseText &caseText) {
  // Interpreting takes longer as the limits rise.
  int64_t scale =
      std::max<int64_t>(caseText.options.limits.steps / Limits().steps, 1);
  for (auto limit : {&SandboxLimits::harnessTime, &SandboxLimits::codegenTime,
                     &SandboxLimits::requestTime})
    sandbox.limits.*limit = SandboxLimits().*limit * scale;
  auto reply = sandbox.call(char(DiagnosisRequest) + wire::encode(caseText));
  if (auto *death = std::get_if<Death>(&reply)) {
    Diagnosis guess = diagnoseDeath(*death, namer);
    bool inLowering =
        !death->underTest && (death->phase == Phase::LoweringPass ||
                              death->phase == Phase::Verifier);
    bool isExcused = inLowering && warmOracle.excusesLowering(caseText.options);
    bool isNoPassFault = isExcused || death->phase == Phase::Codegen;
    // Only the way to the stage is left.
    if (isExcused && caseText.options.onlyInterprets)
      return {{Verdict::Unsupported, guess.judgement.reason}};
    if (caseText.options.onlyInterprets ||
        (!isNoPassFault && !isWrongCode(guess.judgement.verdict)))
      return guess;
    // LLVM, our lowering or a compiled program has taken the process with it,
    // so the interpreter has to judge or to blame alone.
    CaseText interpreted = caseText;
    interpreted.options.onlyInterprets = true;
    Diagnosis alone = diagnose(interpreted);
    Judgement &judgement = alone.judgement;
    if (isNoPassFault && judgement.verdict == Verdict::Agree) {
      judgement.omissions.push_back(
          {Omission::RunWith, guess.judgement.reason});
      judgement.reason += (judgement.reason.empty() ? "" : "; ") +
                          judgement.omissions.back().describe();
    }
    return (isNoPassFault ? judgement.checked || inLowering
                          : judgement.verdict == guess.judgement.verdict)
               ? alone
               : guess;
  }
  auto diagnosis = wire::decode<Diagnosis>(std::get<std::string>(reply));
  // A pass that leaves broken IR may have harmed the heap as well.
  if (diagnosis.judgement.verdict == Verdict::InvalidIR && !caseText.isRough)
    restart();
  return diagnosis;
}

} // namespace passfuzz
