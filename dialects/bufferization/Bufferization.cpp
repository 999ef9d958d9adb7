//===- Bufferization.cpp - Between tensors and memrefs --------------------===//

#include "dialects/bufferization/Families.h"
#include "dialects/common/Shapes.h"
#include "passfuzz/Editing.h"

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

/// Whether a tensor that may share the buffer of `tensor` is freed elsewhere
/// than in `free`, or used after it.
static bool outlives(Value tensor, DeallocTensorOp free) {
  return llvm::any_of(tensor.getUses(), [&](OpOperand &use) {
    Operation *user = use.getOwner(),
              *place = free->getBlock()->findAncestorOpInBlock(*user);
    if (user == free)
      return false;
    if (!place || !place->isBeforeInBlock(free) || isa<DeallocTensorOp>(user))
      return true;
    auto structured = dyn_cast<DestinationStyleOpInterface>(user);
    return (!structured || structured.isDpsInit(&use)) &&
           !isa<CallOpInterface>(user) &&
           llvm::any_of(user->getResults(), [&](Value result) {
             return isa<ShapedType>(result.getType()) &&
                    !isa<VectorType>(result.getType()) &&
                    outlives(result, free);
           });
  });
}

/// A dense tensor is freed by a `memref.dealloc` of whichever buffer it gets.
static LogicalResult deallocTensor(Interpreter &in, DeallocTensorOp op) {
  auto isEncoded = [](Type type) {
    auto ranked = dyn_cast<RankedTensorType>(type);
    return ranked && ranked.getEncoding();
  };
  Value root = op.getTensor();
  while (auto writer = root.getDefiningOp<DestinationStyleOpInterface>())
    root = writer.getTiedOpOperand(cast<OpResult>(root))->get();
  Operation *origin = root.getDefiningOp();
  bool ownsBuffer = origin && origin->getBlock() == op->getBlock() &&
                    (isa<AllocTensorOp, CallOpInterface>(origin) ||
                     llvm::any_of(origin->getOperandTypes(), isEncoded));
  if (isEncoded(root.getType()) || (ownsBuffer && !outlives(root, op)))
    return success();
  return in.undecided(op, "tensor-freed",
                      "it frees a buffer that the tensor may not own, or that "
                      "may still be in use");
}

/// A new buffer for the result of `op`, that holds `contents`.
static FailureOr<MemRef> newBuffer(Interpreter &in, Operation *op,
                                   const Tensor &contents, Storage storage) {
  auto type = dyn_cast<MemRefType>(op->getResult(0).getType());
  if (type && (holdsVectors(type) || type.getRank() != contents.rank()))
    return in.unsupported(op, "its result has another form than its operand");
  FailureOr<MemRef> view =
      type ? in.memory().allocate(op, type, contents.shape, storage)
           : in.memory().allocate(op, contents, storage);
  if (failed(view) || failed(in.memory().write(op, *view, contents)))
    return failure();
  return view;
}

/// Whether `view` has the offset and the strides that `type` states.
static bool hasLayoutOf(const MemRef &view, MemRefType type) {
  auto fits = [](int64_t actual, int64_t stated) {
    return actual == stated || ShapedType::isDynamic(stated);
  };
  auto [strides, offset] = type.getStridesAndOffset();
  for (auto [actual, stated, size] :
       llvm::zip(view.strides, strides, view.shape))
    if (size > 1 && !fits(actual, stated))
      return false;
  return elementCount(view.shape) == 0 || fits(view.offset, offset);
}

/// Makes a write to an element of `written` poison the same element of `other`,
/// and so of whatever may share memory with that.
static void poisonOnWrite(Interpreter &in, Operation *op, const MemRef &written,
                          const MemRef &other) {
  DenseMap<int64_t, int64_t> cells;
  (void)forEachIndex(written.shape, [&](Index index) {
    cells[Memory::offsetOf(written, index)] = Memory::offsetOf(other, index);
    return success();
  });
  written.buffer->watchers.emplace_back([&in, op, cells = std::move(cells),
                                         twin = std::weak_ptr(other.buffer)](
                                            Operation *writer, int64_t cell) {
    auto same = cells.find(cell);
    std::shared_ptr<Buffer> buffer = twin.lock();
    if (!buffer || same == cells.end() ||
        buffer->cells[same->second].isPoison())
      return success();
    buffer->cells[same->second] = in.poison(
        op, "a clone or its source is changed, though they may share memory",
        Fault::Undefined);
    return success(llvm::all_of(buffer->watchers, [&](const auto &watcher) {
      return succeeded(watcher(writer, same->second));
    }));
  });
}

