//===- Passes.cpp - The catalogue of math passes --------------------------===//

#include "dialects/arith/Features.h"
#include "dialects/common/Workloads.h"
#include "dialects/math/Families.h"

namespace passfuzz::dialects::math {

using namespace common;

// math-extend-to-supported-types is left out: it marks its casts `contract`,
// which lets any rounding be skipped.

void addPasses(Registry &registry) {
  registry.add<PassEntry>({
      {.name = "convert-math-to-apfloat",
       .workloads = {{"affine",
                      {feature::straightFloats, feature::typeHalf,
                       featureOf<AbsFOp>, featureOf<FmaOp>, featureOf<IsNaNOp>,
                       featureOf<IsInfOp>, featureOf<IsFiniteOp>,
                       featureOf<IsNormalOp>}}},
       .standsAlone = true},
      {.name = "math-expand-ops",
       .workloads = {{"affine",
                      {feature::straightFloats, feature::math},
                      Stage::Source,
                      5},
                     {"affine",
                      {feature::straightIntegers, feature::math},
                      Stage::Source,
                      0.5},
                     {"tosa", {}, Stage::Linalg, 0.3}},
       .rounding = Rounding::Approximated},
      {.name = "math-sincos-fusion",
       .workloads = {{"affine",
                      {feature::straightFloats, featureOf<SinOp>,
                       featureOf<CosOp>}}}},
      {.name = "math-uplift-to-fma",
       .workloads = {{"affine",
                      {feature::straightFloats, feature::chainMultiplyAdd,
                       feature::flagContract}}}},
  });
}

} // namespace passfuzz::dialects::math
