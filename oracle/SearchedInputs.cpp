//===- SearchedInputs.cpp - Looking for an input that shows a fault -------===//

#include "oracle/SearchedInputs.h"

#include "oracle/Trials.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/StatedJob.h"
#include "passfuzz/semantics/Aliasing.h"
#include "passfuzz/semantics/Exchange.h"
#include "semantics/InputSearch.h"
#include "semantics/NarrowInputs.h"

#include "mlir/IR/TypeUtilities.h"

namespace passfuzz {
namespace {

class InputSearcher {
public:
  InputSearcher(const Case &testCase, const OracleOptions &options,
                ModuleOp transformed, Observations &seen)
      : testCase(testCase), options(options), transformed(transformed),
        seen(seen), entry(testCase.entryPoint()), first(seen.inputs.front()),
        run(referenceOptions(testCase, options, first.vscale.value_or(1))) {}

  // Each fails once a fault has shown.
  LogicalResult trySizes(int64_t mostSteps);
  LogicalResult tryValues(int64_t mostSteps);
  LogicalResult tryAliases();

private:
  using Observer = decltype(RunOptions::afterOp);

  LogicalResult probe(const Input &input, Observer afterOp = nullptr);
  LogicalResult check(Trial trial, Observer afterOp = nullptr);
  LogicalResult tryAll(int64_t bits);
  LogicalResult tryGuided(int64_t mostSteps);
  bool isJob(StatedJob::Kind job) const {
    return hasJob(Registry::of(entry->getContext()), testCase.setup.pipeline,
                  job);
  }

