//===- OtherVersion.h - Programs to and from another MLIR -------*- C++ -*-===//

#ifndef PASSFUZZ_COMPAT_OTHERVERSION_H
#define PASSFUZZ_COMPAT_OTHERVERSION_H

#include "support/Source.h"

namespace passfuzz::compat {

// Applies to an outside tool of MLIR `major`. The differences of 19 to 24 are
// known. The context must allow unregistered dialects.

/// The generic form of `module`, as that version spells it. What the version
/// cannot express is lost on the way, so check a round trip.
std::string printForVersion(ModuleOp module, int major);

/// Whether that differs from the usual generic form.
bool needsRespelling(ModuleOp module, int major);

/// As `loadProgram`, for the generic form that such a version printed. Fails on
/// what only that version can express.
absl::StatusOr<Program> loadFromVersion(StringRef text, StringRef name,
                                        int major, MLIRContext &context);

} // namespace passfuzz::compat

#endif // PASSFUZZ_COMPAT_OTHERVERSION_H
