//===- Features.h - What passes on the LLVM dialect aim at ------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_LLVM_FEATURES_H
#define PASSFUZZ_DIALECTS_LLVM_FEATURES_H

#include "passfuzz/generators/Feature.h"

namespace passfuzz::dialects::feature {

constexpr Feature llvmAggregate("aggregate");
constexpr Feature llvmBlock("block");
constexpr Feature llvmBytes("bytes");
constexpr Feature llvmCallee("callee");
constexpr Feature llvmNumber("number");
constexpr Feature llvmPointer("pointer");
constexpr Feature llvmRegionFor("region.for");
constexpr Feature llvmRegionIf("region.if");
constexpr Feature llvmSlot("slot");

} // namespace passfuzz::dialects::feature

#endif // PASSFUZZ_DIALECTS_LLVM_FEATURES_H
