//===- Views.cpp - Memrefs that share a buffer ----------------------------===//

#include "dialects/common/Shapes.h"
#include "dialects/memref/Families.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace passfuzz::dialects::memref {

using namespace common;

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
  if (failed(type.getStridesAndOffset(strides, offset)))
    return in.unsupported(op, "its layout is not strided");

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
        return in.undecided(op, "a view with gaps has the identity layout");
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
                 {view.buffer, view.type, offset->front(), *shape, *strides});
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

static LogicalResult extractMetadata(Interpreter &in,
                                     ExtractStridedMetadataOp op, MemRef view) {
  Data results = {MemRef{view.buffer, view.type}, Scalar::integer(view.offset)};
  for (int64_t number : llvm::concat<int64_t>(view.shape, view.strides))
    results.push_back(Scalar::integer(number));
  return in.set(op->getResults(), results);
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
  registry.define("memref.assume_alignment", forwardOperands);
  registry.define("memref.memory_space_cast", forwardOperands);
}

} // namespace passfuzz::dialects::memref
