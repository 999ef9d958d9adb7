//===- Tasks.h - Work that runs beside its creator --------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_COMMON_TASKS_H
#define PASSFUZZ_DIALECTS_COMMON_TASKS_H

#include "passfuzz/semantics/Interpreter.h"

namespace passfuzz::dialects::common {

/// A vector clock: for each task, how many of its releases lie in the past.
class Clock {
public:
  uint32_t operator[](size_t task) const {
    return task < times.size() ? times[task] : 0;
  }
  void raise(size_t task, uint32_t time);
  void join(const Clock &other);
  /// Whether all that lies in its past also lies in that of `other`.
  bool precedes(const Clock &other) const;

private:
  SmallVector<uint32_t, 8> times;
};

/// The tasks of a run: get it from `Interpreter::state`. Each runs to its end
/// as soon as it is made, which is one legal order. It is a race if two
/// accesses to a cell, of which one writes, could have come in the other order.
class Tasks {
public:
  Tasks() { clocks.front().raise(0, 1); }

  /// Goes on in a new task, and gives the number of its creator.
  FailureOr<size_t> fork(Interpreter &in, Operation *op);
  /// Goes on in an earlier task.
  void switchTo(size_t task) { current = task; }
  /// Whether the entry function is running, and no task.
  bool isInMain() const { return current == 0; }

  /// Stands for all that the running task has done and waited for so far.
  Clock release();
  /// What the running task does from now on comes after `past`.
  void acquire(const Clock &past) { clocks[current].join(past); }
  /// Adds to `clock` the running task's present, but not what it waited for.
  void stamp(Clock &clock) const {
    clock.raise(current, clocks[current][current]);
  }

private:
  struct Access {
    uint32_t task, time;
    Memory::Use use;
    Operation *op;
  };
  LogicalResult note(Interpreter &in, Operation *op, Memory::Use use,
                     SmallVectorImpl<Access> &history);

  std::vector<Clock> clocks{1};
  size_t current = 0;
  DenseMap<std::pair<uint32_t, int64_t>, SmallVector<Access, 1>> histories;
};

} // namespace passfuzz::dialects::common

#endif // PASSFUZZ_DIALECTS_COMMON_TASKS_H
