//===- Tensor.cpp - The tensor dialect ------------------------------------===//

#include "dialects/common/Shapes.h"
#include "dialects/tensor/Families.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace passfuzz::dialects::tensor {

using namespace common;

static LogicalResult empty(Interpreter &in, EmptyOp op) {
  FailureOr<Dims> shape =
      resolveShape(in, op, op.getType().getShape(), op.getDynamicSizes());
  if (failed(shape))
    return failure();
  return setResult(in, op,
                   filled(in, op, typeOf(op), *shape, in.unwritten(op)));
}

static LogicalResult splat(Interpreter &in, SplatOp op) {
  FailureOr<Dims> shape =
      resolveShape(in, op, op.getType().getShape(), op.getDynamicSizes());
  if (failed(shape))
    return failure();
  return setResult(
      in, op, filled(in, op, typeOf(op), *shape, in.scalar(op.getInput())));
}

static LogicalResult fromElements(Interpreter &in, FromElementsOp op) {
  auto next = op.getElements().begin();
  return setResult(in, op,
                   tabulate(in, op, op.getType().getShape(),
                            [&](Index) { return in.scalar(*next++); }));
}

/// What the region of a generate or a pad yields at `index`.
static FailureOr<Scalar> yieldAt(Interpreter &in, Region &region, Index index) {
  Data arguments;
  for (int64_t subscript : index)
    arguments.push_back(Scalar::integer(subscript));
  FailureOr<Data> yielded = in.run(region, arguments);
  if (failed(yielded))
    return failure();
  return yielded->front().scalar();
}

static LogicalResult generate(Interpreter &in, GenerateOp op) {
  FailureOr<Dims> shape =
      resolveShape(in, op, op.getType().getShape(), op.getDynamicExtents());
  if (failed(shape))
    return failure();
  return setResult(in, op, tabulate(in, op, *shape, [&](Index index) {
                     return yieldAt(in, op.getBody(), index);
                   }));
}

static LogicalResult pad(Interpreter &in, PadOp op) {
  FailureOr<Dims> low, high;
  if (failed(low = resolve(in, op, op.getStaticLow(), op.getLow())) ||
      failed(high = resolve(in, op, op.getStaticHigh(), op.getHigh())))
    return failure();
  const Tensor &source = in.tensor(op.getSource());
  Dims shape;
  for (auto [before, size, after] : llvm::zip(*low, source.shape, *high)) {
    if (before < 0 || after < 0)
      return in.undecided(op, "negative padding is not documented");
    shape.push_back(std::min<Wide>(Wide(before) + size + after, INT64_MAX));
  }
  bool isConstant = bool(op.getConstantPaddingValue());
  auto element = [&](Index index) -> FailureOr<Scalar> {
    Dims inner(index);
    for (auto [subscript, before, size] : llvm::zip(inner, *low, source.shape))
      if ((subscript -= before) < 0 || subscript >= size)
        return yieldAt(in, op.getRegion(), index);
    // The op is `Pure`, and bufferization runs its region at every index.
    if (!isConstant && failed(yieldAt(in, op.getRegion(), index)))
      return failure();
    return source.at(inner);
  };
  return setResult(in, op, tabulate(in, op, shape, element));
}

static LogicalResult extract(Interpreter &in, ExtractOp op) {
  FailureOr<Dims> index = in.concrete(op, ValueRange(op.getIndices()));
  if (failed(index))
    return failure();
  return setResult(in, op, loadElement(in, op, in.get(op.getTensor()), *index));
}

static LogicalResult insert(Interpreter &in, InsertOp op) {
  const Tensor &dest = in.tensor(op.getDest());
  FailureOr<Dims> index = in.concrete(op, ValueRange(op.getIndices()));
  FailureOr<Tensor> result;
  if (failed(index) || failed(in.checkBounds(op, *index, dest.shape)) ||
      failed(result = updatable(in, op, dest)))
    return failure();
  result->at(*index) = in.scalar(op.getScalar());
  return setResult(in, op, std::move(result));
}

