//===- Layout.cpp - Where the elements of a new buffer lie ----------------===//

#include "passfuzz/semantics/Layout.h"

namespace passfuzz {

static VectorType vectorsOf(Type type) {
  auto memRef = dyn_cast<MemRefType>(type);
  auto vector =
      memRef ? dyn_cast<VectorType>(memRef.getElementType()) : nullptr;
  return vector && !vector.isScalable() && memRef.getLayout().isIdentity()
             ? vector
             : nullptr;
}

std::optional<ScalarType> laneTypeOf(Type type) {
  VectorType vector = vectorsOf(type);
  return ScalarType::of(vector ? vector : type);
}

ArrayRef<int64_t> laneShapeOf(Type type) {
  VectorType vector = vectorsOf(type);
  return vector ? vector.getShape() : ArrayRef<int64_t>();
}

bool hasDynamicLayout(Type type) {
  auto memRef = dyn_cast<MemRefType>(type);
  auto layout =
      memRef ? dyn_cast<StridedLayoutAttr>(memRef.getLayout()) : nullptr;
  return layout && !layout.hasStaticLayout();
}

MemRefType withDynamicLayout(MemRefType type, bool keepsRows) {
  Dims strides(type.getRank(), ShapedType::kDynamic);
  if (keepsRows && !strides.empty())
    strides.back() = 1;
  return MemRefType::Builder(type).setLayout(
      StridedLayoutAttr::get(type.getContext(), ShapedType::kDynamic, strides));
}

int64_t chooseLayout(ArrayRef<int64_t> shape, uint64_t seed, Dims &strides,
                     int64_t &offset) {
  auto draw = [&](uint64_t count) {
    return int64_t(std::exchange(seed, seed / count) % count);
  };
  if (ShapedType::isDynamic(offset))
    offset = draw(7);
  // From the innermost dimension out, a dynamic stride clears what is inside
  // it. Gaps there could make a static stride further out too short.
  size_t firstStatic =
      llvm::find_if(strides, ShapedType::isStatic) - strides.begin();
  int64_t span = 1;
  for (size_t d = shape.size(); d-- > 0;) {
    if (ShapedType::isDynamic(strides[d]))
      strides[d] = span + (d < firstStatic ? draw(3) : 0);
    span += std::min<int64_t>(
        elementCount({std::max<int64_t>(shape[d] - 1, 0), strides[d]}),
        INT32_MAX);
  }
  return span;
}

} // namespace passfuzz
