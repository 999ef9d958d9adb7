//===- Thread.cpp - A part of a run that can wait for others --------------===//

#include "passfuzz/semantics/Thread.h"

#include "llvm/Support/Memory.h"

#include <ucontext.h>

namespace passfuzz {

/// The calls and regions that may nest in a thread, and ample room for each.
constexpr int mostDepth = 64;
constexpr size_t stackSize = mostDepth * (16 << 10);

struct Thread::State {
  std::function<LogicalResult()> body;
  Interpreter::Frame values, *frame = &values;
  int depth;
  decltype(Memory::stack) allocations;
  decltype(Memory::parallelLoops) parallelLoops;

  llvm::sys::OwningMemoryBlock stack;
  ucontext_t own, caller;
  bool hasStarted = false, isCancelled = false;
  std::optional<LogicalResult> result;

  /// `makecontext` passes only ints.
  static void enter(unsigned high, unsigned low) {
    auto *state = reinterpret_cast<State *>(uintptr_t(high) << 32 | low);
    state->result = state->body();
  }
};

Thread::Thread(Interpreter &in, std::function<LogicalResult()> body)
    : in(in), state(std::make_unique<State>()) {
  state->body = std::move(body);
  state->values = *in.frame;
  state->depth = std::max(in.depth, in.options().limits.depth - mostDepth);
  state->parallelLoops = in.memory().parallelLoops;

  using llvm::sys::Memory;
  std::error_code error;
  state->stack = llvm::sys::OwningMemoryBlock(Memory::allocateMappedMemory(
      stackSize, nullptr, Memory::MF_READ | Memory::MF_WRITE, error));
  if (error)
    llvm::report_bad_alloc_error("cannot allocate a thread's stack");
  getcontext(&state->own);
  state->own.uc_stack = {.ss_sp = state->stack.base(), .ss_size = stackSize};
  state->own.uc_link = &state->caller;
  auto address = reinterpret_cast<uintptr_t>(state.get());
  makecontext(&state->own, reinterpret_cast<void (*)()>(&State::enter), 2,
              unsigned(address >> 32), unsigned(address));
}

Thread::~Thread() {
  state->isCancelled = true;
  if (state->hasStarted && !hasEnded())
    (void)resume();
}

void Thread::swapState() {
  std::swap(in.frame, state->frame);
  std::swap(in.depth, state->depth);
  std::swap(in.memory().stack, state->allocations);
  std::swap(in.memory().parallelLoops, state->parallelLoops);
}

LogicalResult Thread::resume() {
  state->hasStarted = true;
  swapState();
  swapcontext(&state->caller, &state->own);
  swapState();
  return state->result.value_or(success());
}

LogicalResult Thread::suspend() {
  if (!state->isCancelled)
    swapcontext(&state->own, &state->caller);
  return failure(state->isCancelled);
}

bool Thread::hasEnded() const { return state->result.has_value(); }

} // namespace passfuzz