static LogicalResult extractSlice(Interpreter &in, ExtractSliceOp op) {
  const Tensor &source = in.tensor(op.getSource());
  FailureOr<Slice> slice = resolveSlice(in, op, source.shape, op.getType());
  if (failed(slice))
    return failure();
  return setResult(in, op, slice->extract(in, op, source));
}

static LogicalResult insertSlice(Interpreter &in, InsertSliceOp op) {
  const Tensor &dest = in.tensor(op.getDest());
  const Tensor &source = in.tensor(op.getSource());
  FailureOr<Slice> slice = resolveSlice(in, op, dest.shape, op.getSourceType());
  FailureOr<Tensor> result;
  if (failed(slice) ||
      failed(
          checkSameShape(in, op, source.shape, slice->reduce(slice->sizes))) ||
      failed(result = updatable(in, op, dest)))
    return failure();
  slice->insert(source.elements, *result);
  return setResult(in, op, std::move(result));
}

static LogicalResult concatenate(Interpreter &in, ConcatOp op) {
  Dims shape = in.tensor(op.getInputs().front()).shape;
  int64_t length = 0;
  for (Value input : op.getInputs()) {
    const Dims &part = in.tensor(input).shape;
    shape[op.getDim()] = part[op.getDim()];
    if (failed(checkSameShape(in, op, part, shape)))
      return failure();
    length = std::min<Wide>(Wide(length) + part[op.getDim()], INT64_MAX);
  }
  shape[op.getDim()] = length;
  FailureOr<Tensor> result = in.makeTensor(op, typeOf(op), shape);
  if (failed(result))
    return failure();
  Slice slice{Dims(shape.size(), 0), {}, Dims(shape.size(), 1)};
  for (Value input : op.getInputs()) {
    slice.sizes = in.tensor(input).shape;
    slice.insert(in.tensor(input).elements, *result);
    slice.offsets[op.getDim()] += slice.sizes[op.getDim()];
  }
  return setResult(in, op, std::move(result));
}

static LogicalResult collapseShape(Interpreter &in, CollapseShapeOp op) {
  const Tensor &source = in.tensor(op.getSrc());
  return setResult(
      in, op,
      reshaped(in, op, source,
               collapse(source.shape, op.getReassociationIndices())));
}

static LogicalResult expandShape(Interpreter &in, ExpandShapeOp op) {
  const Tensor &source = in.tensor(op.getSrc());
  FailureOr<Dims> shape =
      resolveShape(in, op, op.getStaticOutputShape(), op.getOutputShape());
  if (failed(shape) ||
      failed(checkSameShape(in, op, source.shape,
                            collapse(*shape, op.getReassociationIndices()))))
    return failure();
  return setResult(in, op, reshaped(in, op, source, *shape));
}

static LogicalResult reshape(Interpreter &in, ReshapeOp op) {
  FailureOr<Dims> shape = in.concrete(op, in.tensor(op.getShape()));
  if (failed(shape))
    return failure();
  return setResult(in, op, reshaped(in, op, in.tensor(op.getSource()), *shape));
}

