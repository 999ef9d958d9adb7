//===- Editing.h - What edits of structured ops share -----------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_LINALG_EDITING_H
#define PASSFUZZ_DIALECTS_LINALG_EDITING_H

#include "dialects/linalg/Families.h"
#include "dialects/linalg/generator/Fitting.h"

namespace passfuzz::dialects::linalg {

/// Writes the body that the name, operands and attributes of a named op imply.
LogicalResult addImpliedBody(OpBuilder &builder, OperationState &op);

/// Fits the later operands of `op` to the loop sizes that the earlier ones
/// give, and its results to its outputs. `shrunk` is as for `fitOperand`.
LogicalResult refitStructured(LinalgOp op, Case *shrunk = nullptr);

/// Lets mutation and shrinking change the `cast` of a named op that has one.
void addCastEdits(OpModel &model);

} // namespace passfuzz::dialects::linalg

#endif // PASSFUZZ_DIALECTS_LINALG_EDITING_H
