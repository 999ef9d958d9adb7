//===- MemRef.cpp - Allocating and accessing memrefs ----------------------===//

#include "dialects/common/Access.h"
#include "dialects/common/Reduction.h"
#include "dialects/memref/Families.h"
#include "dialects/vector/Memory.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace passfuzz::dialects::memref {

using namespace common;

template <typename OpT>
static LogicalResult allocate(Interpreter &in, OpT op) {
  MemRefType type = op.getType();
  Storage storage =
      std::is_same_v<OpT, AllocaOp> ? Storage::Stack : Storage::Heap;
  FailureOr<Dims> shape =
      resolveShape(in, op, type.getShape(), op.getDynamicSizes());
  if (failed(shape))
    return failure();
  auto vector = dyn_cast<VectorType>(type.getElementType());
  if (!op.getSymbolOperands().empty() ||
      (vector && !type.getLayout().isIdentity()))
    return in.unsupported(op, "its layout is dynamic or holds vectors");
  if (!vector)
    return setResult(in, op, in.memory().allocate(op, type, *shape, storage));
  llvm::append_range(*shape, vector.getShape());
  return setResult(in, op,
                   in.memory().allocate(op, typeOf(op), *shape, storage));
}

static LogicalResult reallocate(Interpreter &in, ReallocOp op) {
  if (holdsVectors(op.getType()))
    return in.unsupported(op, "its elements are vectors");
  const MemRef &old = in.memRef(op.getSource());
  FailureOr<Dims> shape = resolveShape(in, op, op.getType().getShape(),
                                       op->getOperands().drop_front());
  FailureOr<Tensor> contents;
  FailureOr<MemRef> view;
  if (failed(shape) || failed(contents = in.memory().read(op, old)) ||
      failed(view =
                 in.memory().allocate(op, old.type, *shape, Storage::Heap)) ||
      failed(in.memory().free(op, old)))
    return failure();
  std::copy_n(contents->elements.begin(),
              std::min(contents->size(), shape->front()),
              view->buffer->cells.begin());
  return setResult(in, op, view);
}

static FailureOr<MemRef> createGlobal(Interpreter &in, GetGlobalOp op,
                                      GlobalOp global) {
  MemRefType type = op.getType();
  if (!global || global.isExternal() || holdsVectors(type) ||
      !type.getLayout().isIdentity())
    return in.unsupported(op, "the contents of the global are not known");
  if (global.isUninitialized())
    return in.memory().allocate(global, type, type.getShape(), Storage::Global);
  FailureOr<Datum> contents = in.constant(op, global.getInitialValueAttr());
  if (failed(contents))
    return failure();
  return in.memory().allocate(global, contents->tensor(),
                              global.getConstant() ? Storage::Constant
                                                   : Storage::Global);
}

static LogicalResult getGlobal(Interpreter &in, GetGlobalOp op) {
  auto global = dyn_cast_or_null<GlobalOp>(in.lookUp(op, op.getNameAttr()));
  if (!global || !in.global(global)) {
    FailureOr<MemRef> view = createGlobal(in, op, global);
    if (failed(view))
      return failure();
    in.global(global) = *view;
  }
  return in.set(op.getResult(), *in.global(global));
}

static LogicalResult load(Interpreter &in, LoadOp op) {
  FailureOr<Dims> index = in.concrete(op, ValueRange(op.getIndices()));
  if (failed(index))
    return failure();
  const MemRef &view = in.memRef(op.getMemref());
  if (isa<VectorType>(op.getType()))
    return setResult(in, op, vector::loadVector(in, op, view, *index));
  return setResult(in, op, in.memory().load(op, view, *index));
}

static LogicalResult store(Interpreter &in, StoreOp op) {
  FailureOr<Dims> index = in.concrete(op, ValueRange(op.getIndices()));
  if (failed(index))
    return failure();
  const MemRef &view = in.memRef(op.getMemref());
  const Datum &value = in.get(op.getValue());
  return value.isScalar()
             ? in.memory().store(op, view, *index, value.scalar())
             : vector::storeVector(in, op, view, *index, value.tensor());
}

static LogicalResult copy(Interpreter &in, CopyOp op) {
  const MemRef &source = in.memRef(op.getSource());
  const MemRef &target = in.memRef(op.getTarget());
  if (failed(checkSameShape(in, op, source.shape, target.shape)))
    return failure();
  // A copy onto itself changes nothing, so it cannot race either.
  if (coincide(source, target) && source.buffer->alive)
    return success();
  if (failed(in.charge(
          op, std::min<int64_t>(elementCount(source.shape), INT32_MAX))))
    return failure();
  if (!coincide(source, target) && overlap(source, target))
    return in.undecided(op, "a copy between overlapping views is not "
                            "documented");
  return forEachIndex(source.shape, [&](Index index) {
    FailureOr<Scalar> value = in.memory().load(op, source, index);
    return failed(value) ? failure()
                         : in.memory().store(op, target, index, *value);
  });
}

