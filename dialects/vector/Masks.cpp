//===- Masks.cpp - Making masks, and masking an op ------------------------===//

#include "dialects/vector/VectorWriter.h"
#include "passfuzz/Editing.h"

namespace passfuzz::dialects::vector {

using namespace common;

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

static LogicalResult createMask(Interpreter &in, CreateMaskOp op) {
  return setMask(in, op, llvm::map_to_vector(op.getOperands(), [&](Value v) {
                   return in.scalar(v);
                 }));
}

static LogicalResult constantMask(Interpreter &in, ConstantMaskOp op) {
  Dims sizes(op.getMaskDimSizes());
  for (auto [size, scales] : llvm::zip(sizes, op.getType().getScalableDims()))
    size *= scales ? in.options().vscale : 1;
  return setMask(in, op, llvm::map_to_vector(sizes, Scalar::integer));
}

/// The op in the region looks its mask up. A region without one selects between
/// what it yields and the pass-through value.
static LogicalResult mask(Interpreter &in, MaskOp op) {
  if (!op.isEmpty() || !op.hasPassthru())
    return runForResults(in, op, op.getMaskRegion());
  Type type = op.getPassthru().getType();
  auto vector = dyn_cast<VectorType>(type);
  if (!vector || op.getNumResults() != 1 || op.getResult(0).getType() != type ||
      in.tensor(op.getMask()).shape != in.shapeOf(vector))
    return in.unsupported(op, "its mask does not match what it yields");
  const Tensor &bits = in.tensor(op.getMask());
  const Tensor &on = in.tensor(op.getMaskBlock()->back().getOperand(0));
  const Tensor &off = in.tensor(op.getPassthru());
  return setLanes(in, op, [&](Index lane) {
    return selectLane(bits.at(lane), on.at(lane), off.at(lane));
  });
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

static Value drawBound(VectorWriter &w, Axis axis) {
  if (!w.policy.wants(feature::maskOutOfRange, 0.15))
    return w.random.chance(0.55) ? w.unknownIndex()
                                 : w.index(w.random.between(1, axis.size));
  if (w.random.chance(0.4))
    return w.index(
        w.random.pick<int64_t>({-1, 0, axis.size + 1, 4 * axis.size}));
  // An index argument is always small, and an integer one need not be.
  return w.create<arith::IndexCastOp>(w.builder.getIndexType(),
                                      w.argument(w.builder.getI64Type()));
}

static Value ofBounds(VectorWriter &w, VectorType type) {
  if (!type.getElementType().isInteger(1))
    return {};
  SmallVector<Value> bounds;
  for (Axis axis : type.getRank() ? axesOf(type) : Axes{{1}})
    bounds.push_back(drawBound(w, axis));
  return w.create<CreateMaskOp>(type, bounds);
}

static Value ofSizes(VectorWriter &w, VectorType type) {
  if (!type.getElementType().isInteger(1))
    return {};
  // One size is zero only if all are.
  bool isEmpty = w.random.chance(0.1);
  Dims sizes;
  for (Axis axis : type.getRank() ? axesOf(type) : Axes{{1}})
    sizes.push_back(isEmpty           ? 0
                    : axis.isScalable ? axis.size
                                      : w.random.between(1, axis.size));
  return w.create<ConstantMaskOp>(type, sizes);
}

/// A vector.mask without an op, as folding its op away leaves one.
static Value writeEmptyMask(VectorWriter &w, StringRef, Value subject) {
  Value mask = w.maskFor(subject.getType());
  Value passthru =
      w.random.chance(0.7) ? w.valueOf(subject.getType()) : Value();
  auto yieldSubject = [&](OpBuilder &builder, Operation *) {
    YieldOp::create(builder, subject.getLoc(), subject);
  };
  return w
      .create<MaskOp>(subject.getType(), mask, passthru, nullptr, yieldSubject)
      .getResult(0);
}

//===----------------------------------------------------------------------===//
// Editing
//===----------------------------------------------------------------------===//

static bool changeSizes(ConstantMaskOp op, Mutation &mutation) {
  if (op.getType().isScalable() || op.getType().getRank() == 0)
    return false;
  Dims sizes;
  for (int64_t size : op.getType().getShape())
    sizes.push_back(mutation.random.between(1, size));
  bool changes = ArrayRef(sizes) != op.getMaskDimSizes();
  op.setMaskDimSizes(sizes);
  return changes;
}

static LogicalResult refitSizes(ConstantMaskOp op, ShapeRule) {
  Dims sizes(op.getMaskDimSizes());
  for (auto [size, room] : llvm::zip(sizes, op.getType().getShape()))
    size = std::min(size, room);
  op.setMaskDimSizes(sizes);
  return success();
}

/// Gives a maskable op that has no mask yet a vector.mask, or a mask operand.
static bool addMask(Operation *op, Mutation &mutation) {
  auto maskable = dyn_cast<MaskableOpInterface>(op);
  if (!maskable || maskable.isMasked() ||
      llvm::any_of(op->getOperandTypes(), [](Type type) {
        return getElementTypeOrSelf(type).isInteger(1) || holdsVectors(type);
      }))
    return false;
  auto type = cast<VectorType>(maskable.getExpectedMaskType());
  if (type.getRank() == 0 || type.isScalable())
    return false;
  Random &random = mutation.random;
  OpBuilder builder(op);
  Value mask = edit::pickValue(
      op, random, [&](Value value) { return value.getType() == type; });
  if (!mask)
    mask = edit::makeConstant(
        builder, type,
        edit::numbered(ScalarType::integer(1), type.getShape(),
                       [&](int64_t) { return random.chance(0.6); }));
  if (!mask)
    return false;
  if (isa<VectorTransferOpInterface>(op) && random.chance(0.6)) {
    auto read = dyn_cast<TransferReadOp>(op);
    (read ? read.getMaskMutable() : cast<TransferWriteOp>(op).getMaskMutable())
        .assign(mask);
    return true;
  }
  // The op moves into the new one, so it cannot mark the place.
  builder.setInsertionPointAfter(op);
  Operation *masked = maskOperation(builder, op, mask);
  for (auto [inner, outer] : llvm::zip(op->getResults(), masked->getResults()))
    inner.replaceAllUsesExcept(outer, op->getNextNode());
  return true;
}

static void offerUnmasked(MaskOp op, Edits &edits) {
  edits.push_back([=](Case &) mutable {
    return edit::replaceByBody(op, *op.getMaskBlock(), {});
  });
}

void addMaskOps(Registry &registry) {
  registry.define<CreateMaskOp>(createMask);
  registry.define<ConstantMaskOp>(constantMask);
  registry.define<MaskOp>(mask);
  registry.defineYields<YieldOp>();
  registry.add(Recipe{"mask.empty", 0.06, writeEmptyMask, types::Numbers,
                      Recipe::Dynamic, 1});
  registry.add<Recipe>({{feature::vectorCreateMask, 10, ofBounds, types::I1},
                        {feature::vectorConstantMask, 4, ofSizes, types::I1}});

  registry.model<ConstantMaskOp>()
      .mutateBy(Change::Attribute, changeSizes)
      .refit = refitSizes;
  registry.model<MaskOp>().shrinkBy(Move::InlineRegion, offerUnmasked);
  registry.model("vector").mutateBy(Change::Attribute, addMask);
}

} // namespace passfuzz::dialects::vector
