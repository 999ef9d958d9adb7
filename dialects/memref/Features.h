//===- Features.h - What passes on buffers aim at ---------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_MEMREF_FEATURES_H
#define PASSFUZZ_DIALECTS_MEMREF_FEATURES_H

#include "passfuzz/generators/Feature.h"

namespace passfuzz::dialects::feature {

/// Buffers that flow through selects, regions and calls.
constexpr Feature buffer("buffer");
constexpr Feature bufferInLoop("buffer.in-loop");
constexpr Feature bufferInBranch("buffer.in-branch");
constexpr Feature bufferReturned("buffer.returned");
constexpr Feature bufferResized("buffer.resized");
constexpr Feature bufferCloned("buffer.cloned");
/// No buffer is freed, as the deallocation passes ask.
constexpr Feature neverFreed("lifetime.never-freed");
/// Every buffer is freed.
constexpr Feature alwaysFreed("lifetime.always-freed");
constexpr Feature viewReshape("view.reshape");
constexpr Feature bytesViewed("bytes.viewed");

} // namespace passfuzz::dialects::feature

#endif // PASSFUZZ_DIALECTS_MEMREF_FEATURES_H
