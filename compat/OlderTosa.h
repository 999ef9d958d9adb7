//===- OlderTosa.h - TOSA, to and from MLIR 19, 20 and 21 -------*- C++ -*-===//

#ifndef PASSFUZZ_COMPAT_OLDERTOSA_H
#define PASSFUZZ_COMPAT_OLDERTOSA_H

#include "passfuzz/support/Basics.h"

namespace passfuzz::compat {

/// Applies to an outside tool of MLIR 19, 20 or 21, as `major` says. What such
/// a version cannot express is lost on the way, so check a round trip.
bool needsRespelling(ModuleOp module, int major);

/// The generic form of `module`, as that version spells it.
std::string printForVersion(ModuleOp module, int major);

/// Reads the generic form that such a version printed. Gives a null module if
/// `text` needs no respelling. The context must allow unregistered dialects.
absl::StatusOr<OwningModule> parseFromVersion(StringRef text, int major,
                                              MLIRContext &context);

} // namespace passfuzz::compat

#endif // PASSFUZZ_COMPAT_OLDERTOSA_H
