//===- Describe.cpp - From a reduced case to its finding ------------------===//

#include "triage/group/Describe.h"

#include "generators/Editing.h"
#include "mutators/Retype.h"
#include "mutators/Shrink.h"
#include "oracle/verdict/Footprint.h"
#include "passfuzz/Catalogue.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/support/Context.h"
#include "support/Files.h"
#include "triage/blame/Tags.h"
#include "triage/report/Sentences.h"

#include "mlir/Interfaces/IndexingMapOpInterface.h"
#include "llvm/ADT/StringExtras.h"

namespace passfuzz {

std::string idOf(const Diagnosis &diagnosis, const Traits &traits,
                 int attempt) {
  const Culprit &culprit = diagnosis.blame.culprit;
  bool isFold = culprit.kind == Culprit::Fold;
  std::string name = isFold ? culprit.key() : diagnosis.blame.pass;
  std::ranges::replace_if(name, [](char c) { return !llvm::isAlnum(c); }, '-');
  std::string text = diagnosis.site() + "\n";
  if (culprit.isUnknown())
    text += llvm::join(traits, "\n");
  else if (isFold && isWrongCode(diagnosis.judgement.verdict) &&
           includes(traits, {"float"}))
    text += "float";
  return name + "-" + digest(text.append(attempt, '+')).substr(0, 8);
}

static bool hasOpNamed(ModuleOp module, StringRef name) {
  return anyOp(module, [&](Operation *op) {
    return op->getName().getStringRef() == name;
  });
}

/// A pass that keeps a named structured op sees only its indexing maps, so the
/// name and the implied body say nothing of the cause.
static void forgetStructuredOps(ModuleOp before, ModuleOp after, Cause &cause) {
  before.walk([&](IndexingMapOpInterface op) {
    StringRef name = op->getName().getStringRef();
    if (!edit::hasImpliedBody(op) || !hasOpNamed(after, name))
      return;
    bool isPlain = llvm::all_of(op.getIndexingMapsArray(), [](AffineMap map) {
      return map.isProjectedPermutation();
    });
    std::string word = isPlain ? "structured op" : "window op";
    if (cause.rewritten == name)
      cause.rewritten = word;
    for (Traits *traits : {&cause.traits, &cause.surroundings}) {
      if (llvm::is_contained(*traits, name))
        traits->insert(llvm::lower_bound(*traits, word), word);
      op->walk([&](Operation *part) {
        llvm::erase(*traits, part->getName().getStringRef());
      });
    }
  });
}

static Cause causeOf(const JudgedCase &reduced, MLIRContext &context) {
  const auto &[judgement, blame, frames] = reduced.diagnosis;
  OwningModule program = loadModule(reduced.text, context).value();
  Cause cause{.verdict = judgement.verdict,
              .pass = blame.pass,
              .culprit = {blame.culprit.kind, blame.culprit.name},
              .symptom = judgement.symptom,
              .op = blame.undefinedOp,
              .traits = essenceOf(*program)};
  // Among a user's passes, two classes may have one name by chance.
  if (blame.culprit.kind == Culprit::Fold ||
      (blame.culprit.kind == Culprit::Pattern &&
       findPass(Registry::of(&context), blame.pass)))
    cause.pass.clear();
  if (!blame.rule.isUnknown()) {
    cause.verdict = Verdict::InvalidIR;
    cause.rule = blame.rule.wordsOfRule();
    // An op that the program had was only handed what it cannot take.
    cause.op = hasOpNamed(*program, blame.rule.root) ? "" : blame.rule.root;
    return cause;
  }
  if (isWrongCode(cause.verdict))
    cause.verdict = Verdict::Miscompile;

  OwningModule before = parseModule(blame.before, context).value_or(nullptr),
               after = parseModule(blame.after, context).value_or(nullptr);
  if (!blame.culprit.isUnknown() || !before || !after)
    return cause;
  SmallVector<Operation *> changed = changedOps(*before, *after);
  auto *first = llvm::find_if_not(changed, [](Operation *op) {
    return edit::hasImpliedBody(op->getParentOp());
  });
  if (first != changed.end() &&
      ((*first)->getNumRegions() == 0 || edit::hasImpliedBody(*first))) {
    cause.rewritten = (*first)->getName().getStringRef();
    cause.surroundings = traitsWithoutGlue(*before);
  }
  forgetStructuredOps(*before, *after, cause);
  return cause;
}

/// `reduced` with integers for its floats, if the pass rewrites that alike.
static std::optional<JudgedCase> tryIntegers(SandboxedOracle &sandbox,
                                             const JudgedCase &reduced) {
  const Blame &blame = reduced.diagnosis.blame;
  if (!blame.culprit.isUnknown() && blame.culprit.kind != Culprit::Fold)
    return std::nullopt;
  CaseText text = reduced.text;
  Case integral{loadModule(text, sandbox.oracle().context()).value(),
                text.entry, text.setup, text.input};
  if (failed(replaceFloats(integral)))
    return std::nullopt;
  text.program = printModule(*integral.module);
  text.input = integral.input;
  Diagnosis found = sandbox.diagnose(text);
  if (!isFinding(found.judgement.verdict) ||
      found.site() != reduced.diagnosis.site() ||
      llvm::count(found.blame.after, '\n') != llvm::count(blame.after, '\n'))
    return std::nullopt;
  return JudgedCase{std::move(text), std::move(found)};
}

Finding describe(SandboxedOracle &sandbox, const JudgedCase &reduced,
                 bool isMinimal) {
  const auto &[caseText, diagnosis] = reduced;
  MLIRContext &context = sandbox.oracle().context();
  OwningModule module = loadModule(caseText, context).value();
  Finding finding{
      .verdict = diagnosis.judgement.verdict,
      .evidence = diagnosis.judgement.evidence,
      .pass = diagnosis.blame.pass,
      .culprit = diagnosis.blame.culprit.key(),
      .site = diagnosis.site(),
      .traits = essenceOf(*module),
      .cause =
          causeOf(tryIntegers(sandbox, reduced).value_or(reduced), context),
      .title = titleOf(diagnosis, *module),
      .reason = reasonOf(diagnosis),
      .pipeline = printPipeline(caseText.setup.pipeline),
      .mlirVersion = sandbox.oracle().toolchain.version,
      .before = diagnosis.blame.before.empty() ? printModule(*module)
                                               : diagnosis.blame.before,
      .after = diagnosis.blame.after,
      .ops = countOps(*module)};
  finding.id = idOf(diagnosis, finding.traits);
  finding.tags = findTags(finding, reduced, isMinimal, context);
  // A tag is "a short name: the argument".
  for (StringRef tag : finding.tags)
    finding.cause->tags.push_back(tag.split(':').first.str());
  llvm::sort(finding.cause->tags);
  return finding;
}

} // namespace passfuzz
