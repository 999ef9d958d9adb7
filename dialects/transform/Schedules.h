//===- Schedules.h - The functions of `Scheduling` --------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_TRANSFORM_SCHEDULES_H
#define PASSFUZZ_DIALECTS_TRANSFORM_SCHEDULES_H

#include "dialects/transform/Steps.h"

/// See passfuzz/Schedule.h for the contracts.
namespace passfuzz::dialects::transform {

std::string takeOut(ModuleOp module);
LogicalResult apply(StringRef schedule, ModuleOp module, StepObserver observer,
                    function_ref<LogicalResult()> run);
void preview(const PassCall &call, ModuleOp module, StepObserver observer);
LogicalResult forEachStep(const PassCall &call, OwningModule &module,
                          function_ref<LogicalResult(const PassCall &)> run);
void forEachAssertedRule(
    const PassCall &call, ModuleOp module,
    function_ref<void(ModuleOp, StringRef, StringRef)> visit);
LogicalResult write(PassCall &call, ModuleOp program, StringRef generator,
                    Aim aim, bool mutates, Random &random);
std::vector<Workload> workloadsFor(StringRef schedule, MLIRContext &context);
void mark(StringRef schedule, ModuleOp program, Random &random);
double rateMatch(const PassCall &call, ModuleOp program);
std::vector<std::string> simplify(StringRef schedule, MLIRContext &context);

/// A schedule whose main sequence is `body`, in which `%root` is the program.
/// Null if it does not verify.
OwningModule parseSequence(StringRef body, MLIRContext &context);

/// Marks the root as consumed, if the sequence's ops consume it.
void inferRootEffect(ModuleOp schedule);

/// The ops of the first sequence of `schedule`.
Block &bodyOf(ModuleOp schedule);

std::string printSchedule(ModuleOp schedule);

} // namespace passfuzz::dialects::transform

#endif // PASSFUZZ_DIALECTS_TRANSFORM_SCHEDULES_H
