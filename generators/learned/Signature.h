//===- Signature.h - Giving a function builtin types ------------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_LEARNED_SIGNATURE_H
#define PASSFUZZ_GENERATORS_LEARNED_SIGNATURE_H

#include "generators/learned/Generic.h"
#include "generators/learned/Model.h"

namespace passfuzz::learned {

/// Where the model has ops for it, computes each argument of a dialect's own
/// type from builtin ones, and turns each such result into a builtin one. A
/// lowered type may have values that the dialect's type has not, and two for
/// one of its.
void useBuiltinSignature(const Model &model, func::FuncOp function,
                         Random &random);

} // namespace passfuzz::learned

#endif // PASSFUZZ_GENERATORS_LEARNED_SIGNATURE_H
