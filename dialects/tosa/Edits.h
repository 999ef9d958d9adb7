//===- Edits.h - Hooks that several families of TOSA share ------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_TOSA_EDITS_H
#define PASSFUZZ_DIALECTS_TOSA_EDITS_H

#include "dialects/tosa/Families.h"
#include "passfuzz/Editing.h"

namespace passfuzz::dialects::tosa {

// For `Siblings`. TOSA's verifiers accept more types than its ops are defined
// on, so these test the elements of the first operand.
bool onBools(Operation *op);
bool onNarrowIntegers(Operation *op);
bool onInt32(Operation *op);
bool onFloats(Operation *op);

/// A zero point or a shift of zero.
Value makeZeroParameter(OpBuilder &builder, Type element);

/// Gives the op of a convolution or a pool edits of its pads, strides,
/// dilations and kernel.
void addWindowEdits(OpModel &model);

} // namespace passfuzz::dialects::tosa

#endif // PASSFUZZ_DIALECTS_TOSA_EDITS_H
