//===- BlindWalks.cpp - Plain walks that measure the search blind ---------===//
//
// These faults were written without a look at the generators, and must not be
// used for tuning.
//
//===----------------------------------------------------------------------===//

#include "Planted.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

using namespace planted;

/// Whether `op` does nothing to memory but read it.
static bool onlyReads(Operation *op) {
  return isMemoryEffectFree(op) ||
         (op->getNumRegions() == 0 && hasSingleEffect<MemoryEffects::Read>(op));
}

/// No write lies between the branches, but a read there may need the first.
static void mergeBranches(RewriterBase &rewriter, scf::IfOp op) {
  Operation *at = op->getPrevNode();
  while (at && onlyReads(at))
    at = at->getPrevNode();
  auto first = dyn_cast_or_null<scf::IfOp>(at);
  if (!first || first.getCondition() != op.getCondition() ||
      first.getNumResults() != 0 || (first.elseBlock() && !op.elseBlock()))
    return;
  for (auto [from, to] : llvm::zip(first->getRegions(), op->getRegions())) {
    if (from.empty())
      continue;
    rewriter.eraseOp(from.front().getTerminator());
    rewriter.inlineBlockBefore(&from.front(), &to.front().front());
  }
  rewriter.eraseOp(first);
}

/// Finds the carried value on either side, though a difference has an order.
static void foldRecurrences(RewriterBase &rewriter, scf::ForOp op) {
  std::optional<int64_t> lower = getConstantIntValue(op.getLowerBound());
  std::optional<int64_t> upper = getConstantIntValue(op.getUpperBound());
  std::optional<int64_t> step = getConstantIntValue(op.getStep());
  int64_t span;
  if (op.getUnsignedCmp() || !lower || !upper || !step || *step <= 0 ||
      *upper <= *lower || llvm::SubOverflow(*upper, *lower, span))
    return;
  APInt trips(64, (span - 1) / *step + 1);
  Location loc = op.getLoc();
  for (auto [init, carried, yielded, result] :
       llvm::zip_equal(op.getInitArgs(), op.getRegionIterArgs(),
                       op.getYieldedValues(), op.getResults())) {
    Operation *update = yielded.getDefiningOp();
    Type type = result.getType();
    if (!isa_and_nonnull<arith::AddIOp, arith::SubIOp>(update) ||
        !type.isIntOrIndex() ||
        !llvm::is_contained(update->getOperands(), carried))
      continue;
    Value change = update->getOperand(update->getOperand(0) == carried ? 1 : 0);
    if (!op.isDefinedOutsideOfLoop(change))
      continue;
    unsigned width = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
    Value count = arith::ConstantOp::create(
        rewriter, loc, rewriter.getIntegerAttr(type, trips.zextOrTrunc(width)));
    Value total = arith::MulIOp::create(rewriter, loc, change, count);
    Value last;
    if (isa<arith::AddIOp>(update))
      last = arith::AddIOp::create(rewriter, loc, init, total);
    else
      last = arith::SubIOp::create(rewriter, loc, init, total);
    rewriter.replaceAllUsesWith(result, last);
  }
}

/// A load ahead of the only store sees the old value on the first trip.
static void hoistInvariantStore(RewriterBase &rewriter,
                                affine::AffineStoreOp op) {
  auto loop = dyn_cast<affine::AffineForOp>(op->getParentOp());
  if (!loop || !loop.hasConstantBounds() ||
      loop.getConstantLowerBound() >= loop.getConstantUpperBound())
    return;
  auto isInvariant = [&](Value v) { return loop.isDefinedOutsideOfLoop(v); };
  auto isHarmless = [&](Operation &other) {
    return &other == op.getOperation() || onlyReads(&other);
  };
  if (llvm::all_of(op->getOperands(), isInvariant) &&
      llvm::all_of(*loop.getBody(), isHarmless))
    rewriter.moveOpBefore(op, loop);
}

