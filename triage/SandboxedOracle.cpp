//===- SandboxedOracle.cpp - Judging and blaming a case, safely -----------===//

#include "triage/SandboxedOracle.h"

#include "semantics/Entries.h"
#include "support/Source.h"
#include "triage/Preconditions.h"

#include "llvm/ADT/SetVector.h"

namespace passfuzz {

/// The first byte of a request.
enum Request : char { SurveyRequest, AnswerRequest };

std::string Diagnosis::site() const {
  // A fold goes wrong in any pass that folds.
  if (blame.isFold())
    return "wrong code in " + blame.culprit;
  // One fault of a lowering pass may be met on either side.
  StringRef kind =
      isWrongCode(judgement.verdict) ? "wrong code" : nameOf(judgement.verdict);
  return formatv("{0} in {1}{2}{3}", kind, blame.pass,
                 blame.culprit.empty() ? "" : ": ", blame.culprit);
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

absl::StatusOr<OwningModule> loadForQuestion(const CaseText &question,
                                             MLIRContext &context) {
  absl::StatusOr<Program> program =
      loadProgram(question.program, question.name, context);
  if (!program.ok())
    return program.status();
  if (auto entry = program->module->lookupSymbol<func::FuncOp>(question.entry))
    isolateEntry(*program->module, entry);
  return std::move(program->module);
}

static Blame blameFailedPass(const Judgement &judgement) {
  return {judgement.pass, judgement.verdict == Verdict::InvalidIR
                              ? generalizeComplaint(judgement.complaint)
                          : judgement.verdict == Verdict::Crash
                              ? judgement.complaint
                              : ""};
}

Diagnosis answerHere(Oracle &oracle, const Subject &subject,
                     const OracleOptions &rigor,
                     function_ref<bool(bool)> worthCompiling) {
  Diagnosis answer{oracle.judge(subject, rigor, worthCompiling)};
  excuseBrokenPrecondition(oracle, subject, rigor.limits, answer.judgement);
  if (isWrongCode(answer.judgement.verdict))
    answer.blame =
        blameWrongCode(oracle, subject, answer.judgement, rigor.limits);
  else if (isFinding(answer.judgement.verdict))
    answer.blame = blameFailedPass(answer.judgement);
  return answer;
}

Diagnosis answerForDeath(const Death &death, StackNamer &namer) {
  Diagnosis answer{judgeDeath(death)};
  answer.blame = blameFailedPass(answer.judgement);
  if (isWrongCode(answer.judgement.verdict))
    answer.blame.pass =
        death.lastPassUnderTest.empty() || death.phase == Phase::RunWithout
            ? death.pass
            : death.lastPassUnderTest;
  answer.frames = namer.name(answer.judgement.stack);
  if (std::string frame = tellingFrame(answer.frames); !frame.empty()) {
    answer.blame.culprit = frame;
    answer.judgement.reason += " in " + frame;
  }
  return answer;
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

static Survey surveyHere(const CaseText &question, MLIRContext &context) {
  absl::StatusOr<Program> program =
      loadProgram(question.program, question.name, context);
  if (!program.ok())
    return {messageOf(program.status())};
  Survey survey{"", program->note, program->setup};
  survey.schedule = program->schedule;
  for (func::FuncOp entry : findEntries(*program->module))
    survey.entries.push_back(entry.getName().str());
  for (auto function : program->module->getOps<func::FuncOp>())
    if (!function.isExternal())
      survey.functions.push_back(function.getName().str());
  return survey;
}

std::string SandboxedOracle::serve(StringRef request) {
  auto question = wire::decode<CaseText>(request.drop_front());
  if (request.front() == SurveyRequest)
    return wire::encode(surveyHere(question, warmOracle.context()));

  absl::StatusOr<OwningModule> module =
      loadForQuestion(question, warmOracle.context());
  if (!module.ok())
    return wire::encode(
        Diagnosis{{Verdict::Unsupported, messageOf(module.status())}});
  Subject subject{**module,
                  (*module)->lookupSymbol<func::FuncOp>(question.entry),
                  question.setup, question.input};
  return wire::encode(answerHere(warmOracle, subject, question.rigor,
                                 [&](bool) { return !question.screen; }));
}

Survey SandboxedOracle::survey(StringRef program, StringRef name) {
  auto reply = sandbox.call(char(SurveyRequest) +
                            wire::encode(CaseText{program.str(), name.str()}));
  if (auto *death = std::get_if<Death>(&reply))
    return {
        formatv("{0}: MLIR's parser or verifier {1} on it", name, death->how)};
  return wire::decode<Survey>(std::get<std::string>(reply));
}

Diagnosis SandboxedOracle::ask(const CaseText &question) {
  auto reply = sandbox.call(char(AnswerRequest) + wire::encode(question));
  if (auto *death = std::get_if<Death>(&reply))
    return answerForDeath(*death, namer);
  auto answer = wire::decode<Diagnosis>(std::get<std::string>(reply));
  // A pass that leaves broken IR may have harmed the heap as well.
  if (answer.judgement.verdict == Verdict::InvalidIR)
    restart();
  return answer;
}

} // namespace passfuzz
