//===- Process.h - Child processes and clocks -------------------*- C++ -*-===//

#ifndef PASSFUZZ_SUPPORT_PROCESS_H
#define PASSFUZZ_SUPPORT_PROCESS_H

#include "passfuzz/support/Basics.h"

#include "absl/time/time.h"

#include <sys/mman.h>
#include <sys/types.h>

namespace passfuzz {

/// What an outside program did.
struct Finished {
  /// Its exit status; negative if it could not start, died or ran out of time.
  int status;
  bool timedOut = false;
  std::string output, errors;
};

/// Runs `command`, whose first word is a path or a name on PATH, without a
/// shell. No process that it starts outlives it.
Finished runCommand(ArrayRef<std::string> command, StringRef input,
                    absl::Duration limit);

/// For a process that is about to run an outside program: puts it in a group of
/// its own, which is killed when it ends, however that happens.
void takeChildrenAlong();

/// For want of what no caller can do without, such as a process or a temporary
/// file. The exit status is that of bad input, and never that of a finding.
[[noreturn]] void exitWithError(const Twine &message);

/// A file in memory, for a standard stream of another process.
class MemoryFile {
public:
  MemoryFile();
  MemoryFile(const MemoryFile &) = delete;
  ~MemoryFile();

  /// Above those that a child is given files under.
  int number() const { return file; }
  /// Also rewinds the offset, which a child shares.
  void refill(StringRef contents) const;
  /// Up to the limit on a file's size.
  std::string contents() const;

private:
  int file;
};

/// A fork of this process, with a socket to it. It dies with its parent,
/// however that ends, and when this object goes.
class Child {
public:
  /// `body` runs in the child, which then exits without unwinding.
  explicit Child(function_ref<void(int socket)> body);
  Child(const Child &) = delete;
  ~Child();

  pid_t id() const { return pid; }
  int socket() const { return channel; }

  /// Waits until it has ended, or for `limit`.
  bool endsWithin(absl::Duration limit) const;

  /// Kills the child if it still lives, and gives its status as `waitpid` does.
  int finish();

  absl::Duration cpuTime() const;

private:
  pid_t pid;
  int channel;
  std::optional<int> status;
};

size_t residentBytes(pid_t process);

/// Time on a clock that is never set.
absl::Duration monotonicTime();

/// A zeroed `T` that later forks share with this process.
template <typename T>
class Shared {
  static_assert(std::is_trivially_destructible_v<T>);

public:
  Shared()
      : object(static_cast<T *>(mmap(nullptr, sizeof(T), PROT_READ | PROT_WRITE,
                                     MAP_SHARED | MAP_ANONYMOUS, -1, 0))) {
    if (object == MAP_FAILED)
      llvm::report_bad_alloc_error("cannot map shared memory");
  }
  Shared(const Shared &) = delete;
  ~Shared() { munmap(object, sizeof(T)); }

  T &operator*() const { return *object; }
  T *operator->() const { return object; }

private:
  T *object;
};

} // namespace passfuzz

#endif // PASSFUZZ_SUPPORT_PROCESS_H
