//===- Guards.h - What may keep an op from running --------------*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_GUARDS_H
#define PASSFUZZ_SUPPORT_GUARDS_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

/// The number of regions and branches that guard `op`. It falls when a pass
/// hoists the op.
inline int countGuards(Operation *op) {
  int count = 0;
  for (; op->getBlock(); op = op->getParentOp())
    count += op->getBlock()->isEntryBlock() ? 1 : 2;
  return count;
}

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_GUARDS_H
