//===- PrintDiagnosis.cpp - A verdict, for people and as JSON -------------===//

#include "tools/PrintDiagnosis.h"

#include "oracle/verdict/Compare.h"
#include "passfuzz/semantics/Aliasing.h"
#include "support/AnalysisCall.h"
#include "support/Files.h"
#include "tools/Command.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/WithColor.h"

namespace passfuzz {

static std::string listTensors(ArrayRef<Tensor> tensors) {
  return printable(llvm::join(llvm::map_range(tensors, printTensor), "  "));
}

/// Whether the standard error of the process may say why it died.
static bool isFatal(Verdict verdict) {
  return verdict == Verdict::Crash || verdict == Verdict::InternalError;
}

void printDiagnosis(const CaseText &caseText, const Diagnosis &diagnosis,
                    raw_ostream &out, int runLine) {
  const Judgement &judgement = diagnosis.judgement;
  out << printable(caseText.name) << (caseText.entry.empty() ? "" : ": @")
      << printable(caseText.entry) << ": ";
  llvm::WithColor(out,
                  isFinding(judgement.verdict)          ? raw_ostream::RED
                  : judgement.verdict == Verdict::Agree ? raw_ostream::GREEN
                                                        : raw_ostream::YELLOW,
                  /*Bold=*/true)
      << nameOf(judgement.verdict);
  if (StringRef analysis = analysisOf(caseText.setup.pipeline);
      !analysis.empty() && judgement.verdict == Verdict::Agree)
    out << formatv(" ({0} claims of {1} hold)", judgement.claims,
                   printable(analysis));
  else if (judgement.verdict == Verdict::Agree && !judgement.changed)
    out << " (the pass changes nothing)";
  out << (runLine ? formatv(", under the command on line {0}\n", runLine).str()
                  : "\n");
  auto line = [&](StringRef label, const Twine &text) {
    out << formatv("  {0,-11}{1}\n", label, printable(text.str()));
  };
  if (!judgement.reason.empty())
    out << "  " << printable(judgement.reason) << "\n";
  bool hasInput =
      isWrongCode(judgement.verdict) || judgement.verdict == Verdict::Unsound;
  if (hasInput || diagnosis.blame.culprit.isRewrite())
    line("blame:", diagnosis.blame.pass +
                       (diagnosis.blame.culprit.isUnknown()
                            ? ""
                            : ", " + diagnosis.blame.culprit.describe()));
  if (!judgement.input.empty() &&
      (hasInput || judgement.verdict == Verdict::Undefined))
    line("input:", listTensors(judgement.input));
  if (judgement.vscale && hasInput)
    line("vscale:", Twine(*judgement.vscale));
  for (StringRef error : llvm::split(StringRef(judgement.errors).trim(), '\n'))
    if (!error.empty() && isFatal(judgement.verdict))
      line("stderr:", error);
  for (const std::string &frame : diagnosis.frames)
    line(&frame == diagnosis.frames.data() ? "stack:" : "", frame);
  for (const std::string &tag : diagnosis.tags)
    line("tag:", tag);
  if (!isWrongCode(judgement.verdict))
    return;
  for (auto [label, results] : {std::pair{"reference:", &judgement.reference},
                                {"without:", &judgement.without},
                                {"with:", &judgement.with}})
    if (*results)
      line(label, listTensors(**results));
  if (judgement.evidence == Evidence::Reference)
    line("evidence:", "reference (the JIT does not show it)");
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

void printDiagnosisFields(const CaseText &caseText, const Diagnosis &diagnosis,
                          llvm::json::OStream &out) {
  const Judgement &judgement = diagnosis.judgement;
  out.attribute("file", jsonText(caseText.name));
  out.attribute("entry", jsonText(caseText.entry));
  out.attribute("verdict", nameOf(judgement.verdict));
  out.attribute("reason", jsonText(judgement.reason));
  StringRef analysis = analysisOf(caseText.setup.pipeline);
  if (!analysis.empty()) {
    out.attribute("analysis", jsonText(analysis));
    out.attribute("claims", judgement.claims);
  }
  if (judgement.verdict == Verdict::Unsound) {
    out.attribute("op", jsonText(judgement.refutation.op));
    out.attribute("claim", jsonText(judgement.refutation.claim));
    out.attribute("truth", jsonText(judgement.refutation.truth));
  }
  out.attribute("changed", judgement.changed && analysis.empty());
  out.attribute("checked", judgement.checked);
  out.attributeObject("not_checked", [&] {
    for (const Omission &omission : judgement.omissions)
      out.attribute(omission.key(), jsonText(omission.why));
  });
  out.attribute("defined_inputs", judgement.definedInputs);
  if (judgement.verdict == Verdict::Agree)
    out.attribute("exhaustive", judgement.exhaustive);
  out.attribute("exemptions", llvm::json::Array(judgement.exemptions));
  out.attribute("elements", judgement.elements);
  out.attribute("open_elements", judgement.openElements);
  out.attribute("ran", judgement.changed
                           ? judgement.ranWithout && judgement.ranWith
                           : judgement.ranWithout);
  if (isFinding(judgement.verdict)) {
    out.attribute("pass", jsonText(diagnosis.blame.pass));
    out.attribute("culprit", jsonText(diagnosis.blame.culprit.key()));
    out.attribute("evidence", nameOf(judgement.evidence));
    out.attribute("tags", llvm::json::Array(diagnosis.tags));
  }
  if (isFatal(judgement.verdict))
    out.attribute("stderr", jsonText(judgement.errors));
  if (judgement.jitOptLevel > 0)
    out.attribute("jit_opt_level", judgement.jitOptLevel);
  if (judgement.vscale)
    out.attribute("vscale", *judgement.vscale);
  printTensors("input", judgement.input, out);
  if (judgement.input.environment.aliases)
    out.attribute("one_buffer",
                  llvm::json::Array(listAliases(judgement.input)));
  printTensors("reference", judgement.reference, out);
  printTensors("without", judgement.without, out);
  printTensors("with", judgement.with, out);
}

} // namespace passfuzz
