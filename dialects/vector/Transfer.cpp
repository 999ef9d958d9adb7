//===- Transfer.cpp - Transfers to and from memrefs and tensors -----------===//

#include "dialects/vector/Lanes.h"

namespace passfuzz::dialects::vector {

using namespace common;

namespace {

/// Which element of a memref or tensor each lane of a transfer stands for.
class TransferLanes {
public:
  static FailureOr<TransferLanes> of(Interpreter &in,
                                     VectorTransferOpInterface op);

  enum State { MaskedOff, PastTheEnd, Inside };
  /// Sets `index` for a lane that is not masked off. That lane must be in
  /// bounds in each dimension that the op does not check, whatever the others.
  FailureOr<State> locate(Interpreter &in, Index lane, Dims &index) const;

private:
  Operation *op;
  Dims bounds, start;
  /// For each dimension of the vector, the source's; negative if broadcast.
  Dims along;
  /// For each dimension of the source: whether the op checks its end, and the
  /// distance between the mask's bits along it.
  SmallVector<bool> isChecked;
  Dims maskStrides;
  /// Empty if no lane is masked off.
  Dims mask;
};

} // namespace

FailureOr<TransferLanes> TransferLanes::of(Interpreter &in,
                                           VectorTransferOpInterface op) {
  VectorType type = op.getVectorType();
  AffineMap map = op.getPermutationMap();
  // In a memref of vectors, the last dimensions are those of an element.
  VectorType::Builder inner(type);
  for (unsigned d = 0; d < map.getNumResults(); ++d)
    inner.dropDim(0);
  Type element = op.getShapedType().getElementType();
  if (element != type.getElementType() && element != VectorType(inner))
    return in.unsupported(op, "its source has other elements than the vector");
  FailureOr<Dims> start = in.concrete(op, ValueRange(op.getIndices()));
  if (failed(start))
    return failure();

  TransferLanes lanes;
  lanes.op = op;
  lanes.bounds = Dims(shapeOf(in.get(op.getBase())));
  lanes.start = *start;
  size_t rank = lanes.bounds.size();
  lanes.start.resize(rank);
  lanes.isChecked.resize(rank);
  for (auto [d, expr] : llvm::enumerate(map.getResults())) {
    auto dim = dyn_cast<AffineDimExpr>(expr);
    lanes.along.push_back(dim ? int64_t(dim.getPosition()) : -1);
    if (dim)
      lanes.isChecked[dim.getPosition()] = !op.isDimInBounds(d);
  }
  llvm::append_range(lanes.along, llvm::seq<int64_t>(start->size(), rank));

  MaskOp region = maskAround(op);
  Value mask = region ? region.getMask() : op.getMask();
  if (!mask)
    return lanes;
  FailureOr<Dims> bits = in.concrete(op, in.tensor(mask));
  if (failed(bits))
    return failure();
  lanes.mask = std::move(*bits);
  // The mask has the dimensions that lanes run along, in the source's order.
  Dims strides = rowMajorStrides(in.tensor(mask).shape);
  auto next = strides.begin();
  for (size_t d = 0; d < rank; ++d)
    lanes.maskStrides.push_back(
        llvm::is_contained(lanes.along, int64_t(d)) ? *next++ : 0);
  return lanes;
}

FailureOr<TransferLanes::State>
TransferLanes::locate(Interpreter &in, Index lane, Dims &index) const {
  index = start;
  int64_t bit = 0;
  for (auto [d, position] : llvm::zip(along, lane)) {
    if (d < 0)
      continue;
    index[d] = uint64_t(index[d]) + position;
    bit += mask.empty() ? 0 : position * maskStrides[d];
  }
  if (!mask.empty() && !mask[bit])
    return MaskedOff;
  State state = Inside;
  for (size_t d = 0; d < index.size(); ++d) {
    if (isChecked[d] && index[d] >= bounds[d])
      state = PastTheEnd;
    else if (index[d] < 0 || index[d] >= bounds[d])
      return in.fail(
          Fault::OutOfBounds, op,
          formatv("subscript {0} is outside dimension {1}, of size {2}",
                  index[d], d, bounds[d]));
  }
  return state;
}

static LogicalResult transferRead(Interpreter &in, TransferReadOp op) {
  FailureOr<TransferLanes> lanes = TransferLanes::of(in, op);
  if (failed(lanes))
    return failure();
  const Datum &source = in.get(op.getBase());
  ArrayRef<Scalar> padding = elementsOf(in.get(op.getPadding()));
  MaskOp region = maskAround(op);
  Dims index;
  size_t next = 0;
  return setLanes(in, op, [&](Index lane) -> FailureOr<Scalar> {
    const Scalar &pad = padding[next++ % padding.size()];
    FailureOr<TransferLanes::State> state = lanes->locate(in, lane, index);
    if (failed(state))
      return failure();
    if (*state == TransferLanes::Inside)
      return loadElement(in, op, source, index);
    if (*state == TransferLanes::MaskedOff && region && region.hasPassthru())
      return in.tensor(region.getPassthru()).at(lane);
    return pad;
  });
}

static LogicalResult transferWrite(Interpreter &in, TransferWriteOp op) {
  const Tensor &vector = in.tensor(op.getValueToStore());
  FailureOr<TransferLanes> lanes;
  FailureOr<Destination> dest;
  if (failed(lanes = TransferLanes::of(in, op)) ||
      failed(dest = Destination::of(in, op, op.getBase())) ||
      failed(in.charge(op, vector.size())))
    return failure();
  Dims index;
  auto storeLane = [&](Index lane) -> LogicalResult {
    FailureOr<TransferLanes::State> state = lanes->locate(in, lane, index);
    if (failed(state) || *state != TransferLanes::Inside)
      return state;
    return dest->store(index, vector.at(lane));
  };
  return failed(forEachIndex(vector.shape, storeLane)) ? failure()
                                                       : dest->finish();
}

void addTransferOps(Registry &registry) {
  registry.define<TransferReadOp>(transferRead);
  registry.define<TransferWriteOp>(transferWrite);
}

} // namespace passfuzz::dialects::vector
