//===- Memory.cpp - Moving vectors to and from memory ---------------------===//

#include "dialects/vector/Memory.h"
#include "dialects/common/Access.h"
#include "dialects/vector/Families.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace passfuzz::dialects::vector {

using namespace common;

namespace {

/// Which element of a memref or tensor each lane of a vector stands for.
class Lanes {
public:
  /// The lanes run along the last dimensions. A `start` that is too short, as
  /// that of a memref of vectors is, goes on with zeros.
  Lanes(ArrayRef<int64_t> bounds, Index start, size_t vectorRank)
      : bounds(bounds), start(start) {
    this->start.resize(bounds.size());
    for (size_t d = 0; d < vectorRank; ++d)
      along.push_back(int64_t(bounds.size() + d) - int64_t(vectorRank));
  }

  Lanes(ArrayRef<int64_t> bounds, Index start, VectorTransferOpInterface op)
      : bounds(bounds), start(start) {
    for (auto [d, expr] :
         llvm::enumerate(op.getPermutationMap().getResults())) {
      auto dim = dyn_cast<AffineDimExpr>(expr);
      along.push_back(dim ? int64_t(dim.getPosition()) : -1);
      if (dim && !op.isDimInBounds(d))
        guarded.push_back(dim.getPosition());
    }
  }

  /// The mask has a dimension for each of the source's that lanes run along.
  LogicalResult setMask(Interpreter &in, Operation *op, Value value) {
    if (!value)
      return success();
    FailureOr<Dims> bits = in.concrete(op, in.tensor(value));
    if (failed(bits))
      return failure();
    mask = std::move(*bits);
    maskShape = in.tensor(value).shape;
    return success();
  }

  /// The number of lanes up to the last that the mask sets.
  int64_t activeLength() const {
    return mask.rend() - llvm::find(llvm::reverse(mask), -1);
  }

  /// Nothing if the lane is masked off, or past an end that the op guards.
  std::optional<Dims> locate(Index lane) const {
    Dims index = start;
    for (auto [d, position] : llvm::zip(along, lane))
      if (d >= 0)
        index[d] = uint64_t(index[d]) + position;
    for (int64_t d : guarded)
      if (index[d] >= bounds[d])
        return std::nullopt;
    if (mask.empty())
      return index;
    size_t bit = 0, maskDim = 0;
    for (size_t d = 0; d < index.size(); ++d)
      if (llvm::is_contained(along, int64_t(d)))
        bit = bit * maskShape[maskDim++] + (uint64_t(index[d]) - start[d]);
    return mask[bit] ? std::optional(index) : std::nullopt;
  }

private:
  Dims bounds, start;
  /// For each dimension of the vector, the source's; negative if broadcast.
  Dims along;
  Dims guarded, mask, maskShape;
};

} // namespace

static ArrayRef<int64_t> resultShape(Operation *op) {
  return cast<VectorType>(op->getResult(0).getType()).getShape();
}

/// Whether a vector has several lanes along a dimension that the view lacks.
static bool outranks(ArrayRef<int64_t> vector, const MemRef &view) {
  return vector.size() > view.shape.size() &&
         elementCount(vector.drop_back(view.shape.size())) > 1;
}

/// Whether a vector passes the end of a row, but only into the rows that follow
/// it in memory. That is out of bounds by the documentation, yet it works on
/// CPUs, and MLIR's own folding of collapse_shape relies on it.
static bool runsIntoNextRow(const MemRef &view, Index start,
                            ArrayRef<int64_t> vector) {
  if (vector.empty() || start.size() != view.shape.size() || start.empty() ||
      elementCount(vector.drop_back()) > 1)
    return false;
  Wide last = Wide(start.back()) + vector.back() - 1, span = view.shape.back();
  if (last < span)
    return false;
  for (size_t d = start.size() - 1; d-- > 0 && span <= INT64_MAX;) {
    if (view.shape[d] > 1 && view.strides[d] != span)
      return false;
    last += start[d] * span;
    span *= view.shape[d];
    if (last < span)
      return true;
  }
  return false;
}

static LogicalResult spansRows(Interpreter &in, Operation *op) {
  return in.undecided(op, "whether a vector may span rows is up to the target");
}

/// Checks what a contiguous load or store needs, beyond its lanes' bounds.
static LogicalResult checkStart(Interpreter &in, Operation *op,
                                const MemRef &view, Index start,
                                ArrayRef<int64_t> vector) {
  if (outranks(vector, view))
    return in.unsupported(op, "the vector has a higher rank than the memref");
  if (failed(in.checkBounds(op, start, view.shape)))
    return failure();
  if (runsIntoNextRow(view, start, vector))
    return spansRows(in, op);
  return success();
}

static LogicalResult
forEachLane(Interpreter &in, Operation *op, const Lanes &lanes,
            const Tensor &vector,
            function_ref<LogicalResult(Index, const Scalar &)> store) {
  if (failed(in.charge(op, vector.size())))
    return failure();
  return forEachIndex(vector.shape, [&](Index lane) {
    std::optional<Dims> index = lanes.locate(lane);
    return index ? store(*index, vector.at(lane)) : success();
  });
}

static LogicalResult storeLanes(Interpreter &in, Operation *op,
                                const Lanes &lanes, const Tensor &vector,
                                const MemRef &view) {
  return forEachLane(in, op, lanes, vector,
                     [&](Index index, const Scalar &value) {
                       return in.memory().store(op, view, index, value);
                     });
}

