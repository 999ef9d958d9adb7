//===- Views.cpp - Memrefs that share a buffer ----------------------------===//

#include "dialects/common/MixedLists.h"
#include "dialects/common/Refit.h"
#include "dialects/common/Shapes.h"
#include "dialects/memref/Buffers.h"
#include "passfuzz/Editing.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace passfuzz::dialects::memref {

using namespace common;
using namespace loops;

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

/// Sets the result of `op` to `view`, which must have the layout that the
/// result's type claims. An offset or stride that no element depends on is
/// taken from the type.
static LogicalResult setView(Interpreter &in, Operation *op, MemRef view) {
  Value result = op->getResult(0);
  auto type = dyn_cast<MemRefType>(result.getType());
  // The interpreter reports a shape that contradicts the type.
  if (!type || failed(verifyCompatibleShape(view.shape, type.getShape())))
    return in.set(result, std::move(view));
  Dims strides;
  int64_t offset = 0;
  // MLIR would build and simplify an affine map to find these.
  if (auto strided = dyn_cast<StridedLayoutAttr>(type.getLayout())) {
    strides.assign(strided.getStrides());
    offset = strided.getOffset();
  } else if (type.getLayout().isIdentity() && type.hasStaticShape() &&
             type.getNumElements() > 0) {
    strides = rowMajorStrides(type.getShape());
  } else if (failed(type.getStridesAndOffset(strides, offset))) {
    return in.unsupported(op, "its layout is not strided");
  }

  bool isEmpty = llvm::is_contained(view.shape, 0);
  auto conform = [&](int64_t &actual, int64_t claimed, bool matters) {
    if (ShapedType::isStatic(claimed) && (isEmpty || !matters))
      actual = claimed;
    return ShapedType::isDynamic(claimed) || actual == claimed;
  };
  bool conforms = conform(view.offset, offset, true);
  for (auto [stride, claimed, size] :
       llvm::zip(view.strides, strides, view.shape))
    conforms &= conform(stride, claimed, size > 1);
  if (!conforms)
    return in.undefined(
        op, formatv("strides {0} and offset {1} are not those of {2}",
                    dimsToString(view.strides), view.offset, Type(type)));
  // Lowerings disagree on whether the dynamic strides of the identity layout
  // are read from the view or follow from its shape.
  if (type.getLayout().isIdentity() && !isEmpty)
    for (auto [stride, dense, size] :
         llvm::zip(view.strides, rowMajorStrides(view.shape), view.shape))
      if (stride != dense && size > 1)
        return in.undecided(op, "identity-layout-with-gaps",
                            "a view with gaps has the identity layout");
  return in.set(result, std::move(view));
}

/// Address arithmetic wraps. Memory checks the cell that an access reaches.
static int64_t times(int64_t a, int64_t b) { return uint64_t(a) * b; }

static LogicalResult subview(Interpreter &in, SubViewOp op, MemRef view) {
  FailureOr<Slice> slice = resolveSlice(in, op, view.shape, op.getType());
  if (failed(slice))
    return failure();
  for (auto [stride, offset, step] :
       llvm::zip(view.strides, slice->offsets, slice->strides)) {
    view.offset = uint64_t(view.offset) + times(offset, stride);
    stride = times(stride, step);
  }
  view.shape = slice->reduce(slice->sizes);
  view.strides = slice->reduce(view.strides);
  return setView(in, op, std::move(view));
}

static LogicalResult expandShape(Interpreter &in, ExpandShapeOp op,
                                 MemRef view) {
  SmallVector<ReassociationIndices> groups = op.getReassociationIndices();
  FailureOr<Dims> shape =
      resolveShape(in, op, op.getStaticOutputShape(), op.getOutputShape());
  if (failed(shape) ||
      failed(checkSameShape(in, op, view.shape, collapse(*shape, groups))))
    return failure();
  Dims strides(shape->size(), 1);
  for (auto [group, stride] : llvm::zip(groups, view.strides))
    for (int64_t d : llvm::reverse(group))
      strides[d] = std::exchange(stride, times(stride, (*shape)[d]));
  view.shape = *shape;
  view.strides = strides;
  return setView(in, op, std::move(view));
}

