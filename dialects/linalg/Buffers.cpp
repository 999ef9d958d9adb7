//===- Buffers.cpp - Recipes of structured ops on memrefs -----------------===//

#include "dialects/linalg/Recipes.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace passfuzz::dialects::linalg {

using namespace tensors;

/// A new buffer for `tensor`, at times a strided part of a larger one.
static Value allocateLike(TensorWriter &w, Value tensor) {
  RankedTensorType type = tensorTypeOf(tensor);
  Dims shape = w.shapeOf(tensor);
  if (!type.hasStaticShape() || shape.empty() ||
      !w.policy.wants(feature::accessView, 0.25))
    return w.create<mlir::memref::AllocOp>(w.sizesLike(type, shape),
                                           type.getElementType());
  Dims offsets, strides, whole;
  for (int64_t size : shape) {
    offsets.push_back(w.random.pick({0, 0, 1, 2}));
    strides.push_back(
        size > 1 && w.policy.wants(feature::sliceStrided, 0.15) ? 2 : 1);
    whole.push_back(offsets.back() + size * strides.back());
  }
  Value buffer = w.create<mlir::memref::AllocOp>(
      MemRefType::get(whole, type.getElementType()));
  return w.create<mlir::memref::SubViewOp>(buffer, offsets, shape, strides);
}

static Value toBuffer(TensorWriter &w, Value operand) {
  if (!isa<TensorType>(operand.getType()) || w.turnIntoBuffer(operand))
    return operand;
  Value buffer = allocateLike(w, operand);
  if (!operand.getDefiningOp<tensor::EmptyOp>())
    w.create<mlir::bufferization::MaterializeInDestinationOp>(
        Type(), operand, buffer, /*restrict=*/false, /*writable=*/true);
  return buffer;
}

/// Writes an op on tensors, and moves it to buffers that hold them.
template <LinalgOp (*write)(TensorWriter &)>
static void onBuffers(TensorWriter &w) {
  LinalgOp op = write(w);
  auto shapes = llvm::map_to_vector(
      op.getDpsInits(), [&](Value output) { return w.shapeOf(output); });
  auto buffers = llvm::map_to_vector(
      op->getOperands(), [&](Value operand) { return toBuffer(w, operand); });
  LinalgOp moved = mlir::clone(w.builder, op, TypeRange(), buffers);
  for (auto [type, buffer, shape] :
       llvm::zip(op->getResultTypes(), moved.getDpsInits(), shapes))
    w.offer(w.create<mlir::bufferization::ToTensorOp>(type, buffer,
                                                      /*restrict=*/true),
            shape);
  op->erase();
}

/// Reads a buffer from the body of an op on tensors, and then overwrites it. So
/// that op must stay where it is, though it has no buffer among its operands.
static void snapshot(TensorWriter &w) {
  Value source = w.recast(w.input(1), 0);
  Dims shape = w.shapeOf(source);
  Type element = elementOf(source);
  Value buffer = allocateLike(w, source), result;
  w.create<mlir::bufferization::MaterializeInDestinationOp>(
      Type(), source, buffer, /*restrict=*/false, /*writable=*/true);
  auto load = [&](ValueRange position) {
    return w.create<mlir::memref::LoadOp>(buffer, position).getResult();
  };
  if (w.random.chance(0.5)) {
    result = w.create<tensor::GenerateOp>(
        source.getType(), ValueRange(),
        [&](OpBuilder &, Location, ValueRange position) {
          w.create<tensor::YieldOp>(load(position));
        });
  } else {
    Value output = w.empty(element, shape);
    result =
        w.create<GenericOp>(output.getType(), ValueRange(), output,
                            w.builder.getMultiDimIdentityMap(shape.size()),
                            SmallVector<utils::IteratorType>(
                                shape.size(), utils::IteratorType::parallel),
                            [&](OpBuilder &, Location, ValueRange) {
                              SmallVector<Value> position;
                              for (size_t loop : llvm::seq(shape.size()))
                                position.push_back(w.create<IndexOp>(loop));
                              w.create<YieldOp>(load(position));
                            })
            .getResult(0);
  }
  w.create<FillOp>(w.scalar(element), buffer);
  w.offer(result, shape);
}

/// A tensor that is to get a buffer of its own.
static void allocateCopy(TensorWriter &w) {
  Value source = w.input();
  w.offer(w.create<mlir::bufferization::AllocTensorOp>(tensorTypeOf(source),
                                                       ValueRange(), source),
          w.shapeOf(source));
}

void addBuffers(Registry &registry) {
  registry.add<Recipe>(
      {{feature::buffersContraction, 0.15, onBuffers<writeContraction>},
       {"buffers.matmul", 0.1, onBuffers<writeMatmul>},
       {"buffers.convolution", 0.1, onBuffers<writeConvolution>},
       {"buffers.elementwise", 0.1, onBuffers<writeElementwise>},
       {"buffers.movement", 0.1, onBuffers<writeMovement>},
       {feature::buffersCopy, 0.05, onBuffers<writeCopy>},
       {"buffers.generic", 0.2, onBuffers<writeGeneric>},
       {"buffers.snapshot", 0.03, snapshot},
       {"source.allocated", 0.1, allocateCopy}});
  registry.add(WrittenOps::by<TensorWriter>(
      {"memref.alloc", "memref.load", "memref.subview",
       "bufferization.alloc_tensor", "bufferization.to_tensor",
       "bufferization.materialize_in_destination"}));
}

} // namespace passfuzz::dialects::linalg
