//===- Snapshot.c - Taking a process back to an earlier state -------------===//

#define _GNU_SOURCE
#include "Snapshot.h"

#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/single_threaded.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

enum {
  PageSize = 4096,
  MostRanges = 1024,
  /// To compare more takes longer than a fork. A sanitizer has far more.
  MostBytes = 24 << 20,
  /// The heap of most runs fits in this.
  SpareHeap = 1 << 20,
  /// What a run has mapped and left stays until the process ends.
  MostRestores = 1000
};

struct Range {
  char *start, *end;
};

struct Snapshot {
  /// Memory is copied in a context of its own, since it includes the stack.
  ucontext_t start, copier;
  char copiersStack[64 << 10];
  struct sigaction actions[NSIG];
  stack_t signalStack;
  long heapEnd;
  int freeFile, rangeCount;
  struct Range ranges[MostRanges];
  char bytes[MostBytes];
};

static struct Snapshot *snapshot;

static int lowestFreeFile(void) {
  int file = dup(STDERR_FILENO);
  close(file);
  return file;
}

/// The private writable memory. Gives false if there is too much.
static int findRanges(void) {
  FILE *maps = fopen("/proc/self/maps", "re");
  if (!maps)
    return 0;
  size_t size = 0;
  void *start, *end;
  char access[5];
  while (snapshot->rangeCount < MostRanges &&
         fscanf(maps, "%p-%p %4s%*[^\n]", &start, &end, access) == 3)
    if (strcmp(access, "rw-p") == 0) {
      snapshot->ranges[snapshot->rangeCount++] = (struct Range){start, end};
      size += (char *)end - (char *)start;
    }
  fclose(maps);
  return snapshot->rangeCount < MostRanges && size <= MostBytes;
}

static void save(void) {
  for (int number = 1; number < NSIG; ++number)
    sigaction(number, NULL, &snapshot->actions[number]);
  sigaltstack(NULL, &snapshot->signalStack);
  snapshot->heapEnd = syscall(SYS_brk, 0);
  snapshot->freeFile = lowestFreeFile();
  char *saved = snapshot->bytes;
  for (int i = 0; i < snapshot->rangeCount; ++i) {
    struct Range range = snapshot->ranges[i];
    saved = mempcpy(saved, range.start, range.end - range.start);
  }
}

static void restore(void) {
  syscall(SYS_brk, snapshot->heapEnd);
  const char *saved = snapshot->bytes;
  for (int i = 0; i < snapshot->rangeCount; ++i) {
    struct Range range = snapshot->ranges[i];
    size_t size = range.end - range.start;
    // The run may have unmapped it.
    if (msync(range.start, size, MS_ASYNC) != 0)
      mmap(range.start, size, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    // A page that is still shared with the parent would be copied.
    for (char *page = range.start; page < range.end;
         page += PageSize, saved += PageSize)
      if (memcmp(page, saved, PageSize) != 0)
        memcpy(page, saved, PageSize);
  }
  for (int number = 1; number < NSIG; ++number)
    sigaction(number, &snapshot->actions[number], NULL);
  sigaltstack(&snapshot->signalStack, NULL);
}

static void runCopier(void) {
  save();
  for (int count = 0; count < MostRestores; ++count) {
    swapcontext(&snapshot->copier, &snapshot->start);
    restore();
  }
  snapshot = NULL;
}

void takeSnapshot(void) {
  // The heap then need not grow and shrink in each run.
  mallopt(M_MMAP_THRESHOLD, 2 * SpareHeap);
  mallopt(M_TRIM_THRESHOLD, 2 * SpareHeap);
  void *volatile spare = malloc(SpareHeap);
  free(spare);

  // Since it is shared, it is not among the ranges.
  snapshot = mmap(NULL, sizeof(*snapshot), PROT_READ | PROT_WRITE,
                  MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (snapshot == MAP_FAILED || !findRanges()) {
    snapshot = NULL;
    return;
  }
  getcontext(&snapshot->copier);
  snapshot->copier.uc_stack =
      (stack_t){.ss_sp = snapshot->copiersStack,
                .ss_size = sizeof(snapshot->copiersStack)};
  snapshot->copier.uc_link = &snapshot->start;
  makecontext(&snapshot->copier, runCopier, 0);
  swapcontext(&snapshot->start, &snapshot->copier);
}

void restoreSnapshot(void) {
  if (snapshot && __libc_single_threaded &&
      lowestFreeFile() == snapshot->freeFile)
    setcontext(&snapshot->copier);
}
