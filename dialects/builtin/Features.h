//===- Features.h - What passes on narrow types aim at ----------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_BUILTIN_FEATURES_H
#define PASSFUZZ_DIALECTS_BUILTIN_FEATURES_H

#include "passfuzz/generators/Feature.h"

namespace passfuzz::dialects::feature {

constexpr Feature narrow("narrow");
constexpr Feature narrowFloats("narrow.floats");
constexpr Feature narrowMemory("narrow.memory");
constexpr Feature wideMemory("wide.memory");
/// Every integer type that is drawn is this one.
constexpr Feature typeI64("type.all-i64");

} // namespace passfuzz::dialects::feature

#endif // PASSFUZZ_DIALECTS_BUILTIN_FEATURES_H
