//===- Recipes.h - Linalg ops that several recipes write --------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_LINALG_RECIPES_H
#define PASSFUZZ_DIALECTS_LINALG_RECIPES_H

#include "dialects/common/tensors/TensorWriter.h"
#include "dialects/linalg/Families.h"

namespace passfuzz::dialects::linalg {

using common::tensors::TensorWriter;

/// Named ops on operands from the pool. Their results are not offered yet.
LinalgOp writeContraction(TensorWriter &writer);
LinalgOp writeConvolution(TensorWriter &writer);
LinalgOp writeElementwise(TensorWriter &writer);
LinalgOp writeMovement(TensorWriter &writer);

/// Combines two scalars with an associative and commutative op.
Value combine(TensorWriter &writer, Value lhs, Value rhs);

} // namespace passfuzz::dialects::linalg

#endif // PASSFUZZ_DIALECTS_LINALG_RECIPES_H
