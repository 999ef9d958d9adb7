//===- Schedule.h - Transform ops as things under test ----------*- C++ -*-===//

#ifndef PASSFUZZ_SCHEDULE_H
#define PASSFUZZ_SCHEDULE_H

#include "passfuzz/Catalogue.h"
#include "passfuzz/generators/Policy.h"

/// A schedule stands in a case's file, but is no part of its program: loading
/// moves it to the `PassCall` that applies it. Its *steps* are the transform
/// ops that may change the program. The others only find ops or run steps.
namespace passfuzz {

/// Is told the name of a step that is about to run, and the documented rule
/// that it breaks, if any. A failure stops the schedule.
using StepObserver =
    function_ref<LogicalResult(StringRef step, StringRef brokenRule)>;

/// What the engines need of the dialect that schedules are written in.
struct Scheduling {
  /// Null if no such dialect is registered.
  static const Scheduling *find(MLIRContext *context);

  /// The pass with which stock tools erase a schedule.
  StringRef erasingPass;

  /// Removes the schedule from `module` and gives its text, which is empty if
  /// there is none.
  std::string (*takeOut)(ModuleOp module);

  /// Calls `run`, which runs `schedulePass`, while `module` holds `schedule`.
  LogicalResult (*apply)(StringRef schedule, ModuleOp module,
                         StepObserver observer,
                         function_ref<LogicalResult()> run);

  /// Shows `observer` the steps of `call`, running as few of them as it can, on
  /// a copy of `module`.
  void (*preview)(const PassCall &call, ModuleOp module, StepObserver observer);

  /// Splits `call` into passes of one step each, named for that step. Before
  /// each call of `run`, `module` becomes the program that the step meets. No
  /// step runs here before `run` has succeeded on it. A schedule that cannot be
  /// split comes whole.
  LogicalResult (*forEachStep)(
      const PassCall &call, OwningModule &module,
      function_ref<LogicalResult(const PassCall &)> run);

  /// Some rules hold or not by the input, such as that a dynamic size fits a
  /// vector. For each step with one, `visit` gets the program that the step
  /// meets, made to assert the rule with the rule's text as the message.
  void (*forEachAssertedRule)(
      const PassCall &call, ModuleOp module,
      function_ref<void(ModuleOp, StringRef step, StringRef rule)> visit);

  /// Schedules that each lack a step, a pattern set or an attribute of
  /// `schedule`, or have a smaller number in it.
  std::vector<std::string> (*simplify)(StringRef schedule,
                                       MLIRContext &context);

  /// Gives `call`, which is named for a transform op of the catalogue, a
  /// schedule that prepares `program` for that op and ends in it. Of a schedule
  /// that it has, it keeps the steps that still have work, or fewer if it
  /// `mutates`. `generator` and `aim` are the workload's. Fails if the op has
  /// no work. The steps before the last one run here.
  LogicalResult (*write)(PassCall &call, ModuleOp program, StringRef generator,
                         Aim aim, bool mutates, Random &random);

  //===--- For a user's schedule, of which no step runs here ---===//

  /// Programs that hold the ops that the schedule looks for.
  std::vector<Workload> (*workloadsFor)(StringRef schedule,
                                        MLIRContext &context);

  /// Gives ops of `program` the marks by which the schedule finds them.
  void (*mark)(StringRef schedule, ModuleOp program, Random &random);

  /// 0 if the first step of `call` has no work on `program`; otherwise more the
  /// more ops it has of those that the schedule names, and 1 with all.
  double (*rateMatch)(const PassCall &call, ModuleOp program);
};

/// Gives `schedule` to each pass of `pipeline` that takes one and has none.
void giveSchedule(MutableArrayRef<PassCall> pipeline, StringRef schedule);

/// Empty if no pass of `pipeline` has a schedule.
StringRef scheduleOf(ArrayRef<PassCall> pipeline);

/// `module` as `printModule` gives it, with `schedule` nested in it.
std::string printWithSchedule(ModuleOp module, StringRef schedule);

/// Parses `schedule` onto the end of `module`. Null if it does not parse.
ModuleOp attachSchedule(ModuleOp module, StringRef schedule);

} // namespace passfuzz

#endif // PASSFUZZ_SCHEDULE_H
