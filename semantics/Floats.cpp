//===- Floats.cpp - Arithmetic on sets of floats --------------------------===//

#include "passfuzz/semantics/Floats.h"

namespace passfuzz::floats {
namespace {

/// The least set that holds each value added to it.
struct Hull {
  double low = INFINITY, high = -INFINITY;
  bool orNaN = false;

  void add(double value) {
    if (std::isnan(value)) {
      orNaN = true;
      return;
    }
    low = std::min(low, value, orderedBefore);
    high = std::max(high, value, orderedBefore);
  }
  void addNumbers(const Scalar &x) {
    if (!x.isNaN()) {
      add(x.low());
      add(x.high());
    }
  }
  Scalar around(double nominal) {
    add(nominal);
    return Scalar::range(nominal, low, high, orNaN);
  }
};

bool holdsZero(const Scalar &x) { return x.low() <= 0 && x.high() >= 0; }

bool holdsInfinity(const Scalar &x) {
  return x.low() == -INFINITY || x.high() == INFINITY;
}

bool holdsBothSigns(const Scalar &x) {
  return std::signbit(x.low()) && !std::signbit(x.high());
}

/// The ends of `x`, and their inner neighbours, which stand in for an end at
/// which an operation gives NaN.
std::array<double, 4> probes(const Scalar &x) {
  return {x.low(), x.high(), std::nextafter(x.low(), x.high()),
          std::nextafter(x.high(), x.low())};
}

/// The image under an operation that is monotone in each operand.
template <typename Fn>
Scalar combine(const Scalar &a, const Scalar &b, Fn operation,
               bool orNaN = false) {
  double nominal = operation(a.asFloat(), b.asFloat());
  if ((a.isExact() && b.isExact()) || a.isNaN() || b.isNaN())
    return Scalar::real(nominal);
  Hull hull{.orNaN = orNaN || a.mayBeNaN() || b.mayBeNaN()};
  for (double x : probes(a))
    for (double y : probes(b))
      hull.add(operation(x, y));
  return hull.around(nominal);
}

} // namespace

Scalar add(const Scalar &a, const Scalar &b) {
  return combine(a, b, std::plus());
}

Scalar sub(const Scalar &a, const Scalar &b) {
  return combine(a, b, std::minus());
}

Scalar mul(const Scalar &a, const Scalar &b) {
  return combine(a, b, std::multiplies(),
                 (holdsZero(a) && holdsInfinity(b)) ||
                     (holdsZero(b) && holdsInfinity(a)));
}

Scalar div(const Scalar &a, const Scalar &b) {
  if (!a.isNaN() && holdsBothSigns(b))
    return Scalar::openReal(a.asFloat() / b.asFloat());
  return combine(a, b, std::divides(), holdsZero(a) && holdsZero(b));
}

Scalar negate(const Scalar &x) {
  return Scalar::range(-x.asFloat(), -x.high(), -x.low(), x.mayBeNaN());
}

Scalar abs(const Scalar &x) {
  if (x.isNaN())
    return x;
  double a = std::abs(x.low()), b = std::abs(x.high());
  return Scalar::range(std::abs(x.asFloat()), holdsZero(x) ? 0 : std::min(a, b),
                       std::max(a, b), x.mayBeNaN());
}

Scalar max(const Scalar &a, const Scalar &b, OnNaN onNaN) {
  auto greater = [&](double x, double y) {
    if (std::isnan(x) || std::isnan(y))
      return onNaN == OnNaN::Propagate ? NAN : std::isnan(x) ? y : x;
    return std::max(x, y, orderedBefore);
  };
  Hull hull;
  if (!a.isNaN() && !b.isNaN()) {
    hull.add(greater(a.low(), b.low()));
    hull.add(greater(a.high(), b.high()));
  }
  if (onNaN == OnNaN::Propagate) {
    hull.orNaN = a.mayBeNaN() || b.mayBeNaN();
  } else {
    hull.orNaN = a.mayBeNaN() && b.mayBeNaN();
    if (a.mayBeNaN())
      hull.addNumbers(b);
    if (b.mayBeNaN())
      hull.addNumbers(a);
  }
  return hull.around(greater(a.asFloat(), b.asFloat()));
}

Scalar min(const Scalar &a, const Scalar &b, OnNaN onNaN) {
  return negate(max(negate(a), negate(b), onNaN));
}

Scalar monotone(const Scalar &x, function_ref<double(double)> function,
                double from, double to) {
  auto apply = [&](double value) {
    return value >= from && value <= to ? function(value) : NAN;
  };
  if (x.isExact())
    return Scalar::real(apply(x.asFloat()));
  Hull hull{.orNaN = x.mayBeNaN() || x.low() < from || x.high() > to};
  if (x.low() <= to && x.high() >= from) {
    // A domain that starts at zero holds -0.0 too.
    hull.add(apply(x.low() < from ? (from == 0 ? -0.0 : from) : x.low()));
    hull.add(apply(std::min(x.high(), to)));
    if (holdsZero(x) && holdsBothSigns(x))
      hull.add(apply(0.0));
  }
  return hull.around(apply(x.asFloat()));
}

Scalar step(const Scalar &x, function_ref<double(double)> function) {
  Scalar image = monotone(x, function);
  return image.low() < image.high() ? image.opened() : image;
}

Scalar compare(const Scalar &a, const Scalar &b, Orderings accepted) {
  double x = a.asFloat(), y = b.asFloat();
  bool nominal = x < y    ? accepted.less
                 : x == y ? accepted.equal
                 : x > y  ? accepted.greater
                          : accepted.unordered;
  bool numbers = !a.isNaN() && !b.isNaN();
  bool straddles =
      (numbers && a.low() < b.high() && accepted.less != nominal) ||
      (numbers && a.high() > b.low() && accepted.greater != nominal) ||
      (numbers && a.low() <= b.high() && b.low() <= a.high() &&
       accepted.equal != nominal) ||
      ((a.mayBeNaN() || b.mayBeNaN()) && accepted.unordered != nominal);
  return straddles ? Scalar::boolean(nominal).opened()
                   : Scalar::boolean(nominal);
}

Scalar widen(const Scalar &x, function_ref<double(double)> error) {
  if (x.isNaN())
    return x;
  auto moved = [&](double end, double direction) {
    double by = std::isinf(end) ? 0 : error(end);
    return by == 0          ? end
           : std::isnan(by) ? direction * INFINITY
                            : end + direction * by;
  };
  return Scalar::range(x.asFloat(), moved(x.low(), -1), moved(x.high(), 1),
                       x.mayBeNaN());
}

double ulp(double value, ScalarType type) {
  double magnitude = std::isfinite(value)
                         ? std::max(std::abs(value), type.leastNormal())
                         : type.greatestFinite();
  return std::ldexp(1.0, std::ilogb(magnitude) - type.fractionBits());
}

double round(double value, ScalarType type) {
  if (type.kind == ScalarType::F32)
    return float(value);
  if (type.kind == ScalarType::Narrow)
    return Scalar::fromBits(Scalar::real(value).toBits(type), type).asFloat();
  if (type.kind == ScalarType::F64 || !std::isfinite(value))
    return value;
  double spacing = ulp(value, type);
  double rounded = std::nearbyint(value / spacing) * spacing;
  return std::abs(rounded) > type.greatestFinite()
             ? std::copysign(INFINITY, value)
             : rounded;
}

/// Whether every member of `x` has one nearest value in the narrow `type`.
/// Where a format lacks infinities, MLIR does not say what an overflow gives.
/// Nor does it say how to round to one that has only an exponent.
static bool roundsOneWay(const Scalar &x, ScalarType type) {
  if (type.fractionBits() == 0)
    return x.isExact() && x.asFloat() > 0 &&
           round(x.asFloat(), type) == x.asFloat();
  if (x.mayBeNaN() && !APFloat::semanticsHasNaN(type.semantics()))
    return false;
  return type.hasInfinity() || x.isNaN() ||
         std::max(-x.low(), x.high()) <= type.greatestFinite();
}

Scalar round(const Scalar &x, ScalarType type) {
  if (type.kind == ScalarType::Narrow && !roundsOneWay(x, type))
    return Scalar::openReal(type.greatestFinite());
  if (x.isExact())
    return Scalar::real(round(x.asFloat(), type));
  return Scalar::range(round(x.asFloat(), type), round(x.low(), type),
                       round(x.high(), type), x.mayBeNaN());
}

} // namespace passfuzz::floats
