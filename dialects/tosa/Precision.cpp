//===- Precision.cpp - The float results that TOSA allows -----------------===//

#include "dialects/tosa/Precision.h"

#include "dialects/tosa/Integers.h"

namespace passfuzz::dialects::tosa {

static Scalar withEnds(const Scalar &x, double low, double high) {
  return Scalar::range(x.asFloat(), low, high, x.mayBeNaN());
}

Scalar flushed(const Scalar &x, ScalarType type) {
  double low = x.low(), high = x.high(), normal = type.leastNormal();
  return withEnds(x, low > 0 && low < normal ? 0.0 : low,
                  high < 0 && high > -normal ? -0.0 : high);
}

Tensor flushed(Tensor tensor) {
  for (Scalar &element : tensor.elements)
    if (element.isFloat())
      element = flushed(element, tensor.type);
  return tensor;
}

Scalar settle(const Scalar &x, ScalarType type) {
  Scalar all = flushed(join(floats::round(x, type), x), type);
  return withEnds(all, all.low() == 0 ? -0.0 : all.low(),
                  all.high() == 0 ? 0.0 : all.high());
}

Scalar settle(const Scalar &x, ScalarType type,
              function_ref<double(double)> error) {
  if (x.isNaN())
    return x;
  Scalar wide = floats::widen(x, error);
  double greatest = type.greatestFinite();
  return settle(withEnds(wide, wide.low() < -greatest ? -INFINITY : wide.low(),
                         wide.high() > greatest ? INFINITY : wide.high()),
                type);
}

double magnitude(const Scalar &x) {
  return x.mayBeNaN() ? INFINITY
                      : std::max(std::abs(x.low()), std::abs(x.high()));
}

double magnitude(const Tensor &tensor) {
  double greatest = 0;
  for (const Scalar &element : tensor.elements)
    if (!element.isPoison())
      greatest = std::max(greatest, magnitude(element));
  return greatest;
}

double errorBound(double value, double units, ScalarType type, double floor) {
  double size = std::max(std::abs(value), type.leastNormal());
  return std::max(std::ldexp(size, -type.fractionBits()) * units,
                  std::ldexp(floor, -type.fractionBits()));
}

Scalar Extremum::operator()(const Scalar &a, const Scalar &b) const {
  if (a.isPoison() || b.isPoison())
    return a.isPoison() ? a : b;
  if (type.isFloat()) {
    auto onNaN = nanMode == NanPropagationMode::IGNORE
                     ? floats::OnNaN::Ignore
                     : floats::OnNaN::Propagate;
    return (kind == Max ? floats::max : floats::min)(flushed(a, type),
                                                     flushed(b, type), onNaN);
  }
  bool aIsLess = isUnsigned
                     ? type.asUnsigned(a.asInt()) < type.asUnsigned(b.asInt())
                     : a.asInt() < b.asInt();
  return makeInteger((aIsLess == (kind == Max) ? b : a).asInt(),
                     a.isOpen() || b.isOpen());
}

void DotProduct::add(const Scalar &input, const Scalar &weight,
                     double leastWeight) {
  if (sum.isPoison())
    return;
  if (input.isPoison() || weight.isPoison()) {
    sum = input.isPoison() ? input : weight;
    return;
  }
  sum = floats::add(sum, floats::mul(input, weight));
  double normal = rule.input.leastNormal();
  bound += std::max({magnitude(input), rule.inputMagnitude, normal}) *
           std::max({magnitude(weight), leastWeight, normal});
}

void DotProduct::addPadding(const Scalar &weight) {
  if (weight.isPoison())
    sum = weight;
  else if (std::isinf(magnitude(weight)))
    bound = INFINITY;
}

void DotProduct::addBias(const Scalar &bias) {
  if (sum.isPoison() || bias.isPoison()) {
    sum = join(sum, bias);
    return;
  }
  sum = floats::add(sum, bias);
  bound += std::max(magnitude(bias), rule.input.leastNormal());
}

/// The type whose roundings dominate the error.
static ScalarType coarser(ScalarType a, ScalarType b) {
  return a.fractionBits() < b.fractionBits() ? a : b;
}

double DotProduct::tolerance() const {
  int bits = coarser(rule.accumulator, rule.output).fractionBits();
  int spareBits = rule.accumulator.fractionBits() - bits;
  double ksb = std::ceil(std::ldexp(rule.length, -(spareBits / 2))) + 1;
  return std::ldexp(2 * ksb, -1 - bits);
}

bool DotProduct::isUnbounded() const {
  return bound * (1 + tolerance()) > std::min(rule.accumulator.greatestFinite(),
                                              rule.output.greatestFinite());
}

Scalar DotProduct::result(int64_t divisor) const {
  if (sum.isPoison() || sum.isNaN())
    return sum;
  Scalar exact = floats::div(sum, Scalar::real(divisor));
  if (isUnbounded())
    return floats::round(exact, rule.output).opened();
  // Each rounding may also lose a subnormal.
  ScalarType coarse = coarser(rule.accumulator, rule.output);
  double least = std::ldexp(coarse.leastNormal(), 1 + coarse.fractionBits());
  double error = tolerance() * std::max(bound / divisor, least);
  return settle(exact, rule.output, [&](double) { return error; });
}

} // namespace passfuzz::dialects::tosa
