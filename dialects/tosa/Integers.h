//===- Integers.h - Integer arithmetic with TOSA's REQUIREs -----*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_TOSA_INTEGERS_H
#define PASSFUZZ_DIALECTS_TOSA_INTEGERS_H

#include "dialects/tosa/Step.h"

namespace passfuzz::dialects::tosa {

inline Scalar makeInteger(int64_t nominal, bool open) {
  return open ? Scalar::openInteger(nominal) : Scalar::integer(nominal);
}

/// The calculation of one integer element, on nominal values.
///
/// Once it has read an open value or poison, that decides the result and no
/// further rule can be known to be broken. So check an operand that has a rule
/// of its own before reading the others.
class Calculation {
public:
  explicit Calculation(const Step &step) : step(step) {}

  Wide read(const Scalar &value) {
    if (value.isPoison())
      poison = value;
    else if (value.isOpen())
      open = true;
    return value.asInt();
  }
  void leaveOpen() { open = true; }

  /// Requires `value` to be in `low..high`, and gives a value that is.
  Wide within(StringRef what, Wide value, Wide low, Wide high) {
    if (value >= low && value <= high)
      return value;
    reportOutside(what, value, low, high);
    return low;
  }
  /// Requires `value` to fit in `type`, and gives one that does.
  Wide fit(StringRef what, Wide value, ScalarType type) {
    within(what, value, type.least(), type.greatest());
    return type.wrap(value);
  }

  /// The low bits of `value`, unless a rule was broken.
  FailureOr<Scalar> result(Wide value, ScalarType type) const;

private:
  void reportOutside(StringRef what, Wide value, Wide low, Wide high);

  const Step &step;
  std::optional<Scalar> poison;
  bool open = false, broken = false;
};

/// `value * multiplier / 2^shift`, rounding halves up. `shift` is in 0..63.
Wide scale(Wide value, Wide multiplier, int shift, bool doubleRound = false);

/// The specification's apply_scale_32, on a valid multiplier and shift.
Wide scale32(Calculation &calculation, Wide value, Wide multiplier, int shift,
             bool doubleRound = false);

} // namespace passfuzz::dialects::tosa

#endif // PASSFUZZ_DIALECTS_TOSA_INTEGERS_H
