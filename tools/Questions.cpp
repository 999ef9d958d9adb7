//===- Questions.cpp - From a user's file to questions for the oracle -----===//

#include "tools/Questions.h"

#include "oracle/Compare.h"
#include "passfuzz/Schedule.h"
#include "passfuzz/semantics/Inputs.h"
#include "support/Files.h"
#include "support/Source.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/WithColor.h"

namespace passfuzz {

QuestionOptions::QuestionOptions(cl::SubCommand &sub)
    : passes(sub), entry("entry", cl::sub(sub), cl::value_desc("NAME"),
                         cl::desc("The function to run (default: @main, or "
                                  "each that nothing calls)")),
      seed("seed", cl::sub(sub), cl::value_desc("N"),
           cl::desc("The seed of the inputs (default: the case's own, or 0)")),
      inputs("inputs", cl::sub(sub),
             cl::init(OracleOptions().rounds * inputsPerProgram),
             cl::value_desc("N"),
             cl::desc("Try a function on up to this many inputs, in sets of 8 "
                      "(default: 128)")) {}

absl::Status QuestionOptions::apply(Toolchain &toolchain) {
  if (absl::Status status = passes.apply(toolchain);
      !status.ok() || !passes.pipeline)
    return status;
  MLIRContext context(MLIRContext::Threading::DISABLED);
  absl::StatusOr<Pipeline> resolved =
      toolchain.resolve(*passes.pipeline, context);
  passes.pipeline = resolved.value_or(Pipeline());
  return resolved.status();
}

absl::StatusOr<Setup> QuestionOptions::setupFor(StringRef name,
                                                const Survey &survey,
                                                Oracle &oracle) const {
  if (!passes.pipeline && !survey.setup)
    return badInput(name + " names no pipeline: give one with --pass");
  Setup setup = survey.setup.value_or(Setup());
  absl::StatusOr<Pipeline> pipeline =
      passes.pipeline
          ? *passes.pipeline
          : oracle.toolchain.resolve(setup.pipeline, oracle.context());
  if (!pipeline.ok())
    return badInput(name + ": " + messageOf(pipeline.status()));
  giveSchedule(*pipeline, survey.schedule);
  for (const PassCall &call : *pipeline)
    if (call.takesSchedule() && call.name != schedulePass &&
        call.schedule.empty())
      return badInput(name + " holds no schedule to try " + call.name + " in");
  return Setup{*pipeline, passes.stage.value_or(setup.stage),
               seed.getNumOccurrences() ? seed : setup.seed};
}

std::vector<CaseText>
QuestionOptions::read(StringRef path, SandboxedOracle &examiner,
                      function_ref<void(const absl::Status &)> onError) {
  StringRef name = path == "-" ? "<stdin>" : path,
            wanted = StringRef(entry).ltrim('@');
  absl::StatusOr<std::string> contents = readFile(path);
  absl::StatusOr<std::vector<std::string>> programs =
      contents.ok() ? splitSource(*contents, name) : contents.status();
  if (!programs.ok()) {
    onError(programs.status());
    return {};
  }

  std::vector<CaseText> questions;
  std::vector<std::string> functions;
  bool allRead = true;
  for (const std::string &program : *programs) {
    Survey survey = examiner.survey(program, name);
    absl::StatusOr<Setup> setup =
        survey.error.empty() ? setupFor(name, survey, examiner.oracle())
                             : badInput(survey.error);
    if (!setup.ok()) {
      allRead = false;
      onError(setup.status());
      continue;
    }
    if (!survey.note.empty())
      llvm::WithColor::note(llvm::errs(), "passfuzz")
          << printable(name) << ": " << survey.note << "\n";
    llvm::append_range(functions, survey.functions);
    if (!wanted.empty())
      survey.entries.assign(llvm::is_contained(survey.functions, wanted),
                            wanted.str());
    else if (survey.entries.empty())
      survey.entries = {""};
    OracleOptions rigor{.rounds = int(std::max<size_t>(
                            llvm::divideCeil(inputs, inputsPerProgram), 1))};
    for (const std::string &function : survey.entries)
      questions.push_back(
          {program, name.str(), function, *setup, std::nullopt, rigor});
  }
  if (questions.empty() && allRead)
    onError(badInput(name + " has no function @" + wanted +
                     " with a body; it has: " + llvm::join(functions, ", ")));
  return questions;
}

static std::string listTensors(ArrayRef<Tensor> tensors) {
  return printable(llvm::join(llvm::map_range(tensors, printTensor), "  "));
}

void printAnswer(const CaseText &question, const Diagnosis &answer,
                 raw_ostream &out) {
  const Judgement &judgement = answer.judgement;
  out << printable(question.name) << (question.entry.empty() ? "" : ": @")
      << printable(question.entry) << ": ";
  llvm::WithColor(out,
                  isFinding(judgement.verdict)          ? raw_ostream::RED
                  : judgement.verdict == Verdict::Agree ? raw_ostream::GREEN
                                                        : raw_ostream::YELLOW,
                  /*Bold=*/true)
      << nameOf(judgement.verdict);
  out << (judgement.verdict == Verdict::Agree && !judgement.changed
              ? " (the pass changes nothing)\n"
              : "\n");
  auto line = [&](StringRef label, const Twine &text) {
    out << formatv("  {0,-11}{1}\n", label, printable(text.str()));
  };
  if (!judgement.reason.empty())
    out << "  " << printable(judgement.reason) << "\n";
  if (isWrongCode(judgement.verdict))
    line("blame:",
         answer.blame.pass +
             (answer.blame.culprit.empty() ? "" : ", " + answer.blame.culprit));
  if (!judgement.input.empty() && (isWrongCode(judgement.verdict) ||
                                   judgement.verdict == Verdict::Undefined))
    line("input:", listTensors(judgement.input));
  for (const std::string &frame : answer.frames)
    line(&frame == answer.frames.data() ? "stack:" : "", frame);
  if (!isWrongCode(judgement.verdict))
    return;
  for (auto [label, results] : {std::pair{"reference:", &judgement.reference},
                                {"without:", &judgement.without},
                                {"with:", &judgement.with}})
    if (*results)
      line(label, listTensors(**results));
  if (judgement.evidence == Evidence::Reference)
    line("evidence:", "reference (the JIT does not show it)");
  if (judgement.outsideSpec)
    line("note:", "outside the spec: TOSA does not list these element types");
}

static void printTensors(StringRef key,
                         const std::optional<std::vector<Tensor>> &tensors,
                         llvm::json::OStream &out) {
  if (!tensors)
    return out.attribute(key, nullptr);
  out.attributeArray(key, [&] {
    for (const Tensor &tensor : *tensors)
      out.array([&] {
        for (const Scalar &element : tensor.elements) {
          // Our own digits: the JSON library would write -0.0 as an integer.
          if (element.isOpen())
            out.value(nullptr);
          else if (element.isFloat() && !std::isfinite(element.asFloat()))
            out.value(element.str(tensor.type));
          else
            out.rawValue(element.str(tensor.type));
        }
      });
  });
}

void printAnswerFields(const CaseText &question, const Diagnosis &answer,
                       llvm::json::OStream &out) {
  const Judgement &judgement = answer.judgement;
  out.attribute("file", jsonText(question.name));
  out.attribute("entry", jsonText(question.entry));
  out.attribute("verdict", nameOf(judgement.verdict));
  out.attribute("reason", jsonText(judgement.reason));
  out.attribute("changed", judgement.changed);
  out.attribute("checked", judgement.checked);
  out.attribute("defined_inputs", judgement.definedInputs);
  out.attribute("elements", judgement.elements);
  out.attribute("open_elements", judgement.openElements);
  out.attribute("ran", judgement.changed
                           ? judgement.ranWithout && judgement.ranWith
                           : judgement.ranWithout);
  if (isFinding(judgement.verdict)) {
    out.attribute("pass", jsonText(answer.blame.pass));
    out.attribute("culprit", jsonText(answer.blame.culprit));
    out.attribute("evidence", nameOf(judgement.evidence));
  }
  printTensors("input", judgement.input, out);
  printTensors("reference", judgement.reference, out);
  printTensors("without", judgement.without, out);
  printTensors("with", judgement.with, out);
}

} // namespace passfuzz
