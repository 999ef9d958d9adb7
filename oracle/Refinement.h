//===- Refinement.h - Interpreting a program after a pass -------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_REFINEMENT_H
#define PASSFUZZ_ORACLE_REFINEMENT_H

#include "passfuzz/semantics/Inputs.h"

namespace passfuzz {

/// Whether a transformed program still does what the original must.
struct Refinement {
  enum Status : uint8_t {
    Holds,
    /// A result is not among the allowed ones.
    Differs,
    /// It has become undefined.
    Undefined,
    /// The interpreter cannot tell.
    Unknown,
  };
  Status status;
  /// The fault, unless it holds or differs.
  std::string reason;
  std::vector<Tensor> results;
  /// It is unknown because the semantics leave the outcome open.
  bool undecided = false;

  bool isBroken() const { return status == Differs || status == Undefined; }
};

/// Interprets the namesake of `original` in `transformed` on the input of
/// `trial`, which is defined. `limits` are those that the trial ran under.
Refinement checkRefinement(ModuleOp transformed, func::FuncOp original,
                           const Trial &trial, const Limits &limits);

/// "tosa.intdiv at a.mlir:3: division by zero", or without the place.
std::string describeFault(const Fault &fault, bool withPlace = true);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_REFINEMENT_H
