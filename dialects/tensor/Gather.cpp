//===- Gather.cpp - Gathering and scattering slices -----------------------===//

#include "dialects/common/Shapes.h"
#include "dialects/linalg/Features.h"
#include "dialects/linalg/generator/TensorWriter.h"
#include "dialects/tensor/Families.h"

namespace passfuzz::dialects::tensor {

using namespace common;
using namespace tensors;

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

static LogicalResult runGather(Interpreter &in, GatherOp op) {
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

static LogicalResult runScatter(Interpreter &in, ScatterOp op) {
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

/// Gathers distinct slices along one dimension, and at times scatters them into
/// another tensor.
static void writeGather(TensorWriter &w) {
  Value source = w.input(1);
  Dims whole = w.shapeOf(source);
  source = w.castTo(source, tensorTypeOf(source).clone(whole));
  int64_t axis = w.random.below(whole.size());
  Dims picked = iota(whole[axis]);
  w.random.shuffle(picked);
  picked.truncate(w.random.between(1, picked.size()));
  int64_t count = picked.size();
  Value indices = w.scalars.constant(DenseIntElementsAttr::get(
      RankedTensorType::get({count, 1}, w.builder.getI64Type()),
      ArrayRef(picked)));

  Dims shape = whole;
  if (w.policy.wants("slice.drops-rank", 0.5))
    shape.erase(shape.begin() + axis);
  else
    shape[axis] = 1;
  shape.insert(shape.begin(), count);
  Value slices =
      w.offer(w.create<GatherOp>(tensorTypeOf(source).clone(shape), source,
                                 indices, ArrayRef(axis), w.random.chance(0.5)),
              shape);
  if (!w.random.chance(0.6))
    return;
  Value dest = w.castTo(w.fresh(elementOf(source), whole), source.getType());
  w.offer(w.create<ScatterOp>(dest.getType(), slices, dest, indices,
                              ArrayRef(axis),
                              /*unique=*/true),
          whole);
}

void addGather(Registry &registry) {
  registry.define<GatherOp>(runGather);
  registry.define<ScatterOp>(runScatter);
  registry.add(Recipe{feature::indexedGather, 0.04, writeGather});
  registry.add(
      WrittenOps::by<TensorWriter>({"tensor.gather", "tensor.scatter"}));
}

} // namespace passfuzz::dialects::tensor