/// Renumbers the dimensions of the inner map, but not its symbols.
static void composeMaps(RewriterBase &rewriter, affine::AffineApplyOp op) {
  AffineMap map = op.getAffineMap();
  unsigned dims = map.getNumDims();
  SmallVector<Value> operands(op->getOperands());
  for (unsigned dim = 0; dim < dims; ++dim) {
    auto inner = operands[dim].getDefiningOp<affine::AffineApplyOp>();
    if (!inner || affine::getAffineScope(inner) != affine::getAffineScope(op))
      continue;
    AffineMap innerMap = inner.getAffineMap();
    if (!map.getResult(0).isPureAffine() ||
        !innerMap.getResult(0).isPureAffine())
      continue;
    unsigned added = innerMap.getNumDims();
    AffineMap composed =
        map.replace(rewriter.getAffineDimExpr(dim),
                    innerMap.getResult(0).shiftDims(added, dims), dims + added,
                    map.getNumSymbols() + innerMap.getNumSymbols());
    SmallVector<Value> more(inner->getOperands());
    operands.insert(operands.begin() + dims, more.begin(),
                    more.begin() + added);
    operands.append(more.begin() + added, more.end());
    rewriter.modifyOpInPlace(op, [&] {
      op.setMap(composed);
      op->setOperands(operands);
    });
    return;
  }
}

/// A buffer lives on after its last use if a view or a select still holds it.
static void reuseStackBuffer(RewriterBase &rewriter, memref::AllocaOp op) {
  if (op->getNumOperands() != 0)
    return;
  auto isOver = [&](Operation *user) {
    Operation *ancestor = op->getBlock()->findAncestorOpInBlock(*user);
    return ancestor && ancestor->isBeforeInBlock(op);
  };
  for (Operation *at = op->getPrevNode(); at; at = at->getPrevNode()) {
    auto earlier = dyn_cast<memref::AllocaOp>(at);
    if (earlier && earlier.getType() == op.getType() &&
        earlier.getAlignment() == op.getAlignment() &&
        llvm::all_of(earlier->getUsers(), isOver))
      return rewriter.replaceOp(op, earlier.getResult());
  }
}

/// Looks for writes up to the op that holds the extraction, but not inside it.
static void loadOneLane(RewriterBase &rewriter, vector::ExtractOp op) {
  auto load = op.getSource().getDefiningOp<vector::LoadOp>();
  if (!load || load.getVectorType().getRank() != 1 ||
      load.getIndices().empty() || isa<VectorType>(op.getType()) ||
      load.getMemRefType().getElementType() != op.getType() ||
      op.getStaticPosition()[0] < 0)
    return;
  Operation *end = load->getBlock()->findAncestorOpInBlock(*op);
  if (!end)
    return;
  for (Operation *at = load; at != end; at = at->getNextNode())
    if (!onlyReads(at))
      return;
  Location loc = op.getLoc();
  SmallVector<Value> indices(load.getIndices());
  Value lane =
      arith::ConstantIndexOp::create(rewriter, loc, op.getStaticPosition()[0]);
  indices.back() = arith::AddIOp::create(rewriter, loc, indices.back(), lane);
  rewriter.replaceOpWithNewOp<memref::LoadOp>(op, load.getBase(), indices);
}

/// Lanes beyond the end of a slice are padding, but may lie within its source.
static void readPastSlice(RewriterBase &rewriter, vector::TransferReadOp op) {
  Operation *producer = op.getBase().getDefiningOp();
  if (!isa_and_nonnull<memref::SubViewOp, tensor::ExtractSliceOp>(producer) ||
      isa<vector::MaskOp>(op->getParentOp()))
    return;
  auto slice = cast<OffsetSizeAndStrideOpInterface>(producer);
  SmallVector<OpFoldResult> offsets = slice.getMixedOffsets();
  if (!slice.hasUnitStride() || offsets.size() != op.getIndices().size())
    return;
  Location loc = op.getLoc();
  SmallVector<Value> indices =
      getValueOrCreateConstantIndexOp(rewriter, loc, offsets);
  for (auto [position, subscript] : llvm::zip_equal(indices, op.getIndices()))
    position = arith::AddIOp::create(rewriter, loc, position, subscript);
  rewriter.modifyOpInPlace(op, [&] {
    op.getBaseMutable().set(producer->getOperand(0));
    op.getIndicesMutable().assign(indices);
  });
}

