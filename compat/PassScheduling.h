//===- PassScheduling.h - Asking where a pass can run -----------*- C++ -*-===//

#ifndef PASSFUZZ_COMPAT_PASSSCHEDULING_H
#define PASSFUZZ_COMPAT_PASSSCHEDULING_H

#include "passfuzz/support/Basics.h"

#include "mlir/Pass/Pass.h"

namespace passfuzz::compat {

template <typename P>
concept SaysWhereItRuns = requires(const P &pass, RegisteredOperationName op) {
  pass.canScheduleOn(op);
};
static_assert(
    !SaysWhereItRuns<Pass>,
    "Pass::canScheduleOn is public now: call it, and remove this file");

/// Applies to MLIR 19 to 22, where `Pass::canScheduleOn` is protected. Running
/// the pass to find out would put code under test into this process.
inline bool canSchedule(const Pass &pass, RegisteredOperationName op) {
  struct Access : Pass {
    static auto member() {
      return static_cast<bool (Pass::*)(RegisteredOperationName) const>(
          &Access::canScheduleOn);
    }
  };
  return (pass.*Access::member())(op);
}

} // namespace passfuzz::compat

#endif // PASSFUZZ_COMPAT_PASSSCHEDULING_H
