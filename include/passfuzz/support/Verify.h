//===- Verify.h - Whether a draft of a program is valid ---------*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_VERIFY_H
#define PASSFUZZ_SUPPORT_VERIFY_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

/// Verifies IR that passfuzz has just written or edited, and that may be wrong
/// in any way. Some verifiers die on what they should refuse, such as one that
/// reads a nested op before that is verified. Here, that counts as a refusal.
bool isValidDraft(Operation *op);

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_VERIFY_H
