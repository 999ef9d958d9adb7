//===- SymbolCache.c - Remembering what dladdr says -----------------------===//

#define _GNU_SOURCE
#include "SymbolCache.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>

enum { Slots = 16381 };

/// A slot is filled once, and its address last, so that a fork may die at any
/// time.
struct Slot {
  atomic_flag isTaken;
  _Atomic(const void *) address;
  Dl_info info;
};

static struct Slot *slots;
static struct link_map *lastLibrary;

void startSymbolCache(void) {
  void *memory = mmap(NULL, Slots * sizeof(*slots), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  slots = memory == MAP_FAILED ? NULL : memory;
  for (lastLibrary = _r_debug.r_map; lastLibrary->l_next;)
    lastLibrary = lastLibrary->l_next;
}

/// An answer points into its library, which must be the same in each fork.
static int wasLoadedAtStart(const struct link_map *library) {
  while (library && library != lastLibrary)
    library = library->l_next;
  return library != NULL;
}

int dladdr(const void *address, Dl_info *info) {
  struct Slot *slot = slots ? slots + (uintptr_t)address % Slots : NULL;
  if (slot && address && slot->address == address) {
    *info = slot->info;
    return 1;
  }
  struct link_map *library;
  int isFound = dladdr1(address, info, (void **)&library, RTLD_DL_LINKMAP);
  if (isFound && slot && wasLoadedAtStart(library) &&
      !atomic_flag_test_and_set(&slot->isTaken)) {
    slot->info = *info;
    slot->address = address;
  }
  return isFound;
}
