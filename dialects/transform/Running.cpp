//===- Running.cpp - Running a schedule, whole or step by step ------------===//

#include "dialects/transform/Schedules.h"
#include "dialects/transform/TransformEntry.h"
#include "passfuzz/support/Context.h"
#include "passfuzz/support/Verify.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/StringExtras.h"

namespace passfuzz::dialects::transform {

LogicalResult apply(StringRef schedule, ModuleOp module, StepObserver observer,
                    function_ref<LogicalResult()> run) {
  ModuleOp attached = attachSchedule(module, schedule);
  if (!attached)
    return failure();
  LogicalResult result = [&] {
    StepWatcher watcher(attached, [&](const Step &step) {
      return observer(nameOfStep(step.op), findBrokenRule(step));
    });
    return run();
  }();
  attached.erase();
  return result;
}

namespace {
/// A run of a schedule on a copy of a program.
class Rehearsal {
public:
  Rehearsal(const PassCall &call, ModuleOp module)
      : call(call), program(module.clone()),
        schedule(parseModule(call.schedule, *module.getContext())
                     .value_or(nullptr)) {}

  SmallVector<Operation *> steps() {
    return schedule ? stepsOf(*schedule) : SmallVector<Operation *>();
  }

  LogicalResult run(std::function<LogicalResult(const Step &)> watch) {
    if (!schedule)
      return failure();
    FirstError silence(*program->getContext());
    StepWatcher watcher(*schedule, std::move(watch));
    if (succeeded(runSequence(*schedule, *program, splitOptions(call))))
      return success();
    // What a failed step leaves cannot even be freed safely.
    if (!stopped)
      (void)program.release();
    return failure();
  }

  /// For `watch` to return, to end the run before its step.
  LogicalResult stop() {
    stopped = true;
    return failure();
  }