/// Visits each element of the slices that a gather or scatter names, with its
/// position among those slices and its position in `whole`.
static LogicalResult
forEachGathered(Interpreter &in, Operation *op, ArrayRef<int64_t> whole,
                const Tensor &indices, ArrayRef<int64_t> dims, bool unique,
                function_ref<void(int64_t, int64_t)> visit) {
  FailureOr<Dims> coordinates = in.concrete(op, indices);
  if (failed(coordinates) ||
      failed(checkSameShape(in, op, indices.shape.back(), dims.size())))
    return failure();
  Slice slice{Dims(whole.size(), 0), Dims(whole), Dims(whole.size(), 1)};
  Dims bounds;
  for (int64_t d : dims)
    bounds.push_back(std::exchange(slice.sizes[d], 1));

  DenseSet<Index> seen;
  int64_t position = 0;
  for (Index rest = *coordinates; !rest.empty();
       rest = rest.drop_front(dims.size())) {
    Index tuple = rest.take_front(dims.size());
    if (failed(in.checkBounds(op, tuple, bounds)))
      return failure();
    if (unique && !seen.insert(tuple).second)
      return in.undefined(op, "index " + dimsToString(tuple) +
                                  " repeats despite 'unique'");
    for (auto [d, coordinate] : llvm::zip(dims, tuple))
      slice.offsets[d] = coordinate;
    slice.forEach(
        whole, [&](int64_t, int64_t inWhole) { visit(position++, inWhole); });
  }
  return success();
}

/// The shape that holds the slices which a gather or scatter names.
static Dims gatheredShape(ArrayRef<int64_t> whole, const Tensor &indices,
                          ArrayRef<int64_t> dims, size_t rank) {
  Dims shape(ArrayRef(indices.shape).drop_back());
  bool keepsRank = rank == shape.size() + whole.size();
  for (auto [d, size] : llvm::enumerate(whole))
    if (!llvm::is_contained(dims, int64_t(d)))
      shape.push_back(size);
    else if (keepsRank)
      shape.push_back(1);
  return shape;
}

static LogicalResult gather(Interpreter &in, GatherOp op) {
  const Tensor &source = in.tensor(op.getSource());
  const Tensor &indices = in.tensor(op.getIndices());
  FailureOr<Tensor> result =
      in.makeTensor(op, source.type,
                    gatheredShape(source.shape, indices, op.getGatherDims(),
                                  op.getType().getRank()));
  if (failed(result) ||
      failed(forEachGathered(in, op, source.shape, indices, op.getGatherDims(),
                             op.getUnique(), [&](int64_t to, int64_t from) {
                               result->elements[to] = source.elements[from];
                             })))
    return failure();
  return setResult(in, op, std::move(result));
}

static LogicalResult scatter(Interpreter &in, ScatterOp op) {
  const Tensor &source = in.tensor(op.getSource());
  const Tensor &indices = in.tensor(op.getIndices());
  FailureOr<Tensor> result = updatable(in, op, in.tensor(op.getDest()));
  if (failed(result) ||
      failed(
          checkSameShape(in, op, source.shape,
                         gatheredShape(result->shape, indices,
                                       op.getScatterDims(), source.rank()))) ||
      failed(forEachGathered(in, op, result->shape, indices,
                             op.getScatterDims(), op.getUnique(),
                             [&](int64_t from, int64_t to) {
                               result->elements[to] = source.elements[from];
                             })))
    return failure();
  return setResult(in, op, std::move(result));
}

void addTensorOps(Registry &registry) {
  registry.defineYields<YieldOp>();
  // The interpreter checks every result against its type.
  registry.define("tensor.cast", forwardOperands);
  registry.define("tensor.dim", dim);
  registry.define("tensor.rank", rank);
  registry.define<EmptyOp>(empty);
  registry.define<SplatOp>(splat);
  registry.define<FromElementsOp>(fromElements);
  registry.define<GenerateOp>(generate);
  registry.define<PadOp>(pad);
  registry.define<ExtractOp>(extract);
  registry.define<InsertOp>(insert);
  registry.define<ExtractSliceOp>(extractSlice);
  registry.define<InsertSliceOp>(insertSlice);
  registry.define<ConcatOp>(concatenate);
  registry.define<CollapseShapeOp>(collapseShape);
  registry.define<ExpandShapeOp>(expandShape);
  registry.define<ReshapeOp>(reshape);
  registry.define<GatherOp>(gather);
  registry.define<ScatterOp>(scatter);
}

} // namespace passfuzz::dialects::tensor