FailureOr<Tensor> loadVector(Interpreter &in, Operation *op, const MemRef &view,
                             Index start) {
  if (failed(checkStart(in, op, view, start, resultShape(op))))
    return failure();
  Lanes lanes(view.shape, start, resultShape(op).size());
  return tabulate(
      in, op, resultShape(op), [&](Index lane) -> FailureOr<Scalar> {
        Dims index = *lanes.locate(lane);
        if (llvm::equal(index, view.shape, std::less()))
          return in.memory().load(op, view, index);
        return in.poison(op,
                         formatv("element {0} is outside shape {1}",
                                 dimsToString(index), dimsToString(view.shape)),
                         Fault::OutOfBounds);
      });
}

LogicalResult storeVector(Interpreter &in, Operation *op, const MemRef &view,
                          Index start, const Tensor &vector) {
  if (failed(checkStart(in, op, view, start, vector.shape)))
    return failure();
  return storeLanes(in, op, Lanes(view.shape, start, vector.rank()), vector,
                    view);
}

static LogicalResult load(Interpreter &in, LoadOp op) {
  FailureOr<Dims> start = in.concrete(op, ValueRange(op.getIndices()));
  if (failed(start))
    return failure();
  return setResult(in, op, loadVector(in, op, in.memRef(op.getBase()), *start));
}

static LogicalResult store(Interpreter &in, StoreOp op) {
  FailureOr<Dims> start = in.concrete(op, ValueRange(op.getIndices()));
  if (failed(start))
    return failure();
  return storeVector(in, op, in.memRef(op.getBase()), *start,
                     in.tensor(op.getValueToStore()));
}

/// The lanes of a masked load or store, or of a transfer.
template <typename OpT>
static FailureOr<Lanes> lanesOf(Interpreter &in, OpT op) {
  VectorType type = op.getVectorType();
  ShapedType source = op.getBase().getType();
  if (source.getElementType() != type.getElementType())
    return in.unsupported(op, "its source has other elements than the vector");
  FailureOr<Dims> start = in.concrete(op, ValueRange(op.getIndices()));
  if (failed(start))
    return failure();
  ArrayRef<int64_t> bounds = shapeOf(in.get(op.getBase()));
  auto transfer = dyn_cast<VectorTransferOpInterface>(op.getOperation());
  if (!transfer && type.getRank() > source.getRank())
    return in.unsupported(op, "the vector has a higher rank than the memref");
  Lanes lanes = transfer ? Lanes(bounds, *start, transfer)
                         : Lanes(bounds, *start, type.getRank());
  if (failed(lanes.setMask(in, op, op.getMask())))
    return failure();
  if (!transfer && type.getRank() == 1 &&
      llvm::equal(*start, bounds,
                  [](uint64_t i, uint64_t n) { return i < n; }) &&
      runsIntoNextRow(in.memRef(op.getBase()), *start, lanes.activeLength()))
    return spansRows(in, op);
  return lanes;
}

/// A lane that is not read comes from `fallback`, a scalar or a vector.
template <typename OpT>
static LogicalResult readLanes(Interpreter &in, OpT op, Value fallback) {
  FailureOr<Lanes> lanes = lanesOf(in, op);
  if (failed(lanes))
    return failure();
  const Datum &source = in.get(op.getBase()), &other = in.get(fallback);
  auto element = [&](Index lane) -> FailureOr<Scalar> {
    if (std::optional<Dims> index = lanes->locate(lane))
      return loadElement(in, op, source, *index);
    return other.isScalar() ? other.scalar() : other.tensor().at(lane);
  };
  return setResult(in, op, tabulate(in, op, resultShape(op), element));
}

template <typename OpT>
static LogicalResult writeLanes(Interpreter &in, OpT op) {
  FailureOr<Lanes> lanes = lanesOf(in, op);
  if (failed(lanes))
    return failure();
  const Tensor &vector = in.tensor(op.getValueToStore());
  const Datum &dest = in.get(op.getBase());
  if (dest.isMemRef())
    return storeLanes(in, op, *lanes, vector, dest.memRef());
  FailureOr<Tensor> result = updatable(in, op, dest.tensor());
  auto update = [&](Index index, const Scalar &value) {
    if (failed(in.checkBounds(op, index, result->shape)))
      return failure();
    result->at(index) = value;
    return success();
  };
  if (failed(result) || failed(forEachLane(in, op, *lanes, vector, update)))
    return failure();
  return setResult(in, op, std::move(result));
}

void addMemoryOps(Registry &registry) {
  registry.define<LoadOp>(load);
  registry.define<StoreOp>(store);
  registry.define<MaskedLoadOp>([](Interpreter &in, MaskedLoadOp op) {
    return readLanes(in, op, op.getPassThru());
  });
  registry.define<TransferReadOp>([](Interpreter &in, TransferReadOp op) {
    return readLanes(in, op, op.getPadding());
  });
  registry.define<MaskedStoreOp>(writeLanes<MaskedStoreOp>);
  registry.define<TransferWriteOp>(writeLanes<TransferWriteOp>);
  // A view lists the dimensions of its vectors too, so it stays the same.
  registry.define("vector.type_cast", forwardOperands);
}

} // namespace passfuzz::dialects::vector
