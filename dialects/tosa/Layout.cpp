//===- Layout.cpp - Constants, and ops that only move elements ------------===//

#include "dialects/tosa/Step.h"

namespace passfuzz::spec {

/// MLIR's extension: a size to be worked out from the others.
constexpr int64_t inferredSize = -1;

/// Sets the result from the input, at the indices that `locate` rewrites.
static LogicalResult
moveElements(const Step &step, ArrayRef<int64_t> shape,
             function_ref<void(ArrayRef<int64_t>, Dims &)> locate) {
  const Tensor &input = step.operand(0);
  Dims source(input.rank());
  return step.produce(shape, [&](ArrayRef<int64_t> index) {
    locate(index, source);
    return input.at(source);
  });
}

static LogicalResult constant(const Step &step) {
  FailureOr<Datum> value =
      step.in.constant(step.op, cast<tosa::ConstOp>(step.op).getValues());
  return failed(value) ? failure() : step.in.set(step.op->getResult(0), *value);
}

static LogicalResult identity(const Step &step) {
  return step.in.set(step.op->getResult(0),
                     step.in.get(step.op->getOperand(0)));
}

static LogicalResult concat(const Step &step) {
  int64_t axis = int32_t(cast<tosa::ConcatOp>(step.op).getAxis());
  Dims shape = step.operand(0).shape;
  if (failed(step.requireAxis(axis, step.operand(0))))
    return failure();
  Dims starts;
  shape[axis] = 0;
  for (Value operand : step.op->getOperands()) {
    const Tensor &input = step.in.tensor(operand);
    Dims expected = shape;
    expected[axis] = input.rank() > axis ? input.shape[axis] : 1;
    if (failed(step.requireShape("an input", input.shape, expected)))
      return failure();
    starts.push_back(shape[axis]);
    shape[axis] += input.shape[axis];
  }
  return step.produce(shape, [&](ArrayRef<int64_t> index) {
    size_t part = llvm::upper_bound(starts, index[axis]) - starts.begin() - 1;
    Dims source(index);
    source[axis] -= starts[part];
    return step.operand(part).at(source);
  });
}

static LogicalResult pad(const Step &step) {
  const Tensor &input = step.operand(0);
  if (step.operand(2).type != input.type)
    return step.unsupportedTypes();
  FailureOr<Dims> padding =
      step.shapeOperand(1, "the padding", 2 * input.rank());
  if (failed(padding))
    return failure();
  if (const int64_t *least = llvm::min_element(*padding);
      !padding->empty() && *least < 0)
    return step.undefined("padding {0} is negative", *least);
  FailureOr<Scalar> filler = step.single(2, "pad_const");
  if (failed(filler))
    return failure();
  Dims shape = input.shape;
  for (auto [d, size] : llvm::enumerate(shape))
    size = saturate(Wide(size) + (*padding)[2 * d] + (*padding)[2 * d + 1]);
  return step.produce(shape, [&](ArrayRef<int64_t> index) {
    Dims source(index);
    for (auto [d, position] : llvm::enumerate(source)) {
      position -= (*padding)[2 * d];
      if (position < 0 || position >= input.shape[d])
        return *filler;
    }
    return input.at(source);
  });
}

static LogicalResult reshape(const Step &step) {
  const Tensor &input = step.operand(0);
  FailureOr<Dims> given = step.in.concrete(step.op, step.operand(1));
  if (failed(given))
    return failure();
  Dims shape = *given;
  int64_t *inferred = llvm::find(shape, inferredSize);
  if (inferred != shape.end())
    *inferred = 1;
  bool positive = llvm::all_of(shape, [](int64_t size) { return size > 0; });
  if (positive && inferred != shape.end())
    *inferred = input.size() / elementCount(shape);
  if (!positive || elementCount(shape) != input.size())
    return step.undefined("shape {0} does not hold {1} elements",
                          dimsToString(*given), input.size());
  const Scalar *next = input.elements.data();
  return step.produce(shape, [&](ArrayRef<int64_t>) { return *next++; });
}

static LogicalResult reverse(const Step &step) {
  const Tensor &input = step.operand(0);
  int64_t axis = int32_t(cast<tosa::ReverseOp>(step.op).getAxis());
  if (failed(step.requireAxis(axis, input)))
    return failure();
  return moveElements(step, input.shape,
                      [&](ArrayRef<int64_t> index, Dims &source) {
                        source.assign(index.begin(), index.end());
                        source[axis] = input.shape[axis] - 1 - index[axis];
                      });
}

static LogicalResult slice(const Step &step) {
  const Tensor &input = step.operand(0);
  FailureOr<Dims> starts = step.shapeOperand(1, "start", input.rank());
  FailureOr<Dims> sizes =
      failed(starts) ? starts : step.shapeOperand(2, "size", input.rank());
  if (failed(sizes))
    return failure();
  for (auto [start, size, extent] : llvm::zip(*starts, *sizes, input.shape)) {
    if (failed(step.requireWithin("start", start, 0, extent - 1)))
      return failure();
    if (size == inferredSize)
      size = extent - start;
    if (failed(step.requireWithin("size", size, 1, extent - start)))
      return failure();
  }
  return moveElements(step, *sizes, [&](ArrayRef<int64_t> index, Dims &source) {
    for (auto [d, position] : llvm::enumerate(index))
      source[d] = position + (*starts)[d];
  });
}

static LogicalResult tile(const Step &step) {
  const Tensor &input = step.operand(0);
  FailureOr<Dims> shape = step.shapeOperand(1, "multiples", input.rank());
  if (failed(shape))
    return failure();
  for (auto [size, extent] : llvm::zip(*shape, input.shape))
    size = saturate(Wide(size) * extent);
  return moveElements(step, *shape, [&](ArrayRef<int64_t> index, Dims &source) {
    for (auto [d, position] : llvm::enumerate(index))
      source[d] = position % input.shape[d];
  });
}

static LogicalResult transpose(const Step &step) {
  const Tensor &input = step.operand(0);
  // The verifier has checked that this is a permutation of some rank.
  ArrayRef<int32_t> permutation = cast<tosa::TransposeOp>(step.op).getPerms();
  if (failed(step.requireRanks(permutation.size())))
    return failure();
  Dims shape;
  for (int32_t d : permutation)
    shape.push_back(input.shape[d]);
  return moveElements(step, shape, [&](ArrayRef<int64_t> index, Dims &source) {
    for (auto [d, position] : llvm::zip(permutation, index))
      source[d] = position;
  });
}

void addLayoutOps(Registry &registry) {
  constexpr Types stored = {movedTypes.listed | I4 | I48, AllTypes};
  define(registry, "tosa.const", stored, constant);
  define(registry, "tosa.identity", stored, identity);
  define(registry, "tosa.concat", movedTypes, concat);
  define(registry, "tosa.pad", movedTypes, pad);
  define(registry, "tosa.reshape", movedTypes, reshape);
  define(registry, "tosa.reverse", movedTypes, reverse);
  define(registry, "tosa.slice", movedTypes, slice);
  define(registry, "tosa.tile", movedTypes, tile);
  define(registry, "tosa.transpose", movedTypes, transpose);
}

} // namespace passfuzz::spec
