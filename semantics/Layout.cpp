//===- Layout.cpp - Where the elements of a new buffer lie ----------------===//

#include "passfuzz/semantics/Layout.h"

#include <set>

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

/// How far the last element of a dimension lies from its first.
static int64_t reachOf(int64_t size, int64_t stride) {
  return std::min<int64_t>(
      elementCount({std::max<int64_t>(size - 1, 0), stride}), INT32_MAX);
}

bool areNested(ArrayRef<int64_t> strides, ArrayRef<int64_t> shape) {
  SmallVector<std::pair<int64_t, int64_t>> dims;
  for (auto [stride, size] : llvm::zip_equal(strides, shape))
    if (size > 1)
      dims.emplace_back(std::abs(stride), size);
  llvm::sort(dims);
  int64_t span = 1;
  return llvm::all_of(dims, [&](auto dim) {
    auto [stride, size] = dim;
    return stride >= std::exchange(span, span + reachOf(size, stride));
  });
}

/// Tries each element, if there are few enough.
static bool hasDistinctPlaces(ArrayRef<int64_t> shape,
                              function_ref<Dims(ArrayRef<int64_t>)> placeOf) {
  constexpr int64_t mostElements = 1 << 17;
  std::set<Dims> places;
  return elementCount(shape) <= mostElements &&
         succeeded(forEachIndex(shape, [&](ArrayRef<int64_t> index) {
           return success(places.insert(placeOf(index)).second);
         }));
}

bool separatesElements(ArrayRef<int64_t> strides, ArrayRef<int64_t> shape) {
  return areNested(strides, shape) ||
         hasDistinctPlaces(shape, [&](ArrayRef<int64_t> index) {
           uint64_t place = 0;
           for (auto [at, stride] : llvm::zip_equal(index, strides))
             place += uint64_t(at) * stride;
           return Dims{int64_t(place)};
         });
}

bool separatesElements(AffineMap map, ArrayRef<int64_t> shape) {
  return map.isPermutation() ||
         (map.getNumSymbols() == 0 &&
          hasDistinctPlaces(shape, [&](ArrayRef<int64_t> index) {
            return Dims(map.compose(index));
          }));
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
  Dims stated = strides;
  int64_t span = 1;
  for (size_t d = shape.size(); d-- > 0;) {
    if (ShapedType::isDynamic(stated[d]))
      strides[d] = span + (d < firstStatic ? draw(3) : 0);
    span += reachOf(shape[d], strides[d]);
  }
  if (areNested(strides, shape))
    return span;
  // As in a transposed buffer, the static strides are the inner ones.
  span = 1;
  for (auto [size, stride] : llvm::zip_equal(shape, stated))
    if (ShapedType::isStatic(stride))
      span += reachOf(size, stride);
  for (size_t d = shape.size(); d-- > 0;)
    if (ShapedType::isDynamic(stated[d]))
      span += reachOf(shape[d], strides[d] = span);
  return span;
}

} // namespace passfuzz
