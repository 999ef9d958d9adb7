//===- Runtime.cpp - What compiled programs call and run under ------------===//

#include "oracle/jit/Runtime.h"

#include "oracle/sandbox/CrashGuard.h"

#include <csignal>
#include <sys/mman.h>
#include <sys/resource.h>

namespace passfuzz {
namespace {

constexpr size_t heapSize = size_t(1) << 30;

/// Follows each allocation, and is checked after each run.
struct Fence {
  static constexpr uint64_t pattern = 0xFD5EC0DEFD5EC0DE;
  uint64_t front[8];
  size_t previous;
  uint64_t back[7];
};

enum class Role : uint8_t {
  Malloc,
  AlignedAlloc,
  Calloc,
  Realloc,
  Exit,
  Nothing,
  PrintScalar,
  PrintNarrowFloat,
  PrintMemRef,
  PrintWrappedMemRef
};

struct Function {
  StringLiteral name;
  Role role;
  ScalarType type;
};

using enum Role;
constexpr ScalarType i8{ScalarType::Integer, 8}, i16{ScalarType::Integer, 16},
    i32{ScalarType::Integer, 32}, i64{ScalarType::Integer, 64},
    f16{ScalarType::F16, 16}, bf16{ScalarType::BF16, 16},
    f32{ScalarType::F32, 32}, f64{ScalarType::F64, 64};

#define PASSFUZZ_PRINT_MEMREF(SUFFIX, TYPE)                                    \
  {"printMemref" SUFFIX, PrintMemRef, TYPE}, {                                 \
    "_mlir_ciface_printMemref" SUFFIX, PrintWrappedMemRef, TYPE                \
  }

// clang-format off
constexpr Function functions[] = {
    {"malloc", Malloc}, {"aligned_alloc", AlignedAlloc}, {"free", Nothing},
    {"calloc", Calloc}, // The optimizer makes it of a malloc and a memset.
    {"realloc", Realloc}, {"exit", Exit},
    // The members of an archive expect these of a linker.
    {"atexit", Nothing}, {"__cxa_atexit", Nothing}, {"__dso_handle", Nothing},
    {"_mlir_memref_to_llvm_alloc", Malloc}, {"_mlir_memref_to_llvm_free", Nothing},
    {"_mlir_memref_to_llvm_aligned_alloc", AlignedAlloc},
    {"puts", Nothing}, {"printString", Nothing}, {"printNewline", Nothing},
    {"printOpen", Nothing}, {"printClose", Nothing}, {"printComma", Nothing},
    {"printI64", PrintScalar, i64}, {"printU64", PrintScalar, i64},
    {"printF16", PrintScalar, f16}, {"printBF16", PrintScalar, bf16},
    {"printF32", PrintScalar, f32}, {"printF64", PrintScalar, f64},
    {"printApFloat", PrintNarrowFloat},
    PASSFUZZ_PRINT_MEMREF("I8", i8), PASSFUZZ_PRINT_MEMREF("I16", i16),
    PASSFUZZ_PRINT_MEMREF("I32", i32), PASSFUZZ_PRINT_MEMREF("I64", i64),
    PASSFUZZ_PRINT_MEMREF("Ind", i64), PASSFUZZ_PRINT_MEMREF("F16", f16),
    PASSFUZZ_PRINT_MEMREF("BF16", bf16), PASSFUZZ_PRINT_MEMREF("F32", f32),
    PASSFUZZ_PRINT_MEMREF("F64", f64),
};
// clang-format on

#undef PASSFUZZ_PRINT_MEMREF

} // namespace

std::string Trap::describe() const {
  switch (kind) {
  case Signal:
    // A program that overruns its stack may overwrite the number too.
    if (const char *name = sigabbrev_np(signal))
      return formatv("dies of SIG{0}", name);
    return "dies";
  case Timeout:
    return "does not end";
  case Overrun:
    return "writes outside its allocations";
  case OutOfMemory:
    return "runs out of memory";
  case EndlessOutput:
    return "prints without end";
  case BadResult:
    return "returns a memref that cannot be read";
  case ReadsFreshMemory:
    return "depends on memory that it never wrote";
  }
  llvm_unreachable("unknown trap");
}

/// The heap lies between stretches of nothing, so that even a subscript that is
/// wrong by billions traps. Under `ulimit -v` they take only a small share,
/// since a process may hold several runtimes.
static size_t chooseGuardSize() {
  rlimit addresses{RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &addresses);
  return llvm::bit_floor(
      std::clamp<size_t>(addresses.rlim_cur / 64, 1 << 20, size_t(32) << 30));
}

Runtime::Runtime() : guardSize(chooseGuardSize()) {
  void *start = mmap(nullptr, heapSize + 2 * guardSize, PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  heap = static_cast<char *>(start) + guardSize;
  if (start == MAP_FAILED ||
      mprotect(heap, heapSize, PROT_READ | PROT_WRITE) != 0)
    llvm::reportFatalUsageError(
        "cannot reserve 1 GiB of addresses for the heap of compiled programs; "
        "raise `ulimit -v` to 8 GiB or more");
}

Runtime::~Runtime() { munmap(heap - guardSize, heapSize + 2 * guardSize); }

bool Runtime::provides(StringRef name) {
  return llvm::any_of(functions, [&](const Function &function) {
    return function.name == name;
  });
}

std::string Runtime::definitions() {
  // Integers and pointers arrive in the same registers, and so do all floats,
  // of which `double` carries every bit.
  std::string text;
  for (auto [number, function] : llvm::enumerate(functions)) {
    bool takesFloat = function.role == PrintScalar && function.type.isFloat() &&
                      function.type.width > 16;
    text += formatv(R"(define i64 @{0}({1} %first, i64 %b) {{
  %a = bitcast {1} %first to i64
  %result = call i64 inttoptr (i64 {2} to ptr)(i64 {3}, i64 {4}, i64 %a, i64 %b)
  ret i64 %result
}
)",
                    function.name, takesFloat ? "double" : "i64",
                    reinterpret_cast<uintptr_t>(&dispatch),
                    reinterpret_cast<uintptr_t>(this), number);
  }
  return text;
}

