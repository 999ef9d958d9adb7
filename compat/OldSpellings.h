//===- OldSpellings.h - Reading MLIR 19's spellings of TOSA ops -*- C++ -*-===//

#ifndef PASSFUZZ_COMPAT_OLDSPELLINGS_H
#define PASSFUZZ_COMPAT_OLDSPELLINGS_H

#include "support/Source.h"

namespace passfuzz::compat {

/// Applies to programs that were written for MLIR 20 or before.
///
/// Parses `text`, respelling MLIR 19's tosa.const, clamp, mul, reshape and
/// int_div, in custom or generic form. Locations name the file `name`.
///
/// Gives nothing if the text has no old spelling. Any other old spelling is an
/// error that names the op and its line, and says that the syntax looks older
/// than MLIR 21.
absl::StatusOr<std::optional<Upgraded>> upgrade(StringRef text, StringRef name,
                                                MLIRContext &context);

/// The old clamp had bounds for both kinds of type, and saturated them. Null if
/// it has none for `type`.
Attribute convertClampBound(Attribute integer, Attribute real, Type type);

} // namespace passfuzz::compat

#endif // PASSFUZZ_COMPAT_OLDSPELLINGS_H
