//===- LoopStatements.cpp - Vectors in programs of loops ------------------===//

#include "dialects/affine/generator/Statements.h"
#include "dialects/vector/Families.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace passfuzz::dialects::vector {

using namespace loops;

// A statement reads or builds one vector, passes it through a few steps, and
// stores or reduces it. No vector outlives its statement.

static VectorType typeOf(Value vector) {
  return cast<VectorType>(vector.getType());
}

static VectorType reshaped(VectorType type, ArrayRef<int64_t> shape) {
  return VectorType::get(shape, type.getElementType());
}

/// Where a block of the shape of `type` fits, in an array of its elements.
static std::optional<Access> drawBlock(LoopWriter &w, Use use, VectorType type,
                                       bool contiguous) {
  std::optional<Array> picked = pickArray(w, use, type.getRank());
  if (!picked || picked->type().getElementType() != type.getElementType())
    return std::nullopt;
  auto holds = [&](const Array &array) {
    return int64_t(array.shape.size()) >= type.getRank() &&
           llvm::all_of_zip(ArrayRef(array.shape).take_back(type.getRank()),
                            type.getShape(), std::greater_equal<>()) &&
           (!contiguous || array.type().isLastDimUnitStride());
  };
  for (const Array &array : {maybeView(w, *picked), *picked})
    if (holds(array))
      return drawAccess(w, array, type.getShape());
  return std::nullopt;
}

static Value drawMask(LoopWriter &w, VectorType type) {
  VectorType maskType = type.clone(w.builder.getI1Type());
  SmallVector<Value> sizes;
  Shape constants;
  for (int64_t size : type.getShape())
    constants.push_back(w.random.between(1, size));
  if (w.random.chance(0.4))
    return w.create<ConstantMaskOp>(maskType, constants);
  for (int64_t size : constants)
    sizes.push_back(w.random.chance(0.6) ? w.symbol() : w.index(size));
  return w.create<CreateMaskOp>(maskType, sizes);
}

namespace {

/// The operands and attributes that transfer_read and transfer_write share.
struct Transfer {
  Value memref;
  SmallVector<Value> subscripts;
  AffineMapAttr permutation;
  Value mask;
  ArrayAttr inBounds;
};

} // namespace

static std::optional<Transfer> drawTransfer(LoopWriter &w, Use use,
                                            VectorType type) {
  bool isTransposed =
      type.getRank() == 2 && w.policy.wants("transfer.transposed", 0.25);
  bool overhangs = w.policy.wants("transfer.overhanging", 0.25);
  Shape span(type.getShape());
  if (isTransposed)
    std::swap(span[0], span[1]);
  std::optional<Access> block = drawBlock(
      w, use, reshaped(type, overhangs ? Shape(span.size(), 1) : span), false);
  if (!block)
    return std::nullopt;
  if (overhangs)
    block->subscripts.back() =
        (block->array.shape.back() - 1) - block->subscripts.back();

  AffineMap map = AffineMap::getMinorIdentityMap(
      block->subscripts.size(), span.size(), w.builder.getContext());
  Transfer transfer{
      block->array.memref, subscriptValues(w, *block),
      AffineMapAttr::get(isTransposed ? map.getSubMap({1, 0}) : map)};
  if (w.policy.wants("transfer.masked", 0.15))
    transfer.mask = drawMask(w, reshaped(type, span));
  transfer.inBounds = w.builder.getBoolArrayAttr(
      SmallVector<bool>(span.size(), !overhangs && w.random.chance(0.7)));
  return transfer;
}

//===----------------------------------------------------------------------===//
// Sources
//===----------------------------------------------------------------------===//

