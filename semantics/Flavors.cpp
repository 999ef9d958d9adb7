//===- Flavors.cpp - Drawing values, from boundary to tame ----------------===//

#include "passfuzz/semantics/Floats.h"
#include "passfuzz/semantics/Inputs.h"

namespace passfuzz {

static int64_t boundaryInteger(ScalarType type, Random &random) {
  if (random.chance(0.3)) {
    uint64_t power = uint64_t(1) << random.below(type.width);
    return (random.chance(0.7) ? power : -power) + random.between(-1, 1);
  }
  return random.pick<int64_t>({0, 0, 1, -1, -1, 2, type.least(), type.least(),
                               type.least() + 1, type.greatest(),
                               type.greatest(), type.greatest() - 1});
}

static double boundaryFloat(ScalarType type, Random &random) {
  double epsilon = floats::ulp(1, type);
  double magnitude = random.pick<double>({0,
                                          0,
                                          0,
                                          INFINITY,
                                          INFINITY,
                                          INFINITY,
                                          NAN,
                                          NAN,
                                          NAN,
                                          type.greatestFinite(),
                                          type.greatestFinite(),
                                          type.leastNormal(),
                                          type.leastNormal() * epsilon,
                                          0.5 - epsilon / 4,
                                          0.5 - epsilon / 4,
                                          0.5,
                                          1,
                                          1 + epsilon,
                                          1.5,
                                          2.5,
                                          1 / epsilon + 1,
                                          127.5,
                                          0x1p15,
                                          0x1p31});
  return random.chance(0.5) && !std::isnan(magnitude) ? -magnitude : magnitude;
}

static double drawFloat(ScalarType type, Flavor flavor, Random &random) {
  switch (flavor) {
  case Flavor::Boundary:
    return boundaryFloat(type, random);
  case Flavor::Wide: {
    int spread = random.pick({2, 6, 15});
    double mantissa = random.real(-2, 2);
    return std::ldexp(mantissa, random.between(-spread, spread - 1));
  }
  case Flavor::Small:
    return random.between(-64, 64) * 0.25;
  case Flavor::Tame:
    return random.between(1, 32) * 0.25;
  }
  llvm_unreachable("unknown flavor");
}

static int64_t drawInteger(ScalarType type, Flavor flavor, Random &random) {
  switch (flavor) {
  case Flavor::Boundary:
    return boundaryInteger(type, random);
  case Flavor::Wide: {
    int64_t value = type.wrap(random.bits());
    return random.chance(0.5) ? value : value >> random.below(type.width);
  }
  case Flavor::Small:
    return random.between(-50, 50);
  case Flavor::Tame:
    return random.between(1, 7);
  }
  llvm_unreachable("unknown flavor");
}

Scalar drawScalar(ScalarType type, Flavor flavor, Random &random) {
  if (type.isFloat())
    return Scalar::real(floats::round(drawFloat(type, flavor, random), type));
  if (type.width == 1)
    return Scalar::boolean(random.chance(0.5));
  return Scalar::integer(type.wrap(drawInteger(type, flavor, random)));
}

Tensor drawTensor(ScalarType type, ArrayRef<int64_t> shape, Flavor flavor,
                  Random &random) {
  Tensor tensor{type, Dims(shape), std::vector<Scalar>(elementCount(shape))};
  // Reductions and windows go wrong when one boundary value fills them.
  double repeat =
      flavor == Flavor::Boundary ? random.pick({0.0, 0.0, 0.5, 0.9}) : 0;
  const Scalar *previous = nullptr;
  for (Scalar &element : tensor.elements) {
    if (previous && repeat > 0 && random.chance(repeat))
      element = *previous;
    else if (previous && flavor == Flavor::Boundary && random.chance(0.3))
      element = drawScalar(type, Flavor::Small, random);
    else
      element = drawScalar(type, flavor, random);
    previous = &element;
  }
  return tensor;
}

} // namespace passfuzz
