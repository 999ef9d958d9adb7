//===- Protocol.h - Between passfuzz and its fork server --------*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_PLATFORM_PROTOCOL_H
#define PASSFUZZ_SUPPORT_PLATFORM_PROTOCOL_H

// Preload.c includes this too, so it is C.
//
// The tool is started with `@PASSFUZZ_FLAGS_FILE` among its arguments. LLVM
// opens that file once the tool has registered its dialects and passes, and
// before it has read any option. There the server takes over: it sends its
// process id, and then answers each byte with the wait status of a fork that
// goes on as the tool would. A fork that can be restored to its start serves
// the next request too.

#include <stdint.h>

#define PASSFUZZ_SOCKET_FD 200
#define PASSFUZZ_FLAGS_FD 201
#define PASSFUZZ_STATE_FD 202
#define PASSFUZZ_RESULT_FD 203
#define PASSFUZZ_FLAGS_FILE "/proc/self/fd/201"
#define PASSFUZZ_RESULT_FILE "/proc/self/fd/203"

#define PASSFUZZ_MOST_RANGES 64
#define PASSFUZZ_MOST_ADDRESSES (1 << 20)

struct AddressRange {
  uint64_t start, size;
};

/// Both sides map this. Addresses are the tool's.
struct ForkServerState {
  /// The fork that is in a run, or 0.
  int32_t child;
  /// A request has yet to be answered. It stays set if the asker has died.
  int32_t isAsked;
  /// Set before the first run: the code that may get breakpoints, and
  /// SanitizerCoverage's counters.
  uint32_t codeCount, countersCount;
  struct AddressRange code[PASSFUZZ_MOST_RANGES],
      counters[PASSFUZZ_MOST_RANGES];
  /// The breakpoints to set before the next run. Each fires once.
  uint32_t wantedCount;
  uint64_t wanted[PASSFUZZ_MOST_ADDRESSES];
  /// The breakpoints and the counters that the last run reached.
  uint32_t reachedCount;
  uint64_t reached[PASSFUZZ_MOST_ADDRESSES];
};

#endif // PASSFUZZ_SUPPORT_PLATFORM_PROTOCOL_H
