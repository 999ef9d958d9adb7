//===- Elements.cpp - Making tensors, and accessing their elements --------===//

#include "dialects/common/Shapes.h"
#include "dialects/linalg/Features.h"
#include "dialects/linalg/generator/TensorWriter.h"
#include "dialects/tensor/Families.h"
#include "passfuzz/Editing.h"
#include "passfuzz/semantics/Inputs.h"

namespace passfuzz::dialects::tensor {

using namespace common;
using namespace tensors;

static LogicalResult runEmpty(Interpreter &in, EmptyOp op) {
  FailureOr<Dims> shape =
      resolveShape(in, op, op.getType().getShape(), op.getDynamicSizes());
  if (failed(shape))
    return failure();
  return setResult(in, op,
                   filled(in, op, typeOf(op), *shape, in.unwritten(op)));
}

static LogicalResult runSplat(Interpreter &in, SplatOp op) {
  FailureOr<Dims> shape =
      resolveShape(in, op, op.getType().getShape(), op.getDynamicSizes());
  if (failed(shape))
    return failure();
  return setResult(
      in, op, filled(in, op, typeOf(op), *shape, in.scalar(op.getInput())));
}

static LogicalResult runFromElements(Interpreter &in, FromElementsOp op) {
  auto next = op.getElements().begin();
  return setResult(in, op,
                   tabulate(in, op, op.getType().getShape(),
                            [&](Index) { return in.scalar(*next++); }));
}

static LogicalResult runExtract(Interpreter &in, ExtractOp op) {
  FailureOr<Dims> index = in.concrete(op, ValueRange(op.getIndices()));
  if (failed(index))
    return failure();
  return setResult(in, op, loadElement(in, op, in.get(op.getTensor()), *index));
}

static void writeExtract(TensorWriter &w) {
  Value source = w.input();
  w.offer(w.create<ExtractOp>(source, w.drawPosition(w.shapeOf(source))));
}

static LogicalResult runInsert(Interpreter &in, InsertOp op) {
  const Tensor &dest = in.tensor(op.getDest());
  FailureOr<Dims> index = in.concrete(op, ValueRange(op.getIndices()));
  FailureOr<Tensor> result;
  if (failed(index) || failed(in.checkBounds(op, *index, dest.shape)) ||
      failed(result = updatable(in, op, dest)))
    return failure();
  result->at(*index) = in.scalar(op.getScalar());
  return setResult(in, op, std::move(result));
}

static void writeInsert(TensorWriter &w) {
  Value target = w.input();
  Dims shape = w.shapeOf(target);
  Value element = w.scalar(elementOf(target));
  w.offer(w.create<InsertOp>(element, target, w.drawPosition(shape)), shape);
}

/// Computes each element from a copy of a tensor in which one element was
/// replaced. Bufferization gets that wrong, so only a pass that aims at it gets
/// one.
static void updateInBody(TensorWriter &w) {
  if (!w.policy.aimsAt("body.updates-tensor"))
    return;
  Value source = w.recast(w.input(1), 0);
  Dims shape = w.shapeOf(source);
  Value element = w.scalar(elementOf(source));
  SmallVector<Value> probed = w.drawPosition(shape);
  auto body = [&](OpBuilder &, Location, ValueRange position) {
    Value updated = w.create<InsertOp>(element, source, position);
    w.create<YieldOp>(w.create<ExtractOp>(updated, probed).getResult());
  };
  w.offer(w.create<GenerateOp>(source.getType(), ValueRange(), body), shape);
}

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

static LogicalResult refitElements(FromElementsOp op, ShapeRule) {
  SmallVector<Value> old(op.getElements()), elements;
  for (int64_t i = 0; i < op.getType().getNumElements(); ++i)
    elements.push_back(old[i % old.size()]);
  op->setOperands(elements);
  return success();
}

void addElements(Registry &registry) {
  registry.define("tensor.dim", dim);
  registry.define("tensor.rank", rank);
  registry.define<EmptyOp>(runEmpty);
  registry.define<SplatOp>(runSplat);
  registry.define<FromElementsOp>(runFromElements);
  registry.define<ExtractOp>(runExtract);
  registry.define<InsertOp>(runInsert);
  registry.add<Recipe>({{"element.extract", 2, writeExtract},
                        {"element.insert", 1.5, writeInsert},
                        {"body.updates-tensor", 0.02, updateInBody}});
  registry.add(WrittenOps::by<TensorWriter>(
      {"tensor.dim", "tensor.empty", "tensor.splat", "tensor.from_elements",
       "tensor.extract", "tensor.insert"}));

  registry.model<EmptyOp>()
      .is(OpModel::Glue | OpModel::NoContents | OpModel::AnyRank)
      .repair = initialize;
  registry.model<SplatOp>().is(OpModel::AnyRank);
  addProperties<ExtractOp, InsertOp>(registry, OpModel::Subscripted);
  registry.model<FromElementsOp>().refit = refitElements;
}

} // namespace passfuzz::dialects::tensor
