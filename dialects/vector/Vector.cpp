//===- Vector.cpp - Vector ops that do not touch memory -------------------===//

#include "dialects/common/Elementwise.h"
#include "dialects/common/FloatRules.h"
#include "dialects/common/Reduction.h"
#include "dialects/common/Shapes.h"
#include "dialects/vector/Families.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace passfuzz::dialects::vector {

using namespace common;

/// Sets the result of `op`, a vector or a scalar, to `lane(index)` at each
/// index.
static LogicalResult setLanes(Interpreter &in, Operation *op,
                              function_ref<FailureOr<Scalar>(Index)> lane) {
  if (auto type = dyn_cast<VectorType>(op->getResult(0).getType()))
    return setResult(in, op, tabulate(in, op, type.getShape(), lane));
  return setResult(in, op, lane({}));
}

static LogicalResult broadcast(Interpreter &in, BroadcastOp op) {
  const Datum &source = in.get(op.getSource());
  ArrayRef<int64_t> shape = shapeOf(source);
  return setLanes(in, op, [&](Index index) {
    int64_t position = 0;
    for (auto [subscript, size] :
         llvm::zip(index.take_back(shape.size()), shape))
      position = position * size + (size == 1 ? 0 : subscript);
    return elementsOf(source)[position];
  });
}

/// Where the part that an extract or insert names starts in `whole`. A position
/// that is poison or out of bounds gives poison, and an open one an open value.
template <typename OpT>
static Scalar startOfPart(Interpreter &in, OpT op, const Tensor &whole) {
  int64_t start = 0;
  auto next = op.getDynamicPosition().begin();
  ArrayRef<int64_t> position = op.getStaticPosition();
  for (auto [fixed, size] : llvm::zip(position, whole.shape)) {
    Scalar subscript = ShapedType::isDynamic(fixed) ? in.scalar(*next++)
                                                    : Scalar::integer(fixed);
    if (!subscript.isExact())
      return subscript;
    if (subscript.asInt() < 0 || subscript.asInt() >= size)
      return in.poison(
          op,
          formatv("position {0} is outside a dimension of size {1}",
                  subscript.asInt(), size),
          Fault::OutOfBounds);
    start = start * size + subscript.asInt();
  }
  return Scalar::integer(
      start * elementCount(ArrayRef(whole.shape).drop_front(position.size())));
}

/// Sets every lane of the result to poison, or fails for an open position.
static LogicalResult setBadPart(Interpreter &in, Operation *op,
                                const Scalar &start) {
  if (!start.isPoison())
    return in.concrete(op, start);
  return setLanes(in, op, [&](Index) { return start; });
}

static LogicalResult extract(Interpreter &in, ExtractOp op) {
  const Tensor &source = in.tensor(op.getSource());
  Scalar start = startOfPart(in, op, source);
  if (!start.isExact())
    return setBadPart(in, op, start);
  int64_t next = start.asInt();
  return setLanes(in, op, [&](Index) { return source.elements[next++]; });
}

static LogicalResult insert(Interpreter &in, InsertOp op) {
  const Tensor &dest = in.tensor(op.getDest());
  // The verifier compares only the ranks.
  if (failed(
          checkSameShape(in, op, shapeOf(in.get(op.getValueToStore())),
                         ArrayRef(dest.shape).drop_front(op.getNumIndices()))))
    return failure();
  Scalar start = startOfPart(in, op, dest);
  if (!start.isExact())
    return setBadPart(in, op, start);
  FailureOr<Tensor> result = updatable(in, op, dest);
  if (succeeded(result))
    llvm::copy(elementsOf(in.get(op.getValueToStore())),
               result->elements.begin() + start.asInt());
  return setResult(in, op, std::move(result));
}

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

static LogicalResult transpose(Interpreter &in, TransposeOp op) {
  const Tensor &source = in.tensor(op.getVector());
  Dims index(source.rank());
  return setLanes(in, op, [&](Index lane) {
    for (auto [from, position] : llvm::zip(op.getPermutation(), lane))
      index[from] = position;
    return source.at(index);
  });
}

static LogicalResult shuffle(Interpreter &in, ShuffleOp op) {
  const Tensor &first = in.tensor(op.getV1()), &second = in.tensor(op.getV2());
  int64_t rowSize = op.getType().getNumElements() / op.getMask().size();
  int64_t next = 0;
  return setLanes(in, op, [&](Index lane) {
    int64_t row = op.getMask()[lane.front()];
    int64_t from = row * rowSize + next++ % rowSize;
    if (row < 0)
      return in.poison(op, "the shuffle mask is -1");
    return from < first.size() ? first.elements[from]
                               : second.elements[from - first.size()];
  });
}

/// A mask that is set below `bounds` in every dimension.
static LogicalResult setMask(Interpreter &in, Operation *op,
                             ArrayRef<Scalar> bounds) {
  return setLanes(in, op, [&](Index lane) {
    bool isSet = true, isOpen = false;
    for (auto [d, bound] : llvm::enumerate(bounds)) {
      if (bound.isPoison())
        return bound;
      isOpen |= bound.isOpen();
      isSet &= (lane.empty() ? 0 : lane[d]) < bound.asInt();
    }
    return isOpen ? Scalar::boolean(isSet).opened() : Scalar::boolean(isSet);
  });
}

