//===- BlindWalks.cpp - Plain walks that measure the search blind ---------===//
//
// These faults were written without a look at the generators, and must not be
// used for tuning.
//
//===----------------------------------------------------------------------===//

#include "Planted.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace planted;

/// Scales the lower bound along with the counter, and not the counter alone.
static void normalizeLoop(RewriterBase &rewriter, scf::ForOp op) {
  Value counter = op.getInductionVar();
  std::optional<int64_t> lower = getConstantIntValue(op.getLowerBound());
  std::optional<int64_t> upper = getConstantIntValue(op.getUpperBound());
  std::optional<int64_t> step = getConstantIntValue(op.getStep());
  if (!lower || !upper || !step || *lower < 0 || *upper <= *lower || *step <= 1)
    return;
  Location loc = op.getLoc();
  auto constant = [&](int64_t value) -> Value {
    return arith::ConstantOp::create(
        rewriter, loc, rewriter.getIntegerAttr(counter.getType(), value));
  };
  Value offset = op.getLowerBound(), scale = op.getStep();
  rewriter.modifyOpInPlace(op, [&] {
    op.setLowerBound(constant(0));
    op.setUpperBound(constant(llvm::divideCeilSigned(*upper - *lower, *step)));
    op.setStep(constant(1));
  });
  rewriter.setInsertionPointToStart(op.getBody());
  auto shifted = arith::AddIOp::create(rewriter, loc, counter, offset);
  Value scaled = arith::MulIOp::create(rewriter, loc, shifted, scale);
  rewriter.replaceAllUsesExcept(counter, scaled, shifted);
}

/// The store just before the terminator of `block`, or null.
static memref::StoreOp getFinalStore(Block *block) {
  return dyn_cast_or_null<memref::StoreOp>(block->back().getPrevNode());
}

/// Selects the value of two stores to one buffer, but not their subscripts.
static void sinkCommonStore(RewriterBase &rewriter, scf::IfOp op) {
  if (!op.elseBlock())
    return;
  memref::StoreOp first = getFinalStore(op.thenBlock());
  memref::StoreOp second = getFinalStore(op.elseBlock());
  if (!first || !second || first.getMemRef() != second.getMemRef())
    return;
  auto isInside = [&](Value value) {
    return op->isAncestor(value.getParentBlock()->getParentOp());
  };
  if (llvm::any_of(first->getOperands(), isInside) ||
      isInside(second.getValueToStore()))
    return;
  Value stored = arith::SelectOp::create(
      rewriter, op.getLoc(), op.getCondition(), first.getValueToStore(),
      second.getValueToStore());
  rewriter.modifyOpInPlace(first, [&] { first.getValueMutable().set(stored); });
  rewriter.moveOpAfter(first, op);
  rewriter.eraseOp(second);
}

/// A case that goes where the default goes may still pass other operands.
static void dropDefaultCases(RewriterBase &rewriter, cf::SwitchOp op) {
  if (!op.getCaseValues())
    return;
  SmallVector<APInt> values;
  SmallVector<Block *> targets;
  SmallVector<ValueRange> operands;
  for (auto [position, target] : llvm::enumerate(op.getCaseDestinations())) {
    if (target == op.getDefaultDestination())
      continue;
    values.push_back(op.getCaseValues()->getValues<APInt>()[position]);
    targets.push_back(target);
    operands.push_back(op.getCaseOperands(position));
  }
  rewriter.replaceOpWithNewOp<cf::SwitchOp>(
      op, op.getFlag(), op.getDefaultDestination(), op.getDefaultOperands(),
      values, targets, operands);
}

/// Of two results a constant apart, keeps the lower one as a minimum would.
static void pruneMaximum(RewriterBase &rewriter, affine::AffineMaxOp op) {
  AffineMap map = op.getMap();
  llvm::SmallBitVector isRedundant(map.getNumResults());
  for (auto [position, result] : llvm::enumerate(map.getResults()))
    for (AffineExpr other : map.getResults()) {
      if (!result.isPureAffine() || !other.isPureAffine())
        continue;
      auto distance = dyn_cast<AffineConstantExpr>(simplifyAffineExpr(
          result - other, map.getNumDims(), map.getNumSymbols()));
      if (distance && distance.getValue() > 0)
        isRedundant.set(position);
    }
  if (isRedundant.any() && !isRedundant.all())
    rewriter.modifyOpInPlace(op,
                             [&] { op.setMap(map.dropResults(isRedundant)); });
}

/// A load before an invariant store sees the old value on the first trip.
static void hoistInvariantStore(RewriterBase &rewriter,
                                affine::AffineStoreOp op) {
  auto loop = dyn_cast<affine::AffineForOp>(op->getParentOp());
  if (!loop || !loop.hasConstantBounds() ||
      loop.getConstantLowerBound() >= loop.getConstantUpperBound())
    return;
  for (Value operand : op->getOperands())
    if (!loop.isDefinedOutsideOfLoop(operand))
      return;
  for (Operation &other : *loop.getBody())
    if (&other != op.getOperation() && !isMemoryEffectFree(&other) &&
        !isa<affine::AffineLoadOp, memref::LoadOp>(other))
      return;
  rewriter.moveOpBefore(op, loop);
}

/// A buffer lives on after its last use if a view of it does.
static void reuseDeadBuffer(RewriterBase &rewriter, memref::AllocaOp op) {
  if (op->getNumOperands() != 0)
    return;
  Block *block = op->getBlock();
  auto isEarlier = [&](Operation *other) {
    Operation *ancestor = block->findAncestorOpInBlock(*other);
    return ancestor && ancestor->isBeforeInBlock(op);
  };
  for (memref::AllocaOp older : block->getOps<memref::AllocaOp>())
    if (isEarlier(older) && older.getType() == op.getType() &&
        older.getAlignment() == op.getAlignment() &&
        llvm::all_of(older->getUsers(), isEarlier))
      return rewriter.replaceOp(op, older.getResult());
}

