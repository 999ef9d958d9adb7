//===- Features.h - What passes on complex numbers aim at -------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_COMPLEX_FEATURES_H
#define PASSFUZZ_DIALECTS_COMPLEX_FEATURES_H

#include "passfuzz/generators/Feature.h"

namespace passfuzz::dialects::feature {

constexpr Feature complexExpression("complex.expression");
constexpr Feature complexFastMath("complex.fastmath");

} // namespace passfuzz::dialects::feature

#endif // PASSFUZZ_DIALECTS_COMPLEX_FEATURES_H