/// Replaces an element with `update(element)`, and gives the old one.
static LogicalResult
updateAtomically(Interpreter &in, Operation *op, Value memRef,
                 ValueRange indices,
                 function_ref<FailureOr<Scalar>(const Scalar &)> update) {
  if (holdsVectors(memRef.getType()))
    return in.unsupported(op, "its elements are vectors");
  for (Operation *parent = op; (parent = parent->getParentOp());)
    if (isa<scf::ParallelOp, scf::ForallOp, affine::AffineParallelOp>(parent))
      return in.undecided(op, "threads may update memory in any order");
  const MemRef &view = in.memRef(memRef);
  FailureOr<Dims> index = in.concrete(op, indices);
  FailureOr<Scalar> old, updated;
  if (failed(index) || failed(old = in.memory().load(op, view, *index)) ||
      failed(updated = update(*old)) ||
      failed(in.memory().store(op, view, *index, *updated)))
    return failure();
  return setResult(in, op, old);
}

static LogicalResult atomicUpdate(Interpreter &in, AtomicRMWOp op) {
  return updateAtomically(
      in, op, op.getMemref(), op.getIndices(), [&](const Scalar &old) {
        return combine(op.getKind(), typeOf(op), old, in.scalar(op.getValue()));
      });
}

static LogicalResult genericAtomicUpdate(Interpreter &in,
                                         GenericAtomicRMWOp op) {
  return updateAtomically(in, op, op.getMemref(), op.getIndices(),
                          [&](const Scalar &old) -> FailureOr<Scalar> {
                            FailureOr<Data> yielded =
                                in.run(op.getAtomicBody(), {old});
                            if (failed(yielded))
                              return failure();
                            return yielded->front().scalar();
                          });
}

static LogicalResult startTransfer(Interpreter &in, DmaStartOp op) {
  FailureOr<Dims> from, to;
  if (failed(from = in.concrete(op, ValueRange(op.getSrcIndices()))) ||
      failed(to = in.concrete(op, ValueRange(op.getDstIndices()))))
    return failure();
  return DirectTransfer{op.getSrcMemRef(),
                        op.getDstMemRef(),
                        *from,
                        *to,
                        op.getNumElements(),
                        op.getStride(),
                        op.getNumElementsPerStride()}
      .run(in, op);
}

/// Of an address, only whether it equals another is known.
static LogicalResult addressOf(Interpreter &in,
                               ExtractAlignedPointerAsIndexOp op) {
  auto testsEquality = [](Operation *user) {
    auto compare = dyn_cast<arith::CmpIOp>(user);
    return compare &&
           (compare.getPredicate() == arith::CmpIPredicate::eq ||
            compare.getPredicate() == arith::CmpIPredicate::ne) &&
           compare.getLhs().getDefiningOp<ExtractAlignedPointerAsIndexOp>() &&
           compare.getRhs().getDefiningOp<ExtractAlignedPointerAsIndexOp>();
  };
  // A freed buffer's address may have been given to another.
  const Buffer &buffer = *in.memRef(op.getSource()).buffer;
  Scalar address = Scalar::integer(buffer.id);
  bool known = buffer.alive && llvm::all_of(op->getUsers(), testsEquality);
  return in.set(op.getResult(), known ? address : address.opened());
}

void addMemRefOps(Registry &registry) {
  registry.defineYields<AllocaScopeReturnOp, AtomicYieldOp, DmaWaitOp,
                        PrefetchOp>();
  registry.define("memref.dim", dim);
  registry.define("memref.rank", rank);
  registry.define<AllocOp>(allocate<AllocOp>);
  registry.define<AllocaOp>(allocate<AllocaOp>);
  registry.define<AllocaScopeOp>([](Interpreter &in, AllocaScopeOp op) {
    Memory::StackFrame frame(in.memory());
    return runForResults(in, op, op.getBodyRegion());
  });
  registry.define<DeallocOp>([](Interpreter &in, DeallocOp op) {
    return in.memory().free(op, in.memRef(op.getMemref()));
  });
  registry.define<ReallocOp>(reallocate);
  registry.define<GetGlobalOp>(getGlobal);
  registry.define<LoadOp>(load);
  registry.define<StoreOp>(store);
  registry.define<CopyOp>(copy);
  registry.define<AtomicRMWOp>(atomicUpdate);
  registry.define<GenericAtomicRMWOp>(genericAtomicUpdate);
  registry.define<DmaStartOp>(startTransfer);
  registry.define<ExtractAlignedPointerAsIndexOp>(addressOf);
}

} // namespace passfuzz::dialects::memref
