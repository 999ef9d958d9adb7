//===- Integers.cpp - Integer arithmetic with TOSA's REQUIREs -------------===//

#include "dialects/tosa/Integers.h"

namespace passfuzz::dialects::tosa {

void Calculation::reportOutside(StringRef what, Wide value, Wide low,
                                Wide high) {
  if (open || poison || broken)
    return;
  broken =
      failed(step.undefined("{0} {1} is outside {2}..{3}", what,
                            toString(value), toString(low), toString(high)));
}

FailureOr<Scalar> Calculation::result(Wide value, ScalarType type) const {
  if (broken)
    return failure();
  return poison ? *poison : makeInteger(type.wrap(value), open);
}

Wide scale(Wide value, Wide multiplier, int shift, bool doubleRound) {
  Wide half = (Wide(1) << shift) >> 1;
  if (doubleRound && shift > 31)
    half += value >= 0 ? 1 << 30 : -(1 << 30);
  return (value * multiplier + half) >> shift;
}

Wide scale32(Calculation &calculation, Wide value, Wide multiplier, int shift,
             bool doubleRound) {
  Wide limit = Wide(1) << (std::min(shift, 32) - 1);
  calculation.within("value to scale", value, -limit, limit - 1);
  return scale(value, multiplier, shift, doubleRound);
}

} // namespace passfuzz::dialects::tosa
