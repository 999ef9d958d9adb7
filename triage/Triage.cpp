//===- Triage.cpp - From a failing case to a finding's folder -------------===//

#include "triage/Triage.h"

#include "mutators/Shrink.h"
#include "passfuzz/Catalogue.h"
#include "support/Context.h"
#include "support/Files.h"
#include "triage/Bake.h"
#include "triage/BugReport.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace passfuzz {

/// A pass is hung after the first; reduction makes do with the second.
constexpr absl::Duration fullPassTime = absl::Seconds(10),
                         briefPassTime = absl::Milliseconds(500);

static std::string idOf(const Finding &finding) {
  std::string pass = Blame{.culprit = finding.culprit}.isFold()
                         ? finding.culprit
                         : finding.pass;
  std::ranges::replace_if(pass, [](char c) { return !llvm::isAlnum(c); }, '-');
  return pass + "-" +
         digest(finding.site + "\n" +
                llvm::join(distinguishingTraits(finding), "\n"))
             .substr(0, 8);
}

static std::vector<std::string> tagsOf(const Registry &registry,
                                       const Finding &finding,
                                       const JudgedCase &reduced,
                                       bool isMinimal) {
  const Judgement &judgement = reduced.answer.judgement;
  const Setup &setup = reduced.question.setup;
  std::vector<std::string> tags;
  if (judgement.outsideSpec)
    tags.push_back("outside the spec: MLIR accepts element types here that the "
                   "TOSA specification does not list");
  if (!isWrongCode(finding.verdict)) {
    if (isMinimal &&
        (setup.stage != Stage::Source || setup.pipeline.size() > 1))
      tags.push_back("earlier passes: it does not show on the blamed pass's "
                     "input alone, so one of them may be at fault");
    return tags;
  }
  if (!judgement.checked)
    tags.push_back("unchecked: the interpreter lacks an op, so the program may "
                   "be undefined");
  if (includes(finding.traits, {"view"}) &&
      StringRef(finding.pass).contains("affine"))
    tags.push_back("aliasing views: the pass may assume that different memref "
                   "values do not alias");
  if (includes(finding.traits, {"partial write"}))
    tags.push_back("partial write: the pass may assume that a linalg.generic "
                   "writes all of its output");
  if (const PassEntry *entry = findPass(registry, finding.pass);
      entry && !entry->dispute.empty())
    tags.push_back(entry->dispute.str());
  return tags;
}

static Finding describe(const JudgedCase &reduced, Oracle &oracle) {
  const auto &[question, answer] = reduced;
  OwningModule module = loadForQuestion(question, oracle.context()).value();
  Finding finding{.verdict = answer.judgement.verdict,
                  .evidence = answer.judgement.evidence,
                  .pass = answer.blame.pass,
                  .culprit = answer.blame.culprit,
                  .site = answer.site(),
                  .traits = essenceOf(*module),
                  .reason = answer.judgement.reason,
                  .pipeline = printPipeline(question.setup.pipeline),
                  .mlirVersion = oracle.toolchain.version,
                  .before = answer.blame.before.empty() ? printModule(*module)
                                                        : answer.blame.before,
                  .after = answer.blame.after,
                  .ops = countOps(*module)};
  finding.id = idOf(finding);
  finding.title = titleOf(finding, answer.judgement);
  return finding;
}

/// Whether stock tools show the fault each time; nothing if they are not
/// installed.
static std::optional<bool> stockToolsShow(const FindingFiles &dossier,
                                          int times) {
  ScratchFolder folder;
  if (!llvm::sys::fs::can_execute(joinPath(stockToolFolder(), "mlir-runner")) ||
      !writeFile(folder / "repro.mlir", dossier.repro).ok() ||
      !writeFile(folder / "repro.sh", dossier.script).ok())
    return std::nullopt;
  return llvm::all_of(llvm::seq(times), [&](int) {
    return runCommand({"bash", folder / "repro.sh"}, "", absl::Seconds(90))
               .status == 1;
  });
}

static Diagnosis askAfresh(SandboxedOracle &examiner, CaseText question) {
  examiner.restart();
  examiner.setPassTime(fullPassTime);
  question.screen = false;
  question.rigor.runTime = absl::Milliseconds(500);
  return examiner.ask(question);
}

Triaged triage(SandboxedOracle &examiner, const JudgedCase &sighting,
               function_ref<bool()> outOfTime,
               function_ref<bool(const Finding &)> isWanted) {
  JudgedCase original = sighting;
  original.question.rigor.verifyLowering = true;
  Diagnosis confirmed = askAfresh(examiner, original.question);
  bool repeats = isFinding(confirmed.judgement.verdict);
  // Time limits are short in a campaign, and then the doubt was all ours.
  if (!repeats &&
      (sighting.answer.judgement.verdict == Verdict::Hang ||
       StringRef(sighting.answer.judgement.reason).ends_with("does not end")))
    return {};

  Triaged triaged;
  JudgedCase reduced = original;
  absl::Duration start = monotonicTime();
  if (repeats) {
    original.answer = std::move(confirmed);
    examiner.setPassTime(briefPassTime);
    reduced =
        reduce(examiner, original, {outOfTime, /*mayChangeVerdict=*/true});
    triaged.cutShort = outOfTime();
  }
  Oracle &oracle = examiner.oracle();
  FindingFiles &dossier =
      triaged.dossier.emplace(FindingFiles{describe(reduced, oracle)});
  Finding &finding = dossier.finding;
  finding.reduceSeconds = absl::ToDoubleSeconds(monotonicTime() - start);
  finding.flaky = !repeats;
  finding.tags = tagsOf(examiner.oracle().toolchain.registry, finding, reduced,
                        /*isMinimal=*/repeats && !triaged.cutShort);
  if (!isWanted(finding))
    return triaged;

  JudgedCase baked =
      bakeInput(reduced, oracle.context(), [&](const CaseText &question) {
        return askAfresh(examiner, question);
      });
  if (!isFinding(baked.answer.judgement.verdict)) {
    if (finding.verdict == Verdict::Hang) // Reduced to merely slow.
      baked.question = original.question;
    finding.flaky = finding.verdict != Verdict::Hang;
    baked.answer = reduced.answer;
  }
  Script script = writeScript(baked, oracle);
  dossier.repro = printCase(baked.question, oracle.context());
  dossier.original = printCase(original.question, oracle.context());
  dossier.script = script.text;
  // Wild memory may happen to hold the right value, or to be mapped.
  bool mayVary = baked.answer.judgement.becameUndefined ||
                 finding.verdict == Verdict::Crash ||
                 finding.verdict == Verdict::InvalidIR;
  if (std::optional<bool> shows = stockToolsShow(dossier, mayVary ? 3 : 1))
    finding.evidence = *shows ? Evidence::Jit : Evidence::Reference;
  if (baked.answer.judgement.verdict == finding.verdict)
    finding.reason = baked.answer.judgement.reason;
  dossier.report = writeBugReport(finding, baked, script);
  return triaged;
}

} // namespace passfuzz
