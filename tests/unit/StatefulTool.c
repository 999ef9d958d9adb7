//===- StatefulTool.c - A tool that leaves all it can behind --------------===//

// It prints its process id and what an earlier run could have changed, changes
// all of that, and then does what the first letter of its input says.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int global;

static void onSignal(int number) {}
static void *idle(void *nothing) { return nothing; }

int main(int count, char **words) {
  int *volatile heap = calloc(1, sizeof(int));
  // So large that it is unmapped when it is freed.
  int *volatile mapped = calloc(1 << 20, 1);
  volatile int local = 0;
  close(open(words[count - 1] + 1, O_RDONLY));

  printf("%d %d%d%d%d%d", getpid(), global++, (*heap)++, (*mapped)++, local++,
         signal(SIGSEGV, onSignal) != SIG_DFL);
  free(mapped);
  for (int block = 0; block < 64; ++block)
    heap = calloc(1, 100 << 10);

  pthread_t thread;
  Dl_info symbol;
  switch (getchar()) {
  case 'n':
    if (dladdr(getpid, &symbol) && !dladdr(heap, &(Dl_info){0}))
      fputs(symbol.dli_sname, stderr);
    abort();
  case 'f':
    return open("/dev/null", O_RDONLY) < 0;
  case 't':
    return pthread_create(&thread, NULL, idle, NULL);
  case 'a':
    abort();
  case 's':
    for (;;)
      ++local;
  case 'e':
    return 3;
  }
  return 0;
}
