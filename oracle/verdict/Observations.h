//===- Observations.h - All that was seen of one case -----------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_VERDICT_OBSERVATIONS_H
#define PASSFUZZ_ORACLE_VERDICT_OBSERVATIONS_H

#include "oracle/PassRunner.h"
#include "oracle/jit/Jit.h"
#include "oracle/verdict/Judgement.h"
#include "oracle/verdict/Refinement.h"
#include "passfuzz/OracleHints.h"

#include <set>

/// The oracle first runs a case and notes what happens, and then decides on a
/// verdict from these notes alone.
namespace passfuzz {

/// A compiled run is without the passes under test, or with them.
enum Side : uint8_t { Without, With };

/// All the runs on one input. A run that was not made is missing.
struct InputRuns {
  /// If the interpreter lacks an op, the results are those without the passes.
  Trial trial;
  /// Nothing if the program has no scalable vectors, before or after.
  std::optional<int64_t> vscale;
  /// The interpreter on the program at the stage, and after the passes.
  std::optional<Refinement> staged, transformed;
  /// By `Side`.
  std::optional<Execution> compiled[2];
  /// By `Side`: the interpreter's run of the fully lowered program, if that has
  /// become undefined.
  std::optional<Refinement> lowered[2];

  /// Whether passfuzz chose the input, and `lowering` is known to go wrong on
  /// it.
  bool isLostBy(const LossyLowering &lowering) const {
    return !trial.input.empty() &&
           llvm::is_contained(trial.reference.exemptions,
                              Exemption{Exemption::Tolerance, lowering.id});
  }
  /// Whether `run`, a run of `side`, gives anything but allowed values.
  bool rejects(const Execution &run, Side side) const;
  bool isWrong(Side side) const {
    return compiled[side] && rejects(*compiled[side], side);
  }
  /// "result 0[1] is 3 with the pass, and should be 4". `side` may be left
  /// unsaid.
  std::string explain(const Execution &run, std::optional<Side> side,
                      FunctionType type) const;
};

/// How one side fared in the JIT.
struct Compilation {
  bool ran = false;
  /// Why it could not run.
  std::string obstacle;
  /// All was lowered but for casts.
  bool hasOnlyCastsLeft = false;
  /// The runs are those at this level, where `brokenPromise` makes them wrong.
  int optLevel = 0;
  Promise brokenPromise = Promise::None;
};

struct Observations {
  /// Of the entry function as written.
  FunctionType type;
  /// Why no input can be drawn, if none can.
  std::optional<std::string> noInputs;
  /// If the interpreter gave results on no input: its most telling attempt.
  std::optional<Trial> faulty;
  /// The defined inputs; if the interpreter lacks an op, any.
  std::vector<InputRuns> inputs;
  bool outsideSpec = false;
  /// What the interpreter lacks may be a function of the user's library.
  bool callsLibrary = false;
  /// The defined inputs that were only interpreted, and are not kept.
  int64_t moreInputs = 0;
  /// With those, no input is left untried.
  bool triedAllInputs = false;
  /// The ids of those that no kept run has.
  std::set<std::string> exemptions;

  /// The first pass that gave no program. A lowering after the stage that
  /// merely declines is an obstacle instead.
  std::optional<PassFailure> failure;
  bool failureIsUnderTest = false;
  bool passesRan = false, changed = false;
  /// What the passes have done to the program that no run can judge.
  struct Damage {
    Symptom symptom;
    std::string pass, effect;
  };
  std::optional<Damage> damage;
  /// By `Side`.
  Compilation compilations[2];
  /// The runs that were set aside because LLVM, and no pass, is at fault.
  std::vector<Omission> omissions;

  /// Whether the interpreter says what the results must be.
  bool hasReference() const { return !noInputs && !faulty; }
  /// Each vscale has inputs of its own, and may reach other ops.
  bool runsOpaqueOps() const {
    return llvm::any_of(inputs, [](const InputRuns &input) {
      return input.trial.input.environment.runsOpaqueOps;
    });
  }
  bool isUndefined() const {
    return faulty && faulty->reference.fault->isUndefined();
  }
};

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_VERDICT_OBSERVATIONS_H
