//===- SymbolCache.h - Remembering what dladdr says ---------------*- C -*-===//

#ifndef PASSFUZZ_SUPPORT_PLATFORM_SYMBOLCACHE_H
#define PASSFUZZ_SUPPORT_PLATFORM_SYMBOLCACHE_H

// As LLVM dies, it calls `dladdr` twice for each frame, and each call reads all
// symbols of a library. That takes as long as twenty runs.

/// From now on, this process and its forks share the answers of `dladdr` about
/// the libraries that are loaded now.
__attribute__((visibility("hidden"))) void startSymbolCache(void);

#endif // PASSFUZZ_SUPPORT_PLATFORM_SYMBOLCACHE_H
