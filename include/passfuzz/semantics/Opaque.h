//===- Opaque.h - Ops and calls that have no meaning ------------*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_OPAQUE_H
#define PASSFUZZ_SEMANTICS_OPAQUE_H

#include "passfuzz/semantics/Interpreter.h"

/// A lit test makes values and keeps them alive with ops that mean nothing. A
/// pass must be right whatever they do, so any one behaviour will do to test
/// it: each is an `Event`, changes no memory, runs no region, and gives a fixed
/// function of its name and its scalar operands.
namespace passfuzz {

/// An unregistered op, an op of MLIR's test dialect, or a call of a function
/// without a body.
bool isOpaque(Operation *op);

/// The name of the event that an opaque op is.
std::string eventNameOf(Operation *op);

/// Runs an opaque op, if the environment allows. Otherwise reports `why` not.
LogicalResult runOpaque(Interpreter &in, Operation *op, const Twine &why);

/// Small values that the environment's seed and `name` decide.
FailureOr<Tensor> drawOpaqueContents(Interpreter &in, Operation *op,
                                     StringRef name, ShapedType type);

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_OPAQUE_H
