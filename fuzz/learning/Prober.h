//===- Prober.h - Asking a dialect's own code what it accepts ---*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_LEARNING_PROBER_H
#define PASSFUZZ_FUZZ_LEARNING_PROBER_H

#include "generators/learned/Model.h"
#include "oracle/Oracle.h"

namespace passfuzz {

/// One question to the dialect.
struct DialectProbe {
  enum Kind : uint8_t {
    /// Cut `text`, a section of the file `name`, into fragments.
    Read,
    /// Try `fragment` as it is.
    Check,
    /// Try it after one variation.
    Vary,
    /// Try it with `text` for the attribute `name` of its op.
    Set,
    /// Name the attributes that its op may have.
    ListAttributes,
    /// Name the ops of the dialect `name`.
    ListOps,
    /// Run the passes on it.
    RunPasses,
    /// Write a program, try it and run the passes on it.
    Sample,
  };
  Kind kind;
  learned::Fragment fragment;
  std::string name, text;
  uint64_t seed = 0;
};

struct ProbeResult {
  /// How far a program got.
  enum Reach : uint8_t { Nothing, Refused, Verifies, Lowers, Runs };
  Reach reach = Nothing;
  /// Why it got no further, and what the user can do if that is particular.
  std::string complaint, advice;
  /// It takes too long to lower or to run.
  bool isTooCostly = false;
  /// It verifies only because its result type was changed too.
  bool wasRepaired = false;
  /// The passes changed it.
  bool changed = false;
  /// What was read, or the one that was tried if it verifies.
  std::vector<learned::Fragment> fragments;
  /// What was listed, or the risks of a variation.
  std::vector<std::string> names;
  /// The small programs into which the large functions that were read are cut.
  std::vector<std::string> pieces;
  /// What the program that was read does.
  std::vector<learned::Fact> facts;
};

inline auto fieldsOf(DialectProbe &p) {
  return std::tie(p.kind, p.fragment, p.name, p.text, p.seed);
}
inline auto fieldsOf(ProbeResult &r) {
  return std::tie(r.reach, r.complaint, r.advice, r.isTooCostly, r.wasRepaired,
                  r.changed, r.fragments, r.names, r.pieces, r.facts);
}

/// Answers probes in a sandbox, since a verifier or a lowering may die on them.
class Prober {
public:
  /// `setup` has the passes and the lowerings.
  Prober(const Toolchain &toolchain, Setup setup, const learned::Model &model);

  ProbeResult ask(const DialectProbe &probe);

  /// The sandbox sees the model as it was when this was last called.
  void refresh() { sandbox.restart(); }

  /// Whether each probe costs a start of the outside tool.
  bool isSlow();

private:
  ProbeResult answer(const DialectProbe &probe);
  ProbeResult read(const DialectProbe &probe);
  ProbeResult check(ModuleOp module, StringRef op, Random &random);
  ProbeResult checkWithRepair(ModuleOp module, StringRef op, Random &random);
  std::vector<std::string> listAttributes(Operation *op, ModuleOp module);
  std::vector<std::string> listOps(StringRef dialect);
  bool passesChange(ModuleOp module);

  Setup setup;
  const learned::Model &model;
  Shared<Progress> progress;
  /// The risks of the variation in progress, for when it ends the sandbox.
  Shared<std::array<char, 256>> lastRisk;
  Oracle oracle;
  std::optional<std::vector<std::string>> toolAttributes;
  Sandbox sandbox;
};

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_LEARNING_PROBER_H
