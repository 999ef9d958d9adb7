//===- Tags.cpp - Why upstream might dispute a failure --------------------===//

#include "triage/group/Tags.h"

#include "passfuzz/Catalogue.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/StatedJob.h"
#include "passfuzz/support/Context.h"

namespace passfuzz {

std::vector<std::string> findTags(const JudgedCase &failure,
                                  MLIRContext &context, bool isMinimal) {
  const Registry &registry = Registry::of(&context);
  const Judgement &judgement = failure.diagnosis.judgement;
  const Blame &blame = failure.diagnosis.blame;
  const Setup &setup = failure.text.setup;
  bool isWrong = isWrongCode(judgement.verdict);
  std::vector<std::string> tags;
  if (!isWrong && isMinimal &&
      (setup.stage != Stage::Source || setup.pipeline.size() > 1))
    tags.push_back("earlier passes: it does not show on the blamed pass's "
                   "input alone, so one of them may be at fault");
  if ((isWrong || judgement.verdict == Verdict::Unsound) &&
      !setup.lowerings.empty())
    tags.push_back("judged through --lower: the dialect may leave undefined "
                   "what its lowering defines");
  if (isWrong && !judgement.checked)
    tags.push_back("unchecked: the interpreter lacks an op, so the program may "
                   "be undefined");
  if (judgement.needsAliases() &&
      hasJob(registry, setup.pipeline, StatedJob::IgnoresAliasing))
    tags.push_back("aliasing arguments: the pass assumes that different memref "
                   "values do not alias");
  if (isWrong && !judgement.dispute.empty())
    tags.push_back(judgement.dispute);
  // A fold is wrong whatever the pass that met it promises.
  StringRef pass =
      blame.culprit.kind == Culprit::Fold ? "" : StringRef(blame.pass);
  if (const PassEntry *entry = findPass(registry, pass);
      isWrong && entry && !entry->dispute.empty())
    tags.push_back(entry->dispute.str());

  // What reaches a pass may not survive printing.
  OwningModule program = loadModule(failure.text, context).value(), before,
               after;
  if (!blame.before.empty())
    before = parseModule(blame.before, context).value_or(nullptr);
  if (isWrong && !blame.after.empty())
    after = parseModule(blame.after, context).value_or(nullptr);
  auto holdsOf = [&](const Dispute &dispute, ModuleOp given, ModuleOp made) {
    return dispute.applies({pass, given, made, isWrong, judgement.undefinedOp,
                            judgement.outsideSpec, judgement.input});
  };
  // An earlier step may have lowered the op that is in dispute.
  for (const Dispute &dispute : registry.all<Dispute>())
    if (holdsOf(dispute, before ? *before : *program, after.get()) ||
        holdsOf(dispute, *program, nullptr))
      tags.push_back(dispute.tag.str());
  return tags;
}

void addTags(Diagnosis &diagnosis, const CaseText &text,
             SandboxedOracle &sandbox) {
  auto find = [&] {
    return findTags({text, diagnosis}, sandbox.oracle().context(),
                    /*isMinimal=*/false);
  };
  if (isFinding(diagnosis.judgement.verdict))
    diagnosis.tags = sandbox.inFork(find).value_or(diagnosis.tags);
}

} // namespace passfuzz
