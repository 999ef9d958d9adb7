//===- Masks.cpp - Making masks, and masking an op ------------------------===//

#include "dialects/vector/Lanes.h"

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

void addMaskOps(Registry &registry) {
  registry.define<CreateMaskOp>(createMask);
  registry.define<ConstantMaskOp>(constantMask);
  registry.define<MaskOp>(mask);
  registry.defineYields<YieldOp>();
}

} // namespace passfuzz::dialects::vector
