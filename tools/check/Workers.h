//===- Workers.h - Judging tests on several cores ---------------*- C++ -*-===//

#ifndef PASSFUZZ_TOOLS_CHECK_WORKERS_H
#define PASSFUZZ_TOOLS_CHECK_WORKERS_H

#include "tools/check/TestJudge.h"

namespace passfuzz {

/// Calls `onResults` for each of `tests`, in their order.
void judgeTests(
    ArrayRef<Test> tests, int jobs, Toolchain &toolchain,
    const JudgeOptions &options,
    function_ref<void(const Test &, std::vector<TestResult>)> onResults);

} // namespace passfuzz

#endif // PASSFUZZ_TOOLS_CHECK_WORKERS_H
