//===- Slices.cpp - Strided slices, and parts of scalable vectors ---------===//

#include "dialects/vector/Lanes.h"

namespace passfuzz::dialects::vector {

using namespace common;

/// The offsets of a strided slice. Its strides verify only if they are all 1.
static Dims offsetsOf(ArrayAttr offsets, size_t rank) {
  Dims numbers;
  for (auto offset : offsets.getAsRange<IntegerAttr>())
    numbers.push_back(offset.getInt());
  numbers.resize(rank);
  return numbers;
}

static LogicalResult extractSlice(Interpreter &in, ExtractStridedSliceOp op) {
  const Tensor &source = in.tensor(op.getSource());
  Dims offsets = offsetsOf(op.getOffsets(), source.rank());
  return setLanes(in, op, [&](Index lane) {
    Dims index = offsets;
    for (auto [subscript, position] : llvm::zip(index, lane))
      subscript += position;
    return source.at(index);
  });
}

static LogicalResult insertSlice(Interpreter &in, InsertStridedSliceOp op) {
  const Tensor &part = in.tensor(op.getValueToStore());
  FailureOr<Tensor> result = updatable(in, op, in.tensor(op.getDest()));
  if (failed(result))
    return failure();
  Slice slice{offsetsOf(op.getOffsets(), result->rank()),
              Dims(result->rank() - part.rank(), 1), Dims(result->rank(), 1)};
  slice.sizes.append(part.shape);
  slice.insert(part.elements, *result);
  return setResult(in, op, std::move(result));
}

/// Where a part of the type `part` starts in a scalable vector, or poison if it
/// does not fit.
static Scalar startOfPart(Interpreter &in, Operation *op, VectorType part,
                          int64_t position, const Tensor &whole) {
  Wide start = Wide(position) * (part.isScalable() ? in.options().vscale : 1);
  if (start >= 0 && start + in.shapeOf(part).front() <= whole.size())
    return Scalar::integer(int64_t(start));
  return in.poison(op,
                   formatv("{0} at position {1} does not fit in {2} lanes",
                           Type(part), position, whole.size()),
                   Fault::OutOfBounds);
}

static LogicalResult extractScalable(Interpreter &in, ScalableExtractOp op) {
  const Tensor &source = in.tensor(op.getSource());
  Scalar start = startOfPart(in, op, op.getType(), op.getPos(), source);
  return setLanes(in, op, [&](Index lane) {
    return start.isPoison() ? start : source.elements[start.asInt() + lane[0]];
  });
}

static LogicalResult insertScalable(Interpreter &in, ScalableInsertOp op) {
  const Tensor &part = in.tensor(op.getValueToStore());
  const Tensor &dest = in.tensor(op.getDest());
  Scalar start =
      startOfPart(in, op, op.getSourceVectorType(), op.getPos(), dest);
  return setLanes(in, op, [&](Index lane) {
    if (start.isPoison())
      return start;
    int64_t inPart = lane[0] - start.asInt();
    return inPart >= 0 && inPart < part.size() ? part.elements[inPart]
                                               : dest.at(lane);
  });
}

static LogicalResult vscale(Interpreter &in, VectorScaleOp op) {
  return in.set(op.getResult(), Scalar::integer(in.options().vscale));
}

void addSliceOps(Registry &registry) {
  registry.define<ExtractStridedSliceOp>(extractSlice);
  registry.define<InsertStridedSliceOp>(insertSlice);
  registry.define<ScalableExtractOp>(extractScalable);
  registry.define<ScalableInsertOp>(insertScalable);
  registry.define<VectorScaleOp>(vscale);
}

} // namespace passfuzz::dialects::vector
