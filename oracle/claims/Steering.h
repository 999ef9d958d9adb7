//===- Steering.h - Inputs near the edges of claims -------------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_CLAIMS_STEERING_H
#define PASSFUZZ_ORACLE_CLAIMS_STEERING_H

#include "oracle/claims/WatchedRun.h"
#include "passfuzz/support/Random.h"

namespace passfuzz {

/// Keeps, for each edge of a claim, the input that has come nearest to it, and
/// proposes inputs that may come nearer still.
class Steering {
public:
  Steering(EntryPoint entry, uint64_t seed);

  /// `watched` is the run on `input`.
  void note(const Input &input, const WatchedRun &watched);
  /// Nothing if no input has been noted, or none can be changed.
  std::optional<Input> next();

private:
  Scalar change(const Scalar &value, ScalarType type, uint64_t slack);

  struct Nearest {
    uint64_t slack;
    std::shared_ptr<const Input> input;
  };

  Random random;
  /// The arguments that may hold any value of their elements' type.
  SmallVector<size_t> freeArguments;
  /// The integers in the program's attributes.
  SmallVector<int64_t> numbers;
  llvm::MapVector<ClaimEdge, Nearest> nearest;
  /// Of a run that counts, if there is one.
  std::optional<Input> first;
  bool firstCounts = false;
};

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_CLAIMS_STEERING_H
