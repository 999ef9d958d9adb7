//===- StatedJob.h - What a pass is meant to change -------------*- C++ -*-===//

#ifndef PASSFUZZ_STATEDJOB_H
#define PASSFUZZ_STATEDJOB_H

#include "passfuzz/Registry.h"
#include "passfuzz/support/Pipeline.h"

namespace passfuzz {

/// What would be a finding after another pass, and is this one's purpose. Add
/// one to the registry.
struct StatedJob {
  enum Kind : uint16_t {
    /// It erases or renames public functions.
    ErasesFunctions = 1 << 0,
    /// It changes the arguments or results of public functions.
    ChangesSignatures = 1 << 1,
    /// It leaves an `unrealized_conversion_cast` for passes that passfuzz's own
    /// lowering lacks.
    LeavesCasts = 1 << 2,
    /// It leaves the freeing of buffers to a later pass.
    DropsFrees = 1 << 3,
    /// It takes an `index` to have 32 bits.
    NarrowsIndex = 1 << 4,
    /// It reorders the iterations of loops, whatever opaque ops they hold.
    ReordersIterations = 1 << 5,
    /// Its callers promise that buffer arguments do not alias.
    TakesDistinctBuffers = 1 << 6,
    /// It is known to assume that, and its documentation is silent. Its
    /// findings are reported with a tag.
    IgnoresAliasing = 1 << 7,
    /// It changes what a program computes, so only its failures are judged.
    ChangesMeaning = 1 << 8,
  };
  /// The name of a pass, an option or an op of a schedule. A `*` at its start
  /// or its end stands for any text.
  StringRef name;
  unsigned kinds;
};

/// Whether `job` is that of any pass of `pipeline`.
bool hasJob(const Registry &registry, ArrayRef<PassCall> pipeline,
            StatedJob::Kind job);

} // namespace passfuzz

#endif // PASSFUZZ_STATEDJOB_H
