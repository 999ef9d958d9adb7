//===- Accesses.cpp - Loads, stores and copies ----------------------------===//

#include "dialects/common/Access.h"
#include "dialects/common/Reduction.h"
#include "dialects/memref/Buffers.h"
#include "dialects/vector/Memory.h"
#include "passfuzz/Editing.h"
#include "passfuzz/generators/OpExamples.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace passfuzz::dialects::memref {

using namespace common;
using namespace loops;

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

template <typename OpT>
static LogicalResult checkAlignment(Interpreter &in, OpT op, const MemRef &view,
                                    Index index) {
  return op.getAlignment()
             ? in.memory().checkAlignment(op, view, index, op.getAlignment())
             : success();
}

static LogicalResult runLoad(Interpreter &in, LoadOp op) {
  FailureOr<Dims> index = in.concrete(op, ValueRange(op.getIndices()));
  if (failed(index))
    return failure();
  const MemRef &view = in.memRef(op.getMemref());
  if (failed(checkAlignment(in, op, view, *index)))
    return failure();
  if (isa<VectorType>(op.getType()))
    return setResult(in, op, vector::loadVector(in, op, view, *index));
  return setResult(in, op, in.memory().load(op, view, *index));
}

static LogicalResult runStore(Interpreter &in, StoreOp op) {
  FailureOr<Dims> index = in.concrete(op, ValueRange(op.getIndices()));
  if (failed(index))
    return failure();
  const MemRef &view = in.memRef(op.getMemref());
  if (failed(checkAlignment(in, op, view, *index)))
    return failure();
  const Datum &value = in.get(op.getValue());
  return value.isScalar()
             ? in.memory().store(op, view, *index, value.scalar())
             : vector::storeVector(in, op, view, *index, value.tensor());
}

static LogicalResult runCopy(Interpreter &in, CopyOp op) {
  const MemRef &source = in.memRef(op.getSource());
  const MemRef &target = in.memRef(op.getTarget());
  if (failed(checkSameShape(in, op, source.shape, target.shape)))
    return failure();
  // A copy onto itself changes nothing, so it cannot race either. Its view
  // must still lie inside its buffer.
  if (coincide(source, target) && source.buffer->alive &&
      source.buffer->storage != Storage::Constant)
    return success(in.memory().isShared() ||
                   succeeded(in.memory().read(op, source)));
  if (failed(in.charge(
          op, std::min<int64_t>(elementCount(source.shape), INT32_MAX))))
    return failure();
  if (!coincide(source, target) && overlap(source, target))
    return in.undecided(op, "copy-overlap",
                        "a copy between overlapping views is not "
                        "documented");
  return forEachIndex(source.shape, [&](Index index) {
    FailureOr<Scalar> value = in.memory().load(op, source, index);
    return failed(value) ? failure()
                         : in.memory().store(op, target, index, *value);
  });
}

/// Replaces an element with `update(element)`, and gives the old one. `kind` is
/// that of a `Memory::Atomic`.
static LogicalResult
updateAtomically(Interpreter &in, Operation *op, Value memRef,
                 ValueRange indices, uint8_t kind,
                 function_ref<FailureOr<Scalar>(const Scalar &)> update) {
  if (holdsVectors(memRef.getType()))
    return in.unsupported(op, "its elements are vectors");
  Memory::Atomic atomic(in.memory(), kind);
  const MemRef &view = in.memRef(memRef);
  FailureOr<Dims> index = in.concrete(op, indices);
  // Narrow-type emulation updates a part of a byte that may be unwritten.
  Scalar anyValue = Scalar::fromBits(0, view.type).opened();
  FailureOr<Scalar> old, updated;
  if (failed(index) || failed(old = in.memory().load(op, view, *index)) ||
      failed(updated = update(old->isPoison() ? anyValue : *old)) ||
      failed(in.memory().store(op, view, *index, *updated)))
    return failure();
  if (old->isPoison())
    in.tolerate("atomic-on-unwritten");
  return setResult(in, op, old);
}

static LogicalResult atomicUpdate(Interpreter &in, AtomicRMWOp op) {
  // Threads may come in any order, which shows unless the updates commute.
  using enum arith::AtomicRMWKind;
  bool commutes = op->use_empty() &&
                  !llvm::is_contained({addf, mulf, assign}, op.getKind());
  uint8_t kind = commutes ? 1 + uint8_t(op.getKind()) : Memory::Atomic::inOrder;
  return updateAtomically(
      in, op, op.getMemref(), op.getIndices(), kind, [&](const Scalar &old) {
        return combine(op.getKind(), typeOf(op), old, in.scalar(op.getValue()));
      });
}

