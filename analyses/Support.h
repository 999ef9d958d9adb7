//===- Support.h - What several analyses share ------------------*- C++ -*-===//

#ifndef PASSFUZZ_ANALYSES_SUPPORT_H
#define PASSFUZZ_ANALYSES_SUPPORT_H

#include "passfuzz/Analysis.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/Dominance.h"

namespace passfuzz::analyses {

/// The op that gives `value`, as its result or as an argument of its region.
Operation *ownerOf(Value value);

/// Visits the values inside `root`, each after those that dominate it in
/// structured control flow.
void forEachValue(Operation *root, function_ref<void(Value)> visit);

/// Whether `other` has a value wherever `value` has just got one.
bool isKnownAt(Value other, Value value, DominanceInfo &dominance);

OpBuilder builderAfter(Value value);

/// Writes an op of MLIR's test dialect, which only the stock mlir-opt knows.
void writeTestOp(OpBuilder &builder, StringRef name, ValueRange operands,
                 TypeRange results, ArrayRef<NamedAttribute> attributes = {});

/// Makes the function around `builder` also return whether `flag`, an i1, was
/// ever true there. Does nothing if the function's signature cannot change.
void returnWhetherEver(OpBuilder &builder, Value flag);

/// Makes some integer operands of the ops for which `asks` holds constants or,
/// if it `clamps`, mostly limits them to a range.
void constrainOperands(ModuleOp module, Random &random, bool clamps,
                       function_ref<bool(Operation *)> asks);

inline uint64_t distance(int64_t a, int64_t b) {
  return a < b ? uint64_t(b) - a : uint64_t(a) - b;
}

} // namespace passfuzz::analyses

#endif // PASSFUZZ_ANALYSES_SUPPORT_H