/// Equal offsets and sizes name the same elements only under equal strides.
static void forwardInsertedSlice(RewriterBase &rewriter,
                                 tensor::ExtractSliceOp op) {
  auto insert = op.getSource().getDefiningOp<tensor::InsertSliceOp>();
  if (insert && insert.getSourceType() == op.getType() &&
      isEqualConstantIntOrValueArray(insert.getMixedOffsets(),
                                     op.getMixedOffsets()) &&
      isEqualConstantIntOrValueArray(insert.getMixedSizes(),
                                     op.getMixedSizes()))
    rewriter.replaceOp(op, insert.getSource());
}

/// On a slice, linalg.index counts from the start of that slice.
static void computeOnlySlice(RewriterBase &rewriter,
                             tensor::ExtractSliceOp op) {
  auto generic = op.getSource().getDefiningOp<linalg::GenericOp>();
  if (!generic || generic.getNumResults() != 1 || generic.hasDynamicShape() ||
      !isMemoryEffectFree(generic) || op.getType().getRank() == 0 ||
      op.getType().getRank() != op.getSourceType().getRank() ||
      !llvm::all_of(generic.getIndexingMapsArray(),
                    [](AffineMap map) { return map.isIdentity(); }) ||
      !llvm::all_of(generic->getOperandTypes(), llvm::IsaPred<TensorType>))
    return;
  SmallVector<Value> slices;
  for (Value whole : generic->getOperands())
    slices.push_back(tensor::ExtractSliceOp::create(
        rewriter, op.getLoc(), whole, op.getMixedOffsets(), op.getMixedSizes(),
        op.getMixedStrides()));
  Operation *part = rewriter.clone(*generic);
  part->setOperands(slices);
  part->getResult(0).setType(op.getType());
  rewriter.replaceOp(op, part);
}

/// Poolings and quantized ops count as convolutions, but are no plain products.
static void dropProductOfZeros(RewriterBase &rewriter, linalg::LinalgOp op) {
  if (!isa<linalg::ContractionOpInterface, linalg::ConvolutionOpInterface>(
          op.getOperation()) ||
      !op.hasPureTensorSemantics() ||
      !getElementTypeOrSelf(op->getResult(0)).isSignlessInteger())
    return;
  for (Value input : op->getOperands().take_front(2)) {
    auto fill = input.getDefiningOp<linalg::FillOp>();
    if (matchPattern(fill ? fill->getOperand(0) : input, m_Zero()))
      return rewriter.replaceOp(op, op.getDpsInitOperand(0)->get());
  }
}

std::vector<PassSpec> planted::blindWalkPasses() {
  return {
      {"planted-116-merged-branches", "Sinks a branch past a read",
       onEach(mergeBranches)},
      {"planted-117-closed-form", "Takes a carried difference to commute",
       onEach(foldRecurrences)},
      {"planted-118-invariant-store", "Hoists a store past a load",
       onEach(hoistInvariantStore)},
      {"planted-119-composed-symbols", "Mixes up the symbols of two maps",
       onEach(composeMaps)},
      {"planted-120-reused-buffer", "Reuses a buffer that a view still holds",
       onEach(reuseStackBuffer)},
      {"planted-121-lane-of-load", "Sinks a load into a region that writes",
       onEach(loadOneLane)},
      {"planted-122-read-of-slice", "Reads beyond a slice instead of padding",
       onEach(readPastSlice)},
      {"planted-123-inserted-strides", "Forwards a slice with other strides",
       onEach(forwardInsertedSlice)},
      {"planted-124-slice-of-generic", "Slices a generic but not its indices",
       onEach(computeOnlySlice)},
      {"planted-125-product-of-zeros", "Takes a pooling for a product",
       onEach(dropProductOfZeros)},
  };
}
