//===- Matcher.cpp - Whether a stored finding has a cause -----------------===//

#include "triage/group/Matcher.h"

#include "support/Files.h"
#include "triage/group/Describe.h"
#include "triage/reduce/Bake.h"

namespace passfuzz {

struct Matcher::BuiltIn {
  explicit BuiltIn(StackNamer &namer) : sandbox(toolchain, namer) {}

  Toolchain toolchain;
  SandboxedOracle sandbox;
  /// Nothing if the case does not fail alike there.
  std::optional<Matcher> matcher;
};

Matcher::Matcher(SandboxedOracle &sandbox, JudgedCase reduced, Finding finding)
    : sandbox(sandbox), reduced(std::move(reduced)),
      finding(std::move(finding)) {}

Matcher::~Matcher() = default;

bool pointsToNewFault(const Finding &finding, const Finding &stored) {
  // Two reductions of one fault differ by an op or two.
  bool isFarSimpler = !stored.unfinished && 2 * finding.ops <= stored.ops &&
                      finding.ops + 2 <= stored.ops;
  return isFarSimpler || !includes(finding.cause->tags, stored.cause->tags);
}

/// The reproducer of `stored` as it fares now, if it can be judged.
static std::optional<JudgedCase> replay(SandboxedOracle &sandbox,
                                        const Finding &stored) {
  std::optional<CaseText> text = sandbox.readCase(
      readFile(joinPath(stored.folder, "repro.mlir")).value_or(""));
  if (stored.folder.empty() || !text)
    return std::nullopt;
  Diagnosis diagnosis = sandbox.diagnose(*text);
  if (!isJudged(diagnosis.judgement.verdict))
    return std::nullopt;
  return JudgedCase{std::move(*text), std::move(diagnosis)};
}

static bool failsAsRecorded(const Finding &stored, const Diagnosis &now) {
  return isSameKind(stored.verdict, now.judgement.verdict) &&
         (!stored.cause || stored.cause->outcome.empty() ||
          now.blame.outcome.empty() ||
          stored.cause->outcome == now.blame.outcome);
}

/// Whether two passes that fail on one program do so in the same code. Like
/// results may be chance, so it takes the same culprit or the very same output.
static bool shareCode(const Diagnosis &a, const Diagnosis &b) {
  if (a.blame.culprit.namesCode() &&
      a.blame.culprit.key() == b.blame.culprit.key())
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

/// A finding that passfuzz's own MLIR has covers only cases that fail there
/// too. Nothing if it is no such finding.
std::optional<bool> Matcher::matchesInBuiltIn(const Finding &stored,
                                              Origin origin) {
  if (!builtIn) {
    builtIn = std::make_unique<BuiltIn>(sandbox.namer);
    SandboxedOracle &own = builtIn->sandbox;
    own.setPassTime(briefPassTime);
    JudgedCase there{reduced.text, own.diagnose(reduced.text)};
    if (isSameKind(finding.verdict, there.diagnosis.judgement.verdict) &&
        there.diagnosis.blame.outcome == reduced.diagnosis.blame.outcome)
      builtIn->matcher.emplace(own, there, describe(own, there));
  }
  std::optional<JudgedCase> saved = replay(builtIn->sandbox, stored);
  if (!saved || !failsAsRecorded(stored, saved->diagnosis))
    return std::nullopt;
  return builtIn->matcher && builtIn->matcher->matches(stored, origin);
}

bool Matcher::matches(const Finding &stored, Origin origin) {
  // To match a fixed finding hides nothing: it comes back as a regression.
  bool couldHide = origin != ThisRun && stored.mark.state != State::Fixed;
  if (couldHide && sandbox.oracle().passes().outsideTool())
    if (std::optional<bool> decided = matchesInBuiltIn(stored, origin))
      return *decided;

  const Cause &cause = *finding.cause;
  bool wasSame = stored.cause ? isSameCause(cause, *stored.cause)
                              : stored.id == finding.id;
  if (wasSame && !couldHide)
    return true;
  std::optional<JudgedCase> saved = replay(sandbox, stored);
  if (saved && couldHide && !stored.flaky &&
      !failsAsRecorded(stored, saved->diagnosis))
    return false;
  if (!saved || !isFinding(saved->diagnosis.judgement.verdict))
    return wasSame;

  JudgedCase theirs = takeOutInput(sandbox, *saved);
  Finding now = describe(sandbox, theirs);
  now.ops = stored.ops;
  now.unfinished = stored.unfinished;
  if (couldHide && (origin == Known || !stored.mark.isOpen()) &&
      pointsToNewFault(finding, now))
    return false;
  return wasSame || isSameCause(cause, *now.cause) ||
         (finding.pass != now.pass && (failsLike(reduced, theirs, *now.cause) ||
                                       failsLike(theirs, reduced, cause)));
}

/// This only spares experiments that are sure to fail.
bool Matcher::isWorthTrying(const Finding &stored) const {
  auto withoutFloat = [](Traits traits) {
    llvm::erase(traits, "float");
    return traits;
  };
  if (reduced.diagnosis.blame.culprit.namesCode() &&
      stored.culprit == finding.culprit)
    return true;
  // A tool names culprits otherwise, and an old finding has no cause stored.
  bool mayReadOtherwise =
      !stored.cause || sandbox.oracle().passes().outsideTool();
  return isSameKind(stored.verdict, finding.verdict) &&
         (withoutFloat(stored.traits) == withoutFloat(finding.traits) ||
          (mayReadOtherwise && stored.pass == finding.pass));
}

const Finding *Matcher::findIn(ArrayRef<Finding> stored, Origin origin) {
  SmallVector<const Finding *> likely, others;
  for (const Finding &candidate : stored) {
    if (candidate.id == finding.id)
      likely.insert(likely.begin(), &candidate);
    else if (candidate.cause && isSameCause(*finding.cause, *candidate.cause))
      likely.push_back(&candidate);
    else if (isWorthTrying(candidate))
      others.push_back(&candidate);
  }
  for (const Finding *candidate : llvm::concat<const Finding *>(likely, others))
    if (matches(*candidate, origin))
      return candidate;
  return nullptr;
}

} // namespace passfuzz
