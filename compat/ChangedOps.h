//===- ChangedOps.h - Other ops that differ between versions ----*- C++ -*-===//

#ifndef PASSFUZZ_COMPAT_CHANGEDOPS_H
#define PASSFUZZ_COMPAT_CHANGEDOPS_H

#include "compat/OpParts.h"

namespace passfuzz::compat {

/// Applies to an outside tool of MLIR 19 to 21, or of 23 and later. For TOSA,
/// see OlderTosa.h.
ArrayRef<Respelling> changedOps();

using Replacements = std::vector<std::pair<std::string, std::string>>;

/// The text of an attribute here, and in that version. MLIR's parser would
/// refuse the latter, so these are replaced as text. One that only the other
/// version has is an opaque attribute here.
Replacements changedAttributes(int major);

} // namespace passfuzz::compat

#endif // PASSFUZZ_COMPAT_CHANGEDOPS_H
