//===- Variants.h - What an op could be instead -----------------*- C++ -*-===//

#ifndef PASSFUZZ_MUTATORS_VARIANTS_H
#define PASSFUZZ_MUTATORS_VARIANTS_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

/// The ops that take the same operands and give the same result as `op`, the
/// plainest first. `op`'s own name is among them, unless there are none.
ArrayRef<StringRef> siblingsOf(Operation *op);

/// Replaces `op` by the sibling called `name`, which keeps the attributes that
/// it knows.
LogicalResult replaceBySibling(Operation *op, StringRef name);

/// An attribute that may take any of a few values, whatever the op's types.
struct Setting {
  StringRef name;
  /// The default comes first. Null stands for absence.
  SmallVector<Attribute> choices;

  /// The position in `choices` of the value that `op` has.
  size_t choiceOf(Operation *op) const;
};
SmallVector<Setting> settingsOf(Operation *op);

/// A list of numbers that places the window of a TOSA convolution or pool.
struct WindowAttribute {
  StringRef name;
  int64_t least;
};
SmallVector<WindowAttribute> windowAttributesOf(Operation *op);

} // namespace passfuzz

#endif // PASSFUZZ_MUTATORS_VARIANTS_H
