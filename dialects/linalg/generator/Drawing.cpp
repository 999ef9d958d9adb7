//===- Drawing.cpp - Types, shapes, slices and positions ------------------===//

#include "dialects/linalg/Features.h"
#include "dialects/linalg/generator/TensorWriter.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace passfuzz::dialects::tensors {

Type TensorWriter::drawElementType() {
  if (policy.wants(feature::typeBoolean, 0.02))
    return builder.getI1Type();
  if (!policy.wants("type.mixed", 0.25))
    return mainType;
  return random.chance(0.6) ? drawIntegerType() : scalars.drawFloatType();
}

Type TensorWriter::drawIntegerType() {
  return builder.getIntegerType(random.pick({8, 8, 16, 32, 64}));
}

int64_t TensorWriter::drawSize() {
  return policy.wants(feature::shapeUnit, 0.22) ? 1 : random.pick(usualSizes);
}

int64_t TensorWriter::drawDivisor(int64_t size) {
  return random.pick(llvm::filter_to_vector(
      llvm::seq_inclusive<int64_t>(1, size),
      [&](int64_t divisor) { return size % divisor == 0; }));
}

Dims TensorWriter::drawShape(int64_t leastRank) {
  int64_t rank = policy.wants(feature::shapeScalar, 0.04)
                     ? 0
                     : random.pick({1, 1, 2, 2, 2, 2, 3, 3, 4});
  Dims shape(std::max(rank, leastRank), drawSize());
  // Equal sizes let a pass confuse dimensions and still leave valid IR.
  if (!policy.wants("shape.square", 0.25))
    for (int64_t &size : shape)
      size = drawSize();
  while (elementCount(shape) > room / (room > maxElements ? 2 : 3))
    --*llvm::max_element(shape);
  return shape;
}

Dims TensorWriter::drawPermutation(int64_t rank) {
  Dims permutation = iota(rank);
  if (policy.wants(feature::mapPermuted, 0.4))
    random.shuffle(permutation);
  return permutation;
}

DrawnSlice TensorWriter::drawSlice(ArrayRef<int64_t> shape) {
  if (shape == ArrayRef(lastSliced) && random.chance(0.5))
    return lastSlice;
  DrawnSlice slice;
  // A slice commutes with few ops unless it leaves most dimensions whole.
  bool trims = !shape.empty() && policy.wants("slice.trimmed", 0.25),
       isLeading = policy.wants("slice.leading", trims ? 0.5 : 0.15);
  size_t trimmed = trims ? random.below(shape.size()) : 0;
  for (auto [d, extent] : llvm::enumerate(shape)) {
    int64_t stride =
        !trims && !isLeading && policy.wants(feature::sliceStrided, 0.2)
            ? random.between(2, 3)
            : 1;
    int64_t most = (extent - 1) / stride + 1;
    int64_t size = random.chance(0.35) ? most : random.between(1, most);
    if (trims)
      size = d == trimmed ? std::max<int64_t>(size - 1, 1) : extent;
    slice.offsets.push_back(
        isLeading ? 0 : random.between(0, extent - 1 - (size - 1) * stride));
    slice.sizes.push_back(size);
    slice.strides.push_back(stride);
  }
  lastSliced = Dims(shape);
  return lastSlice = slice;
}

/// The constant `fallback`, or an index that only the run decides.
Value TensorWriter::subscript(int64_t size, int64_t fallback) {
  Value varying;
  for (Value value : pool)
    if (value.getType().isIndex() && random.chance(0.5))
      varying = value;
  if (!varying && policy.wants("subscript.argument", 0.1))
    varying = argument(builder.getIndexType());
  return varying ? create<arith::RemUIOp>(varying, index(size))
                 : index(fallback);
}

SmallVector<Value> TensorWriter::drawPosition(ArrayRef<int64_t> shape) {
  bool again = random.chance(0.4);
  lastPosition.resize(shape.size());
  SmallVector<Value> position;
  for (auto [size, last] : llvm::zip(shape, lastPosition)) {
    last = again ? last % size : random.below(size);
    position.push_back(subscript(size, last));
  }
  return position;
}

} // namespace passfuzz::dialects::tensors