static Value loadVector(LoopWriter &w, VectorType type) {
  std::optional<Access> block =
      type.getRank() == 1 ? drawBlock(w, Use::Read, type, true) : std::nullopt;
  if (!block)
    return {};
  Value memref = block->array.memref;
  if (w.indices.suitAffineOps(block->subscripts) && w.random.chance(0.6)) {
    BoundMap bound = w.indices.bind(block->subscripts);
    return w.create<affine::AffineVectorLoadOp>(type, memref, bound.map,
                                                bound.operands);
  }
  SmallVector<Value> subscripts = subscriptValues(w, *block);
  if (!w.policy.wants("transfer.masked", 0.2))
    return w.create<LoadOp>(type, memref, subscripts);
  Value mask = drawMask(w, type);
  return w.create<MaskedLoadOp>(type, memref, subscripts, mask,
                                w.scalars.drawConstant(type));
}

static Value transferIn(LoopWriter &w, VectorType type) {
  std::optional<Transfer> transfer = drawTransfer(w, Use::Read, type);
  if (!transfer)
    return {};
  return w.create<TransferReadOp>(type, transfer->memref, transfer->subscripts,
                                  transfer->permutation,
                                  w.scalars.operand(type.getElementType()),
                                  transfer->mask, transfer->inBounds);
}

static Value fromElements(LoopWriter &w, VectorType type) {
  if (type.getRank() > 1)
    return {};
  SmallVector<Value> elements;
  while (int64_t(elements.size()) < type.getNumElements())
    elements.push_back(w.scalars.operand(type.getElementType()));
  return w.create<FromElementsOp>(type, elements);
}

static Value drawVector(LoopWriter &w, VectorType type) {
  static const Recipe sources[] = {
      {"plain", 3, transferIn},
      {"source.load", 3, loadVector},
      {"source.elements", 0.7, fromElements},
      {"source.broadcast", 1,
       [](LoopWriter &w, VectorType type) {
         return w.scalars.convert(w.scalars.variable(type.getElementType()),
                                  type);
       }},
      {"source.constant", 1,
       [](LoopWriter &w, VectorType type) {
         return w.scalars.drawConstant(type);
       }},
  };
  for (int attempt = 0; attempt < 3; ++attempt)
    if (Value vector = chooseForm(w, sources).write(w, type).value_or(Value()))
      return vector;
  return w.scalars.drawConstant(type);
}

//===----------------------------------------------------------------------===//
// Steps
//===----------------------------------------------------------------------===//

/// A position below `size`: a number, or a value that is not known in advance.
static OpFoldResult drawPosition(LoopWriter &w, int64_t size) {
  if (!w.here.counters.empty() && w.random.chance(0.6))
    return w.materialize(drawSubscript(w, size));
  return w.builder.getIndexAttr(w.random.below(size));
}

static Value elementwise(LoopWriter &w, Value vector) {
  ScalarWriter lanes(w.builder, w.policy, w.random);
  lanes.offer(vector);
  if (w.random.chance(0.4))
    lanes.offer(drawVector(w, typeOf(vector)));
  lanes.compute(vector.getType());
  return lanes.gather(vector.getType());
}

static Value shuffle(LoopWriter &w, Value vector) {
  VectorType type = typeOf(vector);
  Value other = w.random.chance(0.4) ? vector : drawVector(w, type);
  Shape mask(w.random.between(2, 4));
  for (int64_t &position : mask)
    position = w.random.below(2 * type.getDimSize(0));
  return w.create<ShuffleOp>(vector, other, mask);
}

static Value insert(LoopWriter &w, Value vector) {
  VectorType type = typeOf(vector);
  if (type.getRank() > 1) {
    Value row = drawVector(w, VectorType::Builder(type).dropDim(0));
    return w.create<InsertOp>(row, vector,
                              int64_t(w.random.below(type.getDimSize(0))));
  }
  Value element = w.scalars.operand(type.getElementType());
  return w.create<InsertOp>(element, vector,
                            drawPosition(w, type.getDimSize(0)));
}

static Value extractRow(LoopWriter &w, Value vector) {
  VectorType type = typeOf(vector);
  if (type.getRank() < 2)
    return {};
  return w.create<ExtractOp>(vector,
                             int64_t(w.random.below(type.getDimSize(0))));
}

