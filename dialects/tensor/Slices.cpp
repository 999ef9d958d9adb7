//===- Slices.cpp - Extracting and inserting slices -----------------------===//

#include "dialects/common/MixedLists.h"
#include "dialects/common/Refit.h"
#include "dialects/common/Shapes.h"
#include "dialects/linalg/Features.h"
#include "dialects/linalg/generator/Fitting.h"
#include "dialects/linalg/generator/TensorWriter.h"
#include "dialects/tensor/Families.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace passfuzz::dialects::tensor {

using namespace common;
using namespace tensors;

static LogicalResult runExtractSlice(Interpreter &in, ExtractSliceOp op) {
  const Tensor &source = in.tensor(op.getSource());
  FailureOr<Slice> slice = resolveSlice(in, op, source.shape, op.getType());
  if (failed(slice))
    return failure();
  return setResult(in, op, slice->extract(in, op, source));
}

static LogicalResult runInsertSlice(Interpreter &in, InsertSliceOp op) {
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

static Dims staticSizes(ArrayRef<OpFoldResult> sizes) {
  return Dims(decomposeMixedValues(sizes).first);
}

/// A stride means nothing where the size is 1. Any but 1 is rare there, because
/// expand-strided-metadata crashes on it if the dimension is dropped, and then
/// the pass under test is not judged.
static SmallVector<OpFoldResult> stridesOf(TensorWriter &w,
                                           const DrawnSlice &slice) {
  SmallVector<OpFoldResult> strides = w.mixed(slice.strides);
  if (!w.policy.wants("stride.needless", 0.05))
    for (auto [stride, size] : llvm::zip(strides, slice.sizes))
      if (size == 1)
        stride = w.builder.getIndexAttr(1);
  return strides;
}

/// Which of `sizes` rank reduction drops: mostly all that are 1, or none.
/// expand-strided-metadata often mistakes a kept one for a dropped one, and
/// then the pass under test is not judged.
static SmallVector<bool> drawDropped(TensorWriter &w, ArrayRef<int64_t> sizes) {
  bool drops = w.policy.wants("slice.drops-rank", 0.5);
  bool dropsSome = drops && w.policy.wants("slice.drops-some", 0.15);
  return llvm::map_to_vector(sizes, [&](int64_t size) {
    return size == 1 && drops && (!dropsSome || w.random.chance(0.5));
  });
}

static Value takeSlice(TensorWriter &w, Value source, const DrawnSlice &slice) {
  SmallVector<OpFoldResult> offsets = w.mixed(slice.offsets),
                            sizes = w.mixed(slice.sizes),
                            strides = stridesOf(w, slice);
  Dims shape, declared;
  Dims statics = staticSizes(sizes);
  for (auto [size, known, isDropped] :
       llvm::zip(slice.sizes, statics, drawDropped(w, statics)))
    if (!isDropped) {
      shape.push_back(size);
      declared.push_back(known);
    }
  return w.note(w.create<ExtractSliceOp>(tensorTypeOf(source).clone(declared),
                                         source, offsets, sizes, strides),
                shape);
}

/// The shape of `part` is that of `slice`, less any sizes of 1.
static Value putSlice(TensorWriter &w, Value part, Value target,
                      const DrawnSlice &slice) {
  Dims shape = w.shapeOf(part);
  SmallVector<OpFoldResult> own = w.sizesLike(tensorTypeOf(part), shape), sizes;
  size_t next = 0;
  for (int64_t size : slice.sizes)
    sizes.push_back(next < shape.size() && shape[next] == size
                        ? own[next++]
                        : w.builder.getIndexAttr(1));
  SmallVector<OpFoldResult> offsets = w.mixed(slice.offsets),
                            strides = stridesOf(w, slice);
  return w.offer(w.create<InsertSliceOp>(part, target, offsets, sizes, strides),
                 w.shapeOf(target));
}

static void writeExtractSlice(TensorWriter &w) {
  Value source = w.input(1);
  Value part = takeSlice(w, source, w.drawSlice(w.shapeOf(source)));
  w.offer(part, w.shapeOf(part));
}

static void writeInsertSlice(TensorWriter &w) {
  Value target = w.input(1);
  DrawnSlice slice = w.drawSlice(w.shapeOf(target));
  Dims shape;
  for (auto [size, isDropped] :
       llvm::zip(slice.sizes, drawDropped(w, slice.sizes)))
    if (!isDropped)
      shape.push_back(size);
  putSlice(w, w.tensor(elementOf(target), shape), target, slice);
}

/// `shape` with one more dimension, of size 1.
static Dims withUnit(TensorWriter &w, Dims shape) {
  shape.insert(shape.begin() + w.random.below(shape.size() + 1), 1);
  return shape;
}

/// Puts `part` into all of a tensor of `shape`.
static Value cover(TensorWriter &w, Value part, const Dims &shape) {
  return putSlice(w, part, w.destination(elementOf(part), shape),
                  {Dims(shape.size(), 0), shape, Dims(shape.size(), 1)});
}

/// Puts `part` into a slice of `sizes` in a larger tensor.
static void embedAs(TensorWriter &w, Value part, const Dims &sizes) {
  DrawnSlice slice = {{}, sizes, {}};
  Dims shape;
  for (int64_t size : slice.sizes) {
    slice.offsets.push_back(w.random.pick({0, 0, 1, 2}));
    slice.strides.push_back(w.policy.wants(feature::sliceStrided, 0.15) ? 2
                                                                        : 1);
    shape.push_back(slice.offsets.back() + (size - 1) * slice.strides.back() +
                    w.random.pick({1, 1, 2}));
  }
  if (w.fits(shape))
    putSlice(w, part, w.tensor(elementOf(part), shape), slice);
}

static void embed(TensorWriter &w, Value part) {
  Dims sizes = w.shapeOf(part);
  bool addsUnit = w.policy.wants("slice.drops-rank", 0.3) &&
                  (!llvm::is_contained(sizes, 1) ||
                   w.policy.wants("slice.drops-some", 0.15));
  embedAs(w, part, addsUnit ? withUnit(w, sizes) : sizes);
}

/// Embeds an output that was empty, and so could be the slice itself.
static void embedComputed(TensorWriter &w) {
  Value source = w.input(1);
  Dims shape = w.shapeOf(source);
  Value output = w.empty(elementOf(source), shape);
  embed(w, w.offer(
               w.create<mlir::linalg::AddOp>(ValueRange{source, source}, output)
                   .getResult(0),
               shape));
}

/// Embeds the result of an insertion that covers its whole target.
static void embedTwice(TensorWriter &w) {
  Value part = w.input(1);
  Dims shape = w.shapeOf(part);
  if (shape.size() < TensorWriter::maxRank && w.random.chance(0.4))
    shape = withUnit(w, shape);
  embed(w, cover(w, part, shape));
}

/// Drops the dimensions of size 1 from a slice, and brings them back or adds
/// another. Each of the two steps is a slice op or a reshape.
static void dropAndAddUnits(TensorWriter &w) {
  Value source = w.recast(w.input(2), 0);
  DrawnSlice slice = w.drawSlice(w.shapeOf(source));
  size_t unit = w.random.below(slice.sizes.size());
  slice.sizes[unit] = slice.strides[unit] = 1;
  Dims sizes = slice.sizes, reduced = sizes;
  llvm::erase(reduced, 1);
  auto typeFor = [&](ArrayRef<int64_t> shape) {
    return tensorTypeOf(source).clone(shape);
  };
  auto groupsOf = [&](ArrayRef<int64_t> shape) {
    return *getReassociationIndicesForCollapse(shape, reduced);
  };

  bool collapses = w.random.chance(0.5);
  Value part = w.create<ExtractSliceOp>(
      typeFor(collapses ? sizes : reduced), source, ValueRange(), ValueRange(),
      ValueRange(), slice.offsets, sizes, slice.strides);
  if (collapses)
    part = w.create<CollapseShapeOp>(part, groupsOf(sizes));
  w.offer(part, reduced);

  if (w.random.chance(0.3))
    sizes = withUnit(w, reduced);
  if (w.random.chance(0.35))
    w.offer(w.create<ExpandShapeOp>(typeFor(sizes), part, groupsOf(sizes)),
            sizes);
  else if (w.random.chance(0.5))
    cover(w, part, sizes);
  else
    embedAs(w, part, sizes);
}

/// Moves a vector from a slice into another tensor. Either end may overhang.
static void transfer(TensorWriter &w) {
  Value source = w.inputOf(types::Numbers, 1);
  if (Value part = takeSlice(w, source, w.drawSlice(w.shapeOf(source)));
      tensorTypeOf(part).getRank() > 0)
    source = part;
  Type element = elementOf(source);
  Dims shape = w.shapeOf(source);
  Dims lanes(ArrayRef(shape).take_back(w.random.between(1, 2)));
  bool coversAll = w.random.chance(0.5);
  auto drawStart = [&] {
    return coversAll ? SmallVector<Value>(shape.size(), w.index(0))
                     : w.drawPosition(shape);
  };
  SmallVector<bool> inBounds(lanes.size(), coversAll);
  Value padding = w.scalar(element);
  Value moved = w.create<mlir::vector::TransferReadOp>(
      VectorType::get(lanes, element), source, drawStart(), padding, inBounds);
  Value target = w.tensor(element, shape);
  Value written = w.create<mlir::vector::TransferWriteOp>(moved, target,
                                                          drawStart(), inBounds)
                      .getResult();
  w.offer(written, shape);
  if (w.random.chance(0.5))
    embed(w, written);
}

/// Reads all of `tensor` as a vector, at times under a mask, and writes back
/// what it computes from that.
static Value updateAsVector(TensorWriter &w, Value tensor) {
  Dims shape = w.shapeOf(tensor);
  auto type = VectorType::get(shape, elementOf(tensor));
  SmallVector<Value> start(shape.size(), w.index(0));
  SmallVector<bool> inBounds(shape.size(), true);
  Value padding = w.scalar(elementOf(tensor)), mask;
  if (w.policy.wants("transfer.masked", 0.2))
    mask = w.create<mlir::vector::CreateMaskOp>(
        type.clone(w.builder.getI1Type()), w.drawPosition(shape));
  Operation *read = w.create<mlir::vector::TransferReadOp>(type, tensor, start,
                                                           padding, inBounds);
  Value lanes =
      mlir::vector::maskOperation(w.builder, read, mask)->getResult(0);
  return w.note(w.create<mlir::vector::TransferWriteOp>(
                     w.scalars.mix(lanes, lanes), tensor, start, inBounds)
                    .getResult(),
                shape);
}

/// Pads a slice to a static shape, computes on all of that and cuts it again,
/// as padded tiles do. The cut need not undo the padding.
static void computeOnPadded(TensorWriter &w) {
  Value whole = w.inputOf(types::Numbers, 1);
  Type element = elementOf(whole);
  Dims shape = w.shapeOf(whole), zeros(shape.size(), 0), high;
  auto cut = [&](Value source, const DrawnSlice &slice) {
    SmallVector<OpFoldResult> sizes = w.mixed(slice.sizes),
                              strides = stridesOf(w, slice);
    return w.note(
        w.create<ExtractSliceOp>(
            source,
            getAsIndexOpFoldResult(w.builder.getContext(), slice.offsets),
            sizes, strides),
        slice.sizes);
  };
  DrawnSlice slice = w.drawSlice(shape);
  Value tile = cut(whole, slice);
  for (auto [padded, size] : llvm::zip(shape, slice.sizes))
    high.push_back(padded - size);
  Value padding =
      w.random.chance(0.5) ? w.scalars.number(element, 0) : w.scalar(element);
  tile = w.note(
      w.create<PadOp>(RankedTensorType::get(shape, element), tile,
                      getAsIndexOpFoldResult(w.builder.getContext(), zeros),
                      w.mixed(high), padding),
      shape);
  tile = w.random.chance(0.5)
             ? updateAsVector(w, tile)
             : w.difference(tile, w.tensor(element, shape), tile);
  if (w.random.chance(0.5))
    slice = w.drawSlice(shape);
  else
    slice.strides.assign(shape.size(), 1);
  slice.offsets = zeros;
  w.offer(cut(tile, slice), slice.sizes);
}

/// Takes a slice, computes on it and puts it back, as tiled code does.
static void updateSlice(TensorWriter &w) {
  Value target = w.input(1);
  DrawnSlice slice = w.drawSlice(w.shapeOf(target));
  Value part = takeSlice(w, target, slice);
  Dims shape = w.shapeOf(part);
  if (w.random.chance(0.8)) {
    Value other = w.tensor(elementOf(part), shape);
    Value output =
        w.random.chance(0.5) ? part : w.empty(elementOf(part), shape);
    part = w.difference(part, other, output);
  }
  putSlice(w, part, target, slice);
}

/// Copies a tensor by a window that a loop slides along one dimension, so the
/// windows may overlap.
static void slideWindow(TensorWriter &w) {
  Value source = w.input(1);
  Dims shape = w.shapeOf(source);
  Value target = w.fresh(elementOf(source), shape);
  size_t axis = w.random.below(shape.size());
  Dims window = shape;
  window[axis] = w.random.between(1, shape[axis]);
  MLIRContext *context = w.builder.getContext();
  SmallVector<OpFoldResult> sizes = getAsIndexOpFoldResult(context, window),
                            offsets(shape.size(), w.builder.getIndexAttr(0)),
                            strides(shape.size(), w.builder.getIndexAttr(1));
  Value start = w.index(0), end = w.index(shape[axis] - window[axis] + 1),
        step = w.index(w.random.between(1, window[axis]));
  auto trip = [&](OpBuilder &, Location, Value counter, ValueRange carried) {
    offsets[axis] = counter;
    Value part = w.create<ExtractSliceOp>(source, offsets, sizes, strides);
    w.create<mlir::scf::YieldOp>(
        w.create<InsertSliceOp>(part, carried[0], offsets, sizes, strides)
            .getResult());
  };
  w.offer(
      w.create<mlir::scf::ForOp>(start, end, step, target, trip).getResult(0),
      shape);
}

static LogicalResult refitExtraction(ExtractSliceOp op, ShapeRule rule) {
  moveInside(op, op.getSource(), rule(op.getStaticSizes()));
  bool keepsRank = edit::sizesOf(op).size() == op.getStaticSizes().size();
  return keepsRank ? edit::refine(op, op.getStaticSizes()) : success();
}

static LogicalResult refitInsertion(OffsetSizeAndStrideOpInterface op,
                                    ShapeRule rule) {
  Value part = op->getOperand(0), whole = op->getOperand(1);
  bool keepsRank = edit::sizesOf(part).size() == edit::sizesOf(whole).size();
  moveInside(op, whole,
             keepsRank ? Dims(edit::sizesOf(part)) : rule(op.getStaticSizes()));
  if (op->getNumResults())
    op->getResult(0).setType(whole.getType());
  return success();
}

/// Applies `edit` to the offsets, the sizes and the strides of `op`.
template <typename OpT>
static void editSlice(OpT op,
                      function_ref<void(SmallVector<OpFoldResult> &)> edit,
                      bool editsSizes) {
  auto editList = [&](SmallVector<OpFoldResult> list,
                      MutableOperandRange operands) {
    edit(list);
    auto [numbers, values] = decomposeMixedValues(list);
    operands.assign(values);
    return numbers;
  };
  op.setStaticOffsets(editList(op.getMixedOffsets(), op.getOffsetsMutable()));
  op.setStaticStrides(editList(op.getMixedStrides(), op.getStridesMutable()));
  if (editsSizes)
    op.setStaticSizes(editList(op.getMixedSizes(), op.getSizesMutable()));
}

template <typename OpT>
static void addShrinking(OpModel &model) {
  // For a slice that keeps its rank.
  model.dropAxis = [](OpT op, int64_t axis) {
    for (Type type : llvm::concat<Type>(llvm::to_vector(op->getOperandTypes()),
                                        llvm::to_vector(op->getResultTypes())))
      if (auto tensor = dyn_cast<RankedTensorType>(type);
          tensor && size_t(tensor.getRank()) != op.getStaticSizes().size())
        return failure();
    editSlice(
        op, [&](auto &list) { list.erase(list.begin() + axis); },
        /*editsSizes=*/true);
    return success();
  };
  // A size that becomes a number would change a type.
  model.shrinkBy(Move::PlainAccess, [](OpT op, Edits &edits) {
    edits.push_back([=](Case &) {
      editSlice(
          op, [](auto &list) { (void)foldDynamicIndexList(list); },
          /*editsSizes=*/false);
      return success();
    });
  });
}

void addSlices(Registry &registry) {
  registry.define<ExtractSliceOp>(runExtractSlice);
  registry.define<InsertSliceOp>(runInsertSlice);
  registry.add<Recipe>(
      {{feature::subsetExtract, 2, writeExtractSlice},
       {feature::subsetInsert, 1.5, writeInsertSlice},
       {"subset.embed", 0.8, [](TensorWriter &w) { embed(w, w.input(1)); }},
       {feature::subsetEmbedComputed, 0.3, embedComputed},
       {feature::subsetEmbedTwice, 0.3, embedTwice},
       {feature::subsetUnits, 0.5, dropAndAddUnits},
       {feature::subsetTransfer, 0.6, transfer},
       {"subset.on-padded", 0.2, computeOnPadded},
       {"subset.sliding", 0.05, slideWindow},
       {feature::subsetUpdate, 1, updateSlice}});
  registry.add(WrittenOps::by<TensorWriter>(
      {"tensor.extract_slice", "tensor.insert_slice", "vector.create_mask",
       "vector.mask", "vector.yield", "vector.transfer_read",
       "vector.transfer_write"}));

  registry.model<ExtractSliceOp>().mutateBy(
      Change::Attribute, common::changeSlice<ExtractSliceOp>);
  registry.model<InsertSliceOp>().mutateBy(Change::Attribute,
                                           common::changeSlice<InsertSliceOp>);
  registry.model<ExtractSliceOp>().refit = refitExtraction;
  for (OpModel *model :
       modelsOf<InsertSliceOp, ParallelInsertSliceOp>(registry))
    model->refit = refitInsertion;
  addShrinking<ExtractSliceOp>(registry.model<ExtractSliceOp>());
  addShrinking<InsertSliceOp>(registry.model<InsertSliceOp>());
  addShrinking<ParallelInsertSliceOp>(registry.model<ParallelInsertSliceOp>());
}

} // namespace passfuzz::dialects::tensor
