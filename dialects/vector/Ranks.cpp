//===- Ranks.cpp - How vector ops lose a unit dimension -------------------===//

#include "dialects/vector/Families.h"
#include "passfuzz/Case.h"
#include "passfuzz/Editing.h"
#include "passfuzz/OpModel.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace passfuzz::dialects::vector {

using Loses = function_ref<bool(Type)>;

template <typename Range>
static auto without(const Range &range, int64_t position) {
  auto rest = llvm::to_vector(range);
  if (size_t(position) < rest.size())
    rest.erase(rest.begin() + position);
  return rest;
}

/// `dims` without `axis`, and with those after it renumbered.
static Dims renumbered(ArrayRef<int64_t> dims, int64_t axis) {
  Dims rest;
  for (int64_t d : dims)
    if (d != axis)
      rest.push_back(d - (d > axis));
  return rest;
}

template <typename OpT>
static LogicalResult dropFromTransfer(OpT op, int64_t axis, Loses loses) {
  AffineMap map = op.getPermutationMap();
  if (loses(op.getVectorType())) {
    map = map.dropResult(axis);
    op.setInBoundsAttr(
        Builder(op).getArrayAttr(without(op.getInBounds(), axis)));
  }
  if (loses(op.getShapedType())) {
    if (map.isFunctionOfDim(axis))
      return failure();
    map = compressDims(map, llvm::SmallBitVector(map.getNumDims()).set(axis));
    op.getIndicesMutable().erase(axis);
  }
  op.setPermutationMap(map);
  return success();
}

static LogicalResult dropFromTranspose(TransposeOp op, int64_t axis, Loses) {
  // What led to it in the result takes the place of what it led to.
  Dims order(op.getPermutation());
  std::iter_swap(llvm::find(order, axis), order.begin() + axis);
  op.setPermutation(renumbered(order, axis));
  return success();
}

static LogicalResult dropFromReduction(MultiDimReductionOp op, int64_t axis,
                                       Loses loses) {
  if (loses(op.getSourceVectorType()))
    op.setReductionDims(renumbered(op.getReductionDims(), axis));
  return success();
}

/// A position that is no number is left for the verifier to refuse.
template <typename OpT>
static LogicalResult dropFromPosition(OpT op, VectorType whole, int64_t axis,
                                      Loses loses) {
  if (loses(whole))
    op.setStaticPosition(without(op.getStaticPosition(), axis));
  return success();
}

static LogicalResult dropFromSlice(ExtractStridedSliceOp op, int64_t axis,
                                   Loses) {
  for (StringAttr name : {op.getOffsetsAttrName(), op.getSizesAttrName(),
                          op.getStridesAttrName()})
    op->setAttr(name, Builder(op).getArrayAttr(
                          without(op->getAttrOfType<ArrayAttr>(name), axis)));
  return success();
}

static bool hasOneLane(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector && !vector.isScalable() && vector.getNumElements() == 1;
}

/// Replaces `op`, whose vectors of one lane have become scalars, by an op on
/// those, unless it takes them as it is.
static LogicalResult replaceByScalarOp(Operation *op) {
  OpBuilder builder(op);
  Location loc = op->getLoc();
  std::optional<edit::Access> access = edit::Access::of(op);
  auto transfer = dyn_cast<VectorTransferOpInterface>(op);
  if (isa<ExtractOp, InsertOp, BroadcastOp, ShapeCastOp, FromElementsOp,
          TransposeOp>(op)) {
    op->getResult(0).replaceAllUsesWith(op->getOperand(0));
  } else if (access && isa<MemRefType>(access->base->get().getType()) &&
             (transfer ? !transfer.getMask()
                       : access->map || isa<LoadOp, StoreOp>(op))) {
    Value buffer = access->base->get();
    auto indices = llvm::map_to_vector(
        access->indices, [](OpOperand &index) { return index.get(); });
    Operation *scalar;
    if (op->getNumResults() == 0)
      scalar =
          access->map
              ? mlir::affine::AffineStoreOp::create(builder, loc,
                                                    op->getOperand(0), buffer,
                                                    access->map, indices)
                    .getOperation()
              : mlir::memref::StoreOp::create(builder, loc, op->getOperand(0),
                                              buffer, indices);
    else
      scalar =
          access->map
              ? mlir::affine::AffineLoadOp::create(builder, loc, buffer,
                                                   access->map, indices)
                    .getOperation()
              : mlir::memref::LoadOp::create(builder, loc, buffer, indices);
    op->replaceAllUsesWith(scalar);
  } else {
    return success(!isa_and_present<VectorDialect>(op->getDialect()) &&
                   !access);
  }
  op->erase();
  return success();
}

