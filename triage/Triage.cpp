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

static std::string idOf(const Finding &finding, const Culprit &culprit) {
  std::string pass =
      culprit.kind == Culprit::Fold ? culprit.key() : finding.pass;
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
  const Judgement &judgement = reduced.diagnosis.judgement;
  const Setup &setup = reduced.text.setup;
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
  const auto &[caseText, diagnosis] = reduced;
  OwningModule module = loadModule(caseText, oracle.context()).value();
  Finding finding{.verdict = diagnosis.judgement.verdict,
                  .evidence = diagnosis.judgement.evidence,
                  .pass = diagnosis.blame.pass,
                  .culprit = diagnosis.blame.culprit.key(),
                  .site = diagnosis.site(),
                  .traits = essenceOf(*module),
                  .reason = diagnosis.judgement.reason,
                  .pipeline = printPipeline(caseText.setup.pipeline),
                  .mlirVersion = oracle.toolchain.version,
                  .before = diagnosis.blame.before.empty()
                                ? printModule(*module)
                                : diagnosis.blame.before,
                  .after = diagnosis.blame.after,
                  .ops = countOps(*module)};
  finding.id = idOf(finding, diagnosis.blame.culprit);
  finding.title = titleOf(finding, diagnosis.judgement);
  return finding;
}

/// Whether stock tools show the fault each time; nothing if they are not
/// installed.
static std::optional<bool> stockToolsShow(const FindingFiles &files,
                                          int times) {
  ScratchFolder folder;
  if (!llvm::sys::fs::can_execute(joinPath(stockToolFolder(), "mlir-runner")) ||
      !writeFile(folder / "repro.mlir", files.repro).ok() ||
      !writeFile(folder / "repro.sh", files.script).ok())
    return std::nullopt;
  return llvm::all_of(llvm::seq(times), [&](int) {
    return runCommand({"bash", folder / "repro.sh"}, "", absl::Seconds(90))
               .status == 1;
  });
}

static Diagnosis diagnoseAfresh(SandboxedOracle &sandbox, CaseText caseText) {
  sandbox.restart();
  sandbox.setPassTime(fullPassTime);
  caseText.screen = false;
  caseText.options.runTime = absl::Milliseconds(500);
  return sandbox.diagnose(caseText);
}

Triaged triage(SandboxedOracle &sandbox, const JudgedCase &failure,
               function_ref<bool()> outOfTime,
               function_ref<bool(const Finding &)> isWanted) {
  JudgedCase original = failure;
  original.text.options.verifyLowering = true;
  if (int level = failure.diagnosis.judgement.jitOptLevel)
    original.text.setup.jitOptLevel = level;
  Diagnosis confirmed = diagnoseAfresh(sandbox, original.text);
  bool repeats = isFinding(confirmed.judgement.verdict);
  // Time limits are short in a campaign, and then the doubt was all ours.
  if (!repeats && (failure.diagnosis.judgement.verdict == Verdict::Hang ||
                   failure.diagnosis.judgement.symptom == Symptom::Timeout))
    return {};

  Triaged triaged;
  JudgedCase reduced = original;
  absl::Duration start = monotonicTime();
  if (repeats) {
    original.diagnosis = std::move(confirmed);
    sandbox.setPassTime(briefPassTime);
    reduced = reduce(sandbox, original, {outOfTime, /*mayChangeVerdict=*/true});
    triaged.cutShort = outOfTime();
  }
  Oracle &oracle = sandbox.oracle();
  FindingFiles &files =
      triaged.files.emplace(FindingFiles{describe(reduced, oracle)});
  Finding &finding = files.finding;
  finding.reduceSeconds = absl::ToDoubleSeconds(monotonicTime() - start);
  finding.flaky = !repeats;
  finding.tags = tagsOf(sandbox.oracle().toolchain.registry, finding, reduced,
                        /*isMinimal=*/repeats && !triaged.cutShort);
  if (!isWanted(finding))
    return triaged;

  JudgedCase baked =
      bakeInput(reduced, oracle.context(), [&](const CaseText &caseText) {
        return diagnoseAfresh(sandbox, caseText);
      });
  if (!isFinding(baked.diagnosis.judgement.verdict)) {
    if (finding.verdict == Verdict::Hang) // Reduced to merely slow.
      baked.text = original.text;
    finding.flaky = finding.verdict != Verdict::Hang;
    baked.diagnosis = reduced.diagnosis;
  }
  Script script = writeScript(baked, oracle);
  files.repro = printCase(baked.text, oracle.context());
  files.original = printCase(original.text, oracle.context());
  files.script = script.text;
  // Wild memory may happen to hold the right value, or to be mapped.
  bool mayVary = baked.diagnosis.judgement.becameUndefined() ||
                 finding.verdict == Verdict::Crash ||
                 finding.verdict == Verdict::InvalidIR;
  if (std::optional<bool> shows = stockToolsShow(files, mayVary ? 3 : 1))
    finding.evidence = *shows ? Evidence::Jit : Evidence::Reference;
  if (baked.diagnosis.judgement.verdict == finding.verdict)
    finding.reason = baked.diagnosis.judgement.reason;
  files.report = writeBugReport(finding, baked, script);
  return triaged;
}

} // namespace passfuzz
