//===- Memory.h - Buffers, their lifetimes and their races ------*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_MEMORY_H
#define PASSFUZZ_SEMANTICS_MEMORY_H

#include "passfuzz/semantics/Reference.h"

namespace passfuzz {

class Bytes;
class Interpreter;

enum class Storage : uint8_t { Heap, Stack, Global, Constant, Argument };

struct Buffer {
  std::vector<Scalar> cells;
  /// Once a pointer leads to the buffer, this holds its contents in place of
  /// `cells`: see Bytes.h.
  std::shared_ptr<Bytes> bytes;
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

  /// Tells those who watch for writes and races of an access to a cell.
  /// `index` is for messages.
  LogicalResult touch(Operation *op, Buffer &buffer, uint64_t cell,
                      ArrayRef<int64_t> index, bool writes);

  /// The number of live `Stack` buffers, and a way back to an earlier number.
  size_t stackHeight() const { return stack.size(); }
  void unwindStack(size_t height);

  /// The op that allocated the first live heap buffer that is not among `kept`.
  Operation *findLeak(ArrayRef<Datum> kept) const;
  /// Every heap buffer of the run so far, freed or not.
  ArrayRef<std::shared_ptr<Buffer>> heapBuffers() const { return heap; }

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

  /// How a cell is accessed, as far as a race depends on it.
  struct Use {
    bool writes;
    /// 0 for a plain access. Atomic ones of one kind give the same in any
    /// order, unless that is `Atomic::inOrder`.
    uint8_t atomic = 0;

    bool operator==(const Use &) const = default;
    /// The fault if two threads make these accesses in no fixed order.
    std::optional<Fault::Kind> conflictWith(Use other) const;
  };

  /// While one lives, accesses are atomic.
  class Atomic {
  public:
    /// The kind of an update that commutes with no other.
    static constexpr uint8_t inOrder = 255;
    Atomic(Memory &memory, uint8_t kind)
        : memory(memory), outer(std::exchange(memory.atomic, kind)) {}
    ~Atomic() { memory.atomic = outer; }

  private:
    Memory &memory;
    uint8_t outer;
  };

  /// While one lives, two of its iterations that touch one cell, with at least
  /// one write, are a race. Loops nest.
  class ParallelLoop {
  public:
    /// Messages call its iterations `noun`.
    ParallelLoop(Memory &memory, Operation *loop, StringRef noun = "iterations")
        : memory(memory), loop(loop), noun(noun) {
      memory.parallelLoops.push_back(this);
    }
    ~ParallelLoop() { memory.parallelLoops.pop_back(); }
    /// Call before each iteration.
    void nextIteration() { ++iteration; }
    /// For iterations that take turns. They count from 0.
    void switchTo(int64_t number) { iteration = number; }
    /// No access before this races with one after it.
    void barrier() { accesses.clear(); }

  private:
    friend Memory;
    /// Two iterations that used a cell in one way, or the same one twice.
    struct Users {
      Use use;
      int32_t first, other;
    };
    LogicalResult note(Operation *op, const Buffer &buffer, int64_t cell,
                       ArrayRef<int64_t> index, Use use);

    Memory &memory;
    Operation *loop;
    StringRef noun;
    int32_t iteration = -1;
    DenseMap<std::pair<uint32_t, int64_t>, SmallVector<Users, 2>> accesses;
  };

  /// For threads that are no loop's iterations. Each is told before an op
  /// accesses a cell or, with -1, frees a buffer, and may report a race.
  std::vector<std::function<LogicalResult(Operation *, const Buffer &,
                                          int64_t cell, Use)>>
      raceDetectors;

  /// Whether another thread may be running now.
  bool isShared() const {
    return !parallelLoops.empty() || !raceDetectors.empty();
  }

private:
  friend class Thread;

  /// `offsetOf`, if the buffer is alive and the element is inside the view.
  FailureOr<int64_t> locate(Operation *op, const MemRef &view,
                            ArrayRef<int64_t> index);
  FailureOr<Scalar *> access(Operation *op, Buffer &buffer, uint64_t cell,
                             ArrayRef<int64_t> index, bool writes);

  Interpreter &interpreter;
  uint32_t buffers = 0;
  uint8_t atomic = 0;
  SmallVector<std::shared_ptr<Buffer>> stack, heap;
  SmallVector<ParallelLoop *> parallelLoops;
};

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_MEMORY_H
