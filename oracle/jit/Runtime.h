//===- Runtime.h - What compiled programs call and run under ----*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_JIT_RUNTIME_H
#define PASSFUZZ_ORACLE_JIT_RUNTIME_H

#include "passfuzz/semantics/Datum.h"

#include "absl/time/time.h"

namespace passfuzz {

/// Why a compiled program gave no results.
struct Trap {
  enum Kind : uint8_t {
    Signal,
    Timeout,
    Overrun,
    OutOfMemory,
    EndlessOutput,
    BadResult,
    ReadsFreshMemory,
  };
  Kind kind;
  int signal = 0;

  /// "dies of SIGFPE", "does not end".
  std::string describe() const;
};

/// The heap and the printing functions of compiled programs. Both are kept
/// apart from this process's own, so a wild program harms nothing and can be
/// stopped at any instruction.
class Runtime {
public:
  Runtime();
  Runtime(const Runtime &) = delete;
  ~Runtime();

  /// LLVM IR that defines malloc, printF32 and the like in terms of this
  /// object.
  std::string definitions();
  /// Whether a program may call a function of this name that it does not
  /// define.
  static bool provides(StringRef name);

  /// Forgets the last run. Fresh memory will hold `fill` bytes, and a program
  /// that prints more than `maxPrinted` elements is stopped.
  void reset(uint8_t fill, size_t maxPrinted);
  /// Traps if the heap is full.
  void *allocate(size_t size, size_t alignment = 16);

  /// Runs `body`, which must hold no lock and own nothing. Says how it went
  /// wrong, if it did: a signal, the time limit, a write outside an allocation.
  std::optional<Trap> guard(function_ref<void()> body, absl::Duration limit);

  /// What the last run printed, a tensor for each stretch of one type.
  std::vector<Tensor> printed() const;

  /// The bytes of an element of `type` in memory.
  static size_t sizeOf(ScalarType type) {
    return llvm::PowerOf2Ceil(llvm::divideCeil(type.width, 8));
  }

  /// Calls `visit` with the bits of each element of the memref whose descriptor
  /// starts at `words`, in row-major order.
  static void forEachElement(const uint64_t *words, int64_t rank,
                             ScalarType type,
                             function_ref<void(uint64_t)> visit);

private:
  static uint64_t dispatch(Runtime *self, uint64_t function, uint64_t a,
                           uint64_t b);
  void print(ScalarType type, uint64_t bits);
  [[noreturn]] void trap(Trap::Kind why);
  bool fencesAreIntact() const;

  struct Printed {
    ScalarType type;
    uint64_t bits;
  };

  char *heap;
  /// The unmapped bytes on each side of the heap.
  size_t guardSize;
  size_t used = 0;
  /// The offset of the last allocation's fence; each fence leads to the one
  /// before.
  size_t lastFence = 0;
  uint8_t fill = 0;
  std::vector<Printed> output;
  std::optional<Trap::Kind> trapReason;
};

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_JIT_RUNTIME_H
