//===- Triage.cpp - From a failing case to a finding's folder -------------===//

#include "triage/Triage.h"

#include "passfuzz/Catalogue.h"
#include "support/AnalysisCall.h"
#include "triage/claims/ClaimFindings.h"
#include "triage/group/Describe.h"
#include "triage/reduce/Bake.h"
#include "triage/reduce/Reducer.h"
#include "triage/report/BugReport.h"
#include "triage/report/Sentences.h"
#include "triage/report/SourceFile.h"

namespace passfuzz {

/// The pass that runs every fold and canonicalization pattern. A fault in one
/// of those is filed under it, whichever pass met it.
constexpr StringLiteral sharedRewritesPass = "canonicalize";

static auto allOf(const StoredFindings &stored) {
  return llvm::concat<const Finding>(stored.known.findings(), stored.earlier,
                                     stored.recent);
}

const Finding *StoredFindings::find(StringRef id) const {
  for (const Finding &finding : allOf(*this))
    if (finding.id == id)
      return &finding;
  return nullptr;
}

static Diagnosis diagnoseAfresh(SandboxedOracle &sandbox, CaseText caseText,
                                absl::Duration passTime = fullPassTime) {
  sandbox.restart();
  sandbox.setPassTime(passTime);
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
    return shared.blame.outcome == own.blame.outcome &&
           !own.blame.outcome.empty();
  return culprit.key() == shared.blame.culprit.key() ||
         (!culprit.isUnknown() && culprit.key() == shared.blame.rule.key());
}

/// Most passes fold, and some canonicalize. If `sharedRewritesPass` alone fails
/// alike, the blamed pass is a bystander: this gives that case.
static std::optional<JudgedCase> tryInSharedCode(SandboxedOracle &sandbox,
                                                 const JudgedCase &original,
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
  auto inSharedCode = [&](const JudgedCase &own) -> std::optional<JudgedCase> {
    CaseText text = own.text;
    text.setup.pipeline = {{sharedRewritesPass.str()}};
    Diagnosis found = sandbox.diagnose(text);
    if (found.blame.pass != sharedRewritesPass ||
        !failsAlike(own.diagnosis, found))
      return std::nullopt;
    return JudgedCase{std::move(text), std::move(found)};
  };
  // A user's pass may have a fault of its own, which MLIR shares by chance on
  // the simplest program.
  bool mayBeOwn = isWrongCode(verdict) && blame.culprit.isUnknown() &&
                  !findPass(sandbox.oracle().toolchain.registry, blame.pass);
  return mayBeOwn && !inSharedCode(original) ? std::nullopt
                                             : inSharedCode(reduced);
}

/// A fault that the baseline has too is blamed on the lowering. This gives the
/// pass of `original` that makes the same mistake on `reduced`, if one does.
static std::optional<std::string> findAlsoWrong(SandboxedOracle &sandbox,
                                                const JudgedCase &original,
                                                const JudgedCase &reduced) {
  const std::string &outcome = reduced.diagnosis.blame.outcome;
  CaseText text = reduced.text;
  text.setup.pipeline = original.text.setup.pipeline;
  text.options.onlyInterprets = true;
  if (original.diagnosis.judgement.verdict != Verdict::Lowering ||
      text.setup.pipeline.empty() || outcome.empty())
    return std::nullopt;
  Diagnosis found = sandbox.diagnose(text);
  if (found.judgement.verdict != Verdict::Miscompile ||
      found.blame.outcome != outcome)
    return std::nullopt;
  return found.blame.pass;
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
  // The reduced form may not fail again, as when it is merely slow.
  if (saved.text.program == original.text.program &&
      saved.text.program != reduced.text.program) {
    Finding whole = describe(sandbox, saved, /*isMinimal=*/false);
    std::tie(finding.before, finding.after, finding.ops, finding.pipeline) =
        std::tie(whole.before, whole.after, whole.ops, whole.pipeline);
  }
  // The saved form may have another input than the one that was reduced.
  if (isWrongCode(judgement.verdict) || judgement.verdict == finding.verdict) {
    finding.verdict = judgement.verdict;
    finding.reason = reasonOf(saved.diagnosis);
  }
  finding.cause->outcome = saved.diagnosis.blame.outcome;

  files.repro = printCase(saved.text, oracle.context());
  files.original = printCase(original.text, oracle.context());
  if (isAnalysis(finding.pass))
    return writeClaimFiles(sandbox, reduced, saved, files,
                           [&](const JudgedCase &believer) {
                             FindingFiles its{describe(sandbox, believer)};
                             writeFiles(sandbox, believer, believer, its);
                             return its;
                           });
  // The search is slow, but a tool's debug information may add a line.
  if (finding.source.empty() || !oracle.toolchain.optTool.empty())
    finding.source = findSourceFile(reduced.diagnosis.blame.culprit,
                                    oracle.toolchain, oracle.context());
  // The input of a baked program is in its @main.
  Judgement shown = judgement;
  if (saved.text.input)
    shown.input = reduced.diagnosis.judgement.input;
  if (isWrongCode(finding.verdict))
    for (const Diagnosis &claim : findFalseClaims(sandbox, reduced)) {
      finding.restsOn.push_back(idOf(claim, {}));
      shown.refutation = claim.judgement.refutation;
    }
  auto complete = [&](bool runs) {
    StockSteps steps = planStockSteps(saved, oracle, runs);
    files.script = writeScript(steps, judgement);
    StockResult stock =
        tryStockTools(steps, judgement, files.repro, files.script);
    if (stock.shows)
      finding.evidence = *stock.shows ? Evidence::Jit : Evidence::Reference;
    if (finding.after.empty())
      finding.after = stock.after;
    files.regression = writeRegressionTest(files, steps, stock);
    files.report =
        writeBugReport(files, saved, shown, steps, stock, oracle.context());
    return files;
  };
  std::optional<FindingFiles> whole =
      sandbox.inFork([&] { return complete(/*runs=*/true); });
  files = whole ? std::move(*whole) : complete(/*runs=*/false);
}

/// Notes whether passfuzz comes with the cause of `finding`. Gives the stored
/// finding that is another form of the same one, if there is any.
static const Finding *matchThroughShipped(Finding &finding, Matcher &matcher,
                                          const StoredFindings &stored) {
  // Those that are known too have been tried.
  std::vector<Finding> untried = stored.shipped;
  std::erase_if(untried, [&](const Finding &one) {
    const Finding *tried = stored.find(one.id);
    return tried && stored.known.contains(one.id) &&
           tried->cause == one.cause && tried->joined == one.joined;
  });
  const Finding *same = matcher.findIn(untried, Matcher::Known);
  if (!same)
    return nullptr;
  finding.shipped = same->id;
  finding.upstream = same->upstream;
  if (same->culprit == finding.culprit &&
      same->mlirVersion == finding.mlirVersion)
    finding.source = same->source;
  for (const Finding &old :
       llvm::concat<const Finding>(stored.recent, stored.earlier))
    if (old.shipped == same->id)
      return &old;
  return nullptr;
}

/// Gives a finding with a new cause an id that no other has.
static void chooseId(Finding &finding, const Diagnosis &diagnosis,
                     const StoredFindings &stored) {
  auto isTaken = [&](StringRef id) {
    return stored.find(id) || stored.known.contains(id) ||
           (!stored.known.findFixed(id) &&
            llvm::any_of(stored.shipped, [&](const Finding &other) {
              return other.id != finding.shipped &&
                     llvm::is_contained(other.ids(), id);
            }));
  };
  for (int attempt = 1; isTaken(finding.id); ++attempt)
    finding.id = idOf(diagnosis, finding.traits, attempt);
}

/// Gives `finding` the id and the history of `old`.
static void renew(Finding &finding, const Finding &old) {
  finding.addPassesOf(old);
  finding.unfinished &= old.unfinished;
  std::tie(finding.id, finding.joined, finding.hits, finding.seconds,
           finding.reduceSeconds, finding.seen, finding.shipped,
           finding.upstream) =
      std::tie(old.id, old.joined, old.hits, old.seconds, old.reduceSeconds,
               old.seen, old.shipped, old.upstream);
}

Triaged triage(SandboxedOracle &sandbox, const JudgedCase &failure,
               const StoredFindings &stored, const TriageOptions &options) {
  JudgedCase original = failure;
  original.text.options.verifyLowering = true;
  original.text.setup.jitOptLevel = failure.diagnosis.judgement.jitOptLevel;
  // Only a hang that is to be saved gets the full time, in its saved form.
  bool isHang = failure.diagnosis.judgement.verdict == Verdict::Hang;
  Diagnosis confirmed =
      diagnoseAfresh(sandbox, original.text,
                     fullPassTime / (isHang && options.writesFiles ? 5 : 1));
  bool repeats = isFinding(confirmed.judgement.verdict);
  // Time limits are short in a campaign, and then the doubt was all ours.
  const Triaged onlySlow{
      .whyDropped = "it ran into a time limit, and then did not again"};
  if (!repeats &&
      (isHang || failure.diagnosis.judgement.symptom == Symptom::Timeout))
    return onlySlow;

  sandbox.setPassTime(briefPassTime);
  JudgedCase reduced = original;
  std::vector<std::string> otherPasses;
  absl::Duration start = monotonicTime();
  StockMlir stock(sandbox.oracle().toolchain, sandbox.namer);
  auto stockLacks = [&](const JudgedCase &one) { return stock.lacks(one); };
  ReduceOptions reducing{options.outOfTime, /*mayChangeVerdict=*/true};
  if (repeats) {
    original.diagnosis = std::move(confirmed);
    // A fault that the user's change brings in must not reduce to an old one.
    if (llvm::any_of(allOf(stored),
                     [&](const Finding &old) {
                       return old.pass == original.diagnosis.blame.pass;
                     }) &&
        stock.lacks(original))
      reducing.keeps = stockLacks;
    reduced = reduce(sandbox, original, reducing);
    if (std::optional<JudgedCase> shared =
            tryInSharedCode(sandbox, original, reduced)) {
      otherPasses.push_back(reduced.diagnosis.blame.pass);
      reduced = reduce(sandbox, *shared, reducing);
    }
    if (auto pass = findAlsoWrong(sandbox, original, reduced))
      otherPasses.push_back(*pass);
  }
  bool isMinimal = repeats && !options.outOfTime();

  Triaged triaged{FindingFiles{describe(sandbox, reduced, isMinimal)}};
  Finding &finding = triaged.files->finding;
  finding.reduceSeconds = absl::ToDoubleSeconds(monotonicTime() - start);
  finding.flaky = !repeats;
  finding.unfinished = repeats && !isMinimal;
  for (StringRef pass : otherPasses)
    finding.addOtherPass(pass);

  Matcher matcher(sandbox, &stock, reduced, finding);
  const Finding *same = matcher.findIn(stored.known.findings(), Matcher::Known);
  // An id with no reproducer behind it is all that there is to go by.
  if (same || (stored.known.isBare(finding.id) && !reducing.keeps)) {
    triaged.sameAs = same ? same->id : finding.id;
    return triaged;
  }
  same = matcher.findIn(stored.recent, Matcher::ThisRun);
  if (!same)
    same = matcher.findIn(stored.earlier, Matcher::EarlierRun);
  if (!same && options.writesFiles && !options.renews)
    same = matchThroughShipped(finding, matcher, stored);
  if (same) {
    triaged.sameAs = same->id;
    finding.shipped = same->shipped;
    finding.upstream = same->upstream;
    if (stored.find(finding.id) ||
        (same->site == finding.site && same->traits == finding.traits))
      finding.id = same->id;
    bool isJoin =
        finding.id != same->id && !llvm::is_contained(same->joined, finding.id);
    if (stored.known.contains(same->id) ||
        (!isJoin && !finding.improvesOn(*same) &&
         loadMark(same->folder).value_or(Mark()).state != State::Fixed))
      return triaged;
  } else if (!isMinimal && !reducing.keeps &&
             llvm::any_of(allOf(stored), [&](const Finding &old) {
               return old.site == finding.site &&
                      includes(reduced.diagnosis.blame.traits.empty()
                                   ? finding.traits
                                   : reduced.diagnosis.blame.traits,
                               old.traits);
             })) {
    return {.whyDropped = "it looks like a stored finding, but could not be "
                          "reduced to tell"};
  } else if (const Finding *old = options.renews) {
    renew(finding, *old);
  } else if (options.writesFiles) {
    chooseId(finding, reduced.diagnosis, stored);
  }
  if (options.writesFiles)
    writeFiles(sandbox, reduced, original, *triaged.files);
  if (finding.verdict == Verdict::Hang && finding.flaky)
    return onlySlow;
  return triaged;
}

std::optional<std::string> findKnown(SandboxedOracle &sandbox,
                                     const JudgedCase &failure,
                                     const KnownFindings &known) {
  if (known.empty())
    return std::nullopt;
  absl::Duration end = monotonicTime() + reductionTime;
  std::string id = triage(sandbox, takeOutInput(sandbox, failure), {known},
                          {[&] { return monotonicTime() > end; },
                           /*writesFiles=*/false})
                       .sameAs;
  sandbox.setPassTime(fullPassTime);
  return id.empty() ? std::nullopt : std::optional(id);
}

} // namespace passfuzz
