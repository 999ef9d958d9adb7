//===- Example.h - An out-of-tree dialect and its passes --------*- C++ -*-===//

#ifndef PASSFUZZ_EXAMPLES_OUT_OF_TREE_EXAMPLE_H
#define PASSFUZZ_EXAMPLES_OUT_OF_TREE_EXAMPLE_H

#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/OpDefinition.h"

namespace example {

/// `"example.twice"(%x) : (i32) -> i32` doubles a scalar integer. It is
/// undefined if that overflows as a signed number.
struct TwiceOp
    : mlir::Op<TwiceOp, mlir::OpTrait::OneOperand, mlir::OpTrait::OneResult,
               mlir::OpTrait::OneTypedResult<mlir::Type>::Impl,
               mlir::OpTrait::SameOperandsAndResultType> {
  using Op::Op;

  static llvm::StringRef getOperationName() { return "example.twice"; }
  static llvm::ArrayRef<llvm::StringRef> getAttributeNames() { return {}; }
  static TwiceOp create(mlir::OpBuilder &builder, mlir::Location loc,
                        mlir::Value x);
  mlir::LogicalResult verify();
};

void registerDialect(mlir::DialectRegistry &registry);

/// example-lower is right. example-reduce-strength and example-combine each
/// have a bug.
void registerPasses();

} // namespace example

MLIR_DECLARE_EXPLICIT_TYPE_ID(example::TwiceOp)

#endif // PASSFUZZ_EXAMPLES_OUT_OF_TREE_EXAMPLE_H
