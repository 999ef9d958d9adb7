//===- Precision.h - The float results that TOSA allows ---------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_TOSA_PRECISION_H
#define PASSFUZZ_DIALECTS_TOSA_PRECISION_H

#include "dialects/tosa/Step.h"
#include "passfuzz/semantics/Floats.h"

namespace passfuzz::dialects::tosa {

/// `x`, or the zero that a subnormal member may be flushed to.
Scalar flushed(const Scalar &x, ScalarType type);
/// The same for each element. Integers and poison stay as they are.
Tensor flushed(Tensor tensor);

/// What an op may give for the unrounded results `x`: those or their roundings,
/// perhaps flushed, with a zero of either sign. The nominal value is rounded.
Scalar settle(const Scalar &x, ScalarType type);

/// The same for an op that may be off by `error(result)`, and may overflow
/// within that error.
Scalar settle(const Scalar &x, ScalarType type,
              function_ref<double(double)> error);

/// The greatest magnitude in `x`; infinite if it may be NaN.
double magnitude(const Scalar &x);
/// The greatest among the elements that are not poison.
double magnitude(const Tensor &tensor);

/// The specification's calcAbsErrorBound with a divisor of 1: `units` times the
/// precision of `type` at `value`, and at least `floor` times that at 1.
double errorBound(double value, double units, ScalarType type,
                  double floor = 0);

/// The larger or smaller of two elements of any type. Floats are flushed but
/// not settled.
struct Extremum {
  enum Kind : bool { Min, Max };
  Kind kind;
  ScalarType type;
  NanPropagationMode nanMode;
  bool isUnsigned = false;

  Scalar operator()(const Scalar &a, const Scalar &b) const;
  /// What the op may give when `x` is the extremum.
  Scalar finish(const Scalar &x) const {
    return x.isFloat() ? settle(x, type) : x;
  }
};

/// One float result of an op that the dot product accuracy rule covers.
class DotProduct {
public:
  /// What all results of an op share.
  struct Rule {
    ScalarType input, accumulator, output;
    /// KS in the specification.
    int64_t length;
    /// Without `local_bound`, each input counts as this large.
    double inputMagnitude = 0;
  };
  explicit DotProduct(const Rule &rule) : rule(rule) {}

  /// Both must be flushed already. The bound counts the weight as at least
  /// `leastWeight`.
  void add(const Scalar &input, const Scalar &weight, double leastWeight = 0);
  /// A product with padding, which an implementation may skip or compute.
  void addPadding(const Scalar &weight);
  void addBias(const Scalar &bias);

  /// Whether a partial sum may fail to be finite, in some order.
  bool isUnbounded() const;
  Scalar result(int64_t divisor = 1) const;

private:
  /// The error that the rule allows, relative to `bound`.
  double tolerance() const;

  const Rule &rule;
  Scalar sum = Scalar::real(0);
  /// The sum of the magnitudes of the terms.
  double bound = 0;
};

} // namespace passfuzz::dialects::tosa

#endif // PASSFUZZ_DIALECTS_TOSA_PRECISION_H
