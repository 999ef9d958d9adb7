//===- Loops.h - What all kinds of loops share ------------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_AFFINE_GENERATOR_LOOPS_H
#define PASSFUZZ_DIALECTS_AFFINE_GENERATOR_LOOPS_H

#include "dialects/affine/generator/Statements.h"

namespace passfuzz::dialects::loops {

enum class LoopKind : uint8_t { Affine, Scf };

/// From the greatest of `lower` up to, but not including, the least of `upper`.
struct Bounds {
  SmallVector<AffineExpr, 2> lower, upper;
  int64_t step = 1;
};

/// `0..count - 1`.
Bounds countTo(LoopWriter &w, int64_t count);
/// Bounds for each loop of a nest, the outermost first.
SmallVector<Bounds> drawBounds(LoopWriter &w, LoopKind kind, size_t depth = 1);

/// The bounds as operands of an scf loop.
struct BoundValues {
  SmallVector<Value> lower, upper, steps;
};
BoundValues materialize(LoopWriter &w, ArrayRef<Bounds> bounds);

/// Makes `counter`, which runs through `bounds`, the innermost counter.
void enterLoop(LoopWriter &w, Value counter, const Bounds &bounds);
/// The same for the counters of a parallel loop. Each iteration gets a part of
/// `target`, or of some array that it picks, to write.
void enterParallel(LoopWriter &w, ValueRange counters, ArrayRef<Bounds> bounds,
                   std::optional<Array> target = {});

/// Writes the body of a loop, and gives the next values of what it carries.
using LoopBody = function_ref<SmallVector<Value>(ValueRange carried)>;

/// A perfect nest, which carries `starts` through each level from
/// `firstCarrier` on.
ValueRange writeNest(LoopWriter &w, LoopKind kind, ArrayRef<Bounds> bounds,
                     ValueRange starts, LoopBody body, size_t firstCarrier = 0);
/// The same with nothing carried.
void writeNest(LoopWriter &w, LoopKind kind, ArrayRef<Bounds> bounds,
               function_ref<void()> body);
/// A perfect nest around any statements, which may carry values.
void writeAnyNest(LoopWriter &w, LoopKind kind, size_t depth);

/// The first values of what a loop carries; none only if `canWrite`.
SmallVector<Value> drawStarts(LoopWriter &w, double chanceOfAny);
/// A `LoopBody` of any statements.
SmallVector<Value> carryOn(LoopWriter &w, ValueRange carried);

/// An op that may combine values of `type` in any order.
StringRef drawReduction(LoopWriter &w, Type type);

} // namespace passfuzz::dialects::loops

#endif // PASSFUZZ_DIALECTS_AFFINE_GENERATOR_LOOPS_H
