//===- Workgroup.h - The threads of one block -------------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_GPU_WORKGROUP_H
#define PASSFUZZ_DIALECTS_GPU_WORKGROUP_H

#include "dialects/gpu/Families.h"
#include "passfuzz/semantics/Thread.h"

namespace passfuzz::dialects::gpu {

/// Along x, y and z.
using Triple = std::array<int64_t, 3>;

/// The point of `sizes` with this number. x runs fastest.
inline Triple pointOf(int64_t number, const Triple &sizes) {
  return {number % sizes[0], number / sizes[0] % sizes[1],
          number / sizes[0] / sizes[1]};
}

/// A thread's part in an op that several threads run together.
struct Arrival {
  Data operands, results;
};

/// An op that several threads run together.
struct Collective {
  /// All threads of the block take part, or else some of a subgroup.
  bool isOfBlock;
  /// For a subgroup: how many of its first lanes must take part.
  int64_t width = 0;
  /// It is defined if only some take part, but which do is up to the device.
  bool mayDiverge = false;
  /// Sets the results, by lane or thread. One that takes no part is null. It
  /// runs in the first that does.
  function_ref<LogicalResult(ArrayRef<Arrival *>)> exchange;
};

/// Runs the threads of a block one after the other, each up to its next
/// collective op.
class Workgroup {
public:
  Workgroup(Interpreter &in, Operation *launch, Triple gridSize,
            Triple blockSize, Triple blockId);
  ~Workgroup();

  /// The block that runs `op`. Null after a fault, if there is none.
  static Workgroup *around(Interpreter &in, Operation *op);

  /// Runs `body` in each thread. Without `mayWait`, it must not call `meet`.
  LogicalResult run(function_ref<LogicalResult()> body, bool mayWait);
  /// Waits for the other threads, and sets the results of `op`.
  LogicalResult meet(Operation *op, const Collective &collective);
  /// No access before this races with one after it.
  void orderMemory() { races.barrier(); }

  int64_t size() const { return elementCount(blockSize); }
  /// Of the running thread.
  int64_t linearId() const { return current; }
  Triple threadId() const { return pointOf(current, blockSize); }

  const Triple gridSize, blockSize, blockId;
  std::optional<MemRef> dynamicSharedMemory;

private:
  struct Member {
    std::unique_ptr<Thread> thread;
    /// Where it waits; null if it does not.
    Operation *op = nullptr;
    const Collective *collective = nullptr;
    Arrival arrival;
  };
  LogicalResult resume(int64_t number);
  /// Lets some waiting threads go on.
  LogicalResult release();
  /// Runs the op at which `leader` waits, if all that it needs of the members
  /// `first..end` do so too. Gives whether they do.
  FailureOr<bool> tryExchange(int64_t leader, int64_t first, int64_t end);

  Interpreter &in;
  Memory::ParallelLoop races;
  int64_t current = 0;
  /// For the leader of an exchange.
  SmallVector<Arrival *> arrivals;
  /// Last, so that threads are cancelled while all else lives.
  std::vector<Member> members;
};

} // namespace passfuzz::dialects::gpu

#endif // PASSFUZZ_DIALECTS_GPU_WORKGROUP_H
