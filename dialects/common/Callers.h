//===- Callers.h - Whether a signature is free to change --------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_COMMON_CALLERS_H
#define PASSFUZZ_DIALECTS_COMMON_CALLERS_H

#include "passfuzz/support/Basics.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace passfuzz::dialects::common {

/// Whether no op names `function`. MLIR's own test gives up at any unregistered
/// op that has a region.
inline bool hasNoCallers(mlir::func::FuncOp function) {
  auto isOther = [&](SymbolRefAttr reference) {
    return WalkResult(
        success(reference.getLeafReference() != function.getSymNameAttr()));
  };
  return !function->getParentOp()
              ->walk([&](Operation *op) {
                Attribute properties = op->isRegistered()
                                           ? nullptr
                                           : op->getPropertiesAsAttribute();
                if (properties && properties.walk(isOther).wasInterrupted())
                  return WalkResult::interrupt();
                return op->getAttrDictionary().walk(isOther);
              })
              .wasInterrupted();
}

/// Whether `function` may gain arguments and results.
inline bool hasFreeSignature(mlir::func::FuncOp function) {
  return !function.getArgAttrs() && !function.getResAttrs() &&
         hasNoCallers(function);
}

} // namespace passfuzz::dialects::common

#endif // PASSFUZZ_DIALECTS_COMMON_CALLERS_H
