//===- Cause.cpp - What a reduced case shows ------------------------------===//

#include "triage/group/Cause.h"

#include "triage/store/StoredJson.h"

namespace passfuzz {

/// Whether a wrong program also traps or spins is a matter of chance, and so is
/// whether broken IR ends the verifier.
static Symptom classOf(Symptom symptom) {
  return llvm::is_contained({Symptom::WrongValue, Symptom::Trap,
                             Symptom::Timeout, Symptom::Undefined,
                             Symptom::VerifierDies},
                            symptom)
             ? Symptom::None
             : symptom;
}

/// For causes with no culprit. Reduction cannot always take away the ops that
/// feed a fault, so those do not count where one op is seen to be at its heart:
/// one whose own rule is broken, or the first that is rewritten.
static bool haveSameProgram(const Cause &a, const Cause &b) {
  if (a.op.empty() != b.op.empty())
    return false;
  if (a.traits == b.traits)
    return true;
  if (!a.op.empty())
    return !a.rule.empty() && a.rule == b.rule &&
           (a.rewritten == b.rewritten ||
            (includes(a.traits, {a.op}) && includes(b.traits, {a.op})));
  return !a.rewritten.empty() && a.rewritten == b.rewritten &&
         (includes(a.surroundings, b.surroundings) ||
          includes(b.surroundings, a.surroundings));
}

bool isSameCause(const Cause &a, const Cause &b) {
  Culprit::Kind kind = a.culprit.kind;
  StringRef name = a.culprit.name, otherName = b.culprit.name;
  if (a.verdict != b.verdict || classOf(a.symptom) != classOf(b.symptom) ||
      kind != b.culprit.kind || a.pass != b.pass)
    return false;
  switch (kind) {
  case Culprit::Unknown:
    return haveSameProgram(a, b);
  case Culprit::Fold:
    return name == otherName && a.rule == b.rule &&
           a.surroundings == b.surroundings &&
           includes(a.traits, {"float"}) == includes(b.traits, {"float"});
  case Culprit::Pattern:
    return a.rule == b.rule &&
           (a.rule.empty()
                ? name == otherName
                : name.split('<').first == otherName.split('<').first);
  case Culprit::VerifierRule:
    return a.rule == b.rule && a.op == b.op;
  default:
    return name == otherName && a.rule == b.rule;
  }
}

constexpr std::pair<Culprit::Kind, StringLiteral> culpritNames[] = {
    {Culprit::Unknown, "unknown"},
    {Culprit::Pattern, "pattern"},
    {Culprit::UnnamedPattern, "unnamed-pattern"},
    {Culprit::Fold, "fold"},
    {Culprit::Function, "function"},
    {Culprit::Signal, "signal"},
    {Culprit::Exit, "exit"},
    {Culprit::VerifierRule, "rule"},
    {Culprit::DanglingUse, "dangling-use"},
    {Culprit::Promise, "promise"},
    {Culprit::UncompiledOps, "uncompiled-ops"},
    {Culprit::Claim, "claim"}};

constexpr std::pair<Symptom, StringLiteral> symptomNames[] = {
    {Symptom::None, "none"},
    {Symptom::WrongValue, "wrong-value"},
    {Symptom::Trap, "trap"},
    {Symptom::Timeout, "timeout"},
    {Symptom::Undefined, "undefined"},
    {Symptom::Leak, "leak"},
    {Symptom::VerifierDies, "verifier-dies"},
    {Symptom::LostFunction, "lost-function"},
    {Symptom::UnresolvedCast, "unresolved-cast"}};

template <typename T, size_t N>
static void mapName(JsonFields &fields, StringLiteral key, T &value,
                    const std::pair<T, StringLiteral> (&names)[N]) {
  using Entry = std::pair<T, StringLiteral>;
  const Entry *entry = std::ranges::find(names, value, &Entry::first);
  std::string name = entry == names + N ? "other" : entry->second.str();
  fields.required(key, name);
  entry = std::ranges::find(names, StringRef(name), &Entry::second);
  if (entry == names + N)
    return fields.fail("unknown " + key);
  value = entry->first;
}

void mapFields(JsonFields &fields, Cause &cause) {
  fields.named("verdict", cause.verdict, parseVerdict);
  fields.required("pass", cause.pass);
  mapName(fields, "culprit_kind", cause.culprit.kind, culpritNames);
  fields.required("culprit", cause.culprit.name);
  mapName(fields, "symptom", cause.symptom, symptomNames);
  fields.required("op", cause.op);
  fields.required("rule", cause.rule);
  fields.required("traits", cause.traits);
  fields.required("rewritten", cause.rewritten);
  fields.required("surroundings", cause.surroundings);
  fields.required("outcome", cause.outcome);
}

} // namespace passfuzz