static Value transpose(LoopWriter &w, Value vector) {
  if (typeOf(vector).getRank() != 2)
    return {};
  return w.create<TransposeOp>(vector, Shape{1, 0});
}

static Value reshape(LoopWriter &w, Value vector) {
  VectorType type = typeOf(vector);
  int64_t count = type.getNumElements();
  Shape shape = w.random.pick<Shape>({{1, count}, {count, 1}, {count}});
  if (count % 2 == 0 && w.random.chance(0.6))
    shape = w.random.pick<Shape>({{2, count / 2}, {count / 2, 2}});
  return w.create<ShapeCastOp>(reshaped(type, shape), vector);
}

static Value repeat(LoopWriter &w, Value vector) {
  VectorType type = typeOf(vector);
  if (type.getRank() > 1)
    return {};
  return w.create<BroadcastOp>(
      reshaped(type, {w.random.between(1, 3), type.getDimSize(0)}), vector);
}

/// Takes a slice, or overwrites one.
static Value slice(LoopWriter &w, Value vector) {
  VectorType type = typeOf(vector);
  Shape offsets, sizes, strides(type.getRank(), 1);
  for (int64_t extent : type.getShape()) {
    sizes.push_back(w.random.between((extent + 1) / 2, extent));
    offsets.push_back(w.random.between(0, extent - sizes.back()));
  }
  if (w.random.chance(0.6))
    return w.create<ExtractStridedSliceOp>(vector, offsets, sizes, strides);
  return w.create<InsertStridedSliceOp>(drawVector(w, reshaped(type, sizes)),
                                        vector, offsets, strides);
}

/// A source and a few steps.
static Value computeVector(LoopWriter &w, int64_t rank) {
  static const Recipe steps[] = {
      {"step.elementwise", 3, elementwise}, {"step.shuffle", 1, shuffle},
      {"step.insert", 1.5, insert},         {"step.extract", 1, extractRow},
      {"step.transpose", 1.5, transpose},   {"step.reshape", 1, reshape},
      {"step.repeat", 1, repeat},           {"step.slice", 2, slice},
  };
  Shape shape(rank);
  for (int64_t &size : shape)
    size = w.random.between(2, rank == 1 ? 4 : 3);
  Value vector = drawVector(w, VectorType::get(shape, w.element));
  for (int count = w.random.pick({0, 1, 1, 2, 3}); count > 0; --count)
    vector = w.policy.choose(steps).write(w, {}, vector).value_or(vector);
  return vector;
}

//===----------------------------------------------------------------------===//
// Sinks
//===----------------------------------------------------------------------===//

static Value flatten(LoopWriter &w, Value vector) {
  VectorType type = typeOf(vector);
  if (type.getRank() == 1)
    return vector;
  return w.create<ShapeCastOp>(reshaped(type, {type.getNumElements()}), vector);
}

static CombiningKind drawCombiner(LoopWriter &w) {
  using Kind = CombiningKind;
  if (w.element.isFloat())
    return w.random.pick({Kind::MAXIMUMF, Kind::MINIMUMF});
  return w.random.pick({Kind::ADD, Kind::ADD, Kind::ADD, Kind::XOR, Kind::MUL,
                        Kind::MAXSI, Kind::MINUI});
}

static bool reduce(LoopWriter &w, Value vector) {
  vector = flatten(w, vector);
  Value start = w.random.chance(0.4) ? w.scalars.operand(w.element) : Value();
  w.scalars.offer(
      w.create<ReductionOp>(drawCombiner(w), vector, start).getResult());
  return true;
}

static bool transferOut(LoopWriter &w, Value vector) {
  std::optional<Transfer> transfer =
      drawTransfer(w, Use::Write, typeOf(vector));
  if (!transfer)
    return reduce(w, vector);
  w.create<TransferWriteOp>(Type(), vector, transfer->memref,
                            transfer->subscripts, transfer->permutation,
                            transfer->mask, transfer->inBounds);
  return true;
}

