//===- Schedules.h - Bringing schedules and programs together ---*- C++ -*-===//

#ifndef PASSFUZZ_FUZZ_CASES_SCHEDULES_H
#define PASSFUZZ_FUZZ_CASES_SCHEDULES_H

#include "fuzz/cases/Plan.h"

namespace passfuzz {

/// The pass of `pipeline` that takes a schedule, or null.
const PassCall *findScheduled(ArrayRef<PassCall> pipeline);

/// Whether passfuzz writes the schedule of `pipeline`, and may change it.
bool hasOwnSchedule(ArrayRef<PassCall> pipeline);

/// Writes or mends the schedule of `setup` so that it has work on `program`, or
/// mutates it. For a user's schedule it is the program that may gain marks.
/// Gives 0 if the schedule has no work, and 1 if no program would suit it
/// better or there is no schedule.
double fitSchedule(Setup &setup, ModuleOp program, const Target &target,
                   Random &random, bool mutates = false);

/// Whether the stack `frames` ends in a pass, a pattern, a transform op or the
/// verifier of what that op left. These run while a schedule is fitted. A death
/// there is no error of passfuzz, and a finding once they are under test.
bool isInRewrite(ArrayRef<std::string> frames);

/// Reads the file of `--schedule`, and gives it to the pass of `pipeline` that
/// takes one. Without a pipeline, that pass is all.
absl::Status useScheduleFile(StringRef path, const Toolchain &toolchain,
                             std::optional<Pipeline> &pipeline);

} // namespace passfuzz

#endif // PASSFUZZ_FUZZ_CASES_SCHEDULES_H
