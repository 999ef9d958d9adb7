//===- HeapCheck.cpp - Noticing a corrupt heap early ----------------------===//

#include "support/platform/HeapCheck.h"

#include <cstdlib>

namespace passfuzz {

LLVM_ATTRIBUTE_NOINLINE void checkHeap() {
  // The shape of glibc's cache: a short list for each size, linked through the
  // free blocks themselves.
  constexpr size_t smallest = 24, largest = 1032, step = 16, listLength = 7;
  for (size_t size = smallest; size <= largest; size += step) {
    void *volatile blocks[listLength];
    for (void *volatile &block : blocks)
      block = malloc(size);
    for (void *block : llvm::reverse(blocks))
      free(block);
  }
}

} // namespace passfuzz
