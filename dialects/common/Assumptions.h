//===- Assumptions.h - For rules on the values of a run ---------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_COMMON_ASSUMPTIONS_H
#define PASSFUZZ_DIALECTS_COMMON_ASSUMPTIONS_H

#include "dialects/common/Shapes.h"
#include "passfuzz/semantics/Interpreter.h"

#include "mlir/IR/TypeUtilities.h"

namespace passfuzz::dialects::common {

/// Whether `test` holds of an element that `op`, which has run, takes or gives.
/// Buffers are left out.
inline bool anyElement(Interpreter &in, Operation *op,
                       function_ref<bool(Type, const Scalar &)> test) {
  auto hasOne = [&](Value value) {
    const Datum &datum = in.get(value);
    return (datum.isScalar() || datum.isTensor()) &&
           llvm::any_of(elementsOf(datum), [&](const Scalar &element) {
             return test(getElementTypeOrSelf(value), element);
           });
  };
  return llvm::any_of(op->getOperands(), hasOne) ||
         llvm::any_of(op->getResults(), hasOne);
}

} // namespace passfuzz::dialects::common

#endif // PASSFUZZ_DIALECTS_COMMON_ASSUMPTIONS_H
