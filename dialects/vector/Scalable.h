//===- Scalable.h - What verifiers skip of scalable types -------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_VECTOR_SCALABLE_H
#define PASSFUZZ_DIALECTS_VECTOR_SCALABLE_H

#include "passfuzz/semantics/Interpreter.h"

namespace passfuzz::dialects::vector {

/// Fails if a dimension is scalable in only some of the types of a bitcast, a
/// contraction, an outer product or a transposition. Their verifiers compare
/// only sizes. Such an op is ill-formed, which is a fault only after a pass.
LogicalResult checkScalableDims(Interpreter &in, Operation *op);

} // namespace passfuzz::dialects::vector

#endif // PASSFUZZ_DIALECTS_VECTOR_SCALABLE_H