/// Makes each vector of one lane a scalar, in the program and in its input.
static LogicalResult scalarize(Case &c) {
  func::FuncOp entry = c.entryFunction();
  if (!entry || !c.input)
    return failure();
  for (auto [type, contents] : llvm::zip(entry.getArgumentTypes(), *c.input))
    if (hasOneLane(type))
      contents.shape.clear();
  SmallVector<Operation *> changed;
  for (Operation *op : edit::opsIn(c.module.get())) {
    SmallVector<Type> types(op->getOperandTypes());
    llvm::append_range(types, op->getResultTypes());
    if (llvm::none_of(types, hasOneLane))
      continue;
    if (llvm::any_of(types, [](Type type) {
          return isa<VectorType>(type) && !hasOneLane(type);
        }))
      return failure();
    changed.push_back(op);
  }
  auto narrow = [](Value value) {
    if (hasOneLane(value.getType()))
      value.setType(cast<VectorType>(value.getType()).getElementType());
  };
  c.module->walk([&](Block *block) {
    llvm::for_each(block->getArguments(), narrow);
    for (Operation &op : *block)
      llvm::for_each(op.getResults(), narrow);
  });
  for (Operation *op : changed) {
    if (auto value = op->getAttrOfType<DenseElementsAttr>("value");
        value && edit::isConstant(op))
      op->setAttr("value", value.getSplatValue<Attribute>());
    if (failed(replaceByScalarOp(op)))
      return failure();
  }
  for (auto function : c.module->getOps<func::FuncOp>())
    if (!function.isExternal())
      edit::updateFunctionType(function);
  return success();
}

static void offerScalars(Operation *op, Edits &edits) {
  if (llvm::any_of(op->getOperandTypes(), hasOneLane) ||
      llvm::any_of(op->getResultTypes(), hasOneLane))
    edits.push_back(scalarize);
}

void addRankHooks(Registry &registry) {
  for (OpModel *model :
       modelsOf<LoadOp, StoreOp, TransferReadOp, TransferWriteOp,
                mlir::affine::AffineVectorLoadOp,
                mlir::affine::AffineVectorStoreOp>(registry))
    model->shrinkBy(Move::PlainAccess, offerScalars);
  registry.model<MaskOp>().is(OpModel::AnyRank);
  registry.model<TransferReadOp>().dropAxisOfSome =
      dropFromTransfer<TransferReadOp>;
  registry.model<TransferWriteOp>().dropAxisOfSome =
      dropFromTransfer<TransferWriteOp>;
  registry.model<TransposeOp>().dropAxisOfSome = dropFromTranspose;
  registry.model<MultiDimReductionOp>().dropAxisOfSome = dropFromReduction;
  registry.model<ExtractStridedSliceOp>().dropAxisOfSome = dropFromSlice;
  registry.model<ExtractOp>().dropAxisOfSome = [](ExtractOp op, int64_t axis,
                                                  Loses loses) {
    return dropFromPosition(op, op.getSourceVectorType(), axis, loses);
  };
  registry.model<InsertOp>().dropAxisOfSome = [](InsertOp op, int64_t axis,
                                                 Loses loses) {
    return dropFromPosition(op, op.getDestVectorType(), axis, loses);
  };
  registry.model<CreateMaskOp>().dropAxisOfSome = [](Operation *op,
                                                     int64_t axis, Loses) {
    op->eraseOperand(axis);
    return success();
  };
  registry.model<ConstantMaskOp>().dropAxisOfSome = [](ConstantMaskOp op,
                                                       int64_t axis, Loses) {
    op.setMaskDimSizes(without(op.getMaskDimSizes(), axis));
    return success();
  };
}

} // namespace passfuzz::dialects::vector