static LogicalResult collapseShape(Interpreter &in, CollapseShapeOp op,
                                   MemRef view) {
  SmallVector<ReassociationIndices> groups = op.getReassociationIndices();
  Dims strides;
  for (const ReassociationIndices &group : groups) {
    int64_t stride = view.strides[group.back()], span = 1;
    for (int64_t d : llvm::reverse(group)) {
      if (view.shape[d] == 1)
        continue;
      if (span == 1)
        stride = view.strides[d];
      if (view.strides[d] != times(stride, span) &&
          !llvm::is_contained(view.shape, 0))
        return in.undefined(op, formatv("strides {0} of shape {1} are not "
                                        "contiguous in a collapsed group",
                                        dimsToString(view.strides),
                                        dimsToString(view.shape)));
      span = times(span, view.shape[d]);
    }
    strides.push_back(stride);
  }
  view.shape = collapse(view.shape, groups);
  view.strides = strides;
  return setView(in, op, std::move(view));
}

static LogicalResult reinterpret(Interpreter &in, ReinterpretCastOp op,
                                 MemRef view) {
  FailureOr<Dims> offset, shape, strides;
  if (failed(offset =
                 resolve(in, op, op.getStaticOffsets(), op.getOffsets())) ||
      failed(shape =
                 resolveShape(in, op, op.getStaticSizes(), op.getSizes())) ||
      failed(strides = resolve(in, op, op.getStaticStrides(), op.getStrides())))
    return failure();
  return setView(in, op,
                 {view.buffer, view.type, offset->front(), *shape, *strides,
                  view.byteShift});
}

static LogicalResult transpose(Interpreter &in, TransposeOp op, MemRef view) {
  MemRef result = view;
  for (int64_t d = 0; d < view.rank(); ++d) {
    unsigned from = op.getPermutation().getDimPosition(d);
    result.shape[d] = view.shape[from];
    result.strides[d] = view.strides[from];
  }
  return setView(in, op, std::move(result));
}

static LogicalResult reshape(Interpreter &in, ReshapeOp op, MemRef view) {
  FailureOr<Tensor> sizes = in.memory().read(op, in.memRef(op.getShape()));
  FailureOr<Dims> shape;
  if (failed(sizes) || failed(shape = in.concrete(op, *sizes)) ||
      failed(checkSameCount(in, op, view.shape, *shape)))
    return failure();
  view.shape = *shape;
  view.strides = rowMajorStrides(*shape);
  return setView(in, op, std::move(view));
}

/// Whether `number` only ever goes into the layout of another view.
static bool onlyAddresses(Value number) {
  return llvm::all_of(number.getUsers(), [](Operation *user) {
    return isa<ReinterpretCastOp>(user) ||
           (isMemoryEffectFree(user) && user->getNumRegions() == 0 &&
            user->getNumResults() == 1 &&
            user->getResult(0).getType().isIndex() &&
            onlyAddresses(user->getResult(0)));
  });
}

/// An offset or stride that no element depends on may be any number.
static LogicalResult extractMetadata(Interpreter &in,
                                     ExtractStridedMetadataOp op, MemRef view) {
  bool isEmpty = llvm::is_contained(view.shape, 0);
  auto give = [&](Value result, int64_t number, bool matters) {
    Scalar value = Scalar::integer(number);
    (void)in.set(result,
                 matters || onlyAddresses(result) ? value : value.opened());
  };
  give(op.getOffset(), view.offset, !isEmpty);
  for (int64_t d = 0; d < view.rank(); ++d) {
    give(op.getSizes()[d], view.shape[d], true);
    give(op.getStrides()[d], view.strides[d], !isEmpty && view.shape[d] > 1);
  }
  return in.set(op.getBaseBuffer(),
                MemRef{view.buffer, view.type, 0, {}, {}, view.byteShift});
}

static LogicalResult viewBytes(Interpreter &in, ViewOp op, MemRef bytes) {
  std::optional<ScalarType> type = ScalarType::of(op.getType());
  if (!type || holdsVectors(op.getType()) ||
      type->width != 8 * Memory::sizeOf(*type))
    return in.unsupported(op, "its elements do not fill whole bytes");
  if (bytes.buffer->type != ScalarType::integer(8))
    return in.unsupported(op, "its buffer is not made of bytes");
  FailureOr<int64_t> shift = in.concrete(op, in.scalar(op.getByteShift()));
  FailureOr<Dims> shape;
  if (failed(shift) ||
      failed(shape =
                 resolveShape(in, op, op.getType().getShape(), op.getSizes())))
    return failure();
  int64_t size = Memory::sizeOf(*type);
  if (*shift < 0 ||
      *shift + Wide(elementCount(*shape)) * size > bytes.shape.front())
    return in.fail(
        Fault::OutOfBounds, op,
        formatv("shape {0} from byte {1} on leaves a buffer of {2} bytes",
                dimsToString(*shape), *shift, bytes.shape.front()));

  return in.set(op.getResult(),
                MemRef{bytes.buffer, *type, 0, *shape, rowMajorStrides(*shape),
                       bytes.byteShift + *shift});
}

