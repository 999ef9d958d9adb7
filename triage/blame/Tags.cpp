//===- Tags.cpp - Why upstream might dispute a finding --------------------===//

#include "triage/blame/Tags.h"

#include "passfuzz/Catalogue.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/support/Context.h"

namespace passfuzz {

std::vector<std::string> findTags(const Finding &finding,
                                  const JudgedCase &reduced, bool isMinimal,
                                  MLIRContext &context) {
  const Registry &registry = Registry::of(&context);
  const Judgement &judgement = reduced.diagnosis.judgement;
  const Setup &setup = reduced.text.setup;
  bool isWrong = isWrongCode(finding.verdict);
  std::vector<std::string> tags;
  if (!isWrong && isMinimal &&
      (setup.stage != Stage::Source || setup.pipeline.size() > 1))
    tags.push_back("earlier passes: it does not show on the blamed pass's "
                   "input alone, so one of them may be at fault");
  if (isWrong && !setup.lowerings.empty())
    tags.push_back("judged through --lower: the dialect may leave undefined "
                   "what its lowering defines");
  if (isWrong && !judgement.checked)
    tags.push_back("unchecked: the interpreter lacks an op, so the program may "
                   "be undefined");
  // A fold is wrong whatever the pass that met it promises.
  if (const PassEntry *entry = findPass(registry, finding.pass);
      isWrong && entry && !entry->dispute.empty() &&
      reduced.diagnosis.blame.culprit.kind != Culprit::Fold)
    tags.push_back(entry->dispute.str());

  // What reaches a pass may not survive printing.
  OwningModule before = parseModule(finding.before, context).value_or(nullptr);
  if (!before)
    before = loadModule(reduced.text, context).value();
  OwningModule after;
  if (isWrong && !finding.after.empty())
    after = parseModule(finding.after, context).value_or(nullptr);
  DisputedFinding disputed{finding.pass,          *before,
                           after.get(),           isWrong,
                           judgement.undefinedOp, judgement.outsideSpec};
  for (const Dispute &dispute : registry.all<Dispute>())
    if (dispute.applies(disputed))
      tags.push_back(dispute.tag.str());
  return tags;
}

} // namespace passfuzz
