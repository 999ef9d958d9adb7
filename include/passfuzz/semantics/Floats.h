//===- Floats.h - Arithmetic on sets of floats ------------------*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_FLOATS_H
#define PASSFUZZ_SEMANTICS_FLOATS_H

#include "passfuzz/semantics/Scalar.h"

/// Each function gives a set that holds its result for every member of its
/// operands, computed in double and not yet rounded to an element type. Exact
/// operands give an exact result. Operands are never poison.
namespace passfuzz::floats {

Scalar add(const Scalar &a, const Scalar &b);
Scalar sub(const Scalar &a, const Scalar &b);
Scalar mul(const Scalar &a, const Scalar &b);
/// Open where `b` holds values of both signs.
Scalar div(const Scalar &a, const Scalar &b);
Scalar negate(const Scalar &x);
Scalar abs(const Scalar &x);

/// What `max` and `min` give when one operand alone is NaN.
enum class OnNaN { Propagate, Ignore };
/// These order -0.0 below 0.0.
Scalar max(const Scalar &a, const Scalar &b, OnNaN onNaN);
Scalar min(const Scalar &a, const Scalar &b, OnNaN onNaN);

/// The image of `x` under `function`, which only rises or only falls on
/// `from..to` and is NaN outside it.
Scalar monotone(const Scalar &x, function_ref<double(double)> function,
                double from = -INFINITY, double to = INFINITY);

/// The image of `x` under a step function such as floor: open if `x` straddles
/// a step.
Scalar step(const Scalar &x, function_ref<double(double)> function);

/// The outcomes that comparing members of two sets can have.
struct Orderings {
  bool less = false, equal = false, greater = false, unordered = false;
};
/// An i1 that is true for the outcomes in `accepted`; open if the sets allow
/// both an accepted outcome and another.
Scalar compare(const Scalar &a, const Scalar &b, Orderings accepted);

/// Moves each finite end of `x` outward by `error(end)`.
Scalar widen(const Scalar &x, function_ref<double(double)> error);

/// The distance between neighbouring values of `type` at `value`.
double ulp(double value, ScalarType type);

/// Rounds to the nearest value of `type`, ties to even.
double round(double value, ScalarType type);
Scalar round(const Scalar &x, ScalarType type);

} // namespace passfuzz::floats

#endif // PASSFUZZ_SEMANTICS_FLOATS_H
