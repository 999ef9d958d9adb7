//===- Retype.cpp - Changing types throughout a program -------------------===//

#include "mutators/Retype.h"

#include "generators/Editing.h"
#include "passfuzz/semantics/Constants.h"
#include "passfuzz/semantics/Floats.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

namespace passfuzz {
using namespace edit;

Tensor conform(const Tensor &contents, Type type) {
  Tensor result{*ScalarType::of(type), contents.shape, {}};
  if (auto shaped = dyn_cast<ShapedType>(type);
      shaped && shaped.hasStaticShape())
    result.shape = Dims(shaped.getShape());
  (void)forEachIndex(result.shape, [&](ArrayRef<int64_t> index) {
    int64_t offset = result.size();
    if (contents.rank() == result.rank() && contents.size() > 0) {
      offset = 0;
      for (auto [position, size] : llvm::zip(index, contents.shape))
        offset = offset * size + position % size;
    }
    Scalar old = contents.size() ? contents.elements[offset % contents.size()]
                                 : scalarOf(contents.type, 0);
    result.elements.push_back(
        result.type.isFloat()
            ? Scalar::real(floats::round(old.asFloat(), result.type))
            : scalarOf(result.type, old.asInt()));
    return success();
  });
  return result;
}

void forEachValue(ModuleOp module, function_ref<void(Value)> visit) {
  module.walk<WalkOrder::PreOrder>([&](Block *block) {
    llvm::for_each(block->getArguments(), visit);
    for (Operation &op : *block)
      llvm::for_each(op.getResults(), visit);
  });
}

void updateFunctionTypes(ModuleOp module) {
  for (auto function : module.getOps<func::FuncOp>())
    if (!function.isExternal())
      updateFunctionType(function);
}

/// Gives a constant or a global the contents that its new type calls for.
static LogicalResult conformContents(Operation *op, Type type) {
  auto global = dyn_cast<memref::GlobalOp>(op);
  if (global) {
    global.setType(cast<MemRefType>(type));
    if (global.isExternal() || global.isUninitialized())
      return success();
    type = memref::getTensorTypeFromMemRefType(type);
  }
  StringRef name = global                       ? "initial_value"
                   : isa<arith::ConstantOp>(op) ? "value"
                                                : "values";
  if (op->getAttrOfType<TypedAttr>(name).getType() == type)
    return success();
  std::optional<Tensor> contents = contentsOf(op);
  if (!contents)
    return failure();
  Tensor conformed = conform(*contents, type);
  auto shaped = dyn_cast<ShapedType>(type);
  op->setAttr(name, shaped ? toAttribute(conformed, shaped)
                           : toAttribute(conformed.elements.front(), type));
  return success();
}

LogicalResult mapTypes(ModuleOp module, function_ref<Type(Type)> map,
                       function_ref<bool(Value)> isFixed) {
  forEachValue(module, [&](Value value) {
    if (!isFixed(value))
      value.setType(map(value.getType()));
  });
  updateFunctionTypes(module);
  WalkResult walk = module.walk([&](Operation *op) -> WalkResult {
    if (auto global = dyn_cast<memref::GlobalOp>(op))
      return conformContents(op, map(global.getType()));
    if (isa<arith::ConstantOp, tosa::ConstOp>(op))
      return conformContents(op, op->getResult(0).getType());
    return success();
  });
  return failure(walk.wasInterrupted());
}

} // namespace passfuzz
