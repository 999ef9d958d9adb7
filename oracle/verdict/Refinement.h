//===- Refinement.h - Interpreting a program after a pass -------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_VERDICT_REFINEMENT_H
#define PASSFUZZ_ORACLE_VERDICT_REFINEMENT_H

#include "passfuzz/Registry.h"
#include "passfuzz/semantics/Inputs.h"
#include "passfuzz/support/Pipeline.h"

namespace passfuzz {

/// Whether a transformed program still does what the original must.
struct Refinement {
  enum Status : uint8_t {
    Holds,
    /// A result is not among the allowed ones.
    Differs,
    /// Its results are allowed, but not its events or its globals.
    HasOtherEffects,
    /// It has become undefined.
    Undefined,
    /// It would hold, but for a leak that the passes promise not to leave.
    Leaks,
    /// The interpreter cannot tell.
    Unknown,
  };
  Status status;
  /// The fault, unless it holds or differs.
  std::string reason;
  std::vector<Tensor> results;
  /// It is unknown because the semantics leave the outcome open.
  bool undecided = false;
  /// The name of the op at which the run stopped, if it did.
  std::string faultyOp;
  /// As `Fault::dispute`.
  StringRef dispute;
  /// It has become undefined by a race.
  bool races = false;
  /// A heap buffer that the run neither frees nor returns.
  std::optional<std::string> leak;
  /// That buffer is one that the original frees.
  bool dropsFree = false;
  /// A buffer that this run allocated is neither freed nor returned.
  bool leaksOwnBuffer = false;
  /// Of its effects, only the order of its events is another.
  bool onlyReorders = false;
  /// Why it is undecided, if it is.
  std::optional<Exemption> exemption;
  int64_t steps = 0;

  bool isBroken() const { return status != Holds && status != Unknown; }
  /// For a program that `forbidsLeaks` applies to.
  void rejectLeak() {
    if (status == Holds && leak) {
      status = Leaks;
      reason = *leak;
    }
  }
};

/// Interprets the namesake of `original` in `transformed` on the input of
/// `trial`, which is defined. `limits` are those that the trial ran under.
Refinement checkRefinement(ModuleOp transformed, EntryPoint original,
                           const Trial &trial, const Limits &limits,
                           int64_t vscale = 1,
                           decltype(RunOptions::afterOp) afterOp = nullptr);

/// Whether `module`, of which `run` is a run, has frees and leaks nothing.
bool freesAll(ModuleOp module, const Refinement &run);

/// Whether a leak after `pipeline` is a fault of it. `freedAllBefore` gives
/// `freesAll` of the program before it.
bool forbidsLeaks(const Registry &registry, ArrayRef<PassCall> pipeline,
                  function_ref<bool()> freedAllBefore);

/// Whether `module` has a scalable vector, or asks for vscale.
bool dependsOnVscale(ModuleOp module);

/// "dialect.div at a.mlir:3: division by zero", or without the place.
std::string describeFault(const Fault &fault, bool withPlace = true);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_VERDICT_REFINEMENT_H
