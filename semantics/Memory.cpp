//===- Memory.cpp - Buffers, their lifetimes and their races --------------===//

#include "passfuzz/semantics/Memory.h"

#include "passfuzz/semantics/Bytes.h"
#include "passfuzz/semantics/Interpreter.h"
#include "passfuzz/semantics/Layout.h"
#include "passfuzz/semantics/RepeatedStores.h"

namespace passfuzz {

int64_t Memory::sizeOf(ScalarType type) {
  return llvm::PowerOf2Ceil(llvm::divideCeil(type.width, 8));
}

int64_t Memory::offsetOf(const MemRef &view, ArrayRef<int64_t> index) {
  uint64_t offset = view.offset;
  for (size_t d = 0; d < index.size(); ++d)
    offset += uint64_t(index[d]) * view.strides[d];
  return offset;
}

void Memory::unwindStack(size_t height) {
  while (stack.size() > height)
    stack.pop_back_val()->alive = false;
}

Memory::StackFrame::~StackFrame() { memory.unwindStack(base); }

FailureOr<MemRef> Memory::allocate(Operation *op, ScalarType type,
                                   ArrayRef<int64_t> shape, Storage storage) {
  if (failed(interpreter.chargeElements(op, shape)))
    return failure();
  auto buffer = std::make_shared<Buffer>();
  buffer->cells.assign(elementCount(shape), interpreter.unwritten(op));
  buffer->storage = storage;
  buffer->id = buffers++;
  buffer->type = type;
  buffer->origin = op;
  buffer->alignment = sizeOf(type);
  if (storage == Storage::Heap)
    heap.push_back(buffer);
  if (storage == Storage::Stack)
    stack.push_back(buffer);
  return MemRef{std::move(buffer), type, 0, Dims(shape),
                rowMajorStrides(shape)};
}

FailureOr<MemRef> Memory::allocate(Operation *op, MemRefType type,
                                   ArrayRef<int64_t> shape, Storage storage) {
  if (auto vector = dyn_cast<VectorType>(type.getElementType())) {
    FailureOr<MemRef> view =
        allocate(op, *ScalarType::of(vector), shape, storage);
    // A caller passes a pointer that is aligned for its elements.
    if (succeeded(view) && storage == Storage::Argument && vector.getRank() > 0)
      view->buffer->alignment =
          llvm::PowerOf2Ceil(shape.back() * sizeOf(view->type));
    return view;
  }
  ScalarType element = *ScalarType::orComplex(type);
  if (type.getLayout().isIdentity() ||
      llvm::any_of(shape, [](int64_t size) { return size <= 0; }))
    return allocate(op, element, shape, storage);

  Dims strides;
  int64_t offset;
  // No op can take a view of such a buffer, so any order of its cells will do.
  if (failed(type.getStridesAndOffset(strides, offset))) {
    if (!separatesElements(type.getLayout().getAffineMap(), shape))
      return interpreter.unsupported(
          op, "its layout may give two elements one place");
    return allocate(op, element, shape, storage);
  }
  auto descends = [](int64_t step) {
    return step < 0 && ShapedType::isStatic(step);
  };
  if (descends(offset) || llvm::any_of(strides, descends) ||
      llvm::is_contained(strides, 0))
    return interpreter.unsupported(op, "its layout does not ascend");
  bool isDrawn = storage == Storage::Argument && hasDynamicLayout(type);
  int64_t span = chooseLayout(
      shape, isDrawn ? interpreter.environment().layout : 0, strides, offset);
  if (storage == Storage::Argument && !separatesElements(strides, shape))
    return interpreter.undefined(
        op, "an argument's sizes are too large for its strides");
  FailureOr<MemRef> block = allocate(
      op, element, {std::min<int64_t>(offset, INT32_MAX) + span}, storage);
  if (failed(block))
    return failure();
  return MemRef{block->buffer, element, offset, Dims(shape), strides};
}

FailureOr<MemRef> Memory::allocate(Operation *op, const Tensor &contents,
                                   Storage storage) {
  FailureOr<MemRef> view = allocate(op, contents.type, contents.shape, storage);
  if (succeeded(view))
    view->buffer->cells = contents.elements;
  return view;
}

LogicalResult Memory::free(Operation *op, const MemRef &view) {
  if (view.buffer->storage != Storage::Heap &&
      view.buffer->storage != Storage::Argument)
    return interpreter.fail(Fault::Lifetime, op,
                            "frees memory that is not on the heap");
  if (!std::exchange(view.buffer->alive, false))
    return interpreter.fail(Fault::Lifetime, op, "frees memory twice");
  for (const auto &watcher : view.buffer->watchers)
    if (failed(watcher(op, /*cell=*/-1)))
      return failure();
  for (const auto &detector : raceDetectors)
    if (failed(detector(op, *view.buffer, /*cell=*/-1, {.writes = true})))
      return failure();
  return success();
}

Operation *Memory::findLeak(ArrayRef<Datum> kept) const {
  for (const std::shared_ptr<Buffer> &buffer : heap)
    if (buffer->alive && llvm::none_of(kept, [&](const Datum &datum) {
          return datum.isMemRef() && datum.memRef().buffer == buffer;
        }))
      return buffer->origin;
  return nullptr;
}

FailureOr<int64_t> Memory::locate(Operation *op, const MemRef &view,
                                  ArrayRef<int64_t> index) {
  if (!view.buffer->alive)
    return interpreter.fail(Fault::Lifetime, op,
                            view.buffer->storage == Storage::Stack
                                ? "uses stack memory after its scope has ended"
                                : "uses memory after it was freed");
  if (failed(interpreter.checkBounds(op, index, view.shape)))
    return failure();
  return offsetOf(view, index);
}

LogicalResult Memory::checkAlignment(Operation *op, const MemRef &view,
                                     ArrayRef<int64_t> index,
                                     std::optional<uint64_t> bytes) {
  uint64_t distance =
      view.byteShift + offsetOf(view, index) * sizeOf(view.type);
  uint64_t known = llvm::MinAlign(view.buffer->alignment, distance);
  // A program that has seen the address may have aligned it by itself.
  if (const Bytes *contents = view.buffer->bytes.get();
      contents && contents->address)
    known = llvm::MinAlign(0, *contents->address + distance);
  if (known >= bytes.value_or(1))
    return success();
  return interpreter.undefined(
      op, formatv("states an alignment of {0} bytes where only {1} is known",
                  *bytes, known));
}

std::optional<Fault::Kind> Memory::Use::conflictWith(Use other) const {
  if (!writes && !other.writes)
    return std::nullopt;
  if (!atomic || !other.atomic)
    return Fault::Race;
  if (atomic != other.atomic || atomic == Atomic::inOrder)
    return Fault::Undecided;
  return std::nullopt;
}

LogicalResult Memory::ParallelLoop::note(Operation *op, const Buffer &buffer,
                                         int64_t cell, ArrayRef<int64_t> index,
                                         Use use) {
  SmallVectorImpl<Users> &seen = accesses[{buffer.id, cell}];
  bool isNew = true;
  for (Users &users : seen) {
    int32_t rival = users.first != iteration ? users.first : users.other;
    if (std::optional<Fault::Kind> kind = use.conflictWith(users.use);
        kind && rival != iteration)
      return memory.interpreter.fail(
          *kind, loop,
          formatv("{0} {1} and {2} {3} element {4}, which {5} {6}", noun, rival,
                  iteration,
                  kind == Fault::Race ? "race on"
                                      : "take turns in any order at",
                  dimsToString(index), op->getName(),
                  use.writes ? "writes" : "reads"));
    if (users.use == use) {
      isNew = false;
      if (users.first != iteration)
        users.other = iteration;
    }
  }
  if (isNew)
    seen.push_back({use, iteration, iteration});
  return success();
}

FailureOr<Scalar *> Memory::access(Operation *op, Buffer &buffer, uint64_t cell,
                                   ArrayRef<int64_t> index, bool writes) {
  if (cell >= buffer.cells.size())
    return interpreter.fail(
        Fault::OutOfBounds, op,
        formatv("element {0} of the view is cell {1} of an allocation of {2}",
                dimsToString(index), int64_t(cell), buffer.cells.size()));
  if (failed(touch(op, buffer, cell, index, writes)))
    return failure();
  return &buffer.cells[cell];
}

LogicalResult Memory::touch(Operation *op, Buffer &buffer, uint64_t cell,
                            ArrayRef<int64_t> index, bool writes) {
  if (writes && buffer.storage == Storage::Constant)
    return interpreter.undefined(op, "writes to constant memory");
  if (writes)
    for (const auto &watcher : buffer.watchers)
      if (failed(watcher(op, cell)))
        return failure();

  for (ParallelLoop *loop : parallelLoops)
    if (failed(loop->note(op, buffer, cell, index, {writes, atomic})))
      return failure();
  for (const auto &detector : raceDetectors)
    if (failed(detector(op, buffer, cell, {writes, atomic})))
      return failure();
  return success();
}

/// Whether `view` is made of the bytes of its buffer, as memref.view's result
/// is.
static bool isOverBytes(const MemRef &view) {
  return view.byteShift != 0 || view.type != view.buffer->type;
}

/// Where the element at `offset` of `view` starts among the `Bytes` of its
/// buffer.
static FailureOr<int64_t> touchBytes(Interpreter &in, Operation *op,
                                     const MemRef &view, int64_t offset,
                                     ArrayRef<int64_t> index, bool writes) {
  Buffer &buffer = *view.buffer;
  int64_t size = buffer.bytes->size(), span = Bytes::spanOf(view.type);
  int64_t start = view.byteShift + uint64_t(offset) * Memory::sizeOf(view.type);
  if (start < 0 || start > size - span)
    return in.fail(
        Fault::OutOfBounds, op,
        formatv("element {0} of the view is byte {1} of an allocation of {2}",
                dimsToString(index), start, size));
  int64_t width = Memory::sizeOf(buffer.type);
  for (int64_t cell = start / width; cell * width < start + span; ++cell)
    if (failed(in.memory().touch(op, buffer, cell, index, writes)))
      return failure();
  return start;
}

FailureOr<Scalar> Memory::load(Operation *op, const MemRef &view,
                               ArrayRef<int64_t> index) {
  FailureOr<int64_t> offset = locate(op, view, index);
  if (failed(offset))
    return failure();
  if (const Bytes *contents = view.buffer->bytes.get()) {
    offset = touchBytes(interpreter, op, view, *offset, index, false);
    if (failed(offset))
      return failure();
    return contents->read(interpreter, op, *offset, view.type);
  }
  int64_t count = isOverBytes(view) ? sizeOf(view.type) : 1;
  uint64_t bits = 0;
  bool isOpen = false;
  for (int64_t byte = 0; byte < count; ++byte) {
    FailureOr<Scalar *> cell = access(
        op, *view.buffer, view.byteShift + uint64_t(*offset) * count + byte,
        index, /*writes=*/false);
    if (failed(cell))
      return failure();
    if (!isOverBytes(view) || (*cell)->isPoison())
      return **cell;
    bits |= (*cell)->toBits(ScalarType::integer(8)) << 8 * byte;
    isOpen |= (*cell)->isOpen();
  }
  Scalar value = Scalar::fromBits(bits, view.type);
  return isOpen ? value.opened() : value;
}

/// The byte `number` of `value`. A NaN's are open, since all NaNs are one
/// value.
static Scalar byteOf(const Scalar &value, ScalarType type, int64_t number) {
  if (value.isPoison())
    return value;
  Scalar byte = Scalar::fromBits(value.toBits(type) >> 8 * number,
                                 ScalarType::integer(8));
  return value.isExact() && !value.mayBeNaN() ? byte : byte.opened();
}

static bool holds(const MemRef &view, uint64_t offset, const Scalar &value) {
  auto fields = [](const Scalar &x) {
    return std::tuple(x.asInt(), x.low(), x.high(), x.mayBeNaN(), x.isOpen(),
                      x.isPoison());
  };
  const Buffer &buffer = *view.buffer;
  if (view.type != buffer.type || view.byteShift != 0 ||
      offset >= buffer.cells.size())
    return false;
  const Scalar &cell = buffer.cells[offset];
  return value.isPoison() ? cell.isPoison() : fields(cell) == fields(value);
}

LogicalResult Memory::store(Operation *op, const MemRef &view,
                            ArrayRef<int64_t> index, const Scalar &value) {
  FailureOr<int64_t> offset = locate(op, view, index);
  if (failed(offset))
    return failure();
  if (Bytes *contents = view.buffer->bytes.get()) {
    offset = touchBytes(interpreter, op, view, *offset, index, true);
    if (succeeded(offset))
      contents->write(*offset, view.type, value);
    return offset;
  }
  if (isShared() && interpreter.state<RepeatedStores>().areAllowed &&
      holds(view, *offset, value))
    return success();
  int64_t count = isOverBytes(view) ? sizeOf(view.type) : 1;
  for (int64_t byte = 0; byte < count; ++byte) {
    FailureOr<Scalar *> cell = access(
        op, *view.buffer, view.byteShift + uint64_t(*offset) * count + byte,
        index, /*writes=*/true);
    if (failed(cell))
      return failure();
    **cell = isOverBytes(view) ? byteOf(value, view.type, byte) : value;
  }
  return success();
}

FailureOr<Tensor> Memory::read(Operation *op, const MemRef &view) {
  FailureOr<Tensor> contents =
      interpreter.makeTensor(op, view.type, view.shape);
  if (failed(contents))
    return failure();
  auto next = contents->elements.begin();
  if (failed(forEachIndex(view.shape,
                          [&](ArrayRef<int64_t> index) -> LogicalResult {
                            FailureOr<Scalar> value = load(op, view, index);
                            if (succeeded(value))
                              *next++ = *value;
                            return value;
                          })))
    return failure();
  return contents;
}

LogicalResult Memory::write(Operation *op, const MemRef &view,
                            const Tensor &contents) {
  if (view.shape != contents.shape)
    return interpreter.undefined(op, formatv("writes shape {0} into shape {1}",
                                             dimsToString(contents.shape),
                                             dimsToString(view.shape)));
  if (failed(interpreter.charge(op, contents.size())))
    return failure();
  auto next = contents.elements.begin();
  return forEachIndex(view.shape, [&](ArrayRef<int64_t> index) {
    return store(op, view, index, *next++);
  });
}

} // namespace passfuzz
