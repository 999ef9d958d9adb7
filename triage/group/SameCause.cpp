//===- SameCause.cpp - Whether two findings have one cause ----------------===//

#include "triage/group/SameCause.h"

#include "generators/Editing.h"
#include "oracle/verdict/Footprint.h"
#include "passfuzz/semantics/Inputs.h"
#include "passfuzz/support/Context.h"

#include "absl/strings/str_replace.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"

#include <set>

namespace passfuzz {

/// Reduction makes subscripts arguments and sizes small, and then few draws
/// stay in bounds.
static std::optional<Input> drawWithZeroIndices(const CaseText &text,
                                                MLIRContext &context) {
  OwningModule module = loadModule(text, context).value_or(nullptr);
  EntryPoint entry = module ? EntryPoint::find(*module, text.entry) : nullptr;
  if (!entry || whyNoInputs(entry, text.options.limits))
    return std::nullopt;
  Input input =
      drawTrials(entry, text.setup.seed, {text.options.limits}).back().input;
  for (auto [type, argument] : llvm::zip(entry.getArgumentTypes(), input))
    if (type.isIndex())
      argument.elements.front() = Scalar::integer(0);
  return input;
}

/// What the passes of `reduced` make of another program.
static std::optional<Diagnosis>
tryOn(SandboxedOracle &sandbox, const JudgedCase &reduced, StringRef program) {
  ProgramSummary summary = sandbox.summarize(program, "finding");
  if (summary.entries.empty())
    return std::nullopt;
  CaseText text = reduced.text;
  text.program = program;
  text.entry = summary.entries.front();
  // A finding does not store its input, so more draws have to meet it.
  text.input.reset();
  text.options.rounds = OracleOptions().rounds;
  Diagnosis found = sandbox.diagnose(text);
  if (found.judgement.verdict != Verdict::Undefined)
    return found;
  text.input = drawWithZeroIndices(text, sandbox.oracle().context());
  return sandbox.diagnose(text);
}

/// What the passes of `other` make of the program of `reduced`. A finding does
/// not store its schedule, so one that needs it gives nothing.
static std::optional<Diagnosis> tryPassesOf(SandboxedOracle &sandbox,
                                            const JudgedCase &reduced,
                                            const Finding &other) {
  absl::StatusOr<Pipeline> passes = parsePipeline(other.pipeline);
  if (!passes.ok() || passes->size() != 1 || passes->front().takesSchedule() ||
      !sandbox.oracle().toolchain.hasPass(passes->front().name))
    return std::nullopt;
  CaseText text = reduced.text;
  text.setup.pipeline = std::move(*passes);
  return sandbox.diagnose(text);
}

bool sharesCode(SandboxedOracle &sandbox, const JudgedCase &reduced,
                const Finding &other) {
  const Diagnosis &own = reduced.diagnosis;
  if (own.blame.culprit.kind == Culprit::Pattern ||
      own.blame.culprit.kind == Culprit::Function) {
    std::optional<Diagnosis> found = tryOn(sandbox, reduced, other.before);
    return found && found->site() == own.site();
  }
  // With no culprit, both passes must write the very same wrong program.
  auto writes = [](const std::optional<Diagnosis> &found, StringRef pass,
                   StringRef program) {
    return found && isWrongCode(found->judgement.verdict) &&
           found->blame.pass == pass && !program.empty() &&
           found->blame.after == program;
  };
  return own.blame.culprit.isUnknown() &&
         (writes(tryPassesOf(sandbox, reduced, other), other.pass,
                 own.blame.after) ||
          writes(tryOn(sandbox, reduced, other.before), own.blame.pass,
                 other.after));
}

/// A program, or the name of an op, with integers in place of floats.
static std::string retype(const std::string &text) {
  return absl::StrReplaceAll(text, {{"bf16", "i16"},
                                    {"f16", "i16"},
                                    {"f32", "i32"},
                                    {"f64", "i64"},
                                    {"arith.addf", "arith.addi"},
                                    {"arith.mulf", "arith.muli"}});
}

/// Whether the passes of `reduced` rewrite the program of `finding` in the same
/// wrong way once its floats are integers.
static bool ignoresFloats(SandboxedOracle &sandbox, const JudgedCase &reduced,
                          const Finding &finding) {
  std::optional<Diagnosis> found =
      tryOn(sandbox, reduced, retype(finding.before));
  return found && found->site() == finding.site &&
         found->blame.after == retype(finding.after);
}

namespace {
/// What the blamed pass did to the program of a finding.
struct Rewrite {
  /// The first op that it changed.
  OperationName op;
  bool opHasRegions, opHasDestinations;
  /// The attributes that it changed, if it kept every op.
  std::set<StringRef> attributes;
  /// All those of the program, and not only its essence.
  Traits traits;
};
} // namespace

static std::set<StringRef> changedAttributes(ModuleOp before, ModuleOp after) {
  SmallVector<Operation *> oldOps = edit::opsIn(before),
                           newOps = edit::opsIn(after);
  if (!std::ranges::equal(oldOps, newOps, {}, &Operation::getName,
                          &Operation::getName))
    return {};
  std::set<StringRef> names;
  for (auto [oldOp, newOp] : llvm::zip_equal(oldOps, newOps))
    for (NamedAttribute attribute : oldOp->getAttrDictionary())
      if (!oldOp->hasTrait<OpTrait::ConstantLike>() &&
          newOp->getAttr(attribute.getName()) != attribute.getValue())
        names.insert(attribute.getName());
  return names;
}

static std::optional<Rewrite> rewriteOf(const Finding &finding,
                                        MLIRContext &context) {
  OwningModule before = parseModule(finding.before, context).value_or(nullptr),
               after = parseModule(finding.after, context).value_or(nullptr);
  if (!before || !after)
    return std::nullopt;
  SmallVector<Operation *> changed = changedOps(*before, *after);
  if (changed.empty())
    return std::nullopt;
  Operation *op = changed.front();
  return Rewrite{op->getName(), op->getNumRegions() > 0,
                 isa<mlir::DestinationStyleOpInterface>(op),
                 changedAttributes(*before, *after), traitsOf(*before)};
}

static Traits withoutFloat(Traits traits) {
  llvm::erase(traits, "float");
  llvm::transform(traits, traits.begin(), retype);
  llvm::sort(traits);
  return traits;
}

bool isVariantOf(SandboxedOracle &sandbox, const JudgedCase &reduced,
                 const Finding &finding, const Finding &other) {
  MLIRContext &context = sandbox.oracle().context();
  std::optional<Rewrite> own = rewriteOf(finding, context),
                         theirs = rewriteOf(other, context);
  if (!own || !theirs)
    return false;
  // Rewrites take structured ops through their interface, whatever the name.
  if (!own->attributes.empty() && own->attributes == theirs->attributes &&
      (own->op == theirs->op ||
       (own->opHasDestinations && theirs->opHasDestinations)))
    return true;
  if (own->op != theirs->op)
    return false;

  Traits ownEssence = withoutFloat(finding.traits),
         theirEssence = withoutFloat(other.traits);
  // The traits of a loop are the rewrite's business if it rewrites that loop.
  bool surrounds = !own->opHasRegions &&
                   (includes(withoutFloat(own->traits), theirEssence) ||
                    includes(withoutFloat(theirs->traits), ownEssence));
  if (ownEssence != theirEssence && !surrounds)
    return false;

  bool hasFloats = includes(own->traits, {"float"});
  if (hasFloats != includes(theirs->traits, {"float"}) &&
      !ignoresFloats(sandbox, reduced, hasFloats ? finding : other))
    return false;

  // With these passes and options, the other program must fail in the same way.
  const Judgement &judgement = reduced.diagnosis.judgement;
  std::optional<Diagnosis> found = tryOn(sandbox, reduced, other.before);
  if (!found || found->site() != finding.site ||
      found->judgement.undefinedOp != judgement.undefinedOp)
    return false;
  // Many faults end in one kind of undefined behaviour, such as a subscript
  // that is out of bounds, and only the ops around tell them apart.
  return ownEssence == theirEssence || judgement.undefinedOp.empty();
}

} // namespace passfuzz
