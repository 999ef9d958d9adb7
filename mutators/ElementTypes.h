//===- ElementTypes.h - Changing one element type throughout ----*- C++ -*-===//

#ifndef PASSFUZZ_MUTATORS_ELEMENTTYPES_H
#define PASSFUZZ_MUTATORS_ELEMENTTYPES_H

#include "passfuzz/support/Basics.h"

namespace passfuzz {

/// The float and integer types of `module`'s data, but for i1 and `index`.
SmallVector<Type> elementTypesOf(ModuleOp module);

/// `from` and `to` are both integer types or both float types. After a failure
/// the program is of no use.
LogicalResult changeElementType(ModuleOp module, Type from, Type to);

} // namespace passfuzz

#endif // PASSFUZZ_MUTATORS_ELEMENTTYPES_H
