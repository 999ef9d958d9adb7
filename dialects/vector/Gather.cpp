//===- Gather.cpp - Gathers and scatters ----------------------------------===//

#include "dialects/vector/Arrays.h"
#include "passfuzz/Editing.h"
#include "passfuzz/semantics/Constants.h"

#include <set>

namespace passfuzz::dialects::vector {

using namespace common;

/// Whether the rows of `base` follow each other without gaps.
static bool isContiguous(const Datum &base) {
  if (base.isTensor())
    return true;
  const MemRef &view = base.memRef();
  Dims dense = rowMajorStrides(view.shape);
  return llvm::all_of(llvm::seq(view.rank()), [&](int64_t d) {
    return view.shape[d] == 1 || view.strides[d] == dense[d];
  });
}

/// The element `distance` places after `start`, along the last dimension. In a
/// contiguous base the count goes on into other rows, which the documentation
/// does not grant, but the vectorizer of linalg relies on.
static Dims advance(const Datum &base, Index start, int64_t distance) {
  ArrayRef<int64_t> shape = shapeOf(base);
  Dims index(start);
  index.back() = uint64_t(index.back()) + distance;
  if (!isContiguous(base) || elementCount(shape) == 0)
    return index;
  for (size_t d = index.size() - 1; d > 0; --d) {
    index[d - 1] =
        uint64_t(index[d - 1]) + llvm::divideFloorSigned(index[d], shape[d]);
    index[d] = llvm::mod(index[d], shape[d]);
  }
  return index;
}

static bool isInside(Index index, ArrayRef<int64_t> shape) {
  return llvm::equal(index, shape,
                     [](uint64_t i, uint64_t n) { return i < n; });
}

/// Visits each lane that the masks of `op` set, and the element that it stands
/// for. The other lanes may have any index, even poison.
template <typename OpT>
static LogicalResult
forEachSetLane(Interpreter &in, OpT op,
               function_ref<LogicalResult(Index lane, Index index)> visit) {
  const Datum &base = in.get(op.getBase());
  const Tensor &mask = in.tensor(op.getMask());
  const Tensor &distances = in.tensor(op.getIndices());
  if (op.getOffsets().empty() || holdsVectors(op.getBaseType()) ||
      mask.shape != distances.shape ||
      mask.shape != in.shapeOf(op.getVectorType()))
    return in.unsupported(op, "its base or mask does not match its vector");
  FailureOr<Dims> start = in.concrete(op, ValueRange(op.getOffsets()));
  if (failed(start) || failed(in.charge(op, mask.size())))
    return failure();
  bool namesOneRow =
      isInside(Index(*start).drop_back(), shapeOf(base).drop_back());
  return forEachIndex(mask.shape, [&](Index lane) -> LogicalResult {
    FailureOr<int64_t> isSet =
        in.concrete(op, selectLane(maskBit(in, op, lane), mask.at(lane),
                                   Scalar::boolean(false)));
    if (failed(isSet) || !*isSet)
      return isSet;
    FailureOr<int64_t> distance = in.concrete(op, distances.at(lane));
    if (failed(distance))
      return failure();
    Dims index = advance(base, *start, *distance);
    if (!namesOneRow && isInside(index, shapeOf(base)))
      return in.undecided(op, "gather-missing-row",
                          "it counts from a row that does not exist");
    if (in.options().isReference && isInside(index, shapeOf(base)) &&
        Index(index).drop_back() != Index(*start).drop_back())
      return in.undecided(op, "gather-leaves-row", "an index leaves its row");
    if (base.isMemRef() && failed(in.memory().checkAlignment(
                               op, base.memRef(), index, op.getAlignment())))
      return failure();
    return visit(lane, index);
  });
}

static LogicalResult gather(Interpreter &in, GatherOp op) {
  MaskOp region = maskAround(op);
  FailureOr<Tensor> result =
      tabulate(in, op, resultShape(in, op), [&](Index lane) {
        return selectLane(maskBit(in, op, lane),
                          in.tensor(op.getPassThru()).at(lane),
                          region && region.hasPassthru()
                              ? in.tensor(region.getPassthru()).at(lane)
                              : anyValue(typeOf(op)));
      });
  auto loadLane = [&](Index lane, Index index) -> LogicalResult {
    FailureOr<Scalar> value = loadElement(in, op, in.get(op.getBase()), index);
    if (succeeded(value))
      result->at(lane) = *value;
    return value;
  };
  if (failed(result) || failed(forEachSetLane(in, op, loadLane)))
    return failure();
  return setResult(in, op, std::move(result));
}

static LogicalResult scatter(Interpreter &in, ScatterOp op) {
  FailureOr<Destination> dest = Destination::of(in, op, op.getBase());
  std::set<Dims> written;
  auto storeLane = [&](Index lane, Index index) {
    if (!written.emplace(index).second)
      return in.undefined(op, "two lanes write element " + dimsToString(index));
    return dest->store(index, in.tensor(op.getValueToStore()).at(lane));
  };
  if (failed(dest) || failed(forEachSetLane(in, op, storeLane)))
    return failure();
  return dest->finish();
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

/// Indices with the axes of `type` that stay below `span`. No two are equal if
/// they must be `distinct`, for which `span` has room.
static Value drawIndices(VectorWriter &w, VectorType type, int64_t span,
                         bool distinct) {
  Builder &b = w.builder;
  VectorType indices = type.clone(w.random.pick<Type>(
      {b.getIndexType(), b.getI32Type(), b.getI32Type(), b.getI64Type(),
       span < 128 ? b.getI8Type() : b.getI16Type()}));
  // Folders look for indices that count up.
  if (type.getRank() == 1 && (type.isScalable() || w.random.chance(0.2)))
    return w.scalars.convert(w.create<StepOp>(type.clone(b.getIndexType())),
                             indices);
  if (!distinct && w.random.chance(0.4))
    return w.create<arith::RemUIOp>(w.argument(indices),
                                    w.scalars.number(indices, span));
  Dims order = w.drawPermutation(span);
  if (w.random.chance(0.25))
    llvm::sort(order);
  Tensor numbers{*ScalarType::of(indices), Dims(type.getShape())};
  for (int64_t lane = 0; lane < type.getNumElements(); ++lane)
    numbers.elements.push_back(Scalar::integer(order[lane % span]));
  return w.scalars.constant(toAttribute(numbers, indices));
}

/// The same as `drawSpread`, with indices of so few bits that some are
/// negative. They count from the middle of the place, and no two are equal.
static std::pair<Place, Value> drawSpreadBothWays(VectorWriter &w,
                                                  VectorType type) {
  int64_t lanes = type.getNumElements();
  unsigned width = std::max(2u, llvm::Log2_64_Ceil(lanes));
  Axis span = {int64_t(1) << width, false};
  Place place = drawPlace(w, span, type.getElementType());
  place.subscripts.back() = w.scalars.create(
      "arith.addi", {place.subscripts.back(), w.index(span.size / 2)});
  Dims order = w.drawPermutation(span.size);
  if (w.random.chance(0.5))
    llvm::sort(order);
  SmallVector<APInt> indices;
  for (int64_t bits : ArrayRef(order).take_front(lanes))
    indices.emplace_back(width, bits);
  return {place, w.scalars.constant(DenseElementsAttr::get(
                     type.clone(w.builder.getIntegerType(width)), indices))};
}

/// A place for the lanes of `type` to spread over, and their indices.
static std::pair<Place, Value> drawSpread(VectorWriter &w, VectorType type,
                                          bool distinct) {
  if (!type.isScalable() && w.policy.wants("gather.both-ways", 0.15))
    return drawSpreadBothWays(w, type);
  int64_t lanes = type.getNumElements();
  Axis span = {lanes + w.random.between(0, 2), type.isScalable()};
  if (!distinct && type.getRank() > 1)
    span.size = w.random.between(2, 6);
  Type element = type.getElementType();
  // A row with gaps, such as a column of a matrix, does not lower to LLVM.
  Place place = !span.isScalable && w.wantsUnlowered()
                    ? Place{drawArray(w, {element, {span.size}}), {w.index(0)}}
                    : drawPlace(w, span, element,
                                w.policy.wants(feature::arrayTensor, 0.25));
  return {place, drawIndices(w, type, span.size, distinct)};
}

static Value ofGather(VectorWriter &w, VectorType type) {
  if (type.getRank() == 0 || (type.getRank() > 1 && type.isScalable()))
    return {};
  auto [place, indices] = drawSpread(w, type, /*distinct=*/false);
  bool inRegion = w.policy.wants(feature::maskRegion, 0.15);
  // The vectorizer leaves the operand all set when it masks a gather.
  Value mask = inRegion && w.random.chance(0.8)
                   ? w.scalars.number(type.clone(w.builder.getI1Type()), 1)
                   : w.maskFor(type);
  Operation *op = w.create<GatherOp>(type, place.array.value, place.subscripts,
                                     indices, mask, w.valueOf(type));
  if (!inRegion)
    return op->getResult(0);
  Value outer = w.maskFor(type);
  Value masked = maskOperation(w.builder, op, outer)->getResult(0);
  return w.create<arith::SelectOp>(outer, masked, w.valueOf(type));
}

static Value writeScatter(VectorWriter &w, StringRef, Value subject) {
  VectorType type = vectorTypeOf(subject);
  if (type.getRank() > 1 && (type.isScalable() || !w.wantsUnlowered()))
    return {};
  auto [place, indices] = drawSpread(w, type, /*distinct=*/true);
  const Array &array = place.array;
  auto op =
      w.create<ScatterOp>(array.isTensor() ? array.type() : Type(), array.value,
                          place.subscripts, indices, w.maskFor(type), subject);
  if (array.isTensor())
    offerUpdated(w, array, op.getResult());
  return subject;
}

//===----------------------------------------------------------------------===//
// Editing
//===----------------------------------------------------------------------===//

/// Starts at the first element, and counts up from there. Where the row is too
/// short for that, a scatter stays undefined.
template <typename OpT>
static LogicalResult countUp(OpT op, Fault::Kind fault, Random &) {
  Dims shape = edit::likelyShape(op.getBase());
  if (fault == Fault::Lifetime || shape.empty() || shape.back() == 0)
    return failure();
  OpBuilder builder(op);
  Value indices = edit::makeLike(builder, op.getIndices(), [&](int64_t lane) {
    return lane % shape.back();
  });
  if (!indices)
    return failure();
  op.getIndicesMutable().set(indices);
  for (OpOperand &offset : op.getOffsetsMutable())
    offset.set(edit::makeInteger(builder, builder.getIndexType(), 0));
  return success();
}

void addGatherOps(Registry &registry) {
  registry.define<GatherOp>(gather);
  registry.define<ScatterOp>(scatter);
  registry.add(Recipe{feature::vectorScatter, 1, writeScatter, types::Numbers,
                      Recipe::Dynamic, 1, 2});
  registry.add(Recipe{feature::vectorGather, 1, ofGather, types::Numbers});

  registry.model<GatherOp>().repair = countUp<GatherOp>;
  registry.model<ScatterOp>().repair = countUp<ScatterOp>;
}

} // namespace passfuzz::dialects::vector
