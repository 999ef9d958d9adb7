//===- Fx.h - The fx dialect and its passes ---------------------*- C++ -*-===//

#ifndef FX_H
#define FX_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "dialect-decls.inc"
#include "enum-decls.inc"
#define GET_TYPEDEF_CLASSES
#include "typedef-decls.inc"
#define GET_ATTRDEF_CLASSES
#include "attrdef-decls.inc"
#define GET_OP_CLASSES
#include "op-decls.inc"

namespace mlir {
class RewritePatternSet;
} // namespace mlir

namespace fx {

/// Registers `convert-fx-to-arith` and `fx-simplify`.
void registerPasses();

/// Registers a pass that applies the patterns which `populate` adds.
void registerPatternPass(
    llvm::StringRef name,
    std::function<void(mlir::RewritePatternSet &)> populate);

} // namespace fx

#endif // FX_H
