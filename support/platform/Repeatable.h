//===- Repeatable.h - The same addresses in every run -----------*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_PLATFORM_REPEATABLE_H
#define PASSFUZZ_SUPPORT_PLATFORM_REPEATABLE_H

/// MLIR's hash tables are keyed by pointers, and their probing is inlined into
/// passes, so the edges of a case depend on addresses. A campaign repeats only
/// if its addresses do.
namespace passfuzz {

/// Starts this program again without address space randomization, unless that
/// is off already or cannot be turned off. Programs that it runs are randomized
/// as usual. Call it before anything that must not happen twice.
void restartAtFixedAddresses();

/// Makes the addresses that `malloc` gives from now on independent of what this
/// process has allocated and freed so far, by leaking its free memory.
void startFreshHeap();

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_PLATFORM_REPEATABLE_H
