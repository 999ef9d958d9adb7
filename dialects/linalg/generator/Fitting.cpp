//===- Fitting.cpp - Giving an operand the shape that an edit needs -------===//

#include "dialects/linalg/generator/Fitting.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"

namespace passfuzz::dialects::tensors {

static bool retypeArgument(Value value, Type type, Case &c) {
  auto argument = dyn_cast<BlockArgument>(value);
  mlir::func::FuncOp entry = c.entryFunction();
  if (!argument || !entry || argument.getOwner() != &entry.front() ||
      !argument.hasOneUse())
    return false;
  argument.setType(type);
  edit::updateFunctionType(entry);
  if (c.input) {
    Tensor &input = (*c.input)[argument.getArgNumber()];
    input = edit::conform(input, type);
  }
  return true;
}

LogicalResult fitOperand(OpOperand &use, ArrayRef<int64_t> shape,
                         Case *shrunk) {
  Value old = use.get();
  auto shaped = dyn_cast<ShapedType>(old.getType());
  if (!shaped || !shaped.hasRank())
    return success(!shaped && shape.empty());
  if (succeeded(verifyCompatibleShape(shaped.getShape(), shape)))
    return success();
  std::optional<ScalarType> element = ScalarType::of(shaped);
  constexpr int64_t mostElements = 1 << 12;
  if (!isa<RankedTensorType>(shaped) || !element ||
      ShapedType::isDynamicShape(shape) || elementCount(shape) > mostElements)
    return failure();
  ShapedType type = shaped.clone(shape);
  if (shrunk && retypeArgument(old, type, *shrunk))
    return success();

  OpBuilder builder(use.getOwner());
  Value fitting;
  if (old.getDefiningOp<mlir::tensor::EmptyOp>())
    fitting = mlir::tensor::EmptyOp::create(builder, old.getLoc(), shape,
                                            type.getElementType());
  else if (std::optional<Tensor> contents =
               edit::contentsOf(old.getDefiningOp());
           contents && contents->size() > 0)
    fitting = edit::makeConstant(builder, type, edit::conform(*contents, type));
  else
    fitting = edit::makeConstant(
        builder, type, edit::numbered(*element, shape, [](int64_t offset) {
          return offset % 7 + 1;
        }));
  if (fitting)
    use.set(fitting);
  return success(fitting != nullptr);
}

LogicalResult dropEntries(Operation *op, ArrayRef<StringRef> names,
                          int64_t axis) {
  for (StringRef name : names) {
    Dims entries(op->getAttrOfType<DenseI64ArrayAttr>(name).asArrayRef());
    if (ShapedType::isDynamic(entries[axis]))
      return failure();
    entries.erase(entries.begin() + axis);
    op->setAttr(name, Builder(op).getDenseI64ArrayAttr(entries));
  }
  return success();
}

} // namespace passfuzz::dialects::tensors
