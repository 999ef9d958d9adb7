//===- Repeatable.cpp - The same addresses in every run -------------------===//

#include "support/platform/Repeatable.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/MemoryBuffer.h"

#include <malloc.h>
#include <sys/auxv.h>
#include <sys/personality.h>
#include <unistd.h>

namespace passfuzz {

void restartAtFixedAddresses() {
  int persona = personality(0xFFFFFFFF);
  // The kernel turns randomization back on for a program with privileges.
  if (persona < 0 || getauxval(AT_SECURE))
    return;
  auto line = llvm::MemoryBuffer::getFileAsStream("/proc/self/cmdline");
  if (line && !(persona & ADDR_NO_RANDOMIZE) &&
      personality(persona | ADDR_NO_RANDOMIZE) >= 0) {
    std::vector<char *> words;
    for (const char *word = (*line)->getBufferStart();
         word < (*line)->getBufferEnd(); word += strlen(word) + 1)
      words.push_back(const_cast<char *>(word));
    words.push_back(nullptr);
    execv(llvm::sys::fs::getMainExecutable(nullptr, nullptr).c_str(),
          words.data());
  }
  personality(persona & ~ADDR_NO_RANDOMIZE);
}

void startFreshHeap() {
  // glibc would otherwise adapt these to the sizes that it has seen freed.
  constexpr size_t stretch = 16 << 20;
  mallopt(M_MMAP_THRESHOLD, 2 * stretch);
  mallopt(M_TRIM_THRESHOLD, 4 * stretch);
  auto leak = [](size_t size) {
    void *volatile block = malloc(size);
    return reinterpret_cast<uintptr_t>(block);
  };
  // Blocks come from elsewhere under a sanitizer or another allocator.
  uintptr_t block = leak(1), end = reinterpret_cast<uintptr_t>(sbrk(0));
  if (end - block > uint64_t(4) << 30)
    return;

  // The largest sizes first, and then each that has a list of its own.
  constexpr size_t step = 16, largestListed = 1040;
  for (size_t size = 1 << 20; size >= step;
       size = size > 2 * largestListed ? size / 2 : size - step)
    while (leak(size - step / 2) - 1 < end) {
    }
  // The parent's heap has a size that follows its timing, so the new one starts
  // at a far rounder address. The gap is never touched.
  constexpr size_t alignment = 256 << 20;
  uintptr_t next = leak(1) + 2 * step;
  for (size_t gap = llvm::alignTo(next + 2 * step, alignment) - next;
       gap > 0;) {
    size_t piece = gap < stretch + stretch / 2 ? gap : stretch;
    leak(piece - step / 2);
    gap -= piece;
  }
}

} // namespace passfuzz