/// A clone may or may not share memory with its source, so changing either is
/// undefined. Deallocation clones buffers that are changed later, so that
/// counts only once the other one shows it.
static LogicalResult cloneBuffer(Interpreter &in, CloneOp op) {
  MemRef source = in.memRef(op.getInput());
  if (source.byteShift != 0 || source.type != source.buffer->type)
    return in.unsupported(op, "its operand is a view of bytes");
  FailureOr<Tensor> contents = in.memory().read(op, source);
  FailureOr<MemRef> clone;
  if (failed(contents) ||
      failed(clone = newBuffer(in, op, *contents, Storage::Heap)))
    return failure();
  if (auto type = dyn_cast<MemRefType>(op.getType());
      type && type.isStrided() && !hasLayoutOf(source, type))
    return in.undecided(op, "clone-in-another-layout",
                        "its result may be its operand, which has another "
                        "layout");
  poisonOnWrite(in, op, source, *clone);
  poisonOnWrite(in, op, *clone, source);
  return setResult(in, op, clone);
}

/// Whether `value`, or a tensor or buffer like it that is made from it, may be
/// used once `op` has started. The tensor that `op` writes out does not count,
/// since it keeps its value.
static bool isUsedFrom(Value value, Operation *op) {
  auto writeOut = dyn_cast<MaterializeInDestinationOp>(op);
  Block *block = value.getParentBlock();
  Operation *limit = block->findAncestorOpInBlock(*op);
  SetVector<Value> values;
  values.insert(value);
  for (size_t next = 0; next < values.size(); ++next) {
    if (writeOut && values[next] == writeOut.getSource())
      continue;
    for (Operation *user : values[next].getUsers()) {
      Operation *place = block->findAncestorOpInBlock(*user);
      if (!place || !limit || !place->isBeforeInBlock(limit))
        return true;
      for (Value result : place->getResults())
        if (isa<TensorType>(value.getType())
                ? isa<TensorType>(result.getType())
                : isa<BaseMemRefType>(result.getType()))
          values.insert(result);
    }
  }
  return false;
}

static bool onlyReads(Operation *user) {
  return user->getNumRegions() == 0 &&
         llvm::none_of(user->getResultTypes(), llvm::IsaPred<TensorType>);
}

/// Whether the user's results may come to live in the buffer of this operand.
static bool mayLendBuffer(OpOperand &use) {
  auto user = dyn_cast<DestinationStyleOpInterface>(use.getOwner());
  return isa<TensorType>(use.get().getType()) && !onlyReads(use.getOwner()) &&
         (!user || user.isDpsInit(&use));
}

/// Whether a tensor that may share the buffer of `op` may be updated in place
/// while that buffer is in use.
static bool mayBeOverwritten(ToBufferOp op) {
  SetVector<Value> tensors;
  tensors.insert(op.getTensor());
  for (size_t next = 0; next < tensors.size(); ++next) {
    Value tensor = tensors[next];
    if (Operation *producer = tensor.getDefiningOp())
      for (OpOperand &use : producer->getOpOperands())
        if (mayLendBuffer(use))
          tensors.insert(use.get());
    for (OpOperand &use : make_filter_range(tensor.getUses(), mayLendBuffer)) {
      Operation *user = use.getOwner(),
                *place = op->getBlock()->findAncestorOpInBlock(*user);
      // The others only give a view, which a later op may update.
      bool updates = isa<DestinationStyleOpInterface, CallOpInterface>(user) ||
                     user->getNumRegions() > 0;
      if (updates && place && op->isBeforeInBlock(place) &&
          isUsedFrom(op, user))
        return true;
      tensors.insert_range(user->getResults());
    }
  }
  return false;
}

/// `tensor`, and the tensors from which it may have got its buffer.
static SetVector<Value> lendersOf(Value tensor) {
  SetVector<Value> lenders;
  lenders.insert(tensor);
  for (size_t next = 0; next < lenders.size(); ++next)
    if (Operation *producer = lenders[next].getDefiningOp())
      for (OpOperand &use : producer->getOpOperands())
        if (mayLendBuffer(use))
          lenders.insert(use.get());
  return lenders;
}

/// Whether a write to the result of `op` may show through something else.
static bool mayShowElsewhere(ToBufferOp op, Operation *writer) {
  return llvm::any_of(lendersOf(op.getTensor()), [&](Value lender) {
    if (auto argument = dyn_cast<BlockArgument>(lender)) {
      // Nothing looks at the tensors that an entry function was given.
      auto function =
          dyn_cast<FunctionOpInterface>(argument.getOwner()->getParentOp());
      if (!function || !argument.getOwner()->isEntryBlock() ||
          !SymbolTable::symbolKnownUseEmpty(function, function->getParentOp()))
        return true;
    } else if (Operation *producer = lender.getDefiningOp();
               producer->hasTrait<OpTrait::ConstantLike>() ||
               isa<CallOpInterface, RegionBranchOpInterface>(producer)) {
      return true;
    }
    return isUsedFrom(lender, writer) ||
           llvm::any_of(lender.getUsers(), [&](Operation *user) {
             return user != op && isa<ToBufferOp>(user) &&
                    isUsedFrom(user->getResult(0), writer);
           });
  });
}

/// Leaves open what the buffers hold that the tensor of `op` was made from.
static void openSources(Interpreter &in, ArrayRef<MemRef> sources) {
  for (const MemRef &view : sources) {
    if (!view.buffer->alive)
      continue;
    in.tolerate("buffer-of-tensor");
    for (Scalar &cell : view.buffer->cells)
      cell = cell.isPoison() ? Scalar::fromBits(0, view.buffer->type).opened()
                             : cell.opened();
  }
}