static Combiner combinerOf(CombiningKind kind, ScalarType type) {
  switch (kind) {
  case CombiningKind::ADD:
    return type.isFloat() ? Combiner::addf : Combiner::addi;
  case CombiningKind::MUL:
    return type.isFloat() ? Combiner::mulf : Combiner::muli;
  case CombiningKind::MINUI:
    return Combiner::minu;
  case CombiningKind::MINSI:
    return Combiner::mins;
  case CombiningKind::MINNUMF:
    return Combiner::minnumf;
  case CombiningKind::MINIMUMF:
    return Combiner::minimumf;
  case CombiningKind::MAXUI:
    return Combiner::maxu;
  case CombiningKind::MAXSI:
    return Combiner::maxs;
  case CombiningKind::MAXNUMF:
    return Combiner::maxnumf;
  case CombiningKind::MAXIMUMF:
    return Combiner::maximumf;
  case CombiningKind::AND:
    return Combiner::andi;
  case CombiningKind::OR:
    return Combiner::ori;
  case CombiningKind::XOR:
    return Combiner::xori;
  }
  llvm_unreachable("unknown combining kind");
}

static LogicalResult reduce(Interpreter &in, ReductionOp op) {
  ArrayRef<Scalar> terms = in.tensor(op.getVector()).elements;
  if (failed(in.charge(op, terms.size())))
    return failure();
  Reduction reduction(combinerOf(op.getKind(), typeOf(op)), typeOf(op),
                      op.getAcc() ? in.scalar(op.getAcc()) : terms.front());
  for (const Scalar &term : terms.drop_front(op.getAcc() ? 0 : 1))
    reduction.add(term);
  // The bound covers every order, but not what the other flags allow.
  using enum arith::FastMathFlags;
  Scalar result = reduction.result();
  return in.set(op.getResult(),
                hasFastMath(op, nnan | ninf | nsz) ? result.opened() : result);
}

static LogicalResult reduceDims(Interpreter &in, MultiDimReductionOp op) {
  const Tensor &source = in.tensor(op.getSource());
  if (failed(in.chargeElements(op, source.shape)))
    return failure();
  std::vector<Reduction> reductions;
  for (const Scalar &start : elementsOf(in.get(op.getAcc())))
    reductions.emplace_back(combinerOf(op.getKind(), source.type), source.type,
                            start);
  (void)forEachIndex(source.shape, [&](Index index) {
    int64_t position = 0;
    for (int64_t d = 0; d < source.rank(); ++d)
      if (!llvm::is_contained(op.getReductionDims(), d))
        position = position * source.shape[d] + index[d];
    reductions[position].add(source.at(index));
    return success();
  });
  auto next = reductions.begin();
  return setLanes(in, op, [&](Index) { return (next++)->result(); });
}

void addVectorOps(Registry &registry) {
  registry.define<BroadcastOp>(broadcast);
  registry.define<ExtractOp>(extract);
  registry.define<InsertOp>(insert);
  registry.define<ExtractStridedSliceOp>(extractSlice);
  registry.define<InsertStridedSliceOp>(insertSlice);
  registry.define<TransposeOp>(transpose);
  registry.define<ShuffleOp>(shuffle);
  registry.define<ReductionOp>(reduce);
  registry.define<MultiDimReductionOp>(reduceDims);
  registry.define<FromElementsOp>([](Interpreter &in, FromElementsOp op) {
    auto next = op.getElements().begin();
    return setLanes(in, op, [&](Index) { return in.scalar(*next++); });
  });
  registry.define<ToElementsOp>([](Interpreter &in, ToElementsOp op) {
    const std::vector<Scalar> &lanes = in.tensor(op.getSource()).elements;
    return in.set(op.getResults(), Data(lanes.begin(), lanes.end()));
  });
  registry.define<ShapeCastOp>([](Interpreter &in, ShapeCastOp op) {
    return setResult(
        in, op,
        reshaped(in, op, in.tensor(op.getSource()), op.getType().getShape()));
  });
  registry.define<StepOp>([](Interpreter &in, StepOp op) {
    return setLanes(in, op,
                    [](Index lane) { return Scalar::integer(lane[0]); });
  });
  registry.define<CreateMaskOp>([](Interpreter &in, CreateMaskOp op) {
    return setMask(in, op, llvm::map_to_vector(op.getOperands(), [&](Value v) {
                     return in.scalar(v);
                   }));
  });
  registry.define<ConstantMaskOp>([](Interpreter &in, ConstantMaskOp op) {
    return setMask(in, op,
                   llvm::map_to_vector(op.getMaskDimSizes(), Scalar::integer));
  });
  registry.define<PrintOp>([](Interpreter &in, PrintOp op) {
    Value source = op.getSource();
    return source ? in.print(op, in.get(source), source.getType()) : success();
  });
  // It lowers to llvm.fmuladd, which need not fuse.
  addFloatRules(registry, {{"vector.fma", [](const Element &e) {
                              return multiplyAdd(e.all(), e.type, true);
                            }}});
}

} // namespace passfuzz::dialects::vector
