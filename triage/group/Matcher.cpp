//===- Matcher.cpp - Whether a stored finding has a cause -----------------===//

#include "triage/group/Matcher.h"

#include "support/Files.h"
#include "triage/group/Describe.h"
#include "triage/reduce/Bake.h"

namespace passfuzz {

SandboxedOracle *StockMlir::sandbox() {
  if (!toolchain && (underTest.hasPlugins() || !underTest.optTool.empty())) {
    toolchain.emplace();
    // A plugin is in this process too.
    if (!underTest.hasPlugins() ||
        toolchain->useOptTool(joinPath(stockToolFolder(), "mlir-opt")).ok())
      oracle.emplace(*toolchain, namer).setPassTime(briefPassTime);
  }
  return oracle ? &*oracle : nullptr;
}

/// Whether `now` is the failure that had `verdict` and `outcome`.
static bool failsAs(const Diagnosis &now, Verdict verdict, StringRef outcome) {
  return isSameKind(verdict, now.judgement.verdict) &&
         (outcome.empty() || now.blame.outcome.empty() ||
          outcome == now.blame.outcome);
}

bool StockMlir::lacks(const JudgedCase &failure) {
  const auto &[judgement, blame, frames, tags] = failure.diagnosis;
  // A wild read may kill one build and spare another, and its frame says more.
  if (blame.culprit.kind == Culprit::Function || !sandbox() ||
      !failure.text.setup.lowerings.empty() ||
      !oracle->hasPasses(failure.text.setup.pipeline))
    return false;
  CaseText text = failure.text;
  if (isWrongCode(judgement.verdict) && !judgement.input.empty())
    text.input = judgement.input;
  Diagnosis there = oracle->diagnose(text);
  return isJudged(there.judgement.verdict) &&
         !failsAs(there, judgement.verdict, blame.outcome);
}

bool StockMlir::lacks(StringRef file, const Diagnosis &failure) {
  std::optional<CaseText> text =
      sandbox() ? oracle->readCase(file) : std::nullopt;
  return text && lacks({*text, failure});
}

bool pointsToNewFault(const Finding &finding, const Finding &stored) {
  // Two reductions of one fault differ by an op or two.
  bool isFarSimpler = !stored.unfinished && 2 * finding.ops <= stored.ops &&
                      finding.ops + 2 <= stored.ops;
  bool needsLess =
      !stored.unfinished && !includes(finding.conditions, stored.conditions);
  return isFarSimpler || needsLess ||
         llvm::any_of(stored.tags, [&](StringRef tag) {
           return !llvm::is_contained(finding.tags, tag);
         });
}

/// A reproducer of `stored` as it fares now, if it can be judged. `name` is
/// that of its file.
static std::optional<JudgedCase> replay(SandboxedOracle &sandbox,
                                        const Finding &stored,
                                        StringRef name = "repro") {
  absl::StatusOr<std::string> file = readFile(reproducerPath(stored, name));
  std::optional<CaseText> text =
      file.ok() ? sandbox.readCase(*file) : std::nullopt;
  if (!text)
    return std::nullopt;
  // It is tiny, and may spin.
  text->options.runTime = absl::Milliseconds(200);
  // To compile it takes far longer, and mostly adds nothing to its cause.
  text->options.onlyInterprets = true;
  Diagnosis diagnosis = sandbox.diagnose(*text);
  if (diagnosis.judgement.verdict != stored.verdict ||
      !diagnosis.judgement.input.empty()) {
    text->options.onlyInterprets = false;
    diagnosis = sandbox.diagnose(*text);
  }
  if (!isJudged(diagnosis.judgement.verdict))
    return std::nullopt;
  return JudgedCase{std::move(*text), std::move(diagnosis)};
}

static bool failsAsRecorded(const Finding &stored, const JudgedCase &now) {
  return failsAs(now.diagnosis, stored.verdict,
                 stored.cause ? StringRef(stored.cause->outcome) : "");
}

/// Whether two passes that fail on one program do so in the same code. Like
/// results may be chance, so it takes the same culprit or the very same output.
/// Two hangs on one small program are no chance.
static bool shareCode(const Diagnosis &a, const Diagnosis &b) {
  if ((a.judgement.verdict == Verdict::Hang &&
       b.judgement.verdict == Verdict::Hang) ||
      (a.blame.culprit.namesCode() &&
       a.blame.culprit.key() == b.blame.culprit.key()))
    return true;
  return isWrongCode(a.judgement.verdict)
             ? !a.blame.after.empty() && a.blame.after == b.blame.after
             : a.blame.rule.kind == Culprit::VerifierRule &&
                   a.judgement.complaint == b.judgement.complaint;
}

/// Whether the passes of `other` fail on `program` with `otherCause`, and as
/// its own passes do.
bool Matcher::failsLike(const JudgedCase &program, const JudgedCase &other,
                        const Cause &otherCause) {
  JudgedCase swapped{program.text};
  swapped.text.setup.pipeline = other.text.setup.pipeline;
  swapped.diagnosis = sandbox.diagnose(swapped.text);
  return isFinding(swapped.diagnosis.judgement.verdict) &&
         shareCode(program.diagnosis, swapped.diagnosis) &&
         isSameCause(*describe(sandbox, swapped).cause, otherCause);
}

/// Tries the case in stock MLIR, unless that is what is under test.
void Matcher::askStock() {
  SandboxedOracle *there = stock && !stockLacksIt ? stock->sandbox() : nullptr;
  if (!there)
    return;
  stockLacksIt = stock->lacks(reduced);
  // In process, blame names the culprits as most stored findings do.
  if (!*stockLacksIt && !there->oracle().passes().outsideTool())
    if (JudgedCase same{reduced.text, there->diagnose(reduced.text)};
        isSameKind(finding.verdict, same.diagnosis.judgement.verdict))
      inStock = std::make_unique<Matcher>(*there, nullptr, same,
                                          describe(*there, same));
}

/// A finding that stock MLIR has covers only cases that fail there too. Nothing
/// if that does not decide.
std::optional<bool> Matcher::matchesInStock(const Finding &stored,
                                            Origin origin) {
  askStock();
  if (!stockHasDecided())
    return std::nullopt;
  std::optional<JudgedCase> saved = replay(*stock->sandbox(), stored);
  if (!saved || !failsAsRecorded(stored, *saved))
    return std::nullopt;
  return inStock && inStock->matches(stored, origin);
}

/// `saved` is a reproducer of `stored` that still fails.
bool Matcher::matchesReproducer(const JudgedCase &saved, const Finding &stored,
                                bool isStrict, bool wasSame) {
  JudgedCase theirs = takeOutInput(sandbox, saved);
  Finding now = describe(sandbox, theirs);
  now.ops = std::min(now.ops, stored.ops);
  now.unfinished = stored.unfinished;
  if (isStrict && pointsToNewFault(finding, now))
    return false;
  return wasSame || isSameCause(*finding.cause, *now.cause) ||
         (finding.pass != now.pass &&
          (failsLike(reduced, theirs, *now.cause) ||
           failsLike(theirs, reduced, *finding.cause)));
}

bool Matcher::matches(const Finding &stored, Origin origin) {
  // To match a fixed finding hides nothing: it comes back as a regression.
  bool couldHide = origin != ThisRun && stored.mark.state != State::Fixed,
       isStrict = couldHide && (origin == Known || !stored.mark.isOpen()),
       wasSame = stored.cause ? isSameCause(*finding.cause, *stored.cause)
                              : stored.id == finding.id;
  if (wasSame && !couldHide)
    return true;
  if (couldHide)
    if (std::optional<bool> decided = matchesInStock(stored, origin))
      return *decided;

  auto fails = [](const std::optional<JudgedCase> &saved) {
    return saved && isFinding(saved->diagnosis.judgement.verdict);
  };
  std::optional<JudgedCase> saved = replay(sandbox, stored);
  if (saved && couldHide && !stored.flaky && !failsAsRecorded(stored, *saved))
    return false;
  if (fails(saved) ? matchesReproducer(*saved, stored, isStrict, wasSame)
                   : wasSame)
    return true;
  return llvm::any_of(stored.ids(), [&](StringRef id) {
    saved = replay(sandbox, stored, id);
    return fails(saved) && matchesReproducer(*saved, stored, isStrict);
  });
}

/// This only orders the experiments, and spares those that are sure to fail.
Matcher::Likeness Matcher::likenessOf(const Finding &stored) const {
  if (llvm::is_contained(stored.ids(), finding.id))
    return SameId;
  if (stored.cause && isSameCause(*finding.cause, *stored.cause))
    return SameCause;
  // To replay a hang takes its whole time limit.
  if (stored.verdict == Verdict::Hang && finding.verdict != Verdict::Hang)
    return Unlike;
  const Culprit &culprit = reduced.diagnosis.blame.culprit;
  bool hasSameCulprit =
      (culprit.namesCode() || culprit.kind == Culprit::VerifierRule) &&
      stored.culprit == finding.culprit;
  // Of a joined reproducer only the id is stored, which a name would decide.
  bool mayBeJoined = !stored.joined.empty() &&
                     (!culprit.namesCode() || !finding.cause->rule.empty()) &&
                     (stored.pass == finding.pass ||
                      llvm::is_contained(stored.otherPasses, finding.pass));
  // A tool names culprits otherwise, and an old finding has no cause stored.
  bool mayReadOtherwise = !stored.cause || (isInTool() && !stockHasDecided());
  auto withoutFloat = [](Traits traits) {
    llvm::erase(traits, "float");
    return traits;
  };
  bool looksAlike =
      isSameKind(stored.verdict, finding.verdict) &&
      (withoutFloat(stored.traits) == withoutFloat(finding.traits) ||
       (mayReadOtherwise && stored.pass == finding.pass));
  return hasSameCulprit || mayBeJoined || looksAlike ? Similar : Unlike;
}

const Finding *Matcher::findIn(ArrayRef<Finding> stored, Origin origin) {
  if (isInTool() && !stored.empty())
    askStock();
  auto likenesses = llvm::map_to_vector(stored, [&](const Finding &one) {
    return std::max(likenessOf(one),
                    inStock ? inStock->likenessOf(one) : Unlike);
  });
  for (Likeness wanted : {SameId, SameCause, Similar})
    for (auto [candidate, likeness] : llvm::zip_equal(stored, likenesses))
      if (likeness == wanted && matches(candidate, origin))
        return &candidate;
  return nullptr;
}

} // namespace passfuzz
