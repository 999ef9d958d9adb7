//===- ElementTypes.cpp - Changing one element type throughout ------------===//

#include "mutators/ElementTypes.h"

#include "generators/Editing.h"
#include "mutators/Retype.h"
#include "passfuzz/semantics/Constants.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

namespace passfuzz {
using namespace edit;

/// Whether `value` is a TOSA shift or multiplier, whose type is its own.
static bool isScale(Value value) {
  return llvm::any_of(value.getUses(), [](OpOperand &use) {
    unsigned position = use.getOperandNumber();
    return (isa<tosa::MulOp>(use.getOwner()) && position == 2) ||
           (isa<tosa::RescaleOp>(use.getOwner()) &&
            (position == 1 || position == 2));
  });
}

SmallVector<Type> elementTypesOf(ModuleOp module) {
  SetVector<Type> types;
  forEachValue(module, [&](Value value) {
    Type type = getElementTypeOrSelf(value);
    if (type.isSignlessIntOrFloat() && !type.isInteger(1) &&
        ScalarType::of(type) && !isScale(value))
      types.insert(type);
  });
  return llvm::to_vector(types);
}

/// Turns an extension or truncation into the one that its types now call for.
static void refitConversion(Operation *op) {
  Value source = op->getOperand(0);
  Type type = op->getResult(0).getType();
  unsigned from = getElementTypeOrSelf(source).getIntOrFloatBitWidth();
  unsigned to = getElementTypeOrSelf(type).getIntOrFloatBitWidth();
  bool truncates = isa<arith::TruncIOp, arith::TruncFOp>(op);
  if (source.getType() != type) {
    if (truncates == (to < from))
      return;
    bool isFloat = isa<FloatType>(getElementTypeOrSelf(type));
    StringRef name = truncates ? (isFloat ? "arith.extf" : "arith.extsi")
                               : (isFloat ? "arith.truncf" : "arith.trunci");
    OpBuilder builder(op);
    source =
        builder.create(op->getLoc(), builder.getStringAttr(name), source, type)
            ->getResult(0);
  }
  op->getResult(0).replaceAllUsesWith(source);
  op->erase();
}

LogicalResult changeElementType(ModuleOp module, Type from, Type to) {
  auto map = [&](Type type) -> Type {
    if (getElementTypeOrSelf(type) != from)
      return type;
    auto shaped = dyn_cast<ShapedType>(type);
    return shaped ? shaped.clone(to) : to;
  };
  // The types of these depend on each other, in ways that go unverified.
  for (Operation *op : opsIn(module))
    if (isa<tosa::ApplyScaleOp, tosa::RescaleOp, tosa::TableOp, tosa::ResizeOp,
            tosa::MatMulOp, tosa::FFT2dOp, tosa::RFFT2dOp, tosa::VariableOp>(
            op) ||
        op->hasAttr("acc_type"))
      for (Type type :
           llvm::concat<Type>(llvm::to_vector(op->getOperandTypes()),
                              llvm::to_vector(op->getResultTypes())))
        if (map(type) != type)
          return failure();
  if (failed(mapTypes(module, map, isScale)))
    return failure();

  module.walk([&](Operation *op) {
    if (isa<arith::ExtSIOp, arith::ExtUIOp, arith::TruncIOp, arith::ExtFOp,
            arith::TruncFOp>(op))
      return refitConversion(op);
    if (!isa<tosa::ClampOp>(op))
      return;
    for (StringRef name : {"min_val", "max_val"}) {
      auto bound = op->getAttrOfType<TypedAttr>(name);
      if (bound.getType() == from)
        op->setAttr(
            name,
            toAttribute(
                conform({*ScalarType::of(from), {}, {toScalar(bound)}}, to)
                    .elements.front(),
                to));
    }
  });
  return success();
}

} // namespace passfuzz
