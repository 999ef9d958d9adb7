//===- Siblings.h - Ops that can stand for each other -----------*- C++ -*-===//

#ifndef PASSFUZZ_MUTATORS_SIBLINGS_H
#define PASSFUZZ_MUTATORS_SIBLINGS_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

/// The ops that take the same operands and give the same result as `op`, the
/// plainest first. `op`'s own name is among them, unless there are none.
ArrayRef<StringRef> siblingsOf(Operation *op);

/// Replaces `op` by the sibling called `name`, which keeps the attributes that
/// it knows.
LogicalResult replaceBySibling(Operation *op, StringRef name);

} // namespace passfuzz

#endif // PASSFUZZ_MUTATORS_SIBLINGS_H
