//===- TransferChains.cpp - Transfers that meet in one array --------------===//

#include "dialects/vector/Transfer.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace passfuzz::dialects::vector {

/// Mostly `transfer` itself. Else one that a careless rewrite takes for it: at
/// other subscripts, or with its dimensions in another order.
static Transfer sameOrNearly(VectorWriter &w, Transfer transfer) {
  if (!w.policy.wants("transfer.nearly-same", 0.25))
    return transfer;
  Dims order = w.drawPermutation(transfer.type.getRank());
  if (w.random.chance(0.4) && !order.empty())
    transfer.map = AffineMap::getPermutationMap(order, w.builder.getContext())
                       .compose(transfer.map);
  transfer.place(w);
  return transfer;
}

/// Reads or writes the array of `transfer`, perhaps by another name. Gives a
/// vector of what it has read, or null.
static Value interfere(VectorWriter &w, Transfer &transfer) {
  Transfer other = sameOrNearly(w, transfer);
  if (w.random.chance(0.6))
    other.array = aliasOf(w, other.array);
  bool reads = w.random.chance(0.4);
  if (other.array.isTensor() || w.random.chance(0.6)) {
    if (reads)
      return other.read(w);
    other.write(w, w.valueOf(other.type));
    if (other.array.isTensor())
      transfer.array = other.array;
    return {};
  }
  SmallVector<Value> subscripts;
  for (int64_t size : other.array.shape)
    subscripts.push_back(w.position(size));
  if (reads)
    return w.create<BroadcastOp>(
        other.type,
        w.create<mlir::memref::LoadOp>(other.array.value, subscripts));
  w.create<mlir::memref::StoreOp>(w.valueOf(other.type.getElementType()),
                                  other.array.value, subscripts);
  return {};
}

static void perhapsInterfere(VectorWriter &w, Transfer &transfer) {
  if (w.policy.wants("transfer.interrupted", 0.5))
    if (Value read = interfere(w, transfer))
      w.offer(read);
}

static Value writeThenRead(VectorWriter &w, StringRef, Value subject) {
  Transfer transfer = Transfer::draw(w, vectorTypeOf(subject));
  transfer.write(w, subject);
  perhapsInterfere(w, transfer);
  transfer = sameOrNearly(w, transfer);
  // A rewrite turns this read into a broadcast of what was written.
  Axes axes = axesOf(transfer.type);
  axes.insert(axes.begin(), Axis{2});
  if (w.hasRoomFor(axes) && w.policy.wants(feature::transferBroadcast, 0.1)) {
    transfer.type = vectorOf(axes, transfer.type.getElementType());
    transfer.map =
        transfer.map.insertResult(w.builder.getAffineConstantExpr(0), 0);
    transfer.inBounds.insert(transfer.inBounds.begin(), true);
  }
  return transfer.read(w);
}

static Value readThenWrite(VectorWriter &w, StringRef, Value subject) {
  Transfer transfer = Transfer::draw(w, vectorTypeOf(subject));
  Value vector = transfer.read(w);
  if (w.random.chance(0.5))
    transfer.array = drawArray(w, {.element = transfer.type.getElementType(),
                                   .shape = transfer.array.shape,
                                   .isTensor = transfer.array.isTensor(),
                                   .isExact = true});
  else
    perhapsInterfere(w, transfer);
  sameOrNearly(w, transfer).write(w, vector);
  return vector;
}

static Value writeTwice(VectorWriter &w, StringRef, Value subject) {
  Transfer transfer = Transfer::draw(w, vectorTypeOf(subject));
  transfer.write(w, subject);
  perhapsInterfere(w, transfer);
  Value second = w.valueOf(transfer.type);
  sameOrNearly(w, transfer).write(w, second);
  return subject;
}