/// The nearest op before `op` in its block that may touch memory, or null.
static Operation *previousEffect(Operation *op) {
  do
    op = op->getPrevNode();
  while (op && isMemoryEffectFree(op));
  return op;
}

/// Two updates in one leave the same value, but the second returns another.
static void mergeUpdates(RewriterBase &rewriter, memref::AtomicRMWOp op) {
  using Kind = arith::AtomicRMWKind;
  auto first = dyn_cast_or_null<memref::AtomicRMWOp>(previousEffect(op));
  if (!first || !first->use_empty() || first.getKind() != op.getKind() ||
      first.getMemref() != op.getMemref() ||
      !llvm::equal(first.getIndices(), op.getIndices()) ||
      !op.getType().isSignlessInteger() || op.getKind() == Kind::assign)
    return;
  Value both = arith::getReductionOp(op.getKind(), rewriter, op.getLoc(),
                                     first.getValue(), op.getValue());
  rewriter.modifyOpInPlace(op, [&] { op.getValueMutable().set(both); });
  rewriter.eraseOp(first);
}

/// Rules out a map that broadcasts, but not one that permutes.
static void readByLoad(RewriterBase &rewriter, vector::TransferReadOp op) {
  auto source = dyn_cast<MemRefType>(op.getShapedType());
  VectorType type = op.getVectorType();
  if (!source || !source.getLayout().isIdentity() ||
      source.getElementType() != type.getElementType() || op.getMask() ||
      op.isMasked() || op.hasOutOfBoundsDim() ||
      !op.getPermutationMap().isProjectedPermutation())
    return;
  rewriter.replaceOpWithNewOp<vector::LoadOp>(op, type, op.getBase(),
                                              op.getIndices());
}

/// Whether `op` works on tensors, with one result and only identity maps.
static bool isPointwise(linalg::LinalgOp op) {
  return op.hasPureTensorSemantics() && op->getNumResults() == 1 &&
         op.getNumReductionLoops() == 0 &&
         llvm::all_of(op.getIndexingMapsArray(),
                      [](AffineMap map) { return map.isIdentity(); }) &&
         llvm::all_of(op->getOperandTypes(), llvm::IsaPred<RankedTensorType>);
}

/// The loops of a tile count from zero, so each linalg.index needs its offset.
static void computeOnlySlice(RewriterBase &rewriter,
                             tensor::ExtractSliceOp op) {
  auto producer = op.getSource().getDefiningOp<linalg::GenericOp>();
  if (!producer || !isPointwise(producer) || !isMemoryEffectFree(producer) ||
      !op.hasUnitStride())
    return;
  SmallVector<Value> slices;
  for (Value operand : producer->getOperands())
    slices.push_back(tensor::ExtractSliceOp::create(
        rewriter, op.getLoc(), operand, op.getMixedOffsets(),
        op.getMixedSizes(), op.getMixedStrides()));
  if (slices.back().getType() != op.getType())
    return;
  Operation *tile = rewriter.clone(*producer);
  tile->setOperands(slices);
  tile->getResult(0).setType(op.getType());
  rewriter.replaceOp(op, tile);
}

/// The body may subtract its two inputs in either order.
static void nameSubtraction(RewriterBase &rewriter, linalg::LinalgOp op) {
  if (!isa<linalg::GenericOp, linalg::MapOp>(op) || !isPointwise(op) ||
      op.getNumDpsInputs() != 2 || !llvm::all_equal(op->getOperandTypes()))
    return;
  Block *body = op.getBlock();
  Operation *difference = body->back().getOperand(0).getDefiningOp();
  SmallVector<Value> inputs(body->getArguments().take_front(2));
  if (!isa_and_nonnull<arith::SubFOp, arith::SubIOp>(difference) ||
      !isMemoryEffectFree(op) || inputs[0].getType().isInteger(1) ||
      !inputs[0].getType().isIntOrFloat() ||
      !std::is_permutation(inputs.begin(), inputs.end(),
                           difference->operand_begin()))
    return;
  rewriter.replaceOpWithNewOp<linalg::SubOp>(
      op, op->getResultTypes(), op.getDpsInputs(), op.getDpsInits());
}

std::vector<PassSpec> planted::blindWalkPasses() {
  return {
      {"planted-156-normalized-loop", "Scales the lower bound by the step",
       onEach(normalizeLoop)},
      {"planted-157-common-store", "Merges stores to different elements",
       onEach(sinkCommonStore)},
      {"planted-158-default-case", "Ignores the operands of a case",
       onEach(dropDefaultCases)},
      {"planted-159-pruned-maximum", "Prunes a maximum like a minimum",
       onEach(pruneMaximum)},
      {"planted-160-invariant-store", "Hoists a store past a load",
       onEach(hoistInvariantStore)},
      {"planted-161-reused-buffer", "Reuses a buffer that a view keeps alive",
       onEach(reuseDeadBuffer)},
      {"planted-162-merged-updates", "Returns the value before both updates",
       onEach(mergeUpdates)},
      {"planted-163-permuted-read", "Turns a permuted read into a load",
       onEach(readByLoad)},
      {"planted-164-tiled-index", "Leaves the offset out of a tile's indices",
       onEach(computeOnlySlice)},
      {"planted-165-named-subtraction", "Ignores the order of a subtraction",
       onEach(nameSubtraction)},
  };
}
