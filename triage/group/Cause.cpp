//===- Cause.cpp - What a reduced case shows ------------------------------===//

#include "triage/group/Cause.h"

#include "triage/store/StoredJson.h"

namespace passfuzz {

namespace json = llvm::json;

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

static bool oneIncludesOther(const Traits &a, const Traits &b) {
  return includes(a, b) || includes(b, a);
}

/// For causes with no culprit. Reduction cannot always take away the ops that
/// feed a fault, so those do not count where one op is seen to be at its heart:
/// the first that is rewritten, or one of the program's that becomes undefined.
static bool haveSameProgram(const Cause &a, const Cause &b) {
  if (a.op.empty() != b.op.empty())
    return false;
  if (a.traits == b.traits)
    return true;
  if (!a.op.empty())
    return a.op == b.op && includes(a.traits, {a.op}) &&
           includes(b.traits, {a.op}) && oneIncludesOther(a.traits, b.traits);
  return !a.rewritten.empty() && a.rewritten == b.rewritten &&
         oneIncludesOther(a.surroundings, b.surroundings);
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
    return name == otherName &&
           includes(a.traits, {"float"}) == includes(b.traits, {"float"});
  case Culprit::Pattern:
    return name == otherName ||
           (name.split('<').first == otherName.split('<').first &&
            !a.rule.empty() && a.rule == b.rule);
  case Culprit::VerifierRule:
    return a.rule == b.rule && a.op == b.op;
  default:
    return name == otherName;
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
    {Culprit::UncompiledOps, "uncompiled-ops"}};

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
static StringRef nameIn(const std::pair<T, StringLiteral> (&names)[N],
                        T value) {
  for (auto [known, name] : names)
    if (known == value)
      return name;
  return "other";
}

template <typename T, size_t N>
static bool parseIn(const std::pair<T, StringLiteral> (&names)[N],
                    StringRef text, T &value) {
  for (auto [known, name] : names)
    if (name == text)
      return value = known, true;
  return false;
}

json::Value toJSON(const Cause &c) {
  return json::Object{{"verdict", nameOf(c.verdict)},
                      {"pass", jsonText(c.pass)},
                      {"culprit_kind", nameIn(culpritNames, c.culprit.kind)},
                      {"culprit", jsonText(c.culprit.name)},
                      {"symptom", nameIn(symptomNames, c.symptom)},
                      {"op", jsonText(c.op)},
                      {"rule", jsonText(c.rule)},
                      {"traits", jsonTexts(c.traits)},
                      {"rewritten", jsonText(c.rewritten)},
                      {"surroundings", jsonTexts(c.surroundings)},
                      {"tags", jsonTexts(c.tags)},
                      {"outcome", jsonText(c.outcome)}};
}

std::optional<Cause> parseCause(const json::Value &value) {
  json::Path::Root root;
  json::ObjectMapper fields(value, root);
  Cause c;
  std::string verdict, kind, symptom;
  if (!fields || !fields.map("verdict", verdict) || !parseVerdict(verdict) ||
      !fields.map("pass", c.pass) || !fields.map("culprit_kind", kind) ||
      !parseIn(culpritNames, kind, c.culprit.kind) ||
      !fields.map("culprit", c.culprit.name) ||
      !fields.map("symptom", symptom) ||
      !parseIn(symptomNames, symptom, c.symptom) || !fields.map("op", c.op) ||
      !fields.map("rule", c.rule) || !fields.map("traits", c.traits) ||
      !fields.map("rewritten", c.rewritten) ||
      !fields.map("surroundings", c.surroundings) ||
      !fields.map("tags", c.tags) || !fields.map("outcome", c.outcome))
    return std::nullopt;
  c.verdict = *parseVerdict(verdict);
  return c;
}

} // namespace passfuzz
