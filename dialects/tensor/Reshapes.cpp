//===- Reshapes.cpp - Casting, reshaping and concatenating ----------------===//

#include "dialects/common/Refit.h"
#include "dialects/common/Shapes.h"
#include "dialects/linalg/Features.h"
#include "dialects/linalg/generator/TensorWriter.h"
#include "dialects/tensor/Families.h"
#include "passfuzz/semantics/IllFormed.h"

namespace passfuzz::dialects::tensor {

using namespace common;
using namespace tensors;

static void writeCast(TensorWriter &w) {
  Value source = w.input(1);
  w.offer(w.recast(source, 0.5), w.shapeOf(source));
}

/// Reads floats as integers, and at times back again.
static void writeBitcast(TensorWriter &w) {
  Value value = w.inputOf(types::Floats);
  Dims shape = w.shapeOf(value);
  Type real = elementOf(value),
       integer = w.builder.getIntegerType(real.getIntOrFloatBitWidth());
  for (int count = w.random.between(1, 3); count > 0; --count) {
    Type element = elementOf(value) == real ? integer : real;
    value = w.offer(
        w.create<BitcastOp>(tensorTypeOf(value).clone(element), value), shape);
  }
}

static LogicalResult runConcat(Interpreter &in, ConcatOp op) {
  Dims shape = in.tensor(op.getInputs().front()).shape;
  int64_t length = 0;
  for (Value input : op.getInputs()) {
    const Dims &part = in.tensor(input).shape;
    shape[op.getDim()] = part[op.getDim()];
    if (failed(checkSameShape(in, op, part, shape)))
      return failure();
    length = std::min<Wide>(Wide(length) + part[op.getDim()], INT64_MAX);
  }
  shape[op.getDim()] = length;
  FailureOr<Tensor> result = in.makeTensor(op, typeOf(op), shape);
  if (failed(result))
    return failure();
  Slice slice{Dims(shape.size(), 0), {}, Dims(shape.size(), 1)};
  for (Value input : op.getInputs()) {
    slice.sizes = in.tensor(input).shape;
    slice.insert(in.tensor(input).elements, *result);
    slice.offsets[op.getDim()] += slice.sizes[op.getDim()];
  }
  return setResult(in, op, std::move(result));
}

static void writeConcat(TensorWriter &w) {
  SmallVector<Value> parts = {w.input(1)};
  Dims shape = w.shapeOf(parts[0]), total = shape;
  int64_t axis = w.random.below(shape.size());
  for (int count = w.random.pick({0, 1, 1, 1, 1, 2, 2}); count > 0; --count) {
    shape[axis] = w.random.chance(0.5) ? shape[axis] : w.drawSize();
    Dims grown = total;
    grown[axis] += shape[axis];
    if (!w.fits(grown))
      break;
    total = grown;
    parts.push_back(w.tensor(elementOf(parts[0]), shape));
  }
  w.random.shuffle(parts);
  auto op = w.create<ConcatOp>(axis, parts);
  // The result may know more or less of its sizes than the parts do.
  if (w.policy.wants("size.declared", 0.2)) {
    Dims declared = total;
    for (int64_t &size : declared)
      if (w.random.chance(0.4))
        size = ShapedType::kDynamic;
    op.getResult().setType(op.getType().clone(declared));
  }
  w.offer(op, total);
}

static LogicalResult runCollapseShape(Interpreter &in, CollapseShapeOp op) {
  const Tensor &source = in.tensor(op.getSrc());
  return setResult(
      in, op,
      reshaped(in, op, source,
               collapse(source.shape, op.getReassociationIndices())));
}

static void writeCollapse(TensorWriter &w) {
  Value source = w.input(2);
  Dims from = w.shapeOf(source), shape;
  size_t joined = w.random.between(1, from.size() - 1);
  SmallVector<ReassociationIndices> groups;
  for (auto [d, size] : llvm::enumerate(from)) {
    if (d == 0 || (d != joined && w.random.chance(0.7))) {
      groups.emplace_back();
      shape.push_back(1);
    }
    groups.back().push_back(d);
    shape.back() *= size;
  }
  w.offer(w.create<CollapseShapeOp>(source, groups), shape);
}

static LogicalResult runExpandShape(Interpreter &in, ExpandShapeOp op) {
  const Tensor &source = in.tensor(op.getSrc());
  FailureOr<Dims> shape =
      resolveShape(in, op, op.getStaticOutputShape(), op.getOutputShape());
  if (failed(shape) ||
      failed(checkSameShape(in, op, source.shape,
                            collapse(*shape, op.getReassociationIndices()))))
    return failure();
  return setResult(in, op, reshaped(in, op, source, *shape));
}

static void writeExpand(TensorWriter &w) {
  Value source = w.input(1);
  Dims from = w.shapeOf(source), shape, declared;
  size_t split = w.random.below(from.size());
  SmallVector<ReassociationIndices> groups;
  for (auto [d, size] : llvm::enumerate(from)) {
    Dims factors = {size};
    for (double chance = d == split ? 1 : 0.2; w.random.chance(chance);
         chance = 0.2) {
      factors.push_back(w.drawDivisor(factors[0]));
      factors[0] /= factors.back();
    }
    size_t start = shape.size();
    llvm::append_range(shape, factors);
    llvm::append_range(declared, factors);
    llvm::append_range(groups.emplace_back(),
                       llvm::seq<int64_t>(start, shape.size()));
    if (!tensorTypeOf(source).isDynamicDim(d))
      continue;
    declared[start + w.random.below(factors.size())] = ShapedType::kDynamic;
    if (w.policy.wants("expand.all-dynamic", 0.05))
      std::fill(declared.begin() + start, declared.end(), ShapedType::kDynamic);
  }
  if (!w.fits(shape))
    return;
  RankedTensorType type = tensorTypeOf(source).clone(declared);
  w.offer(
      w.create<ExpandShapeOp>(type, source, groups, w.sizesLike(type, shape)),
      shape);
}

static LogicalResult runReshape(Interpreter &in, ReshapeOp op) {
  FailureOr<Dims> shape = in.concrete(op, in.tensor(op.getShape()));
  if (failed(shape))
    return failure();
  return setResult(in, op, reshaped(in, op, in.tensor(op.getSource()), *shape));
}

static void writeReshape(TensorWriter &w) {
  Value source = w.input(1);
  Dims shape = {elementCount(w.shapeOf(source))};
  for (int more = w.random.between(0, 2); more > 0; --more) {
    shape.push_back(w.drawDivisor(shape[0]));
    shape[0] /= shape.back();
  }
  SmallVector<Value> sizes;
  for (int64_t size : shape)
    sizes.push_back(w.dynamicSize(size));
  // Few such reshapes with a dynamic result can be lowered.
  Dims declared = w.policy.wants("size.dynamic-reshape", 0.015)
                      ? Dims(shape.size(), ShapedType::kDynamic)
                      : shape;
  Value list = w.create<FromElementsOp>(sizes);
  w.offer(
      w.create<ReshapeOp>(tensorTypeOf(source).clone(declared), source, list),
      shape);
}

static LogicalResult refitConcatenation(ConcatOp op, ShapeRule) {
  Dims sizes(edit::sizesOf(op.getInputs().front()));
  int64_t &total = sizes[op.getDim()];
  for (Value part : op.getInputs().drop_front()) {
    int64_t size = edit::sizesOf(part)[op.getDim()];
    total = total < 0 || size < 0 ? ShapedType::kDynamic : total + size;
  }
  return edit::refine(op, sizes);
}

static LogicalResult dropAxis(ConcatOp op, int64_t axis) {
  int64_t joined = op.getDim();
  op.setDim(joined - (joined > axis));
  return success(joined != axis);
}

static bool contradictsItsType(Operation *op) {
  auto expand = dyn_cast<ExpandShapeOp>(op);
  return expand &&
         failed(verifyCompatibleShape(expand.getStaticOutputShape(),
                                      expand.getResultType().getShape()));
}

void addReshapes(Registry &registry) {
  // The interpreter checks every result against its type.
  registry.define("tensor.cast", forwardOperands);
  registry.define<ConcatOp>(runConcat);
  registry.define<CollapseShapeOp>(runCollapseShape);
  registry.define<ExpandShapeOp>(runExpandShape);
  addUncheckedRule(
      registry, {"tensor.expand_shape"},
      {"its output shape is not that of its result", contradictsItsType});
  registry.define<ReshapeOp>(runReshape);
  registry.add<Recipe>({{"layout.cast", 1, writeCast},
                        // It has no lowering.
                        {"tensor.bitcast", 0.03, writeBitcast},
                        {feature::layoutConcat, 1.2, writeConcat},
                        {"reshape.collapse", 1.5, writeCollapse},
                        {"reshape.expand", 1.5, writeExpand},
                        {"reshape.any", 0.5, writeReshape}});
  registry.add(WrittenOps::by<TensorWriter>(
      {"tensor.bitcast", "tensor.cast", "tensor.concat",
       "tensor.collapse_shape", "tensor.expand_shape", "tensor.reshape"}));

  registry.model<ConcatOp>().is(OpModel::Variadic).refit = refitConcatenation;
  registry.model<ConcatOp>().dropAxis = dropAxis;

  registry.model<CastOp>().is(OpModel::Glue | OpModel::AnyRank).refit =
      refitCast;
  registry.model<ExpandShapeOp>().refit = refitExpansion<ExpandShapeOp>;
  registry.model<CollapseShapeOp>().refit = refitCollapse<CollapseShapeOp>;
}

} // namespace passfuzz::dialects::tensor
