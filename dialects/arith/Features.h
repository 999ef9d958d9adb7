//===- Features.h - What passes aim at in arithmetic ------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_ARITH_FEATURES_H
#define PASSFUZZ_DIALECTS_ARITH_FEATURES_H

#include "dialects/common/Features.h"

namespace passfuzz::dialects::feature {

constexpr Feature chainMultiplyAdd("chain.multiply-add");
/// A product and a sum that `fastmath<contract>` allows to be fused.
constexpr Feature flagContract("flag.contract");

} // namespace passfuzz::dialects::feature

#endif // PASSFUZZ_DIALECTS_ARITH_FEATURES_H
