//===- Bufferization.cpp - Between tensors and memrefs --------------------===//

#include "dialects/bufferization/Families.h"
#include "dialects/common/Shapes.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

namespace passfuzz::dialects::bufferization {

using namespace common;

static LogicalResult allocTensor(Interpreter &in, AllocTensorOp op) {
  if (Value copied = op.getCopy())
    return in.set(op.getResult(), in.get(copied));
  FailureOr<Dims> shape =
      resolveShape(in, op, op.getType().getShape(), op.getDynamicSizes());
  if (failed(shape))
    return failure();
  return setResult(in, op,
                   filled(in, op, typeOf(op), *shape, in.unwritten(op)));
}

/// Makes the result of `op` a new buffer that holds `contents`.
static LogicalResult setBuffer(Interpreter &in, Operation *op,
                               const Tensor &contents) {
  auto type = dyn_cast<MemRefType>(op->getResult(0).getType());
  if (type && (holdsVectors(type) || type.getRank() != contents.rank()))
    return in.unsupported(op, "its result has another form than its operand");
  FailureOr<MemRef> view =
      type ? in.memory().allocate(op, type, contents.shape, Storage::Heap)
           : in.memory().allocate(op, contents, Storage::Heap);
  if (failed(view) || failed(in.memory().write(op, *view, contents)))
    return failure();
  return setResult(in, op, view);
}

static LogicalResult cloneBuffer(Interpreter &in, CloneOp op) {
  FailureOr<Tensor> contents = in.memory().read(op, in.memRef(op.getInput()));
  return failed(contents) ? failure() : setBuffer(in, op, *contents);
}

static LogicalResult materialize(Interpreter &in,
                                 MaterializeInDestinationOp op) {
  const Datum &source = in.get(op.getSource()), &dest = in.get(op.getDest());
  if (failed(checkSameShape(in, op, shapeOf(source), shapeOf(dest))))
    return failure();
  return dest.isMemRef() ? in.memory().write(op, dest.memRef(), source.tensor())
                         : in.set(op.getResult(), source);
}

/// Frees each owned buffer once, unless it is retained. A result tells whether
/// the retained buffer is owned.
static LogicalResult dealloc(Interpreter &in, DeallocOp op) {
  FailureOr<Dims> owned = in.concrete(op, ValueRange(op.getConditions()));
  if (failed(owned))
    return failure();
  Data results(op.getNumResults());
  SmallPtrSet<Buffer *, 4> freed;
  for (auto [value, isOwned] : llvm::zip(op.getMemrefs(), *owned)) {
    if (!isOwned)
      continue;
    const MemRef &view = in.memRef(value);
    bool isRetained = false;
    for (auto [retained, result] : llvm::zip(op.getRetained(), results))
      if (in.memRef(retained).buffer == view.buffer) {
        isRetained = true;
        result = Scalar::boolean(true);
      }
    if (!isRetained && freed.insert(view.buffer.get()).second &&
        failed(in.memory().free(op, view)))
      return failure();
  }
  return in.set(op.getResults(), results);
}

void addBufferizationOps(Registry &registry) {
  registry.defineYields<DeallocTensorOp>();
  registry.define<AllocTensorOp>(allocTensor);
  registry.define<CloneOp>(cloneBuffer);
  registry.define<DeallocOp>(dealloc);
  registry.define<MaterializeInDestinationOp>(materialize);
  registry.define<ToBufferOp>([](Interpreter &in, ToBufferOp op) {
    return setBuffer(in, op, in.tensor(op.getTensor()));
  });
  registry.define<ToTensorOp>([](Interpreter &in, ToTensorOp op) {
    return setResult(in, op, in.memory().read(op, in.memRef(op.getBuffer())));
  });
}

} // namespace passfuzz::dialects::bufferization
