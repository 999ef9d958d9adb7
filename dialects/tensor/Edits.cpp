//===- Edits.cpp - Repair, mutation and shrinking -------------------------===//

#include "dialects/common/Refit.h"
#include "dialects/tensor/Families.h"
#include "passfuzz/Editing.h"
#include "passfuzz/semantics/Inputs.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace passfuzz::dialects::tensor {

using edit::sizesOf;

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
  auto fill =
      mlir::linalg::FillOp::create(builder, op->getLoc(), filler, fresh);
  fresh.replaceAllUsesExcept(fill.getResult(0), fill);
  return success();
}

static LogicalResult refitExtraction(ExtractSliceOp op, ShapeRule rule) {
  common::moveInside(op, op.getSource(), rule(op.getStaticSizes()));
  bool keepsRank = sizesOf(op).size() == op.getStaticSizes().size();
  return keepsRank ? edit::refine(op, op.getStaticSizes()) : success();
}

static LogicalResult refitInsertion(OffsetSizeAndStrideOpInterface op,
                                    ShapeRule rule) {
  Value part = op->getOperand(0), whole = op->getOperand(1);
  bool keepsRank = sizesOf(part).size() == sizesOf(whole).size();
  common::moveInside(
      op, whole, keepsRank ? Dims(sizesOf(part)) : rule(op.getStaticSizes()));
  if (op->getNumResults())
    op->getResult(0).setType(whole.getType());
  return success();
}

static LogicalResult refitPadding(PadOp op, ShapeRule) {
  return edit::refine(op, PadOp::inferResultType(op.getSourceType(),
                                                 op.getStaticLow(),
                                                 op.getStaticHigh())
                              .getShape());
}

static LogicalResult refitConcatenation(ConcatOp op, ShapeRule) {
  Dims sizes(sizesOf(op.getInputs().front()));
  int64_t &total = sizes[op.getDim()];
  for (Value part : op.getInputs().drop_front()) {
    int64_t size = sizesOf(part)[op.getDim()];
    total = total < 0 || size < 0 ? ShapedType::kDynamic : total + size;
  }
  return edit::refine(op, sizes);
}

static LogicalResult refitElements(FromElementsOp op, ShapeRule) {
  SmallVector<Value> old(op.getElements()), elements;
  for (int64_t i = 0; i < op.getType().getNumElements(); ++i)
    elements.push_back(old[i % old.size()]);
  op->setOperands(elements);
  return success();
}

void addEdits(Registry &registry) {
  registry.model<EmptyOp>()
      .is(OpModel::Glue | OpModel::NoContents | OpModel::AnyRank)
      .repair = initialize;
  registry.model<SplatOp>().is(OpModel::AnyRank);
  addProperties<ExtractOp, InsertOp>(registry, OpModel::Subscripted);
  registry.model<FromElementsOp>().refit = refitElements;

  registry.model<ExtractSliceOp>().refit = refitExtraction;
  for (OpModel *model :
       modelsOf<InsertSliceOp, ParallelInsertSliceOp>(registry))
    model->refit = refitInsertion;
  registry.model<PadOp>().refit = refitPadding;
  registry.model<ConcatOp>().is(OpModel::Variadic).refit = refitConcatenation;

  registry.model<CastOp>().is(OpModel::Glue).refit = common::refitCast;
  registry.model<ExpandShapeOp>().refit = common::refitExpansion<ExpandShapeOp>;
  registry.model<CollapseShapeOp>().refit =
      common::refitCollapse<CollapseShapeOp>;
}

} // namespace passfuzz::dialects::tensor