uint64_t Runtime::dispatch(Runtime *self, uint64_t number, uint64_t a,
                           uint64_t b) {
  const Function &function = functions[number];
  switch (function.role) {
  case Malloc:
    return reinterpret_cast<uintptr_t>(self->allocate(a));
  case AlignedAlloc:
    return reinterpret_cast<uintptr_t>(self->allocate(b, a));
  case Calloc: {
    size_t size = llvm::SaturatingMultiply(a, b);
    return reinterpret_cast<uintptr_t>(
        std::memset(self->allocate(size), 0, size));
  }
  case Realloc: {
    // What follows the old allocation stands in for the fresh bytes.
    void *fresh = self->allocate(b);
    return reinterpret_cast<uintptr_t>(
        a ? std::memmove(fresh, reinterpret_cast<const void *>(a), b) : fresh);
  }
  case Exit:
    std::abort();
  case PrintScalar:
    self->print(function.type, a);
    break;
  case PrintNarrowFloat: {
    auto format = APFloat::Semantics(uint8_t(a));
    uint8_t width = APFloat::getSizeInBits(APFloat::EnumToSemantics(format));
    self->print({ScalarType::Narrow, width, uint8_t(format)}, b);
    break;
  }
  case PrintWrappedMemRef:
    b = reinterpret_cast<const uint64_t *>(a)[1];
    a = reinterpret_cast<const uint64_t *>(a)[0];
    [[fallthrough]];
  case PrintMemRef:
    forEachElement(reinterpret_cast<const uint64_t *>(b), a, function.type,
                   [&](uint64_t bits) { self->print(function.type, bits); });
    break;
  case Nothing:
    break;
  }
  return 0;
}

