//===- Triage.cpp - From a failing case to a finding's folder -------------===//

#include "triage/Triage.h"

#include "mutators/Shrink.h"
#include "passfuzz/support/Context.h"
#include "triage/blame/Tags.h"
#include "triage/group/Grouping.h"
#include "triage/group/Repeats.h"
#include "triage/group/SameCause.h"
#include "triage/reduce/Bake.h"
#include "triage/reduce/SavedForm.h"
#include "triage/report/BugReport.h"
#include "triage/repro/RegressionTest.h"
#include "triage/repro/ToolScript.h"

namespace passfuzz {

/// A pass is hung after the first; reduction makes do with the second.
constexpr absl::Duration fullPassTime = absl::Seconds(10),
                         briefPassTime = absl::Milliseconds(500);

static Finding describe(const JudgedCase &reduced, Oracle &oracle) {
  const auto &[caseText, diagnosis] = reduced;
  OwningModule module = loadModule(caseText, oracle.context()).value();
  Finding finding{.verdict = diagnosis.judgement.verdict,
                  .evidence = diagnosis.judgement.evidence,
                  .pass = diagnosis.blame.pass,
                  .culprit = diagnosis.blame.culprit.key(),
                  .site = diagnosis.site(),
                  .traits = essenceOf(*module),
                  .reason = reasonOf(diagnosis),
                  .pipeline = printPipeline(caseText.setup.pipeline),
                  .mlirVersion = oracle.toolchain.version,
                  .before = diagnosis.blame.before.empty()
                                ? printModule(*module)
                                : diagnosis.blame.before,
                  .after = diagnosis.blame.after,
                  .ops = countOps(*module)};
  finding.id = idOf(diagnosis, finding.traits);
  finding.title = titleOf(diagnosis, *module, finding.traits);
  return finding;
}

static Diagnosis diagnoseAfresh(SandboxedOracle &sandbox, CaseText caseText) {
  sandbox.restart();
  sandbox.setPassTime(fullPassTime);
  caseText.screen = false;
  caseText.options.runTime = absl::Milliseconds(500);
  return sandbox.diagnose(caseText);
}

/// Whether `shared` shows the fault of `own`, as far as `own` can tell.
static bool failsAlike(const Diagnosis &own, const Diagnosis &shared) {
  const Culprit &culprit = own.blame.culprit;
  if (shared.judgement.verdict != own.judgement.verdict)
    return false;
  // Not every driver shows its patterns and folds.
  if (isWrongCode(own.judgement.verdict) && culprit.isUnknown())
    return shared.judgement.effect == own.judgement.effect;
  return culprit.key() == shared.blame.culprit.key() ||
         culprit.key() == byRuleAlone(shared).blame.culprit.key();
}

/// Most passes fold, and some canonicalize. If `sharedRewritesPass` alone fails
/// alike, the blamed pass is a bystander: this gives that case.
static std::optional<JudgedCase> tryInSharedCode(SandboxedOracle &sandbox,
                                                 const JudgedCase &reduced) {
  const Blame &blame = reduced.diagnosis.blame;
  Verdict verdict = reduced.diagnosis.judgement.verdict;
  // A wrong fold has one id in any pass, and a lowering meets it only by
  // chance.
  bool mayBeShared =
      blame.culprit.kind == Culprit::Fold
          ? !isWrongCode(verdict)
          : llvm::is_contained({Culprit::Unknown, Culprit::Pattern,
                                Culprit::Function, Culprit::VerifierRule,
                                Culprit::DanglingUse},
                               blame.culprit.kind);
  if (!mayBeShared || blame.pass == sharedRewritesPass ||
      reduced.text.setup.pipeline.size() != 1 ||
      !sandbox.oracle().toolchain.hasPass(sharedRewritesPass))
    return std::nullopt;
  CaseText text = reduced.text;
  text.setup.pipeline = {{sharedRewritesPass.str()}};
  Diagnosis found = sandbox.diagnose(text);
  if (found.blame.pass != sharedRewritesPass ||
      !failsAlike(reduced.diagnosis, found))
    return std::nullopt;
  return JudgedCase{std::move(text), std::move(found)};
}

/// Notes the id under which `diagnosis`, of the same cause as `finding`, may be
/// stored. If it is, `finding` takes that id.
static void addAlias(Finding &finding, const Diagnosis &diagnosis,
                     const Traits &traits, StoredFindings stored) {
  Diagnosis coarse = byRuleAlone(diagnosis);
  std::string alias = idOf(coarse, traits);
  if (alias == finding.id || llvm::is_contained(finding.aliases, alias))
    return;
  const Finding *old = stored.find(alias);
  if (old && !mayShareCause(*old, diagnosis))
    return;
  if (old && !stored.find(finding.id)) {
    std::swap(finding.id, alias);
    finding.site = coarse.site();
    finding.culprit = coarse.blame.culprit.key();
  }
  finding.aliases.push_back(std::move(alias));
}

/// Fills in the files beside `files.finding`.
static void writeFiles(SandboxedOracle &sandbox, const JudgedCase &reduced,
                       const JudgedCase &original, FindingFiles &files) {
  Finding &finding = files.finding;
  Oracle &oracle = sandbox.oracle();
  std::optional<JudgedCase> confirmed = chooseSavedForm(
      reduced, original, oracle.context(),
      [&](const CaseText &text) { return diagnoseAfresh(sandbox, text); });
  finding.flaky |= !confirmed;
  const JudgedCase &saved = confirmed ? *confirmed : reduced;
  const Judgement &judgement = saved.diagnosis.judgement;
  if (isWrongCode(judgement.verdict))
    finding.verdict = judgement.verdict;
  if (judgement.verdict == finding.verdict) {
    finding.reason = reasonOf(saved.diagnosis);
    // The saved form may have another input than the one that was reduced.
    Diagnosis titled{judgement, reduced.diagnosis.blame};
    finding.title =
        titleOf(titled, *loadModule(reduced.text, oracle.context()).value(),
                finding.traits);
  }

  files.repro = printCase(saved.text, oracle.context());
  files.original = printCase(original.text, oracle.context());
  if (needsToolScript(saved, oracle))
    return writeToolFiles(saved, oracle, files);

  StockSteps steps = planStockSteps(saved, oracle);
  files.script = writeScript(steps, judgement);
  StockResult stock =
      tryStockTools(steps, judgement, files.repro, files.script);
  if (stock.shows)
    finding.evidence = *stock.shows ? Evidence::Jit : Evidence::Reference;
  if (finding.verdict == Verdict::InvalidIR)
    finding.after = stock.after;
  files.report = writeBugReport(finding, saved.diagnosis, steps, stock);
  files.regression = writeRegressionTest(finding, steps, stock);
}

Triaged triage(SandboxedOracle &sandbox, const JudgedCase &failure,
               function_ref<bool()> outOfTime,
               function_ref<bool(const Finding &)> isWanted,
               StoredFindings stored) {
  JudgedCase original = failure;
  original.text.options.verifyLowering = true;
  original.text.setup.jitOptLevel = failure.diagnosis.judgement.jitOptLevel;
  Diagnosis confirmed = diagnoseAfresh(sandbox, original.text);
  bool repeats = isFinding(confirmed.judgement.verdict);
  // Time limits are short in a campaign, and then the doubt was all ours.
  if (!repeats && (failure.diagnosis.judgement.verdict == Verdict::Hang ||
                   failure.diagnosis.judgement.symptom == Symptom::Timeout))
    return {};

  Triaged triaged;
  Oracle &oracle = sandbox.oracle();
  JudgedCase reduced = original;
  std::optional<JudgedCase> bystander;
  absl::Duration start = monotonicTime();
  if (repeats) {
    original.diagnosis = std::move(confirmed);
    sandbox.setPassTime(briefPassTime);
    ReduceOptions options{outOfTime, /*mayChangeVerdict=*/true};
    reduced = reduce(sandbox, original, options);
    if (std::optional<JudgedCase> shared = tryInSharedCode(sandbox, reduced))
      bystander = std::exchange(reduced, reduce(sandbox, *shared, options));
    triaged.cutShort = outOfTime();
  }

  FindingFiles &files =
      triaged.files.emplace(FindingFiles{describe(reduced, oracle)});
  Finding &finding = files.finding;
  finding.reduceSeconds = absl::ToDoubleSeconds(monotonicTime() - start);
  finding.flaky = !repeats;
  finding.tags = findTags(finding, reduced, repeats && !triaged.cutShort,
                          oracle.context());
  addAlias(finding, reduced.diagnosis, finding.traits, stored);
  // An earlier release may have named no culprit.
  if (isWrongCode(finding.verdict)) {
    Diagnosis unnamed = reduced.diagnosis;
    unnamed.blame.culprit = {};
    addAlias(finding, unnamed, finding.traits, stored);
  }
  if (bystander) {
    finding.otherPasses = {bystander->diagnosis.blame.pass};
    addAlias(finding, bystander->diagnosis, describe(*bystander, oracle).traits,
             stored);
  }
  SmallVector<const Finding *> candidates;
  if (repeats && !stored.find(finding.id))
    candidates = stored.resembling(finding);
  for (const Finding *other : candidates) {
    if (isRepeatOf(finding, *other, oracle.context())) {
      triaged.sameAs = other->id;
      return triaged;
    }
    if (!resembles(finding, *other))
      continue;
    if (other->site == finding.site && finding.culprit.empty()) {
      if (!isVariantOf(sandbox, reduced, finding, *other))
        continue;
      // Under that id, the better of the two reproducers stays.
      finding.aliases.push_back(std::exchange(finding.id, other->id));
      break;
    }
    if (sharesCode(sandbox, reduced, *other)) {
      triaged.sameAs = other->id;
      return triaged;
    }
  }
  if (isWanted(finding))
    writeFiles(sandbox, reduced, original, files);
  return triaged;
}

} // namespace passfuzz
