//===- Probes.h - Seeing a program's run through its lowering ---*- C++ -*-===//
//
// A probe is a call of an empty function of its own. A lowering keeps the calls
// and their order, so a run of the lowered program says which op of the user's
// is in progress, and what its results are.
//
//===----------------------------------------------------------------------===//

#ifndef PASSFUZZ_ORACLE_CLAIMS_PROBES_H
#define PASSFUZZ_ORACLE_CLAIMS_PROBES_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

/// What a probe says of the program without probes.
struct Probe {
  enum Kind : uint8_t { Before, After, Defines } kind;
  /// For the first two.
  Operation *op;
  /// For the last: what its operand stands for.
  Value value;
};

/// A lowering may not take calls everywhere, or of every type. Each of these
/// has fewer than the one before it.
enum class ProbeReach : uint8_t { Everywhere, KnownRegions, NoTensors };

struct ProbedProgram {
  OwningModule module;
  std::vector<Probe> probes;

  /// Null unless `op` is a probe, lowered or not.
  const Probe *find(Operation *op) const;
};

ProbedProgram addProbes(ModuleOp original, ProbeReach reach);

/// Whether a value of type `lowered` is to be read as one of type `original`.
bool standsFor(Type lowered, Type original);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_CLAIMS_PROBES_H
