//===- Snapshot.h - Taking a process back to an earlier state -----*- C -*-===//

#ifndef PASSFUZZ_SUPPORT_PLATFORM_SNAPSHOT_H
#define PASSFUZZ_SUPPORT_PLATFORM_SNAPSHOT_H

// A new fork spends more time on page faults than on most passes. One that is
// taken back to its start has the same memory, and has had its faults.

#pragma GCC visibility push(hidden)

/// Saves this process's private memory and signal handlers. It returns again
/// after each `restoreSnapshot`.
void takeSnapshot(void);

/// Returns only if it cannot be done: the process was too large to save, or has
/// started a thread, or has other files open than it had.
void restoreSnapshot(void);

#pragma GCC visibility pop

#endif // PASSFUZZ_SUPPORT_PLATFORM_SNAPSHOT_H
