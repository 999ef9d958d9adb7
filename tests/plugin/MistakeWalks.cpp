//===- MistakeWalks.cpp - Plain walks that mistake a condition ------------===//

#include "Planted.h"

#include "mlir/Analysis/AliasAnalysis/LocalAliasAnalysis.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"

using namespace planted;

/// A loop on x != n ends with x at n, but one on x < n may end beyond it.
static void foldExitValue(RewriterBase &rewriter, scf::WhileOp op) {
  using Predicate = arith::CmpIPredicate;
  scf::ConditionOp condition = op.getConditionOp();
  auto test = condition.getCondition().getDefiningOp<arith::CmpIOp>();
  if (!test || !op.isDefinedOutsideOfLoop(test.getRhs()) ||
      !llvm::is_contained({Predicate::ne, Predicate::slt, Predicate::ult},
                          test.getPredicate()))
    return;
  for (auto [forwarded, result] :
       llvm::zip_equal(condition.getArgs(), op.getResults()))
    if (forwarded == test.getLhs())
      rewriter.replaceAllUsesWith(result, test.getRhs());
}

/// Pairs the cases with all the regions, of which the default is the first.
static void propagateCaseValues(RewriterBase &rewriter, scf::IndexSwitchOp op) {
  for (auto [value, region] : llvm::zip(op.getCases(), op->getRegions())) {
    Value known = arith::ConstantIndexOp::create(rewriter, op.getLoc(), value);
    rewriter.replaceUsesWithIf(op.getArg(), known, [&](OpOperand &use) {
      return region.isAncestor(use.getOwner()->getParentRegion());
    });
  }
}

/// The nearest op before `op` in its block that may touch memory, or null.
static Operation *previousEffect(Operation *op) {
  do
    op = op->getPrevNode();
  while (op && isMemoryEffectFree(op));
  return op;
}

/// Whether `loop` has constant bounds, no results and only plain accesses.
static bool isSimple(affine::AffineForOp loop) {
  return loop.hasConstantBounds() && loop.getNumResults() == 0 &&
         llvm::all_of(*loop.getBody(), [](Operation &op) {
           return isa<affine::AffineLoadOp, affine::AffineStoreOp>(op) ||
                  isMemoryEffectFree(&op);
         });
}

/// Whether an access in `loop` other than `buffer[counter]` may touch `buffer`.
template <typename AccessOpT>
static bool strays(affine::AffineForOp loop, Value buffer) {
  return llvm::any_of(loop.getOps<AccessOpT>(), [&](AccessOpT access) {
    if (access.getMemRef() != buffer)
      return !LocalAliasAnalysis().alias(access.getMemRef(), buffer).isNo();
    return !access.getAffineMap().isIdentity() ||
           !llvm::is_contained(access.getMapOperands(),
                               loop.getInductionVar()) ||
           access.getMapOperands().size() != 1;
  });
}

/// Checks what the first loop writes, but the second may write what it reads.
static void fuseLoops(RewriterBase &rewriter, affine::AffineForOp op) {
  auto first = dyn_cast_or_null<affine::AffineForOp>(previousEffect(op));
  if (!first || !isSimple(first) || !isSimple(op) ||
      first.getLowerBoundMap() != op.getLowerBoundMap() ||
      first.getUpperBoundMap() != op.getUpperBoundMap() ||
      first.getStep() != op.getStep())
    return;
  for (auto store : first.getOps<affine::AffineStoreOp>())
    if (strays<affine::AffineStoreOp>(first, store.getMemRef()) ||
        strays<affine::AffineStoreOp>(op, store.getMemRef()) ||
        strays<affine::AffineLoadOp>(op, store.getMemRef()))
      return;
  rewriter.eraseOp(first.getBody()->getTerminator());
  rewriter.inlineBlockBefore(first.getBody(), &op.getBody()->front(),
                             op.getInductionVar());
  rewriter.eraseOp(first);
}

/// Compares the maps of two stores, but not the operands that they apply to.
static void dropOverwrittenStore(RewriterBase &rewriter,
                                 affine::AffineStoreOp op) {
  auto earlier = dyn_cast_or_null<affine::AffineStoreOp>(previousEffect(op));
  if (earlier && earlier.getMemRef() == op.getMemRef() &&
      earlier.getAffineMap() == op.getAffineMap())
    rewriter.eraseOp(earlier);
}

/// Looks for writes to the global itself, but not through a view or a call.
static void foldLoadOfGlobal(RewriterBase &rewriter, memref::LoadOp op) {
  auto address = op.getMemRef().getDefiningOp<memref::GetGlobalOp>();
  if (!address)
    return;
  auto global = SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
      op, address.getNameAttr());
  auto elements =
      dyn_cast_or_null<DenseElementsAttr>(global.getInitialValueAttr());
  auto indices = getConstantIntValues(getAsOpFoldResult(op.getIndices()));
  if (!global.isPrivate() || !elements || !indices ||
      !op.getType().isSignlessIntOrIndexOrFloat())
    return;
  bool isWritten = false;
  global->getParentOp()->walk([&](memref::GetGlobalOp other) {
    if (other.getName() == address.getName())
      for (Operation *user : other->getUsers())
        isWritten |= hasEffect<MemoryEffects::Write>(user, other.getResult());
  });
  SmallVector<uint64_t> position(indices->begin(), indices->end());
  if (!isWritten && ElementsAttr::isValidIndex(elements.getType(), position))
    rewriter.replaceOpWithNewOp<arith::ConstantOp>(
        op, cast<TypedAttr>(elements.getValues<Attribute>()[position]));
}

