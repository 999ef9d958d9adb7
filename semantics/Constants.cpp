//===- Constants.cpp - Between attributes and run-time values -------------===//

#include "passfuzz/semantics/Constants.h"

#include "mlir/IR/DialectResourceBlobManager.h"

namespace passfuzz {

static Scalar toScalar(const APInt &value) {
  return Scalar::integer(value.getSExtValue());
}

static Scalar toScalar(const APFloat &value) {
  // APFloat converts the NaN of a type with no significand to an infinity.
  return Scalar::real(value.isNaN() ? NAN : value.convertToDouble());
}

Scalar toScalar(Attribute attribute) {
  if (auto integer = dyn_cast<IntegerAttr>(attribute))
    return toScalar(integer.getValue());
  return toScalar(cast<FloatAttr>(attribute).getValue());
}

static std::vector<Scalar> elementsOf(DenseElementsAttr dense) {
  std::vector<Scalar> elements;
  elements.reserve(dense.getNumElements());
  auto append = [&](auto values) {
    if (dense.isSplat())
      elements.resize(dense.getNumElements(), toScalar(*values.begin()));
    else
      for (const auto &value : values)
        elements.push_back(toScalar(value));
  };
  if (isa<FloatType>(dense.getElementType()))
    append(dense.getValues<APFloat>());
  else
    append(dense.getValues<APInt>());
  return elements;
}

std::optional<Tensor> toTensor(ElementsAttr attribute) {
  std::optional<ScalarType> type = ScalarType::of(attribute.getShapedType());
  if (!type)
    return std::nullopt;
  Tensor tensor{*type, Dims(attribute.getShapedType().getShape())};
  int64_t count = attribute.getNumElements();

  if (auto dense = dyn_cast<DenseElementsAttr>(attribute)) {
    tensor.elements = elementsOf(dense);
  } else if (auto sparse = dyn_cast<SparseElementsAttr>(attribute)) {
    tensor.elements.assign(count, Scalar::fromBits(0, *type));
    std::vector<Scalar> values = elementsOf(sparse.getValues());
    auto coordinates =
        llvm::to_vector(sparse.getIndices().getValues<int64_t>());
    // Backwards, because the first entry for a place is the one that counts.
    for (size_t i = values.size(); i-- > 0;)
      tensor.at(ArrayRef(coordinates).slice(i * tensor.rank(), tensor.rank())) =
          values[i];
  } else if (auto resource = dyn_cast<DenseResourceElementsAttr>(attribute)) {
    ArrayRef<char> bytes = resource.getData();
    size_t size = llvm::divideCeil(type->width, 8);
    if (bytes.size() != count * size)
      return std::nullopt;
    for (int64_t i = 0; i < count; ++i) {
      uint64_t bits = 0;
      std::memcpy(&bits, &bytes[i * size], size);
      tensor.elements.push_back(Scalar::fromBits(bits, *type));
    }
  } else {
    return std::nullopt;
  }
  return tensor;
}

TypedAttr toAttribute(const Scalar &scalar, Type type) {
  ScalarType element = *ScalarType::of(type);
  APInt bits(element.width, scalar.toBits(element));
  if (element.isFloat())
    return FloatAttr::get(type, APFloat(element.semantics(), bits));
  return IntegerAttr::get(type, bits);
}

DenseElementsAttr toAttribute(const Tensor &tensor, ShapedType type) {
  return DenseElementsAttr::get(
      type, llvm::map_to_vector(
                tensor.elements, [&](const Scalar &element) -> Attribute {
                  return toAttribute(element, type.getElementType());
                }));
}

} // namespace passfuzz
