//===- NewerPasses.h - Passes of MLIR 23 and 24 -----------------*- C++ -*-===//

#ifndef PASSFUZZ_COMPAT_NEWERPASSES_H
#define PASSFUZZ_COMPAT_NEWERPASSES_H

#include "passfuzz/Registry.h"
#include "passfuzz/StatedJob.h"

namespace passfuzz::compat {

/// Applies to an outside tool of MLIR `major`, if that is 23 or later. Adds the
/// passes and options whose results cannot be judged.
inline void addNewerPasses(Registry &registry, int major) {
  // By their documentation, these keep a program's meaning only on a condition
  // that is left to the user, or not at all.
  if (major >= 23)
    for (StringRef name :
         {"tosa-experimental-input-shape", "tosa-narrow-f32-to-f16",
          "arena-mode=arg", "enable-gep-inbounds-nuw", "vscale-min",
          "vscale-max", "assume-aligned", "may-have-parallel-regions=false"})
      registry.add(StatedJob{name, StatedJob::ChangesMeaning});
  // These call a runtime library that numbers the float formats anew.
  if (major >= 24)
    registry.add(StatedJob{"*-to-apfloat", StatedJob::ChangesMeaning});
}

} // namespace passfuzz::compat

#endif // PASSFUZZ_COMPAT_NEWERPASSES_H
