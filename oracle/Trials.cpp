//===- Trials.cpp - The inputs that a case is judged on -------------------===//

#include "oracle/Trials.h"

#include "oracle/jit/SharedLibraries.h"
#include "passfuzz/Catalogue.h"
#include "passfuzz/semantics/Opaque.h"
#include "passfuzz/semantics/OpenPoison.h"
#include "semantics/InputSearch.h"
#include "semantics/NarrowInputs.h"

namespace passfuzz {

/// A program that has taken this many steps gets no more rounds of inputs.
constexpr int64_t quickSteps = 200'000;

static const Registry &registryOf(const Case &testCase) {
  return Registry::of(testCase.module.get().getContext());
}

RunOptions referenceOptions(const Case &testCase, const OracleOptions &options,
                            int64_t vscale) {
  return {.limits = options.limits,
          .rounding = roundingOf(registryOf(testCase), testCase.setup.pipeline),
          .vscale = vscale};
}

/// Whether the scalable arguments of `entry` have the sizes of `input`.
static bool fitsVscale(EntryPoint entry, const Input &input, int64_t vscale) {
  for (auto [type, value] : llvm::zip(entry.getArgumentTypes(), input))
    if (auto vector = dyn_cast<VectorType>(type))
      for (auto [size, isScalable, actual] :
           llvm::zip(vector.getShape(), vector.getScalableDims(), value.shape))
        if (isScalable && size * vscale != actual)
          return false;
  return true;
}

static bool isDefined(const Trial &trial) { return !trial.reference.fault; }

static const Fault *findFault(ArrayRef<Trial> trials, Fault::Kind kind) {
  for (const Trial &trial : trials)
    if (trial.reference.fault && trial.reference.fault->kind == kind)
      return &*trial.reference.fault;
  return nullptr;
}

/// A run that has written nothing at all of its results is no better than an
/// undefined one.
static bool showsNothing(const Trial &trial) {
  const Run &run = trial.reference;
  return llvm::is_contained(run.exemptions,
                            Exemption{Exemption::Tolerance, unwrittenResult}) &&
         run.events.empty() &&
         llvm::all_of(run.results, [](const Tensor &result) {
           return llvm::all_of(result.elements, std::mem_fn(&Scalar::isOpen));
         });
}

/// A global without contents is named by a symbol. A call of the user's library
/// is for the JIT to run.
static bool needsOpaqueOps(const Fault *fault) {
  return fault && fault->kind == Fault::Unsupported &&
         (isOpaque(fault->op) || isa<SymbolUserOpInterface>(fault->op)) &&
         !callsSharedLibrary(fault->op->getParentOfType<ModuleOp>());
}

/// Runs `trial` again with all the steps that `run` allows.
static void runInFull(const Case &testCase, const OracleOptions &options,
                      const RunOptions &run, Trial &trial) {
  auto attempt = [&] {
    trial.reference = interpret(testCase.entryPoint(), trial.input, run);
  };
  Environment &environment = trial.input.environment;
  environment.opensUnwritten = options.searchesInputs;
  attempt();
  if (options.searchesInputs && trial.reference.fault &&
      needsOpaqueOps(&*trial.reference.fault) &&
      !std::exchange(environment.runsOpaqueOps, true))
    attempt();
  if (showsNothing(trial)) {
    environment.opensUnwritten = false;
    attempt();
  }
}

/// Draws `trials` again in the least `environment` that lets the program run.
static void relax(EntryPoint entry, uint64_t seed, const RunOptions &run,
                  Environment &environment, std::vector<Trial> &trials) {
  if (needsOpaqueOps(findFault(trials, Fault::Unsupported))) {
    std::vector<Trial> opaque =
        drawTrials(entry, seed, run, {.runsOpaqueOps = true});
    // Where the interpreter lacks a real op, the JIT may still run the program.
    if (findFault(opaque, Fault::Unsupported) &&
        llvm::none_of(opaque, isDefined)) {
      trials = std::move(opaque);
      return;
    }
    environment.runsOpaqueOps = true;
    trials = std::move(opaque);
  }
  if (llvm::any_of(trials, isDefined))
    return;
  environment.opensUnwritten = true;
  if (!findFault(trials, Fault::Unwritten))
    return;
  std::vector<Trial> partial = drawTrials(entry, seed, run, environment);
  std::erase_if(partial, showsNothing);
  if (!partial.empty())
    trials = std::move(partial);
}

/// Adds inputs that are searched for, and not drawn.
static void search(const Case &testCase, const RunOptions &run,
                   Environment environment, std::vector<Trial> &trials) {
  EntryPoint entry = testCase.entryPoint();
  uint64_t seed = testCase.setup.seed;
  if (llvm::none_of(trials, isDefined) &&
      !findFault(trials, Fault::Unsupported)) {
    Trial start{trials.front().input};
    start.input.environment.opensUnwritten = environment.opensUnwritten;
    if (std::optional<Trial> found =
            searchDefinedInput(entry, start, seed, run);
        found && !showsNothing(*found))
      trials.push_back(std::move(*found));
  }
  auto start = llvm::find_if(trials, isDefined);
  if (start == trials.end() || start->reference.steps > 2 * quickSteps)
    return;
  for (Trial &trial : varyInput(entry, *start, seed, run, INT64_MAX))
    if (!showsNothing(trial))
      trials.push_back(std::move(trial));
}

ChosenTrials chooseTrials(const Case &testCase, const OracleOptions &options,
                          int64_t vscale, ArrayRef<Trial> firstTrials) {
  EntryPoint entry = testCase.entryPoint();
  RunOptions run = referenceOptions(testCase, options, vscale);
  if (testCase.input) {
    if (!fitsVscale(entry, *testCase.input, vscale))
      return {};
    // A fault is put down to aliasing only if it needs that.
    std::vector<Input> inputs(testCase.input->environment.aliases ? 2 : 1,
                              *testCase.input);
    inputs.front().environment.aliases = 0;
    ChosenTrials chosen;
    for (const Input &input : inputs)
      chosen.trials.push_back({input, interpret(entry, input, run)});
    return chosen;
  }

  // An input on which a loop never ends must not cost the whole limit.
  constexpr int64_t stepsOfDraw = 1'000'000;
  const RunOptions full = run;
  if (entry.getNumArguments() > 0)
    run.limits.steps = std::min(run.limits.steps, stepsOfDraw);
  uint64_t seed = testCase.setup.seed;
  bool areAtHand =
      !firstTrials.empty() && run.rounding == Rounding::Kept && vscale == 1;
  std::vector<Trial> trials =
      areAtHand ? firstTrials.vec() : drawTrials(entry, seed, run);
  Environment environment;
  if (options.searchesInputs)
    relax(entry, seed, run, environment, trials);

  int64_t steps = 0;
  auto count = [&](ArrayRef<Trial> drawn) {
    for (const Trial &trial : drawn) {
      steps += trial.reference.steps;
      for (const Tensor &argument : trial.input)
        steps += argument.size();
    }
    return drawn.size() == inputsPerProgram && steps < quickSteps;
  };
  bool wantsMore = count(trials);
  std::optional<int64_t> bits = countInputBits(entry, trials.front().input);
  if (bits == 0 && entry.getNumArguments() == 0)
    return {std::move(trials), /*areAll=*/true};
  if (options.searchesInputs && wantsMore && bits && *bits <= 8 &&
      (steps << *bits) < 64 * quickSteps) {
    Input input = trials.front().input;
    for (uint64_t number = 0; number < 1u << *bits; ++number) {
      setInputBits(input, number);
      trials.push_back({input, interpret(entry, input, run)});
    }
    return {std::move(trials), /*areAll=*/true};
  }
  for (int round = 1; round < options.rounds && wantsMore; ++round) {
    std::vector<Trial> more = drawTrials(entry, seed + round, run, environment);
    wantsMore = count(more);
    std::erase_if(more, showsNothing);
    llvm::move(more, std::back_inserter(trials));
  }
  if (options.searchesInputs)
    search(testCase, run, environment, trials);
  if (llvm::none_of(trials, isDefined) &&
      run.limits.steps < full.limits.steps &&
      trials.back().reference.steps > run.limits.steps)
    runInFull(testCase, options, full, trials.back());
  return {std::move(trials)};
}

} // namespace passfuzz