/// `value` may live in `lender`, and so may see a later write to that.
static void watchLender(Interpreter &in, const MemRef &lender, Value value) {
  lender.buffer->watchers.emplace_back(
      [&in, value](Operation *writer, int64_t) {
        // Bufferization itself orders the updates of a writable tensor.
        if (isa<ToTensorOp>(writer) || !isUsedFrom(value, writer))
          return success();
        return in.undecided(writer, "buffer-of-live-tensor",
                            "changes a buffer that a tensor may live in");
      });
}

/// The buffer may be the tensor's own, or a copy.
static LogicalResult toBuffer(Interpreter &in, ToBufferOp op) {
  if (mayBeOverwritten(op))
    return in.undecided(op, "tensor-updated-in-place",
                        "its tensor may be updated in place while the "
                        "buffer is in use");
  FailureOr<MemRef> view =
      newBuffer(in, op, in.tensor(op.getTensor()), Storage::Global);
  if (failed(view))
    return failure();
  SmallVector<MemRef, 1> sources;
  for (Value lender : lendersOf(op.getTensor()))
    if (auto source = lender.getDefiningOp<ToTensorOp>())
      sources.push_back(in.memRef(source.getBuffer()));
  for (const MemRef &source : sources)
    watchLender(in, source, op);
  view->buffer->watchers.emplace_back(
      [&in, op, sources, lastWriter = static_cast<Operation *>(nullptr)](
          Operation *writer, int64_t) mutable {
        if (std::exchange(lastWriter, writer) == writer)
          return success();
        if (op.getReadOnly())
          return in.undefined(writer,
                              "writes to the read_only buffer of a tensor");
        if (mayShowElsewhere(op, writer))
          return in.undecided(writer, "buffer-of-live-tensor",
                              "changes a buffer that a tensor may live in");
        openSources(in, sources);
        return success();
      });
  return setResult(in, op, view);
}

/// Whether the function around `op` returns what may live in its buffer.
static bool isReturned(ToTensorOp op) {
  SetVector<Value> values;
  values.insert(op);
  for (size_t next = 0; next < values.size(); ++next)
    for (OpOperand &use : values[next].getUses()) {
      Operation *user = use.getOwner();
      if (user->hasTrait<OpTrait::IsTerminator>())
        user = user->getParentOp();
      else if (isa<TensorType>(use.get().getType()) && !isa<ToBufferOp>(user) &&
               !mayLendBuffer(use))
        continue;
      if (isa<FunctionOpInterface>(user))
        return true;
      for (Value result : user->getResults())
        if (isa<TensorType, BaseMemRefType>(result.getType()))
          values.insert(result);
    }
  return false;
}

/// Whether `buffer` ends with a function that could hand on a tensor in it.
static bool isOnStackOfReturningFunction(const Buffer &buffer) {
  if (buffer.storage != Storage::Stack)
    return false;
  auto owner = buffer.origin->getParentOfType<FunctionOpInterface>();
  return owner && llvm::any_of(owner.getResultTypes(),
                               llvm::IsaPred<TensorType, BaseMemRefType>);
}

/// The tensor may live in the buffer. So it may see a later write, and if it is
/// `writable`, the ops that update it may change the buffer.
static LogicalResult toTensor(Interpreter &in, ToTensorOp op) {
  MemRef view = in.memRef(op.getBuffer());
  if (isOnStackOfReturningFunction(*view.buffer) && isReturned(op))
    return in.undecided(op, "buffer-of-live-tensor",
                        "a result may live in a buffer on the stack");
  FailureOr<Tensor> contents = in.memory().read(op, view);
  if (failed(contents))
    return failure();
  if (op.getWritable() && !llvm::all_of(op->getUsers(), onlyReads)) {
    in.tolerate("buffer-of-tensor");
    Tensor unknown = *contents;
    for (Scalar &element : unknown.elements)
      element = element.opened();
    if (failed(in.memory().write(op, view, unknown)))
      return failure();
  }
  watchLender(in, view, op);
  return setResult(in, op, contents);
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

//===----------------------------------------------------------------------===//
// Editing
//===----------------------------------------------------------------------===//

static Value writeCopy(OpBuilder &builder, Value tensor) {
  return AllocTensorOp::create(builder, tensor.getLoc(),
                               cast<RankedTensorType>(tensor.getType()),
                               ValueRange(), tensor);
}

void addBufferizationOps(Registry &registry) {
  registry.define<DeallocTensorOp>(deallocTensor);
  registry.define<AllocTensorOp>(allocTensor);
  registry.define<CloneOp>(cloneBuffer);
  registry.define<DeallocOp>(dealloc);
  registry.define<MaterializeInDestinationOp>(materialize);
  registry.define<ToBufferOp>(toBuffer);
  registry.define<ToTensorOp>(toTensor);

  registry.add(CopyWriter{writeCopy});
}

} // namespace passfuzz::dialects::bufferization