static LogicalResult assumeAlignment(Interpreter &in, AssumeAlignmentOp op) {
  const MemRef &view = in.memRef(op.getMemref());
  // The promise is to the caller, and we allocate arguments to keep it.
  constexpr int64_t argumentAlignment = 64;
  Buffer &buffer = *view.buffer;
  if (buffer.storage == Storage::Argument) {
    if (op.getAlignment() > argumentAlignment)
      return in.unsupported(op, "it assumes more alignment than inputs have");
    buffer.alignment = std::max<int64_t>(buffer.alignment, op.getAlignment());
  }
  return failed(in.memory().checkAlignment(op, view, {}, op.getAlignment()))
             ? failure()
             : forwardOperands(in, op);
}

static LogicalResult assumeDistinct(Interpreter &in, DistinctObjectsOp op) {
  Data views = in.get(op.getOperands());
  for (auto [i, first] : llvm::enumerate(views))
    for (const Datum &second : ArrayRef(views).drop_front(i + 1))
      if (overlap(first.memRef(), second.memRef()))
        return in.undefined(op, "two of its operands overlap");
  return forwardOperands(in, op);
}

/// Adds an op that derives its results from the view in its first operand.
template <typename OpT>
static void addView(Registry &registry,
                    LogicalResult (*derive)(Interpreter &, OpT, MemRef)) {
  registry.define<OpT>([derive](Interpreter &in, OpT op) {
    if (holdsVectors(op->getOperand(0).getType()))
      return in.unsupported(op, "its elements are vectors");
    return derive(in, op, in.memRef(op->getOperand(0)));
  });
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

/// Two views at different places in one buffer of bytes, which may overlap.
static bool writeByteView(LoopWriter &w) {
  if (!w.element.isInteger())
    return false;
  int64_t size = w.element.getIntOrFloatBitWidth() / 8;
  if (size == 0)
    return false;
  int64_t count = w.random.between(3, 6);
  Value bytes =
      w.create<AllocOp>(MemRefType::get(count * size, w.builder.getI8Type()),
                        w.builder.getI64IntegerAttr(size));
  auto viewFrom = [&](int64_t first, Value root) {
    bool isDynamic = w.random.chance(0.4);
    int64_t length = count - first;
    SmallVector<Value> sizes(isDynamic, isDynamic ? w.index(length) : Value());
    Value view = w.create<ViewOp>(
        MemRefType::get(isDynamic ? ShapedType::kDynamic : length, w.element),
        bytes, w.index(first * size), sizes);
    return Array{view, {length}, root, false, w.here.level};
  };
  Array whole = viewFrom(0, bytes);
  writeNest(w, LoopKind::Affine, countTo(w, count), [&] {
    Access source = drawAccess(w, Use::Read);
    assign(w, alongCounters(w, whole), source);
  });
  Array part = viewFrom(w.random.between(0, 2), bytes);
  store(w, w.scalars.operand(w.element), drawAccess(w, part));
  workOn(w, part);
  summarize(w, whole);
  if (wantsFrees(w))
    w.create<DeallocOp>(bytes);
  return true;
}

/// Views of views of one allocation, whose one type hides where each starts and
/// how far it steps. The lowering to LLVM gets some of them wrong, so only a
/// pass that aims at them gets one.
static bool writeHiddenLayouts(LoopWriter &w) {
  if (!w.policy.aimsAt("view.hidden"))
    return false;
  constexpr int64_t length = 3, greatest = 2;
  Array whole = allocateArray(w, {length * greatest + 1}, /*onStack=*/false);
  writeNest(w, LoopKind::Affine, countTo(w, whole.shape[0]), [&] {
    Access source = drawAccess(w, Use::Read);
    assign(w, alongCounters(w, whole), source);
  });
  auto draw = [&](int64_t least, bool mayState) -> OpFoldResult {
    int64_t number = w.random.between(least, greatest);
    if (mayState && w.random.chance(0.5))
      return w.builder.getIndexAttr(number);
    return w.index(number);
  };
  OpFoldResult size = w.builder.getIndexAttr(length), start = draw(0, false),
               step = draw(1, false);
  Value view = w.create<SubViewOp>(whole.memref, start, size, step);
  for (int count = w.random.between(1, 2); count > 0; --count) {
    start = draw(0, true), step = draw(1, true);
    view = w.create<ReinterpretCastOp>(cast<MemRefType>(view.getType()), view,
                                       start, size, step);
  }
  summarize(w, {view, {length}, whole.root, false, w.here.level});
  maybeFree(w, whole);
  return true;
}

//===----------------------------------------------------------------------===//
// Editing
//===----------------------------------------------------------------------===//

static LogicalResult refitSubview(SubViewOp op, ShapeRule rule) {
  common::moveInside(op, op.getSource(), rule(op.getStaticSizes()));
  ArrayRef<int64_t> sizes = op.getStaticSizes(), old = op.getType().getShape();
  bool keepsRank = old.size() == sizes.size();
  if (!op.getSourceType().isStrided() ||
      (!keepsRank && !computeRankReductionMask(sizes, old)))
    return failure();
  op.getResult().setType(SubViewOp::inferRankReducedResultType(
      keepsRank ? sizes : old, op.getSourceType(), op.getStaticOffsets(), sizes,
      op.getStaticStrides()));
  return success();
}

static bool changePermutation(TransposeOp op, Mutation &mutation) {
  MemRefType source = op.getIn().getType();
  auto order = llvm::to_vector(llvm::seq<unsigned>(source.getRank()));
  if (order.size() < 2)
    return false;
  mutation.random.shuffle(order);
  op.setPermutation(AffineMap::getPermutationMap(order, op.getContext()));
  OpBuilder builder(op);
  auto fresh = TransposeOp::create(builder, op.getLoc(), op.getIn(),
                                   op.getPermutationAttr());
  op.getResult().setType(fresh.getType());
  fresh.erase();
  return true;
}

static Value writeLocal(OpBuilder &builder, Value buffer, Random &random) {
  Location loc = buffer.getLoc();
  auto type = cast<MemRefType>(buffer.getType());
  Value local = random.chance(0.5) ? Value(AllocOp::create(builder, loc, type))
                                   : AllocaOp::create(builder, loc, type);
  if (random.chance(0.6))
    CopyOp::create(builder, loc, buffer, local);
  return local;
}

static Value writeWholeView(OpBuilder &builder, Value buffer, Random &random) {
  Location loc = buffer.getLoc();
  auto type = cast<MemRefType>(buffer.getType());
  ArrayRef<int64_t> shape = type.getShape();
  size_t rank = shape.size();
  if (random.chance(0.4))
    return CastOp::create(builder, loc,
                          type.clone(Dims(rank, ShapedType::kDynamic)), buffer);
  if (random.chance(0.75))
    return SubViewOp::create(builder, loc, buffer, Dims(rank, 0), shape,
                             Dims(rank, 1));
  return ReinterpretCastOp::create(builder, loc, type, buffer, /*offset=*/0,
                                   shape, rowMajorStrides(shape));
}

void addViewOps(Registry &registry) {
  addView(registry, subview);
  addView(registry, expandShape);
  addView(registry, collapseShape);
  addView(registry, reinterpret);
  addView(registry, transpose);
  addView(registry, reshape);
  addView(registry, extractMetadata);
  addView<CastOp>(registry, [](Interpreter &in, CastOp op, MemRef view) {
    return setView(in, op, std::move(view));
  });
  addView(registry, viewBytes);
  registry.define<AssumeAlignmentOp>(assumeAlignment);
  registry.define<DistinctObjectsOp>(assumeDistinct);
  registry.define("memref.memory_space_cast", forwardOperands);

  // `maybeView` writes the other views.
  registry.add(Recipe{feature::bytesViewed, 0.08, writeByteView, types::Any,
                      Recipe::Nests});
  registry.add(Recipe{"view.hidden", 0.02, writeHiddenLayouts, types::Any,
                      Recipe::Nests});
  registry.add(WrittenOps::by<LoopWriter>(
      {"memref.assume_alignment", "memref.cast", "memref.collapse_shape",
       "memref.expand_shape", "memref.extract_strided_metadata",
       "memref.reshape", "memref.memory_space_cast", "memref.reinterpret_cast",
       "memref.subview", "memref.transpose", "memref.view"}));

  registry.add(BufferWriter{writeLocal, writeWholeView});
  registry.model<CastOp>().is(OpModel::AnyRank).refit = common::refitCast;
  registry.model<SubViewOp>()
      .mutateBy(Change::Attribute, common::changeSlice<SubViewOp>)
      .refit = refitSubview;
  registry.model<TransposeOp>().mutateBy(Change::Attribute, changePermutation);
  registry.model<ExpandShapeOp>().refit = common::refitExpansion<ExpandShapeOp>;
  registry.model<CollapseShapeOp>().refit =
      common::refitCollapse<CollapseShapeOp>;
  registry.model("memref").addTraits = [](Operation *op, TraitWords &words) {
    if (isa<ViewLikeOpInterface>(op))
      words.companions.insert("view");
  };
}

} // namespace passfuzz::dialects::memref
