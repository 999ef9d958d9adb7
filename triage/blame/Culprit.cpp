//===- Culprit.cpp - The part of a pass that is at fault ------------------===//

#include "triage/blame/Culprit.h"

#include "absl/strings/str_replace.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace passfuzz {

std::string Culprit::key() const {
  switch (kind) {
  case Unknown:
  case Function:
  case VerifierRule:
  case Claim:
    return name;
  case Pattern:
    return "pattern " + name;
  case UnnamedPattern:
    return "pattern for " + name;
  case Fold:
    return "fold of " + name;
  case Signal:
    return "dies of " + name;
  case Exit:
    return "exits with status " + name;
  case DanglingUse:
    return "a value is used where it does not exist";
  case Promise:
    return "wrong " + name;
  case UncompiledOps:
    return "ops that the lowering does not take";
  }
  llvm_unreachable("unknown culprit");
}

std::string Culprit::describe() const {
  return kind == UnnamedPattern ? "a " + key()
         : kind == Exit         ? "exit status " + name
         : kind == Signal       ? name
                                : key();
}

std::string Culprit::wordsOfRule() const {
  std::string words = key();
  absl::StrReplaceAll({{"'" + root + "' op ", ""}, {"variadic of ", ""}},
                      &words);
  return words;
}

Culprit Culprit::ofComplaint(StringRef complaint) {
  // What the verifier makes of a dangling use is a matter of chance.
  static const llvm::Regex dangling("does not dominate|null operand|defined "
                                    "outside the region|uninitialized");
  if (dangling.match(complaint))
    return {DanglingUse};

  // The op, and the words of the rule up to the first of its particulars.
  auto [op, rule] = complaint.split(" op ");
  std::string general = rule.empty() ? "" : (op + " op ").str();
  if (rule.empty())
    std::swap(op, rule);
  for (char c :
       rule.take_until([](char c) { return StringRef("'\"(:<[").contains(c); }))
    if (!llvm::isDigit(c) && c != '#' &&
        !(c == ' ' && StringRef(general).ends_with(" ")))
      general += c;
  return {VerifierRule,
          StringRef(general).split(" but ").first.rtrim(" ,").str(),
          op.trim('\'').str()};
}

} // namespace passfuzz
