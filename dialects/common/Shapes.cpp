//===- Shapes.cpp - What tensors, vectors and memrefs share ---------------===//

#include "dialects/common/Shapes.h"
#include "passfuzz/semantics/Bytes.h"

#include "llvm/ADT/BitVector.h"

namespace passfuzz::dialects::common {

ArrayRef<int64_t> shapeOf(const Datum &datum) {
  if (datum.isScalar())
    return {};
  return datum.isTensor() ? datum.tensor().shape : datum.memRef().shape;
}

ArrayRef<Scalar> elementsOf(const Datum &datum) {
  if (datum.isScalar())
    return datum.scalar();
  return datum.tensor().elements;
}

FailureOr<Dims> resolve(Interpreter &in, Operation *op,
                        ArrayRef<int64_t> statics, ValueRange dynamics) {
  if (llvm::count(statics, ShapedType::kDynamic) != int64_t(dynamics.size()))
    return in.unsupported(op, "its operands do not match its dynamic sizes");
  Dims values(statics);
  auto next = dynamics.begin();
  for (int64_t &value : values) {
    if (ShapedType::isStatic(value))
      continue;
    FailureOr<int64_t> dynamic = in.concrete(op, in.scalar(*next++));
    if (failed(dynamic))
      return failure();
    value = *dynamic;
  }
  return values;
}

static LogicalResult checkSizes(Interpreter &in, Operation *op,
                                ArrayRef<int64_t> shape) {
  for (int64_t size : shape)
    if (size < 0)
      return in.undefined(op, "size " + Twine(size) + " is negative");
  return success();
}

FailureOr<Dims> resolveShape(Interpreter &in, Operation *op,
                             ArrayRef<int64_t> statics, ValueRange dynamics) {
  FailureOr<Dims> shape = resolve(in, op, statics, dynamics);
  if (failed(shape) || failed(checkSizes(in, op, *shape)))
    return failure();
  return shape;
}

LogicalResult checkSameShape(Interpreter &in, Operation *op,
                             ArrayRef<int64_t> a, ArrayRef<int64_t> b) {
  if (a == b)
    return success();
  return in.undefined(op, "shapes " + dimsToString(a) + " and " +
                              dimsToString(b) + " differ");
}

LogicalResult checkSameCount(Interpreter &in, Operation *op,
                             ArrayRef<int64_t> from, ArrayRef<int64_t> to) {
  if (failed(checkSizes(in, op, to)))
    return failure();
  if (elementCount(from) == elementCount(to))
    return success();
  return in.undefined(op, "shapes " + dimsToString(from) + " and " +
                              dimsToString(to) +
                              " hold different numbers of elements");
}

FailureOr<Tensor> filled(Interpreter &in, Operation *op, ScalarType type,
                         ArrayRef<int64_t> shape, const Scalar &value) {
  FailureOr<Tensor> tensor = in.makeTensor(op, type, shape);
  if (succeeded(tensor))
    llvm::fill(tensor->elements, value);
  return tensor;
}

FailureOr<Tensor> tabulate(Interpreter &in, Operation *op,
                           ArrayRef<int64_t> shape,
                           function_ref<FailureOr<Scalar>(Index)> element) {
  FailureOr<Tensor> tensor = in.makeTensor(op, typeOf(op->getResult(0)), shape);
  if (failed(tensor))
    return failure();
  auto next = tensor->elements.begin();
  if (failed(forEachIndex(shape, [&](Index index) {
        FailureOr<Scalar> value = element(index);
        if (succeeded(value))
          *next++ = *value;
        return LogicalResult(value);
      })))
    return failure();
  return tensor;
}

FailureOr<Tensor> reshaped(Interpreter &in, Operation *op, const Tensor &source,
                           ArrayRef<int64_t> shape) {
  if (failed(checkSameCount(in, op, source.shape, shape)) ||
      failed(in.chargeElements(op, shape)))
    return failure();
  return Tensor{source.type, Dims(shape), source.elements};
}

FailureOr<Tensor> updatable(Interpreter &in, Operation *op,
                            const Tensor &source) {
  return reshaped(in, op, source, source.shape);
}

FailureOr<Scalar> loadElement(Interpreter &in, Operation *op,
                              const Datum &source, Index index) {
  if (source.isMemRef())
    return in.memory().load(op, source.memRef(), index);
  if (failed(in.checkBounds(op, index, source.tensor().shape)))
    return failure();
  return source.tensor().at(index);
}

Dims collapse(ArrayRef<int64_t> shape, ArrayRef<ReassociationIndices> groups) {
  Dims collapsed;
  for (const ReassociationIndices &group : groups)
    collapsed.push_back(elementCount(shape.slice(group.front(), group.size())));
  return collapsed;
}

Dims Slice::reduce(ArrayRef<int64_t> perDimension) const {
  Dims reduced;
  for (int64_t d : kept)
    reduced.push_back(perDimension[d]);
  return reduced;
}

void Slice::forEach(ArrayRef<int64_t> whole,
                    function_ref<void(int64_t, int64_t)> visit) const {
  int64_t inSlice = 0;
  (void)forEachIndex(sizes, [&](Index index) {
    int64_t inWhole = 0;
    for (size_t d = 0; d < whole.size(); ++d)
      inWhole = inWhole * whole[d] + offsets[d] + index[d] * strides[d];
    visit(inSlice++, inWhole);
    return success();
  });
}

FailureOr<Tensor> Slice::extract(Interpreter &in, Operation *op,
                                 const Tensor &whole) const {
  FailureOr<Tensor> part = in.makeTensor(op, whole.type, reduce(sizes));
  if (succeeded(part))
    forEach(whole.shape, [&](int64_t to, int64_t from) {
      part->elements[to] = whole.elements[from];
    });
  return part;
}

void Slice::insert(ArrayRef<Scalar> part, Tensor &whole) const {
  forEach(whole.shape,
          [&](int64_t from, int64_t to) { whole.elements[to] = part[from]; });
}

FailureOr<Slice> resolveSlice(Interpreter &in,
                              OffsetSizeAndStrideOpInterface op,
                              ArrayRef<int64_t> whole, ShapedType part) {
  FailureOr<Dims> offsets, sizes, strides;
  if (failed(offsets =
                 resolve(in, op, op.getStaticOffsets(), op.getOffsets())) ||
      failed(sizes =
                 resolveShape(in, op, op.getStaticSizes(), op.getSizes())) ||
      failed(strides = resolve(in, op, op.getStaticStrides(), op.getStrides())))
    return failure();
  Slice slice{*offsets, *sizes, *strides};

  // Which of several unit dimensions is dropped makes no difference.
  ArrayRef<int64_t> wanted = part.getShape();
  for (auto [d, size] : llvm::enumerate(op.getStaticSizes())) {
    size_t next = slice.kept.size();
    bool needed = wanted.size() - next == whole.size() - d;
    if (next < wanted.size() && (needed || size != 1 || wanted[next] == 1))
      slice.kept.push_back(d);
  }
  if (elementCount(slice.reduce(slice.sizes)) != elementCount(slice.sizes))
    return in.unsupported(op, "it drops a dimension that is not a unit one");

  // A pass may cut an empty slice anywhere. It may also take the dimensions
  // that are not empty to be in bounds.
  bool isEmpty = llvm::is_contained(slice.sizes, 0);
  if (isEmpty && !in.options().isReference)
    return slice;
  for (size_t d = 0; d < whole.size(); ++d) {
    if (slice.sizes[d] == 0)
      continue;
    // Bufferization turns such a slice into a view whose elements alias.
    if (isa<TensorType>(part) && slice.strides[d] == 0 && slice.sizes[d] > 1)
      return in.undecided(op, "zero-stride",
                          "a stride of 0 in a tensor is not documented");
    int64_t first = slice.offsets[d];
    Wide last = first + Wide(slice.sizes[d] - 1) * slice.strides[d];
    bool leaves =
        first < 0 || first >= whole[d] || last < 0 || last >= whole[d];
    if (leaves && isEmpty)
      return in.undecided(op, "empty-slice-outside",
                          "an empty slice leaves another dimension");
    if (leaves)
      return in.fail(Fault::OutOfBounds, op,
                     formatv("a slice of {0} elements from {1} by {2} leaves "
                             "dimension {3}, of size {4}",
                             slice.sizes[d], first, slice.strides[d], d,
                             whole[d]));
  }
  return slice;
}

bool overlap(const MemRef &a, const MemRef &b) {
  if (a.buffer != b.buffer)
    return false;
  // A view that leaves its buffer is reported when it is accessed.
  const Bytes *bytes = a.buffer->bytes.get();
  uint64_t cells = bytes ? bytes->size() : a.buffer->cells.size();
  if (uint64_t(std::max(elementCount(a.shape), elementCount(b.shape))) > cells)
    return true;
  auto cellsOf = [&](const MemRef &view) {
    llvm::BitVector covered(cells);
    (void)forEachIndex(view.shape, [&](Index index) {
      uint64_t cell = view.offset;
      for (auto [subscript, stride] : llvm::zip(index, view.strides))
        cell += uint64_t(subscript) * stride;
      if (bytes)
        cell = view.byteShift + cell * Memory::sizeOf(view.type);
      if (cell < cells)
        covered.set(cell);
      return success();
    });
    return covered;
  };
  return cellsOf(a).anyCommon(cellsOf(b));
}

bool coincide(const MemRef &a, const MemRef &b) {
  return a.buffer == b.buffer && a.offset == b.offset && a.shape == b.shape &&
         a.strides == b.strides;
}

LogicalResult dim(Interpreter &in, Operation *op) {
  ArrayRef<int64_t> shape = shapeOf(in.get(op->getOperand(0)));
  FailureOr<int64_t> d = in.concrete(op, in.scalar(op->getOperand(1)));
  if (failed(d))
    return failure();
  if (uint64_t(*d) >= shape.size())
    return in.undefined(
        op, formatv("there is no dimension {0} in rank {1}", *d, shape.size()));
  return in.set(Value(op->getResult(0)), Scalar::integer(shape[*d]));
}

LogicalResult rank(Interpreter &in, Operation *op) {
  auto type = cast<ShapedType>(op->getOperand(0).getType());
  return in.set(
      Value(op->getResult(0)),
      Scalar::integer(type.hasRank()
                          ? type.getRank()
                          : shapeOf(in.get(op->getOperand(0))).size()));
}

} // namespace passfuzz::dialects::common
