//===- Fragments.h - Cutting seeds up, and joining the parts ----*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_LEARNED_FRAGMENTS_H
#define PASSFUZZ_GENERATORS_LEARNED_FRAGMENTS_H

#include "generators/learned/Generic.h"
#include "generators/learned/Model.h"

namespace passfuzz::learned {

/// The one function of a fragment or of a learned program; null if `module` is
/// none of those.
func::FuncOp functionOf(ModuleOp module);

/// A module whose entry function does nothing.
OwningModule makeEmptyFunction(MLIRContext *context);

/// `module` must verify.
Fragment describe(ModuleOp module, StringRef op);

OwningModule parseFragment(const Fragment &fragment, MLIRContext &context);

/// The functions of `seed`, and each of its ops alone. Ops that `isPlaceholder`
/// accepts, and calls of declarations, only give and take values: their results
/// become arguments, and their operands results. The entries of `seed` are left
/// as `func.func`s.
std::vector<Fragment>
cutIntoFragments(ModuleOp seed, function_ref<bool(Operation *)> isPlaceholder);

/// Copies the body of `fragment` before `place`, and gives its results.
SmallVector<Value> inlineBefore(func::FuncOp fragment, ValueRange arguments,
                                Operation *place);

} // namespace passfuzz::learned

#endif // PASSFUZZ_GENERATORS_LEARNED_FRAGMENTS_H
