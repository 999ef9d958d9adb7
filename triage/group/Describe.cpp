//===- Describe.cpp - From a reduced case to its finding ------------------===//

#include "triage/group/Describe.h"

#include "generators/Editing.h"
#include "mutators/Retype.h"
#include "mutators/Shrink.h"
#include "oracle/verdict/Footprint.h"
#include "passfuzz/Catalogue.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/SharedCode.h"
#include "passfuzz/support/Context.h"
#include "support/Files.h"
#include "triage/group/Tags.h"
#include "triage/reduce/Bake.h"
#include "triage/report/Sentences.h"

#include "mlir/Interfaces/IndexingMapOpInterface.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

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
      if (llvm::is_contained(*traits, name) &&
          !llvm::is_contained(*traits, word))
        traits->insert(llvm::lower_bound(*traits, word), word);
      op->walk([&](Operation *part) {
        llvm::erase(*traits, part->getName().getStringRef());
      });
    }
  });
}

static bool isMadeOfConstants(Value value) {
  Operation *op = value.getDefiningOp();
  return op && llvm::all_of(op->getOperands(), isMadeOfConstants);
}

/// A folder has cases for constants, for other ops and for its op alone.
/// Reduction turns each operand that the fault does not need into an argument,
/// but for indices.
static Traits whatFeeds(ModuleOp program, StringRef folded) {
  Traits feeders;
  for (Operation *op : edit::opsIn(program))
    for (Value operand : op->getOperands())
      if (op->getName().getStringRef() == folded && operand.getDefiningOp() &&
          !operand.getType().isIndex()) {
        if (isMadeOfConstants(operand))
          return {"constant"};
        feeders = {"op"};
      }
  return feeders;
}

static bool takesFloats(ModuleOp program, StringRef folded) {
  return anyOp(program, [&](Operation *op) {
    return op->getName().getStringRef() == folded &&
           llvm::any_of(op->getOperandTypes(), [](Type type) {
             return isa<FloatType, ComplexType>(getElementTypeOrSelf(type));
           });
  });
}

/// A pass that overlooks aliasing goes wrong on programs of every kind.
static Traits essenceOf(const JudgedCase &reduced, ModuleOp program) {
  return reduced.diagnosis.judgement.needsAliases() ? Traits{aliasingTrait}
                                                    : essenceOf(program);
}

/// The type, without its sizes, if `complaint` is the one that MLIR generates
/// for a constraint on an operand or a result.
static std::string findRefusedType(StringRef complaint) {
  static const llvm::Regex constraint("#[0-9]+ must be .*, but got '(.*)'$"),
      sizes("<([0-9?]+x)+");
  SmallVector<StringRef, 2> parts;
  return constraint.match(complaint, &parts) ? sizes.sub("<", parts[1]) : "";
}

static Cause causeOf(const JudgedCase &reduced, MLIRContext &context) {
  const auto &[judgement, blame, frames, tags] = reduced.diagnosis;
  OwningModule program = loadModule(reduced.text, context).value();
  Cause cause{.verdict = judgement.verdict,
              .pass = blame.pass,
              .culprit = {blame.culprit.kind, blame.culprit.name},
              .symptom = judgement.symptom,
              .op = judgement.needsAliases() ? "" : blame.undefinedOp,
              .traits = essenceOf(reduced, *program)};
  for (const SharedCode &shared : Registry::of(&context).all<SharedCode>())
    if (shared.pass == blame.pass)
      cause.pass = shared.with;
  if (blame.culprit.kind == Culprit::Fold) {
    cause.surroundings = whatFeeds(*program, blame.culprit.name);
    cause.traits = Traits(takesFloats(*program, blame.culprit.name), "float");
  }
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
    // A pass that forgets a type hands it to ops of many kinds.
    if (std::string type = findRefusedType(judgement.complaint);
        !type.empty() && !blame.culprit.isRewrite()) {
      cause.rule = "takes no " + type;
      cause.op.clear();
    }
    return cause;
  }
  if (isWrongCode(cause.verdict))
    cause.verdict = Verdict::Miscompile;

  OwningModule before = parseModule(blame.before, context).value_or(nullptr),
               after = parseModule(blame.after, context).value_or(nullptr);
  if (!blame.culprit.isUnknown() || !before || !after ||
      judgement.needsAliases())
    return cause;
  if (findUndefinedAfter(reduced.text, reduced.diagnosis, context) ==
      Fault::Undefined)
    cause.rule = "a rule of " + cause.op;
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
      .traits = essenceOf(reduced, *module),
      .cause =
          causeOf(tryIntegers(sandbox, reduced).value_or(reduced), context),
      .title = titleOf(diagnosis, *module),
      .reason = reasonOf(diagnosis),
      .pipeline = printPipeline(caseText.setup.pipeline),
      .mlirVersion = sandbox.oracle().toolchain.version,
      .before = diagnosis.blame.before.empty() ? printModule(*module)
                                               : diagnosis.blame.before,
      .after = diagnosis.blame.after,
      .ops = countOps(*module),
      .conditions = conditionsOf(*module)};
  finding.id = idOf(diagnosis, finding.traits);
  finding.tags = findTags(reduced, context, isMinimal);
  return finding;
}

} // namespace passfuzz
