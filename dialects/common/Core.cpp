//===- Core.cpp - The table, and the dialects of an op or two -------------===//

#include "dialects/common/Core.h"
#include "dialects/common/Shapes.h"
#include "passfuzz/Registry.h"

#include "mlir/Dialect/MLProgram/IR/MLProgram.h"

using namespace passfuzz;
using namespace passfuzz::core;

LogicalResult core::runForResults(Interpreter &in, Operation *op,
                                  Region &region) {
  if (region.empty())
    return success();
  FailureOr<Data> results = in.run(region, {});
  return failed(results) ? failure() : in.set(op->getResults(), *results);
}

LogicalResult core::forwardOperands(Interpreter &in, Operation *op) {
  return in.set(op->getResults(), in.get(op->getOperands()));
}

static LogicalResult poison(Interpreter &in, Operation *op) {
  Value result = op->getResult(0);
  Scalar value = in.poison(op, "ub.poison is poison");
  auto type = dyn_cast<ShapedType>(result.getType());
  if (result.getType().isIntOrIndexOrFloat())
    return in.set(result, value);
  if (!type)
    return in.unsupported(op, "its type has no elements to be poison");

  Dims shape;
  if (type.hasRank())
    for (int64_t size : type.getShape())
      shape.push_back(ShapedType::isDynamic(size) ? 0 : size);
  if (!isa<BaseMemRefType>(type))
    return setResult(in, op, filled(in, op, typeOf(result), shape, value));

  // It may be passed around but not accessed, as a freed buffer may.
  FailureOr<MemRef> view =
      in.memory().allocate(op, typeOf(result), shape, Storage::Heap);
  if (failed(view) || failed(in.memory().free(op, *view)))
    return failure();
  return in.set(result, *view);
}

/// Only a cast that changes no more than signedness has a meaning of its own.
static LogicalResult unrealizedCast(Interpreter &in, Operation *op) {
  auto isIdentity = [](Type from, Type to) {
    return ScalarType::of(from) && ScalarType::of(from) == ScalarType::of(to) &&
           isa<TensorType>(from) == isa<TensorType>(to) &&
           isa<BaseMemRefType>(from) == isa<BaseMemRefType>(to) &&
           from.isIntOrIndexOrFloat() == to.isIntOrIndexOrFloat();
  };
  if (!llvm::equal(op->getOperandTypes(), op->getResultTypes(), isIdentity))
    return in.unsupported(op, "the cast changes how a value is represented");
  return forwardOperands(in, op);
}

static LogicalResult loadGlobal(Interpreter &in, Operation *op) {
  auto global = dyn_cast_or_null<ml_program::GlobalOp>(
      in.lookUp(op, op->getAttrOfType<SymbolRefAttr>("global")));
  if (!global)
    return in.unsupported(op, "the global is not defined");
  Value result = op->getResult(0);
  if (const std::optional<Datum> &stored = in.global(global))
    return in.set(result, *stored);
  if (Attribute initial = global.getValueAttr())
    return setResult(in, op, in.constant(op, initial));

  if (result.getType().isIntOrIndexOrFloat())
    return in.set(result, in.unwritten(global));
  auto type = dyn_cast<RankedTensorType>(result.getType());
  if (!type || !type.hasStaticShape())
    return in.unsupported(op, "the global has neither a value nor a shape");
  return setResult(
      in, op,
      filled(in, op, typeOf(result), type.getShape(), in.unwritten(global)));
}

static LogicalResult storeGlobal(Interpreter &in,
                                 ml_program::GlobalStoreOp op) {
  Operation *global = in.lookUp(op, op.getGlobal());
  if (!global)
    return in.unsupported(op, "the global is not defined");
  in.global(global) = in.get(op.getValue());
  return success();
}

namespace passfuzz {
void addCoreOps(Registry &registry);
} // namespace passfuzz
void passfuzz::addCoreOps(Registry &registry) {
  for (auto *addFamily :
       {addAffineOps, addArithFloatOps, addArithIntegerOps, addBufferizationOps,
        addFuncOps, addLinalgOps, addMathOps, addMemRefOps, addMemRefViewOps,
        addSCFOps, addTensorOps, addVectorOps, addVectorMemoryOps})
    addFamily(registry);

  registry.define("builtin.unrealized_conversion_cast", unrealizedCast);
  registry.define("ml_program.global_load", loadGlobal);
  registry.define("ml_program.global_load_const", loadGlobal);
  registry.define<ml_program::GlobalStoreOp>(storeGlobal);
  registry.define("ub.poison", poison);
  registry.define("ub.unreachable", [](Interpreter &in, Operation *op) {
    return in.undefined(op, "control reaches ub.unreachable");
  });
}
