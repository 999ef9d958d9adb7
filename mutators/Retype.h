//===- Retype.h - Changing types throughout a program -----------*- C++ -*-===//

#ifndef PASSFUZZ_MUTATORS_RETYPE_H
#define PASSFUZZ_MUTATORS_RETYPE_H

#include "passfuzz/semantics/Datum.h"

namespace passfuzz {

void forEachValue(ModuleOp module, function_ref<void(Value)> visit);

/// Makes each signature that of its function's body.
void updateFunctionTypes(ModuleOp module);

/// Maps the type of each global, and of each value that `isFixed` lets go.
/// Constants and signatures follow.
LogicalResult mapTypes(ModuleOp module, function_ref<Type(Type)> map,
                       function_ref<bool(Value)> isFixed);

/// `contents` cropped or repeated to the shape of `type`, where that is static,
/// and converted to its elements.
Tensor conform(const Tensor &contents, Type type);

} // namespace passfuzz

#endif // PASSFUZZ_MUTATORS_RETYPE_H
