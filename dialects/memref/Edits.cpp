//===- Edits.cpp - Repair, mutation and shrinking -------------------------===//

#include "dialects/common/Refit.h"
#include "dialects/memref/Families.h"
#include "passfuzz/Editing.h"
#include "passfuzz/semantics/Constants.h"
#include "passfuzz/semantics/Inputs.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace passfuzz::dialects::memref {

static LogicalResult initialize(Operation *op, Fault::Kind fault,
                                Random &random) {
  auto type = cast<ShapedType>(op->getResult(0).getType());
  Type element = type.getElementType();
  if (fault != Fault::Unwritten || !element.isSignlessIntOrIndexOrFloat() ||
      !ScalarType::of(element))
    return failure();
  OpBuilder builder(op);
  Value filler = edit::makeConstant(
      builder, element,
      drawTensor(*ScalarType::of(element), {}, Flavor::Tame, random));
  builder.setInsertionPointAfter(op);
  Value fresh = op->getResult(0);
  if (!type.hasStaticShape()) {
    mlir::linalg::FillOp::create(builder, op->getLoc(), filler, fresh);
    return success();
  }
  mlir::affine::buildAffineLoopNest(
      builder, op->getLoc(), Dims(type.getRank(), 0), type.getShape(),
      Dims(type.getRank(), 1),
      [&](OpBuilder &inner, Location loc, ValueRange index) {
        mlir::affine::AffineStoreOp::create(inner, loc, filler, fresh, index);
      });
  return success();
}

/// A constant buffer is a new global, which may be written.
static Value writeGlobal(OpBuilder &builder, Type type,
                         const Tensor &contents) {
  auto buffer = dyn_cast<BaseMemRefType>(type);
  if (!buffer || !buffer.getElementType().isIntOrIndexOrFloat())
    return nullptr;
  Location loc = builder.getUnknownLoc();
  Type element = buffer.getElementType();
  auto plain =
      MemRefType::get(contents.shape, element, MemRefLayoutAttrInterface(),
                      buffer.getMemorySpace());
  if (plain != type && !CastOp::areCastCompatible(Type(plain), type))
    return nullptr;
  auto module = builder.getBlock()->getParent()->getParentOfType<ModuleOp>();
  OpBuilder detached(builder.getContext());
  auto global = GlobalOp::create(
      detached, loc, "input", builder.getStringAttr("private"), plain,
      toAttribute(contents, RankedTensorType::get(contents.shape, element)),
      /*constant=*/false, /*alignment=*/nullptr);
  Operation *user = module.getBody()->findAncestorOpInBlock(
      *builder.getBlock()->getParentOp());
  StringAttr name = SymbolTable(module).insert(
      global, user ? user->getIterator() : module.begin());
  Value value = GetGlobalOp::create(builder, loc, plain, name.getValue());
  return plain == type ? value : CastOp::create(builder, loc, type, value);
}

static LogicalResult retypeGlobal(GlobalOp op, function_ref<Type(Type)> map) {
  op.setType(cast<MemRefType>(map(op.getType())));
  return edit::conformContents(op, getTensorTypeFromMemRefType(op.getType()));
}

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

void addEdits(Registry &registry) {
  addProperties<AllocOp, AllocaOp, DeallocOp, GlobalOp, GetGlobalOp>(
      registry, OpModel::Glue | OpModel::AnyRank);
  for (OpModel *model : modelsOf<AllocOp, AllocaOp>(registry))
    model->is(OpModel::NoContents).repair = initialize;
  registry.add(Siblings{.names = {"memref.alloc", "memref.alloca"}});
  registry.model<AllocaScopeOp>().is(OpModel::Choice);

  OpModel &global = registry.model<GlobalOp>();
  global.initialValue = "initial_value";
  global.retype = retypeGlobal;
  registry.add(ConstantWriter{writeGlobal});

  addProperties<LoadOp, StoreOp, AtomicRMWOp>(registry, OpModel::Subscripted);
  registry.model<CopyOp>().is(OpModel::AnyRank);
  registry.add(
      Setting{"alignment",
              [](Operation *) { return SmallVector<Attribute>{Attribute()}; },
              /*isPromise=*/true});

  registry.model<CastOp>().refit = common::refitCast;
  registry.model<SubViewOp>().refit = refitSubview;
  registry.model<ExpandShapeOp>().refit = common::refitExpansion<ExpandShapeOp>;
  registry.model<CollapseShapeOp>().refit =
      common::refitCollapse<CollapseShapeOp>;
  registry.model("memref").addTraits = [](Operation *op, TraitWords &words) {
    if (isa<ViewLikeOpInterface>(op))
      words.companions.insert("view");
  };
}

} // namespace passfuzz::dialects::memref