static LogicalResult genericAtomicUpdate(Interpreter &in,
                                         GenericAtomicRMWOp op) {
  return updateAtomically(
      in, op, op.getMemref(), op.getIndices(), Memory::Atomic::inOrder,
      [&](const Scalar &old) -> FailureOr<Scalar> {
        FailureOr<Data> yielded = in.run(op.getAtomicBody(), {old});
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

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

static bool writeLoad(LoopWriter &w) {
  load(w, drawAccess(w, Use::Read));
  return true;
}

/// Two accesses to one element, and between them something that may touch it.
static bool reload(LoopWriter &w) {
  if (!w.canWrite())
    return false;
  Access cell = drawAccess(w, Use::Write);
  auto touch = [&](double chanceOfStore) {
    if (w.random.chance(chanceOfStore))
      store(w, w.scalars.operand(w.element), cell);
    else
      load(w, cell);
  };
  touch(0.7);
  w.here.arrays.push_back(cell.array);
  w.statement();
  touch(0.25);
  return true;
}

static SmallVector<arith::AtomicRMWKind> atomicKindsOf(Type type) {
  using enum arith::AtomicRMWKind;
  if (type.isFloat())
    return {assign, addf, mulf, maximumf, minimumf, maxnumf, minnumf};
  return {assign, addi, muli, maxs, maxu, mins, minu, andi, ori, xori};
}

static SmallVector<Attribute> atomicKindChoices(Operation *op) {
  SmallVector<Attribute> choices;
  if (auto update = dyn_cast<AtomicRMWOp>(op))
    for (arith::AtomicRMWKind kind : atomicKindsOf(update.getType()))
      choices.push_back(arith::AtomicRMWKindAttr::get(op->getContext(), kind));
  return choices;
}

static bool accumulateAtomically(LoopWriter &w) {
  if (!w.canWrite() || w.here.level > 0)
    return false;
  Access cell = drawAccess(w, Use::Write);
  Type type = cell.array.type().getElementType();
  if (!type.isIntOrFloat() || type.isInteger(1))
    return false;
  arith::AtomicRMWKind kind = w.random.pick(atomicKindsOf(type));
  Value operand = w.scalars.operand(type);
  w.scalars.offer(w.create<AtomicRMWOp>(kind, operand, cell.array.memref,
                                        subscriptValues(w, cell))
                      .getResult());
  return true;
}

static bool writeCopy(LoopWriter &w) {
  std::optional<Array> target = pickArray(w, Use::Write);
  if (!target || target->type().getElementType() != w.element)
    return false;
  Array view = maybeView(w, *target);
  Value sides[] = {newArray(w, view.shape).memref, view.memref};
  // Only a part is copied, which may be empty.
  if (size_t rank = view.shape.size();
      rank > 0 && w.policy.wants("memory.copy-part", 0.3)) {
    int64_t &size = view.shape[w.random.below(rank)];
    size = w.random.chance(0.5) ? 0 : w.random.between(1, size);
    for (Value &side : sides)
      side =
          w.create<SubViewOp>(side, Shape(rank, 0), view.shape, Shape(rank, 1));
  }
  w.create<CopyOp>(sides[0], sides[1]);
  return true;
}

static bool measure(LoopWriter &w) {
  // A size needs no contents, so any new buffer will do.
  bool isNew = w.random.chance(0.4), onStack = w.random.chance(0.5);
  Array array =
      isNew ? allocateArray(w, drawShape(w, w.random.between(1, 3)), onStack)
            : maybeView(w, *pickArray(w, Use::Read, 1));
  size_t dimension = w.random.below(array.shape.size());
  Value size = w.create<DimOp>(array.memref, w.index(dimension));
  w.indices.assume(size, {array.shape[dimension], array.shape[dimension]});
  w.offerIndex(size);
  if (isNew)
    maybeFree(w, array);
  return true;
}

constexpr StringLiteral examples = R"(
  func.func @compute(%m: memref<8xi32>, %i: index, %x: i32) {
    memref.prefetch %m[%i], read, locality<3>, data : memref<8xi32>
    %p = memref.extract_aligned_pointer_as_index %m : memref<8xi32> -> index
    %0 = memref.generic_atomic_rmw %m[%i] : memref<8xi32> {
    ^bb0(%old: i32):
      %new = arith.subi %x, %old : i32
      memref.atomic_yield %new : i32
    }
    return
  }
  // -----
  func.func @compute(%m: memref<8xi32>) {
    %zero = arith.constant 0 : index
    %four = arith.constant 4 : index
    %near = memref.alloca() : memref<4xi32, 1>
    %tag = memref.alloca() : memref<1xi32>
    memref.dma_start %m[%four], %near[%zero], %four, %tag[%zero]
        : memref<8xi32>, memref<4xi32, 1>, memref<1xi32>
    memref.dma_wait %tag[%zero], %four : memref<1xi32>
    %0 = memref.load %near[%zero] : memref<4xi32, 1>
    return
  })";

void addAccesses(Registry &registry) {
  registry.defineYields<AtomicYieldOp, DmaWaitOp, PrefetchOp>();
  registry.define("memref.dim", dim);
  registry.define("memref.rank", rank);
  registry.define<LoadOp>(runLoad);
  registry.define<StoreOp>(runStore);
  registry.define<CopyOp>(runCopy);
  registry.define<AtomicRMWOp>(atomicUpdate);
  registry.define<GenericAtomicRMWOp>(genericAtomicUpdate);
  registry.define<DmaStartOp>(startTransfer);

  registry.add<Recipe>({
      {"memory.update", 4, update},
      {"memory.read", 1.5, writeLoad},
      {feature::memoryReload, 1, reload, types::Any, Recipe::Nests},
      {featureOf<AtomicRMWOp>, 0.3, accumulateAtomically},
      {"memory.copy", 0.3, writeCopy},
      {"memory.size", 0.15, measure},
  });
  registry.add(WrittenOps::by<LoopWriter>(
      {"affine.load", "affine.store", "memref.atomic_rmw", "memref.copy",
       "memref.dim", "memref.load", "memref.store"}));

  addProperties<LoadOp, StoreOp, AtomicRMWOp>(registry, OpModel::Subscripted);
  registry.model<CopyOp>().is(OpModel::AnyRank);
  registry.add(Setting{"kind", atomicKindChoices});
  registry.add(
      Setting{"alignment",
              [](Operation *) { return SmallVector<Attribute>{Attribute()}; },
              /*isPromise=*/true});
  registry.add(OpExamples{"memref", examples});
}

} // namespace passfuzz::dialects::memref