  const Case &testCase;
  const OracleOptions &options;
  ModuleOp transformed;
  Observations &seen;
  EntryPoint entry;
  const InputRuns first;
  const RunOptions run;
  /// The work of the current search, and whether each of its runs has counted.
  int64_t steps = 0;
  bool allDecided = true;
};

} // namespace

/// Setting up a run takes about as long as this many steps do.
constexpr int64_t stepsToStart = 100;

static bool isLossy(const Registry &registry, const Run &run) {
  return llvm::any_of(
      registry.all<LossyLowering>(), [&](const LossyLowering &lowering) {
        return llvm::is_contained(run.exemptions,
                                  Exemption{Exemption::Tolerance, lowering.id});
      });
}

LogicalResult InputSearcher::probe(const Input &input, Observer afterOp) {
  RunOptions bounded = run;
  bounded.limits.steps =
      std::min(run.limits.steps, 20'000 + 4 * first.trial.reference.steps);
  bounded.afterOp = afterOp;
  Trial trial{input, interpret(entry, input, bounded)};
  steps += stepsToStart + trial.reference.steps;
  if (const std::optional<Fault> &fault = trial.reference.fault) {
    allDecided &= fault->isUndefined();
    return success();
  }
  return check(std::move(trial), afterOp);
}

LogicalResult InputSearcher::check(Trial trial, Observer afterOp) {
  Refinement after = checkRefinement(transformed, entry, trial, options.limits,
                                     run.vscale, afterOp);
  steps += stepsToStart + after.steps;
  allDecided &= after.status == Refinement::Holds;
  if (after.isBroken() &&
      (testCase.setup.stage == Stage::Source ||
       !isLossy(Registry::of(entry.getContext()), trial.reference))) {
    seen.inputs.push_back(
        {std::move(trial), first.vscale, std::nullopt, std::move(after)});
    return failure();
  }
  seen.moreInputs += after.status == Refinement::Holds;
  return success();
}

LogicalResult InputSearcher::trySizes(int64_t mostSteps) {
  for (Trial &trial :
       varyInput(entry, first.trial, testCase.setup.seed, run, mostSteps))
    if (failed(check(std::move(trial))))
      return failure();
  return success();
}

LogicalResult InputSearcher::tryAll(int64_t bits) {
  allDecided = true;
  Input input = first.trial.input;
  for (uint64_t number = 0; number < 1u << bits; ++number) {
    setInputBits(input, number);
    if (failed(probe(input)))
      return failure();
    // The first input may have been the only one on which a loop is short.
    if (steps > 2 * options.searchSteps)
      return success();
  }
  seen.triedAllInputs = allDecided;
  return success();
}

/// Whether `input` has changed an `index` of `start` so much that a sound pass,
/// by regrouping an affine expression, may make it overflow.
static bool hasRiskyIndex(EntryPoint entry, const Input &input,
                          const Input &start, bool wideIndices) {
  int huge = 0;
  for (auto [type, value, old] :
       llvm::zip(entry.getArgumentTypes(), input, start))
    if (getElementTypeOrSelf(type).isIndex())
      for (auto [now, before] : llvm::zip(value.elements, old.elements))
        if (now.asInt() != before.asInt() && !llvm::isInt<16>(now.asInt()))
          huge += wideIndices && llvm::isInt<34>(now.asInt()) ? 1 : 2;
  return huge > 1;
}

LogicalResult InputSearcher::tryGuided(int64_t mostSteps) {
  bool wideIndices = !isJob(StatedJob::NarrowsIndex), shows = false;
  auto goOn = [&](const Input &input, Observer afterOp) {
    shows = !hasRiskyIndex(entry, input, first.trial.input, wideIndices) &&
            failed(probe(input, afterOp));
    return success(!shows && steps < mostSteps);
  };
  // Compiled code may take for ever over a loop that does nothing, so these are
  // not among the inputs that the JIT gets.
  if (llvm::all_of(
          widenIndices(entry, first.trial.input),
          [&](const Input &input) { return succeeded(goOn(input, nullptr)); }))
    followComparisons(first.trial.input, goOn);
  return failure(shows);
}

LogicalResult InputSearcher::tryValues(int64_t mostSteps) {
  constexpr int64_t mostBits = 16, mostGuidedSteps = 1'000'000;
  steps = 0;
  std::optional<int64_t> bits = countInputBits(entry, first.trial.input);
  int64_t stepsOfOne =
      2 * stepsToStart + first.trial.reference.steps + first.transformed->steps;
  if (bits && *bits <= mostBits && !first.vscale &&
      stepsOfOne << *bits <= mostSteps)
    return tryAll(*bits);
  mostSteps = std::min(mostSteps, mostGuidedSteps);
  if (20 * stepsOfOne > mostSteps ||
      llvm::any_of(entry.getArgumentTypes(), narrowedRangeOf))
    return success();
  return tryGuided(mostSteps);
}

LogicalResult InputSearcher::tryAliases() {
  constexpr size_t mostAliasings = 8;
  SmallVector<uint64_t> aliasings = findAliasings(entry);
  if (aliasings.empty())
    return success();
  // A suite would fail wherever it has two buffers.
  if (!options.aliasesArguments || isJob(StatedJob::TakesDistinctBuffers) ||
      (options.judgesPassesOnly && isJob(StatedJob::IgnoresAliasing))) {
    seen.exemptions.insert(
        Exemption{Exemption::Precondition, "distinct-buffers"}.id());
    return success();
  }
  for (uint64_t aliases : ArrayRef(aliasings).take_front(mostAliasings)) {
    Input input = first.trial.input;
    input.environment.aliases = aliases;
    if (failed(probe(input)))
      return failure();
  }
  return success();
}

void searchInputs(const Case &testCase, const OracleOptions &options,
                  int64_t steps, ModuleOp transformed, Observations &seen) {
  InputSearcher searcher(testCase, options, transformed, seen);
  // Where inputs were searched for from the start, sizes are among them. Other
  // faults come before one of aliasing, which may be disputed.
  if (steps == 0 || seen.triedAllInputs ||
      ((options.searchesInputs || succeeded(searcher.trySizes(steps))) &&
       succeeded(searcher.tryValues(steps))))
    (void)searcher.tryAliases();
}

} // namespace passfuzz
