//===- ParserRecursion.h - A parser without limits -*- C++
//-*-===//

#ifndef PASSFUZZ_COMPAT_PARSERRECURSION_H
#define PASSFUZZ_COMPAT_PARSERRECURSION_H

#include "passfuzz/support/Basics.h"

namespace passfuzz::compat {

/// Applies to MLIR 19 to 22, whose parser, verifier and printer recurse until
/// the stack is gone.
///
/// Refuses `text` if it nests deeper than `maxNesting` or is longer than
/// `maxFileSize`, with each alias standing for its definition.
absl::Status checkNesting(StringRef text, StringRef name);

} // namespace passfuzz::compat

#endif // PASSFUZZ_COMPAT_PARSERRECURSION_H
