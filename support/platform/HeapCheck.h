//===- HeapCheck.h - Noticing a corrupt heap early --------------*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_PLATFORM_HEAPCHECK_H
#define PASSFUZZ_SUPPORT_PLATFORM_HEAPCHECK_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

/// Makes glibc look at the small blocks that were freed last. If one has been
/// written to since, the process dies here, and not in whatever allocates next.
void checkHeap();

/// Its name in a stack.
constexpr StringLiteral heapCheckFrame = "passfuzz::checkHeap";

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_PLATFORM_HEAPCHECK_H
