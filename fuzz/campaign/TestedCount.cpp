//===- TestedCount.cpp - How many cases tested the passes -----------------===//

#include "fuzz/campaign/TestedCount.h"

#include "oracle/verdict/Checked.h"

namespace passfuzz {

bool TestedCount::add(const Judgement &judgement, bool acted) {
  ++cases;
  claims += judgement.claims;
  llvm::append_range(exemptions, judgement.exemptions);
  std::optional<std::string> why = whyNotChecked(judgement);
  if (why && acted)
    (judgement.verdict == Verdict::Undefined ? undefined : unjudged).add(*why);
  else if (why && judgement.verdict != Verdict::Agree)
    refused.add(*why);
  tested += acted && !why;
  return acted && !why;
}

void TestedCount::addUnjudged(StringRef why) {
  --tested;
  unjudged.add(why);
}

TestedCount &TestedCount::operator+=(const TestedCount &other) {
  cases += other.cases;
  tested += other.tested;
  claims += other.claims;
  unjudged += other.unjudged;
  undefined += other.undefined;
  refused += other.refused;
  return *this;
}

std::optional<std::string> TestedCount::whyUntested(StringRef programs) const {
  auto commonestOf = [&](const Reasons &reasons) {
    Reasons::Entry first = reasons.commonest(1).front();
    return formatv("; in {0} of {1} cases, {2}", first.count, cases, first.text)
        .str();
  };
  if (tested > 0 && tested >= unjudged.total())
    return std::nullopt;
  if (tested > 0)
    return formatv(
        "a changed {0} mostly gets no verdict: {1} of {2} did not{3}", programs,
        unjudged.total(), tested + unjudged.total(), commonestOf(unjudged));
  if (unjudged.total() + undefined.total() > 0)
    return formatv("no {0} that the pass changed could be checked{1}", programs,
                   commonestOf(unjudged.total() ? unjudged : undefined));
  return formatv("the pass changed no {0}{1}", programs,
                 2 * refused.total() > cases
                     ? commonestOf(refused)
                     : ": try --stage, or --seeds with programs that it acts "
                       "on");
}

} // namespace passfuzz
