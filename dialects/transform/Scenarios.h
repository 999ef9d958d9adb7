//===- Scenarios.h - What the families of transforms share ------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_TRANSFORM_SCENARIOS_H
#define PASSFUZZ_DIALECTS_TRANSFORM_SCENARIOS_H

#include "dialects/linalg/Features.h"
#include "dialects/transform/Families.h"
#include "dialects/transform/StepWriter.h"
#include "dialects/vector/Features.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace passfuzz::dialects::transform {

using mlir::linalg::LinalgOp;

inline Scenario onTensors(std::vector<Feature> aim, StringRef steps = "",
                          StringRef subject = "") {
  return {{"linalg", std::move(aim)}, steps, subject};
}
inline Scenario onVectors(std::vector<Feature> aim, StringRef steps = "") {
  return {{"vector", std::move(aim)}, steps};
}
inline Scenario onLoops(std::vector<Feature> aim, Stage stage = Stage::Source,
                        StringRef steps = "") {
  return {{"affine", std::move(aim), stage}, steps};
}
inline Scenario onLoweredTosa(StringRef steps = "") {
  return {{"tosa", {}, Stage::Linalg, 0.3}, steps};
}

/// Macros, so that chains can be written as one string.
#define PASSFUZZ_TILE "structured.tile_using_for"
#define PASSFUZZ_CLEAN "apply_patterns.canonicalization"
#define PASSFUZZ_ONE_SHOT "bufferization.one_shot_bufferize"
#define PASSFUZZ_VECTORIZE                                                     \
  "structured.vectorize|structured.vectorize_children_and_apply_patterns"

constexpr StringLiteral convolutions =
    "linalg.conv|linalg.depthwise|linalg.pooling";
constexpr StringLiteral contractions =
    "linalg.mat|linalg.batch|linalg.contract|linalg.vecmat|linalg.mmt4d";

inline bool isStructuredOnTensors(LinalgOp op) {
  return op.getNumLoops() > 0 && op.hasPureTensorSemantics();
}

/// The number of loops around `op` that are an `scf.for`, up to the first
/// region that is none.
int countLoopsAround(Operation *op);

/// For a promise that nothing can check: requires a condition that is false, so
/// that a wrong result under `step` is always the user's.
void distrust(const Step &step, Require require);

/// For a step that takes sizes from values of the program.
extern const Precondition positiveSizes, nonNegativeSizes;

/// Whether one of `first` and `second` may write memory that the other
/// accesses.
bool mayConflict(Operation *first, Operation *second);

/// Whether a loop whose iterations may run at once is around `op`.
bool isInParallelLoop(Operation *op);

/// Whether `op` gives the same results, and stays defined, when its `loops` run
/// on into padding. `values` has the padding of each operand, or null for zero.
bool toleratesPadding(LinalgOp op, ArrayRef<int64_t> loops,
                      ArrayRef<Attribute> values);

} // namespace passfuzz::dialects::transform

#endif // PASSFUZZ_DIALECTS_TRANSFORM_SCENARIOS_H
