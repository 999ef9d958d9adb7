//===- Retype.h - Changing types throughout a program -----------*- C++ -*-===//

#ifndef PASSFUZZ_MUTATORS_RETYPE_H
#define PASSFUZZ_MUTATORS_RETYPE_H

#include "passfuzz/Case.h"

namespace passfuzz {

void forEachValue(ModuleOp module, function_ref<void(Value)> visit);

/// Maps the type of each global, and of each value that `isFixed` lets go.
/// Constants and signatures follow. After a failure the program is of no use.
LogicalResult mapTypes(ModuleOp module, function_ref<Type(Type)> map,
                       function_ref<bool(Value)> isFixed);

/// The float and integer types of `module`'s data, but for i1 and `index`.
SmallVector<Type> elementTypesOf(ModuleOp module);

LogicalResult changeElementType(ModuleOp module, Type from, Type to);

/// Gives the input of `c` the types that its entry now has.
void conformInput(Case &c);

/// Puts an integer type of the same width in place of each float type. Fails if
/// there is none, or the result does not verify.
LogicalResult replaceFloats(Case &c);

} // namespace passfuzz

#endif // PASSFUZZ_MUTATORS_RETYPE_H
