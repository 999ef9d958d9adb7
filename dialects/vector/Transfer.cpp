//===- Transfer.cpp - Transfers to and from memrefs and tensors -----------===//

#include "dialects/vector/Transfer.h"
#include "passfuzz/Editing.h"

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

static LogicalResult outOfBounds(Interpreter &in, Operation *op, size_t d,
                                 int64_t subscript, int64_t size) {
  return in.fail(Fault::OutOfBounds, op,
                 formatv("subscript {0} is outside dimension {1}, of size {2}",
                         subscript, d, size));
}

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
  // The dimensions that no lane runs along must be in bounds, whatever the
  // mask.
  for (auto [d, first, size] : llvm::enumerate(lanes.start, lanes.bounds)) {
    if (llvm::is_contained(lanes.along, int64_t(d)) ||
        (first >= 0 && first < size))
      continue;
    // A pass that unrolls a transfer takes `in_bounds` at its word, which the
    // program may have kept only for the lanes that are not masked off.
    if (mask && !in.options().isReference &&
        llvm::none_of(in.tensor(mask).elements, std::mem_fn(&Scalar::asBool)))
      return in.undecided(
          op, "masked-off-row",
          "it starts out of bounds, with every lane masked off");
    return outOfBounds(in, op, d, first, size);
  }
  if (!mask)
    return lanes;
  if (isa<VectorType>(element))
    return in.unsupported(op, "it masks elements that are vectors");

  Tensor both = in.tensor(mask);
  if (region && op.getMask())
    for (auto [bit, own] :
         llvm::zip(both.elements, in.tensor(op.getMask()).elements))
      bit = selectLane(bit, own, Scalar::boolean(false));
  FailureOr<Dims> bits = in.concrete(op, both);
  if (failed(bits))
    return failure();
  lanes.mask = std::move(*bits);
  // The mask has the dimensions that lanes run along, in the source's order.
  Dims strides = rowMajorStrides(both.shape);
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
      return outOfBounds(in, op, d, index[d], bounds[d]);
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

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

Transfer Transfer::draw(VectorWriter &w, VectorType type, bool onlyRead) {
  Axes axes = axesOf(type);
  SmallVector<bool> isBroadcast(axes.size());
  if (onlyRead && !axes.empty() &&
      w.policy.wants(feature::transferBroadcast, 0.15))
    for (int count = w.random.pick({1, 1, 2}); count > 0; --count)
      isBroadcast[w.random.below(axes.size())] = true;
  bool isExact = w.policy.wants(feature::arrayExact, 0.25);
  int64_t spanned = llvm::count(isBroadcast, false);
  int64_t rank = spanned + (isExact ? 0 : w.random.pick({0, 0, 0, 1, 1, 2}));
  Dims order = w.policy.wants(feature::transferTransposed, 0.2)
                   ? w.drawPermutation(rank)
                   : llvm::to_vector<6>(llvm::seq(rank));

  ArrayNeeds needs{.element = type.getElementType(),
                   .shape = Dims(rank, 1),
                   .isTensor = w.policy.wants(feature::arrayTensor, 0.35),
                   .isExact = isExact};
  SmallVector<AffineExpr> results;
  auto next = order.end() - spanned;
  for (auto [axis, broadcast] : llvm::zip(axes, isBroadcast)) {
    if (broadcast) {
      results.push_back(w.builder.getAffineConstantExpr(0));
      continue;
    }
    bool isShort =
        !isExact && w.policy.wants(feature::transferOverhanging, 0.12);
    needs.shape[*next] = isShort ? w.random.between(1, axis.size) : axis.size;
    results.push_back(w.builder.getAffineDimExpr(*next++));
  }
  bool isAnySize = !isExact && w.policy.wants("array.any-size", 0.2);
  Transfer transfer{
      type, isAnySize ? addArrayOfAnySize(w, needs) : drawArray(w, needs),
      AffineMap::get(rank, 0, results, type.getContext())};
  transfer.place(w);
  return transfer;
}

void Transfer::place(VectorWriter &w) {
  Axes axes = axesOf(type);
  subscripts.clear();
  inBounds.assign(axes.size(), true);
  bool overhangs = false;
  for (auto [d, size] : llvm::enumerate(array.shape)) {
    std::optional<unsigned> along =
        map.getResultPosition(w.builder.getAffineDimExpr(d));
    Axis axis = along ? axes[*along] : Axis{1};
    if (!along || (!axis.isScalable && axis.size <= size &&
                   !w.policy.wants(feature::transferOverhanging, 0.15))) {
      subscripts.push_back(w.position(size - axis.size + 1));
      if (along)
        inBounds[*along] = w.random.chance(0.85);
      continue;
    }
    // Even the first lane may be past the end.
    subscripts.push_back(w.random.chance(0.5) ? w.unknownIndex()
                                              : w.position(size + 1));
    inBounds[*along] = false;
    overhangs = true;
  }
  masksOverhang = overhangs && w.policy.wants(feature::transferMasked, 0.25);
  if (masksOverhang)
    inBounds.assign(axes.size(), true);
}

/// Null if the transfer is to have no mask.
static Value drawMask(VectorWriter &w, const Transfer &transfer) {
  AffineMap map = transfer.map;
  if (!transfer.masksOverhang &&
      (map.isConstant() || !w.policy.wants(feature::transferMasked, 0.25)))
    return {};
  VectorType type = inferTransferOpMaskType(transfer.type, map);
  if (!transfer.masksOverhang)
    return w.maskFor(type);
  SmallVector<Value> rests;
  for (auto [d, size] : llvm::enumerate(transfer.array.shape))
    if (map.isFunctionOfDim(d))
      rests.push_back(
          w.create<arith::SubIOp>(w.index(size), transfer.subscripts[d]));
  return w.create<CreateMaskOp>(type, rests);
}

