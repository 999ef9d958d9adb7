//===- Preload.c - The fork server, inside an outside tool ----------------===//

// See Protocol.h. A preloaded library has no other place for its state than
// globals.

#define _GNU_SOURCE
#include "Protocol.h"
#include "Snapshot.h"
#include "SymbolCache.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

enum { Breakpoint = 0xCC };

static struct ForkServerState *state;
/// For each byte of each range of code: what a breakpoint replaced, or 0.
static uint8_t *originals[PASSFUZZ_MOST_RANGES];
static struct sigaction toolsTrapHandler;
static int keepsTraps;
static char **arguments;

__attribute__((constructor)) static void keepArguments(int count, char **all) {
  arguments = all;
}

static void report(uint64_t address) {
  if (state->reachedCount < PASSFUZZ_MOST_ADDRESSES)
    state->reached[state->reachedCount++] = address;
}

static uint8_t *originalOf(uint64_t address) {
  for (uint32_t i = 0; i < state->codeCount; ++i)
    if (originals[i] && address - state->code[i].start < state->code[i].size)
      return originals[i] + (address - state->code[i].start);
  return NULL;
}

static int removeBreakpoint(uint64_t address) {
  uint8_t *original = originalOf(address);
  if (!original || !*original)
    return 0;
  *(uint8_t *)address = *original;
  return 1;
}

/// LLVM installs its handlers of a crash after the fork, and SIGTRAP is among
/// them.
int sigaction(int number, const struct sigaction *action,
              struct sigaction *old) {
  if (number != SIGTRAP || !keepsTraps) {
    __typeof__(sigaction) *next = dlsym(RTLD_NEXT, "sigaction");
    return next(number, action, old);
  }
  if (old)
    *old = toolsTrapHandler;
  if (action)
    toolsTrapHandler = *action;
  return 0;
}

static void onTrap(int number, siginfo_t *info, void *context) {
#ifdef __x86_64__
  greg_t *next = &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
  if (removeBreakpoint(*next - 1))
    return report(--*next);
#endif
  keepsTraps = 0;
  sigaction(SIGTRAP, &toolsTrapHandler, NULL);
  raise(SIGTRAP);
}

/// A breakpoint that one fork sets or removes then holds for all later ones.
static int shareCode(struct AddressRange code) {
  uint64_t page = getpagesize(), slack = code.start % page,
           size = (slack + code.size + page - 1) & -page;
  void *start = (void *)(code.start - slack),
       *copy = mmap(NULL, size, PROT_READ | PROT_WRITE | PROT_EXEC,
                    MAP_SHARED | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  return copy != MAP_FAILED &&
         mremap(memcpy(copy, start, size), size, size,
                MREMAP_MAYMOVE | MREMAP_FIXED, start) != MAP_FAILED;
}

static void prepareCoverage(void) {
  for (uint32_t i = 0; i < state->countersCount; ++i)
    memset((void *)state->counters[i].start, 0, state->counters[i].size);
  for (uint32_t i = 0; i < state->codeCount; ++i) {
    struct AddressRange code = state->code[i];
    void *copy = mmap(NULL, code.size, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (copy != MAP_FAILED && shareCode(code))
      originals[i] = copy;
  }
  struct sigaction action = {.sa_sigaction = onTrap,
                             .sa_flags = SA_SIGINFO | SA_NODEFER};
  keepsTraps =
      state->codeCount && sigaction(SIGTRAP, &action, &toolsTrapHandler) == 0;
}

static void setBreakpoints(void) {
  for (uint32_t i = 0; i < state->wantedCount; ++i) {
    uint8_t *code = (uint8_t *)state->wanted[i],
            *original = originalOf(state->wanted[i]);
    if (original && !*original && *code && *code != Breakpoint) {
      *original = *code;
      *code = Breakpoint;
    }
  }
  state->reachedCount = state->wantedCount = 0;
}

static int answer(int32_t number) {
  state->child = 0;
  return write(PASSFUZZ_SOCKET_FD, &number, sizeof(number)) > 0;
}

/// Leaves out the destructors of globals, which take longer than most passes.
static void finishRun(int status, void *unused) {
  // The tool may have forks of its own.
  if (state->child != getpid())
    return;
  fflush(NULL);
  for (uint32_t i = 0; i < state->countersCount; ++i) {
    const uint8_t *counters = (const uint8_t *)state->counters[i].start;
    for (uint64_t edge = 0; edge < state->counters[i].size; ++edge)
      if (counters[edge])
        report((uint64_t)(counters + edge));
  }
  answer(W_EXITCODE(status & 0xFF, 0));
  restoreSnapshot();
  _exit(0);
}

/// Each run then finds its plugins in memory, and their code can be watched.
static void loadPlugins(void) {
  for (char **word = arguments; word && *word; ++word) {
    const char *flag = strstr(*word, "-plugin");
    if (!flag || !strstr(*word, "-load-") || **word != '-')
      continue;
    flag += strlen("-plugin");
    const char *path = *flag == '=' ? flag + 1 : word[1];
    if (path)
      dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
  }
}

static int awaitRequest(int flags) {
  char request;
  return TEMP_FAILURE_RETRY(recv(PASSFUZZ_SOCKET_FD, &request, 1, flags)) > 0;
}

/// In a fork. It returns once for each request that the fork serves.
static void beginRuns(void) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  on_exit(finishRun, NULL);
  takeSnapshot();
  if (!awaitRequest(0))
    _exit(0);
  state->child = getpid();
  setBreakpoints();
}

/// Returns only in forks.
static void serve(void) {
  state = mmap(NULL, sizeof(*state), PROT_READ | PROT_WRITE, MAP_SHARED,
               PASSFUZZ_STATE_FD, 0);
  if (state == MAP_FAILED)
    _exit(1);
  unsetenv("LD_PRELOAD");
  fcntl(PASSFUZZ_SOCKET_FD, F_SETFD, FD_CLOEXEC);
  loadPlugins();
  startSymbolCache();
  if (answer(getpid()) && awaitRequest(MSG_PEEK))
    prepareCoverage();
  while (awaitRequest(MSG_PEEK)) {
    pid_t child = fork();
    if (child == 0)
      return beginRuns();
    int status;
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
      break;
    // A fork that dies between runs may have taken a request with it.
    if (state->child ? !answer(status) : status != 0)
      break;
  }
  _exit(0);
}

#define INTERCEPT(NAME)                                                        \
  int NAME(const char *path, int flags, ...) {                                 \
    va_list rest;                                                              \
    va_start(rest, flags);                                                     \
    mode_t mode = va_arg(rest, mode_t);                                        \
    va_end(rest);                                                              \
    if (!state && strcmp(path, PASSFUZZ_FLAGS_FILE) == 0)                      \
      serve();                                                                 \
    return openat(AT_FDCWD, path, flags, mode);                                \
  }
INTERCEPT(open)
INTERCEPT(open64)
