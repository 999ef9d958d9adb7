//===- OpenPoison.h - Open values that may be poison ------------*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_OPENPOISON_H
#define PASSFUZZ_SEMANTICS_OPENPOISON_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

/// The tolerance of a run in which an op may have made poison of an open value.
/// After a pass, what is inexact in such a run may be poison.
constexpr StringLiteral openMayBePoison = "open-may-be-poison";

/// The tolerance of a run with results that were never written.
constexpr StringLiteral unwrittenResult = "unwritten-result";

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_OPENPOISON_H