void Runtime::forEachElement(const uint64_t *words, int64_t rank,
                             ScalarType type,
                             function_ref<void(uint64_t)> visit) {
  // The allocated pointer, the aligned one, the offset, the sizes, the strides.
  const uint64_t *sizes = words + 3, *strides = sizes + rank;
  int64_t count =
      elementCount(ArrayRef(reinterpret_cast<const int64_t *>(sizes), rank));
  for (int64_t element = 0; element < count; ++element) {
    uint64_t cell = words[2], rest = element, bits = 0;
    for (int64_t d = rank; d-- > 0; rest /= sizes[d])
      cell += rest % sizes[d] * strides[d];
    std::memcpy(&bits,
                reinterpret_cast<const void *>(words[1] + cell * sizeOf(type)),
                sizeOf(type));
    visit(bits);
  }
}

void Runtime::trap(Trap::Kind why) {
  trapReason = why;
  std::abort();
}

void Runtime::print(ScalarType type, uint64_t bits) {
  if (output.size() == output.capacity())
    trap(Trap::EndlessOutput);
  output.push_back({type, bits});
}

std::vector<Tensor> Runtime::printed() const {
  std::vector<Tensor> stretches;
  for (auto [type, bits] : output) {
    if (stretches.empty() || stretches.back().type != type)
      stretches.push_back({type, {0}});
    stretches.back().elements.push_back(Scalar::fromBits(bits, type));
    ++stretches.back().shape[0];
  }
  return stretches;
}

void Runtime::reset(uint8_t byte, size_t maxPrinted) {
  constexpr size_t worthReturning = 16 << 20;
  if (used > worthReturning)
    madvise(heap, used, MADV_DONTNEED);
  used = lastFence = 0;
  fill = byte;
  output.clear();
  output.reserve(maxPrinted);
  allocate(0); // Its fence stands before the first real allocation.
}

void *Runtime::allocate(size_t size, size_t alignment) {
  size_t start = llvm::alignTo(used + 1, std::max<size_t>(alignment, 16));
  if (size > heapSize || start + size + sizeof(Fence) > heapSize)
    trap(Trap::OutOfMemory);
  Fence fence{.previous = std::exchange(lastFence, start + size)};
  std::ranges::fill(fence.front, Fence::pattern);
  std::ranges::fill(fence.back, Fence::pattern);
  std::memset(heap + start, fill, size);
  std::memcpy(heap + lastFence, &fence, sizeof(fence));
  used = lastFence + sizeof(fence);
  return heap + start;
}

bool Runtime::fencesAreIntact() const {
  auto isPattern = [](uint64_t word) { return word == Fence::pattern; };
  for (size_t offset = lastFence; offset != 0;) {
    Fence fence;
    std::memcpy(&fence, heap + offset, sizeof(fence));
    if (!llvm::all_of(fence.front, isPattern) ||
        !llvm::all_of(fence.back, isPattern) || fence.previous >= offset)
      return false;
    offset = fence.previous;
  }
  return true;
}

std::optional<Trap> Runtime::guard(function_ref<void()> body,
                                   absl::Duration limit) {
  // SIGTRAP counts as fatal, and compiled programs never raise it.
  sigevent alarm{};
  alarm.sigev_notify = SIGEV_SIGNAL;
  alarm.sigev_signo = SIGTRAP;
  timer_t timer;
  if (timer_create(CLOCK_THREAD_CPUTIME_ID, &alarm, &timer) != 0)
    llvm::report_fatal_error("cannot create a timer", false);
  itimerspec armed{.it_value = absl::ToTimespec(limit)}, disarmed{};

  trapReason.reset();
  int signal = catchFatalSignal(
      [&] {
        timer_settime(timer, 0, &armed, nullptr);
        body();
        timer_settime(timer, 0, &disarmed, nullptr);
      },
      /*recovers=*/[] { return true; });
  timer_delete(timer);

  if (signal == 0)
    return fencesAreIntact() ? std::nullopt
                             : std::optional(Trap{Trap::Overrun});
  if (trapReason)
    return Trap{*trapReason};
  return signal == SIGTRAP ? Trap{Trap::Timeout} : Trap{Trap::Signal, signal};
}

} // namespace passfuzz
