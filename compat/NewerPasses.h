//===- NewerPasses.h - Passes of MLIR 23 and 24 -----------------*- C++ -*-===//

#ifndef PASSFUZZ_COMPAT_NEWERPASSES_H
#define PASSFUZZ_COMPAT_NEWERPASSES_H

#include "passfuzz/Registry.h"
#include "passfuzz/StatedJob.h"

namespace passfuzz::compat {

/// Applies to an outside tool of MLIR 23 or later.
///
/// By their documentation, these passes and options keep a program's meaning
/// only on a condition that is left to the user, or not at all.
inline void addNewerPasses(Registry &registry) {
  for (StringRef name :
       {"tosa-experimental-input-shape", "tosa-narrow-f32-to-f16",
        "arena-mode=arg", "enable-gep-inbounds-nuw", "vscale-min", "vscale-max",
        "assume-aligned", "may-have-parallel-regions=false"})
    registry.add(StatedJob{name, StatedJob::ChangesMeaning});
}

} // namespace passfuzz::compat

#endif // PASSFUZZ_COMPAT_NEWERPASSES_H
