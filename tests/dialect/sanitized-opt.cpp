//===- sanitized-opt.cpp - An opt tool with sanitizers and edge counters --===//

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

#include <climits>
#include <vector>

// The assertion is this file's alone: MLIR's headers were read without it.
#undef NDEBUG
#include <cassert>

using namespace mlir;

// MLIR's libraries do not annotate the containers that they share with us.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" const char *__asan_default_options() {
  return "detect_leaks=0:detect_container_overflow=0:allow_user_poisoning=0";
}

namespace {
/// Has one fault for each of three ops.
struct FaultyPass : PassWrapper<FaultyPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FaultyPass)

  StringRef getArgument() const override { return "faulty"; }

  static int readPastEnd(Operation *op) {
    std::vector<int> counts(op->getNumOperands());
    return counts.data()[op->getNumOperands()];
  }
  static int overflow(Operation *op) {
    return INT_MAX - 1 + int(op->getNumOperands());
  }
  static void expectOneOperand(Operation *op) {
    assert(op->getNumOperands() == 1);
  }

  void runOnOperation() override {
    getOperation()->walk([](Operation *op) {
      if (isa<arith::MulIOp>(op))
        (void)readPastEnd(op);
      else if (isa<arith::XOrIOp>(op))
        (void)overflow(op);
      else if (isa<arith::OrIOp>(op))
        expectOneOperand(op);
    });
  }
};
} // namespace

int main(int argc, char **argv) {
  DialectRegistry registry;
  registry.insert<arith::ArithDialect, func::FuncDialect>();
  PassRegistration<FaultyPass>();
  return asMainReturnCode(MlirOptMain(argc, argv, "sanitized-opt", registry));
}
