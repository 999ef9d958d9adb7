//===- Constants.cpp - Reading and writing constants ----------------------===//

#include "passfuzz/semantics/Constants.h"
#include "generators/Editing.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace passfuzz::edit {

/// Larger constants are neither read nor made.
constexpr int64_t mostElements = 1 << 16;

/// The name of the attribute that holds the numbers of `op`; empty if none.
static StringRef contentsName(Operation *op) {
  if (!op || op->getNumOperands() > 0)
    return {};
  if (op->getNumResults() == 0) {
    SmallVector<const OpModel *, 2> models = modelsFor(op);
    return models.empty() ? "" : models.front()->initialValue;
  }
  if (op->hasTrait<OpTrait::ConstantLike>())
    for (StringAttr name : op->getName().getAttributeNames())
      if (isa_and_present<IntegerAttr, FloatAttr, ElementsAttr>(
              op->getAttr(name)))
        return name;
  return {};
}

bool isConstant(Operation *op) {
  return op && op->getNumResults() == 1 && !contentsName(op).empty();
}

bool isGlobal(Operation *op) {
  return op->getNumResults() == 0 && !contentsName(op).empty();
}

static TypedAttr contentsAttribute(Operation *op) {
  StringRef name = contentsName(op);
  return name.empty() ? nullptr : op->getAttrOfType<TypedAttr>(name);
}

std::optional<Tensor> contentsOf(Operation *op) {
  TypedAttr attribute = contentsAttribute(op);
  std::optional<ScalarType> type =
      attribute ? ScalarType::of(attribute.getType()) : std::nullopt;
  if (!type)
    return std::nullopt;
  if (isa<IntegerAttr, FloatAttr>(attribute))
    return Tensor{*type, {}, {toScalar(attribute)}};
  auto elements = dyn_cast<ElementsAttr>(attribute);
  if (!elements || elements.getNumElements() > mostElements)
    return std::nullopt;
  return toTensor(elements);
}

std::optional<int64_t> integerOf(Value value) {
  auto integer = dyn_cast_if_present<IntegerAttr>(
      contentsAttribute(value.getDefiningOp()));
  return integer ? integer.getValue().trySExtValue() : std::nullopt;
}

static TypedAttr attributeOf(const Tensor &contents, Type type) {
  if (auto shaped = dyn_cast<ShapedType>(type))
    return toAttribute(contents, shaped);
  return toAttribute(contents.elements.front(), type);
}

void setContents(Operation *op, const Tensor &contents) {
  op->setAttr(contentsName(op),
              attributeOf(contents, contentsAttribute(op).getType()));
}

LogicalResult conformContents(Operation *op, Type type) {
  TypedAttr old = contentsAttribute(op);
  if (!old || old.getType() == type)
    return success();
  std::optional<Tensor> contents = contentsOf(op);
  auto shaped = dyn_cast<ShapedType>(type);
  if (!contents || !getElementTypeOrSelf(type).isIntOrIndexOrFloat() ||
      !ScalarType::of(type) || (shaped && !shaped.hasStaticShape()))
    return failure();
  op->setAttr(contentsName(op), attributeOf(conform(*contents, type), type));
  return success();
}

Value makeConstant(OpBuilder &builder, Type type, const Tensor &contents) {
  Location loc = builder.getUnknownLoc();
  if (auto tensor = dyn_cast<TensorType>(type)) {
    auto exact = RankedTensorType::get(contents.shape, tensor.getElementType());
    if (exact != type) {
      Value constant = makeConstant(builder, exact, contents);
      return constant ? tensor::CastOp::create(builder, loc, type, constant)
                      : Value();
    }
  }
  for (const ConstantWriter &writer :
       Registry::of(type.getContext()).all<ConstantWriter>())
    if (Value constant = writer.write(builder, type, contents))
      return constant;
  if ((isa<ShapedType>(type) && !isa<TensorType, VectorType>(type)) ||
      !getElementTypeOrSelf(type).isSignlessIntOrIndexOrFloat())
    return nullptr;
  // The only constants of a scalable vector are splats.
  if (auto vector = dyn_cast<VectorType>(type); vector && vector.isScalable())
    return arith::ConstantOp::create(
        builder, loc,
        DenseElementsAttr::get(vector, toAttribute(contents.elements.front(),
                                                   vector.getElementType())));
  return arith::ConstantOp::create(builder, loc, attributeOf(contents, type));
}

Value makeLike(OpBuilder &builder, Value model,
               function_ref<int64_t(int64_t)> numberAt) {
  std::optional<ScalarType> type = ScalarType::of(model.getType());
  Dims shape = likelyShape(model);
  if (!type || elementCount(shape) > mostElements)
    return nullptr;
  return makeConstant(builder, model.getType(),
                      numbered(*type, shape, numberAt));
}

Value makeInteger(OpBuilder &builder, Type type, int64_t number) {
  unsigned width = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
  APInt bits(width, number, /*isSigned=*/true, /*implicitTrunc=*/true);
  return arith::ConstantOp::create(builder, builder.getUnknownLoc(),
                                   builder.getIntegerAttr(type, bits));
}

LogicalResult pin(OpOperand &use, int64_t low, int64_t high, Random &random) {
  OpBuilder builder(use.getOwner());
  Value constant = makeLike(builder, use.get(),
                            [&](int64_t) { return random.between(low, high); });
  if (constant)
    use.set(constant);
  return success(constant != nullptr);
}

LogicalResult fitShiftAmount(Operation *op, Fault::Kind, Random &random) {
  std::optional<ScalarType> type = ScalarType::of(op->getOperand(1).getType());
  return type ? pin(op->getOpOperand(1), 0, type->width - 1, random)
              : failure();
}

LogicalResult fitDivisor(Operation *op, Fault::Kind, Random &random) {
  return pin(op->getOpOperand(1), 1, 7, random);
}

} // namespace passfuzz::edit
