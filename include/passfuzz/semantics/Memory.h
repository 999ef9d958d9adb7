//===- Memory.h - Buffers, their lifetimes and their races ------*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_MEMORY_H
#define PASSFUZZ_SEMANTICS_MEMORY_H

#include "passfuzz/semantics/Reference.h"

namespace passfuzz {

class Interpreter;

enum class Storage : uint8_t { Heap, Stack, Global, Constant, Argument };

struct Buffer {
  std::vector<Scalar> cells;
  Storage storage;
  bool alive = true;
  /// Unique within a run.
  uint32_t id;
  /// The type of the cells. A view may have another.
  ScalarType type;
  /// The op that allocated it.
  Operation *origin;
  /// The bytes to which its start is known to be aligned.
  int64_t alignment = 1;
  /// Each is told before an op writes a cell or, with -1, frees the buffer, and
  /// may report a fault. They are for ops that leave open whether the buffer is
  /// shared with another value.
  std::vector<std::function<LogicalResult(Operation *, int64_t cell)>> watchers;
};

/// Every access to memory goes through here, so that none escapes the checks on
/// bounds, lifetime and races. A failure has been reported to the interpreter.
class Memory {
public:
  explicit Memory(Interpreter &interpreter) : interpreter(interpreter) {}

  /// A row-major buffer of unwritten cells. A `Stack` one dies with the
  /// innermost `StackFrame`.
  FailureOr<MemRef> allocate(Operation *op, ScalarType type,
                             ArrayRef<int64_t> shape, Storage storage);
  /// The same with the static strides and offset of `type`'s layout.
  FailureOr<MemRef> allocate(Operation *op, MemRefType type,
                             ArrayRef<int64_t> shape, Storage storage);
  /// A row-major buffer that holds `contents`.
  FailureOr<MemRef> allocate(Operation *op, const Tensor &contents,
                             Storage storage);
  LogicalResult free(Operation *op, const MemRef &view);

  /// Checks each subscript against its own dimension. An unwritten cell loads
  /// as poison.
  FailureOr<Scalar> load(Operation *op, const MemRef &view,
                         ArrayRef<int64_t> index);
  LogicalResult store(Operation *op, const MemRef &view,
                      ArrayRef<int64_t> index, const Scalar &value);

  /// Loads or stores a whole view. The shapes must be equal.
  FailureOr<Tensor> read(Operation *op, const MemRef &view);
  LogicalResult write(Operation *op, const MemRef &view,
                      const Tensor &contents);

  /// The offset of an element in its buffer, in the elements of `view`.
  static int64_t offsetOf(const MemRef &view, ArrayRef<int64_t> index);
  /// The bytes that an element takes in memory.
  static int64_t sizeOf(ScalarType type);

  /// Succeeds if the element at `index` is known to be aligned to `bytes`. What
  /// an allocator gives beyond its promise does not count.
  LogicalResult checkAlignment(Operation *op, const MemRef &view,
                               ArrayRef<int64_t> index,
                               std::optional<uint64_t> bytes);

  /// The op that allocated the first live heap buffer that is not among `kept`.
  Operation *findLeak(ArrayRef<Datum> kept) const;

  /// While one lives, it owns the new `Stack` buffers.
  class StackFrame {
  public:
    explicit StackFrame(Memory &memory)
        : memory(memory), base(memory.stack.size()) {}
    ~StackFrame();

  private:
    Memory &memory;
    size_t base;
  };

  /// While one lives, two of its iterations that touch one cell, with at least
  /// one write, are a race. Loops nest.
  class ParallelLoop {
  public:
    ParallelLoop(Memory &memory, Operation *loop) : memory(memory), loop(loop) {
      memory.parallelLoops.push_back(this);
    }
    ~ParallelLoop() { memory.parallelLoops.pop_back(); }
    /// Call before each iteration.
    void nextIteration() { ++iteration; }

  private:
    friend Memory;
    /// The first iteration that touched a cell, and the one that wrote it.
    struct Access {
      int64_t first, writer = 0;
    };
    Memory &memory;
    Operation *loop;
    int64_t iteration = 0;
    DenseMap<std::pair<uint32_t, int64_t>, Access> accesses;
  };

private:
  /// `offsetOf`, if the buffer is alive and the element is inside the view.
  FailureOr<int64_t> locate(Operation *op, const MemRef &view,
                            ArrayRef<int64_t> index);
  FailureOr<Scalar *> access(Operation *op, Buffer &buffer, uint64_t cell,
                             ArrayRef<int64_t> index, bool writes);

  Interpreter &interpreter;
  uint32_t buffers = 0;
  SmallVector<std::shared_ptr<Buffer>> stack, heap;
  SmallVector<ParallelLoop *> parallelLoops;
};

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_MEMORY_H
