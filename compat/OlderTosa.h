//===- OlderTosa.h - TOSA, to and from MLIR 19, 20 and 21 -------*- C++ -*-===//

#ifndef PASSFUZZ_COMPAT_OLDERTOSA_H
#define PASSFUZZ_COMPAT_OLDERTOSA_H

#include "compat/OpParts.h"

namespace passfuzz::compat {

void downgradeTosa(OpParts &parts, int major);
void upgradeTosa(OpParts &parts, int major);

/// Applies to an outside tool of MLIR 19, 20 or 21.
constexpr Respelling olderTosa = {"tosa", 19, 21, downgradeTosa, upgradeTosa};

} // namespace passfuzz::compat

#endif // PASSFUZZ_COMPAT_OLDERTOSA_H
