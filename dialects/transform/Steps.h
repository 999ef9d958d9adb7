//===- Steps.h - Watching a schedule as it runs -----------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_TRANSFORM_STEPS_H
#define PASSFUZZ_DIALECTS_TRANSFORM_STEPS_H

#include "passfuzz/Schedule.h"

namespace passfuzz::dialects::transform {

/// What a handle stands for. Only one of the lists has elements.
struct Payload {
  SmallVector<Operation *> ops;
  SmallVector<Value> values;
  SmallVector<Attribute> params;
};

/// A transform op that is about to change the program.
struct Step {
  Operation *op;
  /// One for each operand.
  SmallVector<Payload> payloads;

  /// The ops of its first operand.
  ArrayRef<Operation *> targets() const {
    return payloads.empty() ? ArrayRef<Operation *>() : payloads.front().ops;
  }
  bool has(StringRef attribute) const { return op->hasAttr(attribute); }
  /// The elements of an attribute that lists integers; none if it is missing.
  SmallVector<int64_t> numbers(StringRef attribute) const;
  /// The same, with each dynamic element replaced by the next of the operands
  /// after the first, where that is a known number.
  SmallVector<int64_t> sizes(StringRef attribute) const;
};

/// Whether `op` may change the program, and does not just run other ops.
bool isStep(Operation *op);
/// Whether each handle of `step` stands for something.
bool hasWork(const Step &step);
/// The steps of `schedule`, in the order of its text.
SmallVector<Operation *> stepsOf(Operation *schedule);
/// The op's name or, if it applies one set of patterns, that set's.
StringRef nameOfStep(Operation *op);

/// While it lives, `watch` is called before each step of `schedule` runs. A
/// failure stops the schedule.
class StepWatcher {
public:
  StepWatcher(Operation *schedule,
              std::function<LogicalResult(const Step &)> watch);
  StepWatcher(const StepWatcher &) = delete;
  ~StepWatcher();

  const std::function<LogicalResult(const Step &)> watch;

private:
  SmallVector<Operation *> checkpoints;
};

/// An option of `schedulePass`. Its checks follow every handle, also one that
/// no later step uses, and die on those whose op a step has erased unannounced.
constexpr StringLiteral withoutHandleChecks = "disable-expensive-checks";

/// Runs a sequence of `schedule` on `program`, without a pass manager.
/// `options` are those of `schedulePass`.
LogicalResult runSequence(ModuleOp schedule, ModuleOp program,
                          ArrayRef<StringRef> options = {});

/// Registers the op through which a `StepWatcher` is called.
void addCheckpointOp(Registry &registry);

} // namespace passfuzz::dialects::transform

#endif // PASSFUZZ_DIALECTS_TRANSFORM_STEPS_H