/// A write with a mask leaves some lanes of the write before it in place.
static void dropOverwrittenTransfer(RewriterBase &rewriter,
                                    vector::TransferWriteOp op) {
  bool onTensor = op.hasPureTensorSemantics();
  auto earlier = dyn_cast_or_null<vector::TransferWriteOp>(
      onTensor ? op.getBase().getDefiningOp() : previousEffect(op));
  if (!earlier || !llvm::equal(earlier.getIndices(), op.getIndices()) ||
      earlier.getVectorType() != op.getVectorType() ||
      earlier.getPermutationMap() != op.getPermutationMap())
    return;
  if (onTensor)
    rewriter.modifyOpInPlace(
        op, [&] { op.getBaseMutable().set(earlier.getBase()); });
  else if (earlier.getBase() == op.getBase())
    rewriter.eraseOp(earlier);
}

/// A pad keeps the elements together, which an insertion with strides does not.
static void padInsteadOfInsert(RewriterBase &rewriter,
                               tensor::InsertSliceOp op) {
  Operation *background = op.getDest().getDefiningOp();
  RankedTensorType type = op.getType();
  if (!isa_and_nonnull<tensor::SplatOp, linalg::FillOp>(background) ||
      background->getOperand(0).getType() != type.getElementType() ||
      op->getNumOperands() != 2 || !type.hasStaticShape() ||
      op.getSourceType().getShape() != op.getStaticSizes())
    return;
  SmallVector<OpFoldResult> high;
  for (auto [whole, offset, size] : llvm::zip_equal(
           type.getShape(), op.getStaticOffsets(), op.getStaticSizes())) {
    if (offset + size > whole)
      return;
    high.push_back(rewriter.getIndexAttr(whole - offset - size));
  }
  rewriter.replaceOpWithNewOp<tensor::PadOp>(op, type, op.getSource(),
                                             op.getMixedOffsets(), high,
                                             background->getOperand(0));
}

/// The subscripts are the loop counters only if the output is not permuted.
static void computeOneElement(RewriterBase &rewriter, tensor::ExtractOp op) {
  auto generic = op.getTensor().getDefiningOp<linalg::GenericOp>();
  if (!generic || generic.getNumResults() != 1 ||
      !isMemoryEffectFree(generic) || generic.hasIndexSemantics() ||
      !generic.getIndexingMapsArray().back().isPermutation() ||
      !llvm::all_of(generic.getIndexingMapsArray(),
                    [](AffineMap map) { return map.isProjectedPermutation(); }))
    return;
  SmallVector<Value> counters(op.getIndices());
  IRMapping mapping;
  for (OpOperand *operand : generic.getOpOperandsMatchingBBargs()) {
    if (!generic.payloadUsesValueFromOperand(operand))
      continue;
    Value element = operand->get();
    if (isa<TensorType>(element.getType()))
      element = tensor::ExtractOp::create(
          rewriter, op.getLoc(), element,
          applyPermutationMap<Value>(generic.getMatchingIndexingMap(operand),
                                     counters));
    mapping.map(generic.getMatchingBlockArgument(operand), element);
  }
  for (Operation &inner : generic.getBody()->without_terminator())
    rewriter.clone(inner, mapping);
  Value yielded = generic.getBody()->getTerminator()->getOperand(0);
  rewriter.replaceOp(op, mapping.lookupOrDefault(yielded));
}

std::vector<PassSpec> planted::mistakeWalkPasses() {
  return {
      {"planted-91-exit-value", "Ends a while loop exactly at its bound",
       onEach(foldExitValue)},
      {"planted-92-case-value", "Gives each region the value of the next case",
       onEach(propagateCaseValues)},
      {"planted-93-fused-overwrite", "Fuses a write into a loop that reads",
       onEach(fuseLoops)},
      {"planted-94-same-store-map", "Takes equal maps for equal addresses",
       onEach(dropOverwrittenStore)},
      {"planted-96-unwritten-global", "Misses indirect writes to a global",
       onEach(foldLoadOfGlobal)},
      {"planted-99-masked-overwrite", "Takes a masked write to cover all lanes",
       onEach(dropOverwrittenTransfer)},
      {"planted-101-insert-as-pad", "Turns a strided insertion into a pad",
       onEach(padInsteadOfInsert)},
      {"planted-103-element-of-generic", "Ignores the map of an output",
       onEach(computeOneElement)},
  };
}
