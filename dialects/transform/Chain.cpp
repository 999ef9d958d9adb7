//===- Chain.cpp - Writing and mutating schedules -------------------------===//

#include "dialects/transform/Schedules.h"
#include "dialects/transform/StepWriter.h"
#include "passfuzz/support/Context.h"
#include "passfuzz/support/Verify.h"

#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"
#include "llvm/ADT/StringExtras.h"

namespace passfuzz::dialects::transform {

/// Unrolling and lowering can make a program too slow to judge.
constexpr size_t mostOps = 500;
constexpr size_t mostSteps = 8;

namespace {

/// A schedule that grows by a step at a time, and the program as it leaves it.
/// The last step is the one under test and never runs here, where its death
/// would be no finding.
class Chain {
public:
  Chain(ModuleOp original, Random &random)
      : context(*original.getContext()), original(original), random(random),
        program(original.clone()), schedule(parseSequence("", context)) {}

  /// Takes over as many steps of `text` as `most` allows for their number, up
  /// to the first that has no work or breaks a rule. Gives the names of the
  /// others.
  SmallVector<StringRef> resume(StringRef text,
                                function_ref<size_t(size_t)> most);
  void prepare(const Scenario &scenario);
  /// `choice` is an element of `Scenario::steps`.
  void prepareWith(StringRef choice);
  /// Adds a step of `entry`.
  LogicalResult add(const TransformEntry &entry, StringRef hint, bool isLast);

  std::string print() {
    inferRootEffect(*schedule);
    return printSchedule(*schedule);
  }

private:
  /// Runs `sequence` on the program, up to but without the step `end`, and
  /// counts the steps that were right to run. If that is not all of them, the
  /// program is as before.
  size_t run(ModuleOp sequence, size_t end);
  void append(ModuleOp fragment);

  MLIRContext &context;
  ModuleOp original;
  Random &random;
  OwningModule program, schedule;
};

} // namespace

static size_t countOps(ModuleOp module) {
  size_t count = 0;
  module.walk([&](Operation *) { ++count; });
  return count;
}

size_t Chain::run(ModuleOp sequence, size_t end) {
  OwningModule before = program->clone();
  FirstError silence(context);
  size_t started = 0;
  bool isRunning = false, lastIsSound = true;
  auto isSound = [&] {
    return countOps(*program) <= mostOps && isValidDraft(*program);
  };
  StepWatcher watcher(sequence, [&](const Step &step) {
    isRunning = false;
    lastIsSound = started == 0 || isSound();
    if (!lastIsSound || !hasWork(step) || !findBrokenRule(step).empty())
      return failure();
    for (Operation *target : step.targets())
      if (!target->hasTrait<OpTrait::IsIsolatedFromAbove>())
        prefer(target);
    isRunning = started++ < end;
    return success(isRunning);
  });
  if (succeeded(runSequence(sequence, *program, {withoutHandleChecks})))
    lastIsSound = isSound();
  else if (isRunning)
    lastIsSound = false;
  size_t sound = started - (started > 0 && !lastIsSound);
  if (sound < std::min(end + 1, stepsOf(sequence).size())) {
    if (!lastIsSound)
      abandon(program);
    program = std::move(before);
  }
  return sound;
}

/// The handle to the whole program after the ops of `body`. A step that
/// consumes it gives a new one.
static Value currentRoot(Block &body) {
  Value root = body.getArgument(0);
  for (auto op : body.getOps<mlir::transform::TransformOpInterface>())
    if (op->getNumResults() > 0 && mlir::transform::isHandleConsumed(root, op))
      root = op->getResult(0);
  return root;
}

void Chain::append(ModuleOp fragment) {
  Block &from = bodyOf(fragment), &to = bodyOf(*schedule);
  from.getArgument(0).replaceAllUsesWith(currentRoot(to));
  to.getOperations().splice(to.getTerminator()->getIterator(),
                            from.getOperations(), from.begin(),
                            from.getTerminator()->getIterator());
}

LogicalResult Chain::add(const TransformEntry &entry, StringRef hint,
                         bool isLast) {
  constexpr int attempts = 3;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    StepWriter writer(*program, entry.name, hint, random);
    if (failed(entry.write(writer)))
      return failure();
    OwningModule fragment = parseSequence(writer.text, context);
    if (!fragment)
      continue;
    size_t steps = isLast ? 1 : stepsOf(*fragment).size();
    OperationFingerPrint before(*program);
    if (run(*fragment, isLast ? 0 : steps) < steps)
      continue;
    if (!isLast && OperationFingerPrint(*program) == before)
      return failure();
    append(*fragment);
    return success();
  }
  return failure();
}