Value Transfer::read(VectorWriter &w) const {
  Value mask = drawMask(w, *this), padding = w.valueOf(type.getElementType());
  bool inRegion = mask && w.policy.wants(feature::maskRegion, 0.4);
  Operation *op = w.create<TransferReadOp>(
      type, array.value, subscripts, AffineMapAttr::get(map), padding,
      inRegion ? Value() : mask, w.builder.getBoolArrayAttr(inBounds));
  if (inRegion)
    op = maskOperation(w.builder, op, mask,
                       w.wantsUnlowered() ? w.valueOf(type) : Value());
  return op->getResult(0);
}

void Transfer::write(VectorWriter &w, Value vector) {
  Value mask = drawMask(w, *this);
  bool inRegion = mask && w.policy.wants(feature::maskRegion, 0.4);
  Operation *op = w.create<TransferWriteOp>(
      vector, array.value, subscripts, AffineMapAttr::get(map),
      inRegion ? Value() : mask, w.builder.getBoolArrayAttr(inBounds));
  if (inRegion)
    op = maskOperation(w.builder, op, mask);
  if (array.isTensor())
    array = offerUpdated(w, array, op->getResult(0));
}

static Value ofTransfer(VectorWriter &w, VectorType type) {
  return Transfer::draw(w, type, /*onlyRead=*/true).read(w);
}

static Value writeTransferRead(VectorWriter &w, StringRef, Value subject) {
  return ofTransfer(w, vectorTypeOf(subject));
}

static Value writeTransferWrite(VectorWriter &w, StringRef, Value subject) {
  Transfer::draw(w, vectorTypeOf(subject)).write(w, subject);
  return subject;
}

//===----------------------------------------------------------------------===//
// Editing
//===----------------------------------------------------------------------===//

/// A broadcast dimension must stay in bounds. Gives whether any other changed.
static bool setInBounds(VectorTransferOpInterface op,
                        function_ref<bool(bool old)> next) {
  SmallVector<bool> old = op.getInBoundsValues(), flags = old;
  for (auto [d, flag] : llvm::enumerate(flags))
    flag = op.isBroadcastDim(d) || next(flag);
  op->setAttr(op.getInBoundsAttrName(),
              Builder(op->getContext()).getBoolArrayAttr(flags));
  return flags != old;
}

/// Withdraws the promise to stay in bounds.
static LogicalResult checkBounds(VectorTransferOpInterface op,
                                 Fault::Kind fault, Random &) {
  return success(fault == Fault::OutOfBounds &&
                 setInBounds(op, [](bool) { return false; }));
}

static bool changeInBounds(VectorTransferOpInterface op, Mutation &mutation) {
  return setInBounds(
      op, [&](bool old) { return old != mutation.random.chance(0.5); });
}

/// Swaps two dimensions of the vector, which keeps the type of the mask.
static bool changeMap(VectorTransferOpInterface op, Mutation &mutation) {
  auto swapped = pickEqualAxes(op.getVectorType(), mutation.random);
  if (!swapped || swapped->second >= op.getTransferRank())
    return false;
  auto order = llvm::to_vector(llvm::seq(op.getTransferRank()));
  SmallVector<bool> flags = op.getInBoundsValues();
  std::swap(order[swapped->first], order[swapped->second]);
  std::swap(flags[swapped->first], flags[swapped->second]);
  op->setAttr(op.getPermutationMapAttrName(),
              AffineMapAttr::get(op.getPermutationMap().getSubMap(order)));
  op->setAttr(op.getInBoundsAttrName(),
              Builder(op->getContext()).getBoolArrayAttr(flags));
  return true;
}

static void offerPlainer(VectorTransferOpInterface op, Edits &edits) {
  // The mask is the last operand.
  if (op.getMask())
    edits.push_back([=](Case &) {
      edit::eraseOperand(op, op->getNumOperands() - 1);
      return success();
    });
  AffineMap map = op.getPermutationMap();
  if (!map.isMinorIdentity() && map.getNumResults() <= map.getNumDims())
    edits.push_back([=](Case &) mutable {
      op->setAttr(
          op.getPermutationMapAttrName(),
          AffineMapAttr::get(AffineMap::getMinorIdentityMap(
              map.getNumDims(), map.getNumResults(), map.getContext())));
      return success();
    });
}

static Cost costOf(VectorTransferOpInterface op) {
  return {.attributes = int64_t(op.getMask() != nullptr) +
                        !op.getPermutationMap().isMinorIdentity()};
}

void addTransferOps(Registry &registry) {
  registry.define<TransferReadOp>(transferRead);
  registry.define<TransferWriteOp>(transferWrite);
  using types::Numbers;
  constexpr unsigned scalable = Recipe::Dynamic;
  registry.add<Recipe>({
      {feature::vectorTransferRead, 1, writeTransferRead, Numbers, scalable},
      {feature::vectorTransferWrite, 3, writeTransferWrite, Numbers, scalable},
  });
  registry.add(Recipe{feature::vectorTransferRead, 3, ofTransfer, Numbers});

  for (OpModel *model : modelsOf<TransferReadOp, TransferWriteOp>(registry)) {
    model->is(OpModel::Subscripted)
        .mutateBy(Change::Attribute, changeInBounds)
        .mutateBy(Change::Attribute, changeMap)
        .shrinkBy(Move::PlainAccess, offerPlainer);
    model->repair = checkBounds;
    model->cost = costOf;
  }
}

} // namespace passfuzz::dialects::vector
