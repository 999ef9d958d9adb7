//===- LinalgGenerator.cpp - Programs of linalg and tensor ops ------------===//

#include "generators/Generator.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace passfuzz {

/// Replaces one returned tensor by its sum or product with itself.
static LogicalResult grow(func::FuncOp entry, Policy &policy, Random &random) {
  Operation *exit = entry.getBody().back().getTerminator();
  OpBuilder builder(exit);
  for (OpOperand &result : exit->getOpOperands()) {
    Value x = result.get();
    auto type = dyn_cast<RankedTensorType>(x.getType());
    if (!type || !type.getElementType().isSignlessIntOrFloat())
      continue;
    Location loc = exit->getLoc();
    Operation *op = random.chance(0.5)
                        ? linalg::AddOp::create(builder, loc, ValueRange{x, x},
                                                ValueRange{x})
                              .getOperation()
                        : linalg::MulOp::create(builder, loc, ValueRange{x, x},
                                                ValueRange{x});
    result.set(op->getResult(0));
    return success();
  }
  return failure();
}

static OwningModule draft(MLIRContext &context, Policy &policy,
                          Random &random) {
  OpBuilder builder(&context);
  Location loc = builder.getUnknownLoc();
  OwningModule module = ModuleOp::create(loc);
  builder.setInsertionPointToEnd(module->getBody());
  Type type =
      RankedTensorType::get({random.between(1, 5)}, builder.getI32Type());
  auto entry = func::FuncOp::create(builder, loc, entryName,
                                    builder.getFunctionType(type, type));
  builder.setInsertionPointToEnd(entry.addEntryBlock());
  func::ReturnOp::create(builder, loc, entry.getArgument(0));
  (void)grow(entry, policy, random);
  return module;
}

const Generator &linalgGenerator() {
  static const Generator generator = {
      "linalg", draft, grow,
      [] { return std::vector<StringRef>{"linalg.add", "linalg.mul"}; }};
  return generator;
}

} // namespace passfuzz