void Chain::prepareWith(StringRef choice) {
  choice = choice.trim();
  if ((choice.consume_back("?") && random.chance(0.5)) ||
      stepsOf(*schedule).size() + 1 >= mostSteps)
    return;
  SmallVector<StringRef> alternatives(llvm::split(choice, '|'));
  random.shuffle(alternatives);
  for (StringRef alternative : alternatives) {
    auto [name, hint] = alternative.split(':');
    const TransformEntry *entry =
        findTransform(Registry::of(&context), ("transform." + name).str());
    if (entry && entry->write && succeeded(add(*entry, hint, /*isLast=*/false)))
      return;
  }
}

void Chain::prepare(const Scenario &scenario) {
  if (!scenario.subject.empty())
    if (Operation *subject =
            StepWriter(*program, "", "", random).pickNamed(scenario.subject))
      prefer(subject);
  for (StringRef choice : llvm::split(scenario.steps, ','))
    if (!choice.empty())
      prepareWith(choice);
}

SmallVector<StringRef> Chain::resume(StringRef text,
                                     function_ref<size_t(size_t)> most) {
  OwningModule old = parseModule(text, context).value_or(nullptr);
  SmallVector<Operation *> steps =
      old ? stepsOf(*old) : SmallVector<Operation *>();
  auto isInOrder = [&](Operation *step) {
    return step->getBlock() == &bodyOf(*old);
  };
  if (steps.empty() || !llvm::hasSingleElement(*old->getBody()) ||
      !llvm::all_of(steps, isInOrder))
    return {""};

  size_t kept = most(steps.size());
  if (kept > 0)
    kept = std::min(kept, run(*old, std::min(kept, steps.size() - 1)));
  SmallVector<StringRef> rest =
      llvm::map_to_vector(llvm::drop_begin(steps, kept), nameOfStep);
  Operation *end = bodyOf(*old).getTerminator();
  while (end->getPrevNode() != (kept > 0 ? steps[kept - 1] : nullptr))
    end->getPrevNode()->erase();
  if (!rest.empty()) {
    program = original.clone();
    if (run(*old, kept) < kept)
      return {""};
  }
  append(*old);
  return rest;
}

/// One of the scenarios of `entry` that `workload` may have come from.
static const Scenario &drawScenario(const TransformEntry &entry,
                                    StringRef generator, Aim aim,
                                    Random &random) {
  constexpr double otherAim = 1e-3, otherGenerator = 1e-6;
  auto weightOf = [&](const Scenario &scenario) {
    const Workload &workload = scenario.workload;
    return workload.weight * (workload.generator != generator  ? otherGenerator
                              : llvm::equal(workload.aim, aim) ? 1
                                                               : otherAim);
  };
  return entry.scenarios[random.weighted(
      llvm::map_to_vector(entry.scenarios, weightOf))];
}

/// Steps that clean up, as compilers run them between any two others.
constexpr StringLiteral cleanups =
    "apply_patterns.canonicalization|apply_cse|apply_licm|"
    "apply_patterns.linalg.tiling_canonicalization|"
    "apply_patterns.linalg.fold_unit_extent_dims_via_slices|"
    "structured.generalize|structured.tile_using_for";

LogicalResult write(PassCall &call, ModuleOp program, StringRef generator,
                    Aim aim, bool mutates, Random &random) {
  const TransformEntry *entry =
      findTransform(Registry::of(program.getContext()), call.name);
  if (!entry || !entry->write)
    return failure();
  Chain chain(program, random);
  if (call.schedule.empty()) {
    chain.prepare(drawScenario(*entry, generator, aim, random));
  } else {
    // Most of a mutant's parameters stay, and its last step changes most often.
    SmallVector<StringRef> rest =
        chain.resume(call.schedule, [&](size_t steps) {
          return !mutates             ? steps
                 : random.chance(0.5) ? steps - 1
                                      : random.below(steps);
        });
    if (rest.empty())
      return success();
    constexpr double insertShare = 0.2, dropShare = 0.15;
    if (mutates && random.chance(insertShare))
      chain.prepareWith(cleanups);
    for (StringRef name : ArrayRef(rest).drop_back())
      if (name.consume_front("transform.") &&
          !(mutates && random.chance(dropShare)))
        chain.prepareWith(name);
  }
  if (failed(chain.add(*entry, "", /*isLast=*/true)))
    return failure();
  call.schedule = chain.print();
  return success();
}

} // namespace passfuzz::dialects::transform