static bool storeVector(LoopWriter &w) {
  Value vector = flatten(w, computeVector(w, 1));
  std::optional<Access> block = drawBlock(w, Use::Write, typeOf(vector), true);
  if (!block)
    return reduce(w, vector);
  Value memref = block->array.memref;
  if (w.indices.suitAffineOps(block->subscripts) && w.random.chance(0.7)) {
    BoundMap bound = w.indices.bind(block->subscripts);
    w.create<affine::AffineVectorStoreOp>(vector, memref, bound.map,
                                          bound.operands);
    return true;
  }
  SmallVector<Value> subscripts = subscriptValues(w, *block);
  if (w.policy.wants("transfer.masked", 0.2))
    w.create<MaskedStoreOp>(memref, subscripts, drawMask(w, typeOf(vector)),
                            vector);
  else
    w.create<StoreOp>(vector, memref, subscripts);
  return true;
}

static bool reduceOneDimension(LoopWriter &w) {
  Value vector = computeVector(w, 2);
  VectorType type = typeOf(vector);
  if (type.getRank() != 2)
    return reduce(w, vector);
  int64_t reduced = w.random.below(2);
  Value start = drawVector(w, VectorType::Builder(type).dropDim(reduced));
  return transferOut(w, w.create<MultiDimReductionOp>(
                            drawCombiner(w), vector, start, ArrayRef(reduced)));
}

static bool extractElement(LoopWriter &w) {
  Value vector = computeVector(w, w.random.between(1, 2));
  SmallVector<OpFoldResult> position;
  for (int64_t size : typeOf(vector).getShape().drop_back())
    position.push_back(w.builder.getIndexAttr(w.random.below(size)));
  position.push_back(drawPosition(w, typeOf(vector).getShape().back()));
  w.scalars.offer(w.create<ExtractOp>(vector, position).getResult());
  return true;
}

/// Reads a table at the innermost counter.
static bool lookUp(LoopWriter &w) {
  if (w.here.counters.empty())
    return false;
  int64_t size = std::clamp<int64_t>(
      w.indices.rangeOf(w.here.counters.back())->high + 1, 2, 8);
  Value table = drawVector(w, VectorType::get(size, w.element));
  OpFoldResult position = w.materialize(drawSubscript(w, size));
  w.scalars.offer(w.create<ExtractOp>(table, position).getResult());
  return true;
}

void addStatements(Registry &registry) {
  registry.add<Recipe>({
      {feature::vectorStore, 0.8, storeVector},
      {"vector.transfer", 0.8,
       [](LoopWriter &w) {
         return transferOut(w, computeVector(w, w.random.between(1, 2)));
       }},
      {"vector.reduction", 0.3,
       [](LoopWriter &w) { return reduce(w, computeVector(w, 1)); }},
      {feature::vectorMultiReduction, 0.15, reduceOneDimension},
      {"vector.extract", 0.4, extractElement},
      {feature::vectorLookup, 0.5, lookUp},
  });
  registry.add(WrittenOps::by<LoopWriter>({"affine.vector_load",
                                           "affine.vector_store",
                                           "vector.broadcast",
                                           "vector.constant_mask",
                                           "vector.create_mask",
                                           "vector.extract",
                                           "vector.extract_strided_slice",
                                           "vector.from_elements",
                                           "vector.insert",
                                           "vector.insert_strided_slice",
                                           "vector.load",
                                           "vector.maskedload",
                                           "vector.maskedstore",
                                           "vector.multi_reduction",
                                           "vector.reduction",
                                           "vector.shape_cast",
                                           "vector.shuffle",
                                           "vector.store",
                                           "vector.transfer_read",
                                           "vector.transfer_write",
                                           "vector.transpose"}));
}

} // namespace passfuzz::dialects::vector
