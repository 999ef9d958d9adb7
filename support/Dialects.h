//===- Dialects.h - The dialects that a program uses ------------*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_DIALECTS_H
#define PASSFUZZ_SUPPORT_DIALECTS_H

#include "passfuzz/support/Basics.h"

#include <set>

namespace passfuzz {

/// The dialects of the ops in `module`, and of their types and attributes.
/// `skips` leaves out an op's own dialect.
std::set<StringRef> dialectsOf(ModuleOp module,
                               function_ref<bool(Operation *)> skips = nullptr);

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_DIALECTS_H
