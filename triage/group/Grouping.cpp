//===- Grouping.cpp - One id for one cause --------------------------------===//

#include "triage/group/Grouping.h"

#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"

namespace passfuzz {

std::string idOf(const Diagnosis &diagnosis, const Traits &traits) {
  const Blame &blame = diagnosis.blame;
  std::string name =
      blame.culprit.kind == Culprit::Fold ? blame.culprit.key() : blame.pass;
  std::ranges::replace_if(name, [](char c) { return !llvm::isAlnum(c); }, '-');
  Traits telling = distinguishingTraits({.verdict = diagnosis.judgement.verdict,
                                         .culprit = blame.culprit.key(),
                                         .traits = traits});
  return name + "-" +
         digest(diagnosis.site() + "\n" + llvm::join(telling, "\n"))
             .substr(0, 8);
}

Diagnosis byRuleAlone(Diagnosis diagnosis) {
  if (!diagnosis.blame.rule.isUnknown())
    diagnosis.blame.culprit = diagnosis.blame.rule;
  return diagnosis;
}

std::vector<std::string> possibleSites(const Diagnosis &diagnosis) {
  Diagnosis variant{
      {.verdict = diagnosis.judgement.verdict,
       .symptom = diagnosis.judgement.symptom},
      {diagnosis.blame.pass, diagnosis.blame.culprit, diagnosis.blame.rule}};
  std::vector<std::string> sites = {variant.site(),
                                    byRuleAlone(variant).site()};
  if (variant.blame.culprit.kind == Culprit::Pattern ||
      variant.blame.culprit.kind == Culprit::Function) {
    variant.blame.pass = sharedRewritesPass;
    sites.push_back(variant.site());
  }
  return sites;
}

bool mayShareCause(const Finding &stored, const Diagnosis &diagnosis) {
  StringRef op = diagnosis.blame.culprit.root, program = stored.before;
  if (op.empty() || program.empty())
    return true;
  for (size_t at = 0; (at = program.find(op, at)) != StringRef::npos;) {
    at += op.size();
    if (at == program.size() ||
        (!llvm::isAlnum(program[at]) && program[at] != '_'))
      return true;
  }
  return false;
}

bool resembles(const Finding &finding, const Finding &stored) {
  bool areWrongCode =
      isWrongCode(finding.verdict) && isWrongCode(stored.verdict);
  if (finding.culprit.empty())
    return areWrongCode &&
           (finding.pass == stored.pass ? stored.culprit.empty()
                                        : finding.traits == stored.traits);
  return finding.culprit == stored.culprit &&
         (areWrongCode || finding.verdict == stored.verdict);
}

} // namespace passfuzz
