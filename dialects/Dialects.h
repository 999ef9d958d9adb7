//===- Dialects.h - The upstream dialects -----------------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_DIALECTS_H
#define PASSFUZZ_DIALECTS_DIALECTS_H

#include "passfuzz/Registry.h"

namespace passfuzz::dialects {

/// Adds MLIR's own dialects, and all that passfuzz knows of them.
void registerUpstream(Registry &registry);

} // namespace passfuzz::dialects

#endif // PASSFUZZ_DIALECTS_DIALECTS_H
