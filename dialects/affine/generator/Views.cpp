//===- Views.cpp - Other names for the same memory ------------------------===//

#include "dialects/affine/generator/Statements.h"
#include "dialects/memref/Features.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace passfuzz::dialects::loops {
namespace {

struct ViewForm {
  StringRef name;
  double weight;
  /// Sets `shape`, which starts as that of `base`. Null if `base` does not
  /// suit.
  Value (*build)(LoopWriter &w, const Array &base, Shape &shape);
};

bool isPlain(const Array &array) {
  return array.type().hasStaticShape() && array.type().getLayout().isIdentity();
}

Value forgetShape(LoopWriter &w, const Array &base, Shape &) {
  Shape sizes(base.type().getShape());
  do
    sizes[w.random.below(sizes.size())] = ShapedType::kDynamic;
  while (w.random.chance(0.3));
  MemRefType type = MemRefType::Builder(base.type()).setShape(sizes);
  return w.create<memref::CastOp>(type, base.memref);
}

Value subview(LoopWriter &w, const Array &base, Shape &shape) {
  SmallVector<OpFoldResult> offsets, sizes, strides;
  auto operand = [&](int64_t value) {
    return w.policy.wants("view.dynamic", 0.1) ? OpFoldResult(w.index(value))
                                               : w.builder.getIndexAttr(value);
  };
  size_t dropped = shape.size() > 1 && w.random.chance(0.35)
                       ? w.random.below(shape.size())
                       : shape.size();
  for (auto [dimension, extent] : llvm::enumerate(shape)) {
    int64_t offset = w.random.between(0, std::min<int64_t>(extent - 1, 2));
    int64_t stride = w.random.pick({1, 1, 1, 2});
    extent = dimension == dropped
                 ? 1
                 : llvm::divideCeilSigned(extent - offset, stride);
    offsets.push_back(operand(offset));
    sizes.push_back(dimension == dropped ? w.builder.getIndexAttr(1)
                                         : operand(extent));
    strides.push_back(operand(stride));
  }
  MemRefType type =
      memref::SubViewOp::inferResultType(base.type(), offsets, sizes, strides);
  if (dropped < shape.size()) {
    Shape kept(type.getShape());
    kept.erase(kept.begin() + dropped);
    shape.erase(shape.begin() + dropped);
    type = memref::SubViewOp::inferRankReducedResultType(
        kept, base.type(), offsets, sizes, strides);
  }
  return w.create<memref::SubViewOp>(type, base.memref, offsets, sizes,
                                     strides);
}

/// Groups `count` dimensions one by one, but `first` with the next `more`.
SmallVector<ReassociationIndices> group(int64_t count, int64_t first,
                                        int64_t more) {
  SmallVector<ReassociationIndices> groups;
  for (int64_t dimension = 0; dimension < count; ++dimension) {
    if (dimension <= first || dimension > first + more)
      groups.emplace_back();
    groups.back().push_back(dimension);
  }
  return groups;
}

Value expand(LoopWriter &w, const Array &base, Shape &shape) {
  if (!base.type().hasStaticShape() || shape.size() > 2)
    return {};
  size_t split = w.random.below(shape.size());
  int64_t more = shape.size() == 1 ? w.random.pick({1, 1, 2}) : 1;
  for (size_t last : llvm::seq<size_t>(split, split + more)) {
    Shape factors;
    for (int64_t factor = 2; factor < shape[last]; ++factor)
      if (shape[last] % factor == 0)
        factors.push_back(factor);
    int64_t outer = factors.empty() ? 1 : w.random.pick(factors);
    shape[last] /= outer;
    shape.insert(shape.begin() + last, outer);
  }
  return w.create<memref::ExpandShapeOp>(shape, base.memref,
                                         group(shape.size(), split, more));
}

/// Cuts all but one of `dimensions` to one element, which makes them contiguous
/// under any strides. The type does not show it.
Value thin(LoopWriter &w, Value memref, Shape &shape,
           ArrayRef<int64_t> dimensions) {
  auto all = [&](int64_t value) {
    return SmallVector<OpFoldResult>(shape.size(),
                                     w.builder.getIndexAttr(value));
  };
  SmallVector<OpFoldResult> sizes =
      getAsIndexOpFoldResult(w.builder.getContext(), shape);
  int64_t whole = w.random.pick(dimensions);
  for (int64_t d : dimensions) {
    if (d != whole)
      shape[d] = 1;
    sizes[d] = w.index(shape[d]);
  }
  return w.create<memref::SubViewOp>(memref, all(0), sizes, all(1));
}

Value collapse(LoopWriter &w, const Array &base, Shape &shape) {
  if (shape.size() < 2)
    return {};
  size_t first = w.random.below(shape.size() - 1);
  int64_t more = w.random.between(1, shape.size() - 1 - first);
  SmallVector<ReassociationIndices> groups = group(shape.size(), first, more);
  Value source = base.memref;
  // The lowering to LLVM gets these wrong, whichever pass is under test.
  if (w.policy.aimsAt("view.thin") && w.random.chance(0.5))
    source = thin(w, source, shape, groups[first]);
  else if (!memref::CollapseShapeOp::isGuaranteedCollapsible(base.type(),
                                                             groups))
    return {};
  for (; more > 0; --more) {
    shape[first] *= shape[first + 1];
    shape.erase(shape.begin() + first + 1);
  }
  return w.create<memref::CollapseShapeOp>(source, groups);
}

Value transpose(LoopWriter &w, const Array &base, Shape &shape) {
  if (shape.size() < 2)
    return {};
  auto order = llvm::to_vector(llvm::seq<unsigned>(shape.size()));
  while (llvm::is_sorted(order))
    w.random.shuffle(order);
  for (auto [size, from] : llvm::zip(shape, order))
    size = base.shape[from];
  return w.create<memref::TransposeOp>(
      base.memref, AffineMapAttr::get(AffineMap::getPermutationMap(
                       order, w.builder.getContext())));
}

/// A run of elements of the whole allocation.
Value reinterpret(LoopWriter &w, const Array &base, Shape &shape) {
  int64_t count = llvm::product_of(shape);
  if (base.memref != base.root || !isPlain(base) || count < 4)
    return {};
  int64_t offset = w.random.between(0, 2), stride = w.random.between(1, 2);
  shape = {llvm::divideCeilSigned(count - offset, stride)};
  // The lowering to LLVM gets these wrong, whichever pass is under test.
  if (w.policy.aimsAt("view.backward") && w.random.chance(0.5)) {
    offset = count - 1 - offset;
    stride = -stride;
  }
  auto type = MemRefType::get(
      shape, base.type().getElementType(),
      StridedLayoutAttr::get(w.builder.getContext(), offset, stride));
  return w.create<memref::ReinterpretCastOp>(type, base.memref, offset, shape,
                                             ArrayRef(stride));
}

/// A second value for the same global.
Value getAgain(LoopWriter &w, const Array &base, Shape &) {
  auto first = base.memref.getDefiningOp<memref::GetGlobalOp>();
  return first ? w.create<memref::GetGlobalOp>(first.getType(), first.getName())
               : Value();
}

/// The same elements, by way of the numbers that describe them.
Value rebuild(LoopWriter &w, const Array &base, Shape &) {
  auto parts = w.create<memref::ExtractStridedMetadataOp>(base.memref);
  return w.create<memref::ReinterpretCastOp>(
      base.type(), parts.getBaseBuffer(), parts.getConstifiedMixedOffset(),
      parts.getConstifiedMixedSizes(), parts.getConstifiedMixedStrides());
}

Value assumeAligned(LoopWriter &w, const Array &base, Shape &) {
  Type element = base.type().getElementType();
  return w.create<memref::AssumeAlignmentOp>(
      base.memref, element.isIntOrFloat()
                       ? std::max(element.getIntOrFloatBitWidth() / 8, 1u)
                       : 1);
}

/// By way of another memory space.
Value castSpace(LoopWriter &w, const Array &base, Shape &) {
  MemRefType far = MemRefType::Builder(base.type())
                       .setMemorySpace(w.builder.getI64IntegerAttr(1));
  return w.create<memref::MemorySpaceCastOp>(
      base.type(), w.create<memref::MemorySpaceCastOp>(far, base.memref));
}

/// The elements in one row, whose length is read from memory.
Value flatten(LoopWriter &w, const Array &base, Shape &shape) {
  if (!isPlain(base) || w.here.depth > 0)
    return {};
  shape = {llvm::product_of(shape)};
  Value sizes =
      w.create<memref::AllocaOp>(MemRefType::get(1, w.builder.getIndexType()));
  w.create<memref::StoreOp>(w.index(shape[0]), sizes, w.index(0));
  return w.create<memref::ReshapeOp>(
      base.type().clone(w.random.pick({shape[0], ShapedType::kDynamic})),
      base.memref, sizes);
}

constexpr ViewForm viewForms[] = {
    {"view.subview", 3, subview},
    {"view.cast", 2, forgetShape},
    {"view.expand", 2, expand},
    {"view.collapse", 2, collapse},
    {"view.global", 2, getAgain},
    {"view.transpose", 0.5, transpose},
    {"view.reinterpret", 0.5, reinterpret},
    {"view.rebuilt", 0.5, rebuild},
    {"view.aligned", 0.3, assumeAligned},
    {"view.other-space", 0.3, castSpace},
    {feature::viewReshape, 0.3, flatten},
};

} // namespace

Array maybeView(LoopWriter &w, Array array) {
  if (array.shape.empty() || !w.policy.wants(feature::accessView, 0.05))
    return array;

  // Most views are taken outside the loops that use them.
  OpBuilder::InsertionGuard guard(w.builder);
  if (w.random.chance(0.85))
    w.moveOutTo(*array.memref.getParentRegion());

  Array view = array;
  for (int attempt = 0, wanted = w.random.pick({1, 1, 1, 2});
       attempt < 4 && wanted > 0; ++attempt) {
    Shape shape = view.shape;
    if (Value memref = w.policy.choose(viewForms).build(w, view, shape)) {
      view.memref = memref;
      view.shape = shape;
      --wanted;
    }
  }
  // Only a size that the type hides reaches the patterns for `dim`.
  for (auto [d, size] : llvm::enumerate(view.type().getShape()))
    if (ShapedType::isDynamic(size) && w.policy.wants("view.measured", 0.3))
      w.scalars.offer(
          w.create<memref::DimOp>(view.memref, w.index(d)).getResult());
  return view;
}

} // namespace passfuzz::dialects::loops
