//===- Thread.h - A part of a run that can wait for others ------*- C++ -*-===//

#ifndef PASSFUZZ_SEMANTICS_THREAD_H
#define PASSFUZZ_SEMANTICS_THREAD_H

#include "passfuzz/semantics/Interpreter.h"

namespace passfuzz {

/// A thread of the interpreted program. It starts with a copy of the values at
/// hand, and shares memory with the rest of the run. One thread runs at a time,
/// until it suspends itself, so a run stays repeatable.
class Thread {
public:
  Thread(Interpreter &in, std::function<LogicalResult()> body);
  /// If the thread is suspended, its `suspend` fails, and the body must return.
  ~Thread();

  /// Runs the body until it suspends itself or ends. Fails if the body does.
  LogicalResult resume();
  /// For the body: goes back to the caller of `resume`.
  LogicalResult suspend();
  bool hasEnded() const;

private:
  struct State;
  /// Swaps what the interpreter holds of the running thread with `state`.
  void swapState();

  Interpreter &in;
  std::unique_ptr<State> state;
};

} // namespace passfuzz

#endif // PASSFUZZ_SEMANTICS_THREAD_H