  const PassCall &call;
  OwningModule program, schedule;
  bool stopped = false;
};
} // namespace

/// Whether `step` runs once, and after every step before it in the text.
static bool runsInOrder(Operation *step) {
  Operation *sequence = step->getParentOp();
  return isa<ModuleOp>(sequence->getParentOp()) &&
         llvm::hasSingleElement(*sequence->getBlock());
}

/// Calls `watch` with the steps of `rehearsal`, up to the last that is wanted.
static void watchUpToLast(Rehearsal &rehearsal,
                          function_ref<bool(Operation *)> isWanted,
                          function_ref<LogicalResult(const Step &)> watch) {
  SmallVector<Operation *> steps = rehearsal.steps();
  auto last = llvm::find_if(llvm::reverse(steps), isWanted);
  if (last == steps.rend())
    return;
  (void)rehearsal.run([&](const Step &step) {
    return failed(watch(step)) || (step.op == *last && runsInOrder(*last))
               ? rehearsal.stop()
               : success();
  });
}

void preview(const PassCall &call, ModuleOp module, StepObserver observer) {
  Rehearsal rehearsal(call, module);
  watchUpToLast(
      rehearsal, [](Operation *op) { return !preconditionsOf(op).empty(); },
      [&](const Step &step) {
        return observer(nameOfStep(step.op), findBrokenRule(step));
      });
}

/// A copy of `program`, to which `step` is made to refer. Null if the step
/// works on ops outside the program, as one in `transform.alternatives` does.
static OwningModule copyFor(Step &step, ModuleOp program) {
  IRMapping mapping;
  OwningModule copy = cast<ModuleOp>(program->clone(mapping));
  for (Payload &payload : step.payloads) {
    for (Operation *&op : payload.ops)
      if (!(op = mapping.lookupOrNull(op)))
        return nullptr;
    for (Value &value : payload.values)
      if (!(value = mapping.lookupOrNull(value)))
        return nullptr;
  }
  return copy;
}

void forEachAssertedRule(
    const PassCall &call, ModuleOp module,
    function_ref<void(ModuleOp, StringRef, StringRef)> visit) {
  Rehearsal rehearsal(call, module);
  auto computes = [](const Precondition *rule) { return rule->compute; };
  auto assertRules = [&](const Step &original) {
    for (const Precondition *precondition :
         llvm::filter_to_vector(preconditionsOf(original.op), computes)) {
      Step step = original;
      OwningModule copy = copyFor(step, *rehearsal.program);
      if (!copy)
        continue;
      precondition->compute(step, [&](OpBuilder &builder, Value holds) {
        mlir::cf::AssertOp::create(builder, holds.getLoc(), holds,
                                   precondition->rule);
      });
      visit(*copy, nameOfStep(step.op), precondition->rule);
    }
    return success();
  };
  watchUpToLast(
      rehearsal,
      [&](Operation *op) {
        return llvm::any_of(preconditionsOf(op), computes);
      },
      assertRules);
}

//===----------------------------------------------------------------------===//
// One step as a schedule of its own
//===----------------------------------------------------------------------===//

/// Whether the name of `ops` finds them and nothing else, also once a
/// reproducer has added the ops that pass inputs and print results.
static bool areFoundByName(ArrayRef<Operation *> ops, ModuleOp program) {
  if (ops.empty() ||
      (ops.front()->getName().getDialectNamespace() != "linalg" &&
       !isa<FunctionOpInterface>(ops.front())))
    return false;
  SmallVector<Operation *> namesakes;
  program.walk([&](Operation *op) {
    if (op->getName() == ops.front()->getName())
      namesakes.push_back(op);
  });
  return namesakes == ops;
}

/// The clause of a matcher that finds `ops`. It may mark them for that, since
/// a mark outlasts the reduction of the ops around it, and a position does not.
static std::string clauseFor(ArrayRef<Operation *> ops, ModuleOp program,
                             size_t operand) {
  if (areFoundByName(ops, program))
    return formatv("ops{{[\"{0}\"]}", ops.front()->getName());
  std::string mark = formatv("__operand{0}", operand);
  program.walk([&](Operation *op) { op->removeAttr(mark); });
  for (Operation *op : ops)
    op->setAttr(mark, UnitAttr::get(op->getContext()));
  return "attributes {" + mark + "}";
}

/// Ops of which the last gives a handle to `payload`. Nothing if none can.
static std::optional<std::string> writeHandle(const Payload &payload, Type type,
                                              ModuleOp program,
                                              size_t operand) {
  constexpr StringLiteral match =
      "%{0} = transform.structured.match {1} in %root : (!transform.any_op) -> "
      "{2}\n";
  std::string name = formatv("operand{0}", operand), text;
  if (!payload.params.empty()) {
    SmallVector<std::string> names;
    for (Attribute param : payload.params) {
      names.push_back(formatv("%{0}_{1}", name, names.size()));
      text += formatv("{0} = transform.param.constant {1} -> {2}\n",
                      names.back(), param, type);
    }
    return names.size() == 1
               ? text
               : text + formatv("%{0} = transform.merge_handles {1} : {2}\n",
                                name, llvm::join(names, ", "), type)
                            .str();
  }
  if (payload.values.empty())
    return formatv(match.data(), name, clauseFor(payload.ops, program, operand),
                   type);
  auto result = dyn_cast<OpResult>(payload.values.front());
  if (!result || payload.values.size() > 1)
    return std::nullopt;
  return formatv(match.data(), name + "_owner",
                 clauseFor(result.getOwner(), program, operand),
                 "!transform.any_op")
             .str() +
         formatv("%{0} = transform.get_result %{0}_owner[{1}] : "
                 "(!transform.any_op) -> {2}\n",
                 name, result.getResultNumber(), type)
             .str();
}

/// A schedule that does to `program` what `step` does. Null if there is none.
static OwningModule isolate(const Step &step, ModuleOp program) {
  MLIRContext &context = *program.getContext();
  OwningModule schedule = parseSequence("", context);
  Block &body = bodyOf(*schedule);
  Value root = body.getArgument(0);
  auto builder = OpBuilder::atBlockTerminator(&body);
  IRMapping mapping;
  for (auto [operand, payload] :
       llvm::zip_equal(step.op->getOpOperands(), step.payloads)) {
    if (ArrayRef(payload.ops).equals(program.getOperation()) &&
        operand.get().getType() == root.getType()) {
      mapping.map(operand.get(), root);
      continue;
    }
    std::optional<std::string> text = writeHandle(
        payload, operand.get().getType(), program, operand.getOperandNumber());
    OwningModule finder = text ? parseSequence(*text, context) : nullptr;
    if (!finder)
      return nullptr;
    IRMapping copies;
    copies.map(bodyOf(*finder).getArgument(0), root);
    for (Operation &op : bodyOf(*finder).without_terminator())
      mapping.map(operand.get(), builder.clone(op, copies)->getResult(0));
  }
  builder.clone(*step.op, mapping);
  inferRootEffect(*schedule);
  return isValidDraft(*schedule) ? std::move(schedule) : nullptr;
}

LogicalResult forEachStep(const PassCall &call, OwningModule &module,
                          function_ref<LogicalResult(const PassCall &)> run) {
  OwningModule original = module->clone();
  Rehearsal rehearsal(call, *module);
  // A step that fails alone may be one whose failure the schedule suppresses.
  bool mayFail = StringRef(call.schedule).contains("failures(suppress)");
  bool isRefused = false;
  LogicalResult result = rehearsal.run([&](Step step) {
    OwningModule before = copyFor(step, *rehearsal.program);
    OwningModule alone =
        before && isValidDraft(*before) ? isolate(step, *before) : nullptr;
    if (!alone)
      return rehearsal.stop();
    module = std::move(before);
    if (succeeded(run({.name = nameOfStep(step.op).str(),
                       .schedule = printSchedule(*alone)})) ||
        (mayFail && !module))
      return success();
    // Where the step fails alone, the whole schedule may still succeed.
    isRefused = bool(module);
    return rehearsal.stop();
  });
  if (isRefused)
    return failure();
  module = std::move(succeeded(result) ? rehearsal.program : original);
  return succeeded(result) ? success() : run(call);
}

} // namespace passfuzz::dialects::transform
