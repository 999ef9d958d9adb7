//===- Analysis.cpp - An analysis of the example's, tested ----------------===//

#include "Example.h"
#include "Model.h"

#include "passfuzz/Analysis.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace passfuzz;

/// The analysis. It has a bug: a sum needs both operands to be even.
static bool isEven(Value value) {
  Operation *op = value.getDefiningOp();
  return isa_and_present<example::TwiceOp>(op) ||
         (isa_and_present<arith::AddIOp, arith::MulIOp>(op) &&
          llvm::any_of(op->getOperands(), isEven));
}

namespace {
struct EvenClaims : Claims {
  void defined(Value value, RunView &run) override {
    std::optional<int64_t> number = run.integer(value);
    if (!number || !even.contains(value))
      return;
    if (*number % 2 == 0)
      return run.hold(value.getAsOpaquePointer());
    run.refute({value.getDefiningOp(), "parity",
                describeValue(value) + " is even",
                "it is " + std::to_string(*number)});
  }

  DenseSet<Value> even;
};
} // namespace

static std::unique_ptr<Claims> ask(ModuleOp module, function_ref<void()>) {
  auto claims = std::make_unique<EvenClaims>();
  module.walk([&](Operation *op) {
    claims->even.insert_range(
        llvm::make_filter_range(op->getResults(), isEven));
  });
  return claims;
}

void example::addEvenAnalysis(Registry &registry) {
  addAnalysis(registry,
              {.name = "example-even",
               .ask = ask,
               .workloads = {{"affine", {Feature("example.twice")}}}});
}
