//===- Retype.h - Changing types throughout a program -----------*- C++ -*-===//

#ifndef PASSFUZZ_MUTATORS_RETYPE_H
#define PASSFUZZ_MUTATORS_RETYPE_H

#include "passfuzz/semantics/Datum.h"

namespace passfuzz {

void forEachValue(ModuleOp module, function_ref<void(Value)> visit);

/// Maps the type of each global, and of each value that `isFixed` lets go.
/// Constants and signatures follow. After a failure the program is of no use.
LogicalResult mapTypes(ModuleOp module, function_ref<Type(Type)> map,
                       function_ref<bool(Value)> isFixed);

/// The float and integer types of `module`'s data, but for i1 and `index`.
SmallVector<Type> elementTypesOf(ModuleOp module);

/// `from` and `to` are both integer types or both float types.
LogicalResult changeElementType(ModuleOp module, Type from, Type to);

} // namespace passfuzz

#endif // PASSFUZZ_MUTATORS_RETYPE_H