/// Updates one place on each trip, or walks along the array a vector at a time.
static Value updateInLoop(VectorWriter &w, StringRef, Value subject) {
  Transfer transfer = Transfer::draw(w, vectorTypeOf(subject));
  Array array = transfer.array;
  int64_t along = w.random.below(transfer.type.getRank());
  unsigned dim = transfer.map.getDimPosition(along);
  bool walks = !transfer.type.isScalable() && w.random.chance(0.35);
  int64_t stride = walks ? transfer.type.getDimSize(along) : 1;
  Value end = walks                  ? w.index(array.shape[dim])
              : w.random.chance(0.5) ? w.unknownIndex()
                                     : w.index(w.random.pick({0, 1, 2, 3, 3}));
  auto body = [&](Value counter, Value carried) {
    if (carried)
      transfer.array.value = carried;
    if (walks) {
      transfer.subscripts[dim] = counter;
      transfer.inBounds[along] =
          transfer.masksOverhang || array.shape[dim] % stride == 0;
    }
    Value vector = combineLanes(w, transfer.read(w), subject);
    if (w.policy.wants("transfer.interrupted", 0.5))
      if (Value read = interfere(w, transfer))
        vector = combineLanes(w, vector, read);
    transfer.write(w, vector);
    return transfer.array.value;
  };
  if (Value tensor =
          w.loop(end, stride, array.isTensor() ? array.value : Value(), body))
    offerUpdated(w, array, tensor);
  return subject;
}

/// Writes all or part of a tensor that is then inserted into a larger one, from
/// which it may have been taken. A tile with padding is trimmed first.
static Value writeIntoSlice(VectorWriter &w, StringRef, Value subject) {
  VectorType type = vectorTypeOf(subject);
  Dims shape(type.getShape());
  if (w.random.chance(0.3))
    shape[w.random.below(shape.size())] += 1;
  Dims kept = shape;
  if (w.random.chance(0.35))
    for (int64_t &size : kept)
      size = w.random.between(1, size);
  Dims sizes = kept, least;
  if (w.random.chance(0.4))
    sizes.insert(sizes.begin() + w.random.between(0, sizes.size()), 1);
  SmallVector<OpFoldResult> offsets, strides;
  for (int64_t size : sizes) {
    int64_t stride = size > 1 && w.random.chance(0.15) ? 2 : 1;
    least.push_back((size - 1) * stride + 1);
    strides.push_back(w.builder.getIndexAttr(stride));
  }
  ArrayNeeds needs{type.getElementType(), least, /*isTensor=*/true};
  Array whole = drawArray(w, needs);
  for (auto [size, extent] : llvm::zip(whole.shape, least))
    offsets.push_back(getAsOpFoldResult(w.position(size - extent + 1)));
  SmallVector<OpFoldResult> extents =
      getAsIndexOpFoldResult(type.getContext(), sizes);

  // The trimming may also drop a dimension that the write does not cover.
  Dims trimmed = kept;
  if (sizes != kept && sizes[0] == 1 && w.random.chance(0.6)) {
    shape.insert(shape.begin(), w.random.between(1, 2));
    trimmed.insert(trimmed.begin(), 1);
  }
  auto partType = RankedTensorType::get(shape, type.getElementType());
  Value part = kept != shape || w.random.chance(0.5)
                   ? w.argument(partType)
                   : w.create<mlir::tensor::ExtractSliceOp>(
                         partType, whole.value, offsets, extents, strides);
  Transfer transfer{type,
                    {part, shape},
                    AffineMap::getMinorIdentityMap(shape.size(), kept.size(),
                                                   type.getContext())};
  transfer.place(w);
  transfer.write(w, subject);
  part = transfer.array.value;
  if (kept != shape) {
    auto attributes = [&](ArrayRef<int64_t> values) {
      return getAsIndexOpFoldResult(type.getContext(), values);
    };
    part = w.create<mlir::tensor::ExtractSliceOp>(
        partType.clone(kept), part, attributes(Dims(shape.size(), 0)),
        attributes(trimmed), attributes(Dims(shape.size(), 1)));
  }
  offerUpdated(w, whole,
               w.create<mlir::tensor::InsertSliceOp>(part, whole.value, offsets,
                                                     extents, strides));
  return subject;
}

void addTransferChains(Registry &registry) {
  using types::Numbers;
  constexpr unsigned scalable = Recipe::Dynamic;
  registry.add<Recipe>({
      {feature::chainWriteRead, 2, writeThenRead, Numbers, scalable},
      {feature::chainReadWrite, 1.5, readThenWrite, Numbers, scalable},
      {feature::chainWriteWrite, 1, writeTwice, Numbers, scalable},
      {feature::chainLoopTransfers, 1, updateInLoop, Numbers, scalable, 1},
      {feature::chainSliceWrite, 0.6, writeIntoSlice, Numbers, 0, 1, 3},
  });
}

} // namespace passfuzz::dialects::vector
