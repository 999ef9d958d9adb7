//===- Demo.h - All that the tool needs of MLIR -----------------*- C++ -*-===//

#ifndef PASSFUZZ_TESTS_PATCHES_TOOL_DEMO_H
#define PASSFUZZ_TESTS_PATCHES_TOOL_DEMO_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

#endif // PASSFUZZ_TESTS_PATCHES_TOOL_DEMO_H
