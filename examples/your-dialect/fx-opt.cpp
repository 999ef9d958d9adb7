//===- fx-opt.cpp - An opt tool that knows nothing of passfuzz ------------===//

#include "Fx.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  registry.insert<fx::FxDialect, mlir::arith::ArithDialect,
                  mlir::func::FuncDialect>();
  fx::registerPasses();
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "fx-opt", registry));
}
