//===- Oracle.cpp - Judging a case, in this process -----------------------===//

#include "oracle/Oracle.h"

#include "oracle/Compare.h"
#include "oracle/Lowering.h"
#include "oracle/Refinement.h"
#include "passfuzz/Catalogue.h"
#include "support/Context.h"

namespace passfuzz {

Oracle::Oracle(const Toolchain &toolchain, Progress &progress)
    : toolchain(toolchain), progress(progress),
      ownContext(makeContext(toolchain.registry)),
      runner(toolchain, *ownContext, progress) {}

std::optional<PassFailure> Oracle::lower(ModuleOp module, bool verify,
                                         Pipeline *trail) {
  std::optional<PassFailure> failure;
  (void)forEachLoweringPass(module, [&](const PassCall &call) {
    if (trail)
      trail->push_back(call);
    failure = runner.lower(call, module, verify);
    return success(!failure);
  });
  return failure;
}

void Oracle::warmUp() {
  OwningModule empty = ModuleOp::create(UnknownLoc::get(&context()));
  for (const PassCall &call : allLoweringPasses(toolchain.registry))
    (void)runner.lower(call, *empty, /*verify=*/false);
}

/// The judging of one case. Each step returns false once it has set a verdict.
class Oracle::Hearing {
public:
  Hearing(Oracle &oracle, const Subject &subject, const OracleOptions &rigor)
      : oracle(oracle), subject(subject), entry(subject.entry), rigor(rigor) {}

  Judgement conduct(function_ref<bool(bool)> worthCompiling) &&;

private:
  /// A program through the JIT: one run per trial, or why there are none.
  struct Side {
    std::vector<Execution> runs;
    std::string obstacle;
  };

  std::vector<Trial> drawAllTrials() const;
  void consultReference();
  bool transform();
  bool execute(OwningModule module, Phase phase, Side &side);
  bool checkBaseline();
  bool checkCompiled();
  bool checkInterpreted();
  void compareUnchecked();

  bool rule(Verdict verdict, const Twine &reason) {
    judgement.verdict = verdict;
    judgement.reason = reason.str();
    return false;
  }
  bool ruleOn(const PassFailure &failure, bool underTest);
  void decideOn(size_t trial);
  bool isWrong(const Side &side, size_t trial) const;
  bool isRight(const Side &side) const;
  std::string explain(const Side &side, size_t trial, StringRef when) const;
  std::string explain(ArrayRef<Tensor> results, size_t trial,
                      StringRef when) const;

  Oracle &oracle;
  const Subject &subject;
  mutable func::FuncOp entry;
  const OracleOptions &rigor;
  Judgement judgement;

  /// The defined trials; if the interpreter lacks an op, inputs alone.
  std::vector<Trial> trials;
  /// The verdict if the passes do nothing worse, when no trial is defined.
  std::optional<std::pair<Verdict, std::string>> objection;
  OwningModule staged, transformed;
  /// One per trial, if the passes changed the program.
  std::vector<Refinement> refinements;
  std::optional<Refinement> brokenByStage;
  Side without, with;
};

std::vector<Trial> Oracle::Hearing::drawAllTrials() const {
  RunOptions options{rigor.limits, roundingOf(oracle.toolchain.registry,
                                              subject.setup.pipeline)};
  if (subject.input)
    return {{*subject.input, interpret(entry, *subject.input, options)}};

  constexpr int64_t quickSteps = 200'000;
  std::vector<Trial> drawn;
  int64_t steps = 0;
  for (int round = 0; round < rigor.rounds && steps < quickSteps; ++round) {
    bool areAtHand = round == 0 && !subject.firstTrials.empty() &&
                     options.rounding == Rounding::Kept;
    std::vector<Trial> more =
        areAtHand ? subject.firstTrials.vec()
                  : drawTrials(entry, subject.setup.seed + round, options);
    for (Trial &trial : more) {
      steps += trial.reference.steps;
      for (const Tensor &argument : trial.input)
        steps += argument.size();
      drawn.push_back(std::move(trial));
    }
    if (more.size() < inputsPerProgram)
      break;
  }
  return drawn;
}

void Oracle::Hearing::consultReference() {
  std::optional<std::string> noInputs =
      entry ? whyNoInputs(entry, rigor.limits) : "it has no function to run";
  if (noInputs) {
    objection = {Verdict::Unsupported, *noInputs};
    return;
  }
  oracle.progress.enter(Phase::Interpreter);
  std::vector<Trial> drawn = drawAllTrials();
  oracle.progress.enter(Phase::Harness);

  std::optional<Trial> faulty;
  for (Trial &trial : drawn) {
    judgement.outsideSpec |= trial.reference.outsideSpec;
    for (const Tensor &result : trial.reference.results) {
      judgement.elements += result.size();
      judgement.openElements +=
          llvm::count_if(result.elements, std::mem_fn(&Scalar::isOpen));
    }
    const std::optional<Fault> &fault = trial.reference.fault;
    if (!fault)
      trials.push_back(std::move(trial));
    else if (!faulty ||
             (fault->isUndefined() && !faulty->reference.fault->isUndefined()))
      faulty = std::move(trial);
  }
  judgement.definedInputs = trials.size();
  oracle.progress.defined = !trials.empty();
  judgement.checked = !trials.empty() || faulty->reference.fault->isUndefined();
  if (!trials.empty())
    return decideOn(0);

  const Fault &fault = *faulty->reference.fault;
  judgement.input = faulty->input;
  objection = {fault.isUndefined() ? Verdict::Undefined : Verdict::Unsupported,
               describeFault(fault)};
  if (fault.kind == Fault::Unsupported &&
      llvm::all_of(entry.getResultTypes(), ScalarType::of))
    for (Input &input : subject.input
                            ? std::vector<Input>(1, *subject.input)
                            : drawUncheckedInputs(entry, subject.setup.seed))
      trials.push_back({std::move(input)});
}

bool Oracle::Hearing::ruleOn(const PassFailure &failure, bool underTest) {
  judgement.pass = failure.pass;
  judgement.passIsUnderTest = underTest;
  judgement.complaint =
      failure.kind == PassFailure::Crashed ? failure.frame : failure.message;
  switch (failure.kind) {
  case PassFailure::InvalidIR:
    return rule(Verdict::InvalidIR,
                failure.pass +
                    " leaves IR that does not verify: " + failure.message);
  case PassFailure::Crashed:
    return rule(Verdict::Crash, failure.pass + " " + failure.message);
  case PassFailure::TimedOut:
    return rule(Verdict::Hang, failure.pass + " " + failure.message);
  case PassFailure::Declined:
  case PassFailure::Foreign:
    if (underTest && failure.kind == PassFailure::Declined)
      return rule(Verdict::Declined,
                  failure.pass + " reports failure" +
                      (failure.message.empty() ? "" : ": " + failure.message));
    if (objection && objection->first == Verdict::Undefined)
      return rule(objection->first, objection->second);
    return rule(Verdict::Unsupported, failure.pass + ": " + failure.message);
  }
  llvm_unreachable("unknown failure");
}

bool Oracle::Hearing::transform() {
  staged = ModuleOp(subject.module).clone();
  for (const PassCall &call : passesToStage(*staged, subject.setup.stage)) {
    if (std::optional<PassFailure> failure =
            oracle.runner.lower(call, *staged, /*verify=*/true)) {
      (void)staged.release();
      return ruleOn(*failure, /*underTest=*/false);
    }
  }
  transformed = staged->clone();
  if (std::optional<PassFailure> failure =
          oracle.runner.test(subject.setup.pipeline, transformed))
    return ruleOn(*failure, /*underTest=*/true);
  judgement.changed = structuralHash(*staged) != structuralHash(*transformed);
  if (judgement.changed && oracle.onChange)
    oracle.onChange(subject, *staged, *transformed);
  return true;
}

/// A function that `module` calls, but that neither it nor the runtime has.
static std::optional<StringRef> findOutsideCall(ModuleOp module) {
  for (auto function : module.getOps<FunctionOpInterface>())
    if (function.isExternal() && !Runtime::provides(function.getName()) &&
        !SymbolTable::symbolKnownUseEmpty(function, module))
      return function.getName();
  return std::nullopt;
}

bool Oracle::Hearing::execute(OwningModule module, Phase phase, Side &side) {
  auto stop = [&](const Twine &obstacle) {
    side.obstacle = obstacle.str();
    return true;
  };
  if (std::optional<StringRef> callee = findOutsideCall(subject.module))
    return stop("func.call: @" + *callee + " has no body");
  if (std::optional<PassFailure> failure =
          oracle.lower(*module, rigor.verifyLowering)) {
    (void)module.release();
    if (failure->kind == PassFailure::InvalidIR)
      return ruleOn(*failure, /*underTest=*/false);
    return stop(failure->pass + ": " + failure->message);
  }
  if (Operation *op = findUnlowered(*module))
    return stop(op->getName().getStringRef() + " has no lowering");

  oracle.progress.enter(Phase::Codegen);
  auto function =
      oracle.jit.compile(*module, entry.getName(), entry.getFunctionType());
  oracle.progress.enter(Phase::Harness);
  if (!function.ok())
    return stop(messageOf(function.status()));

  for (const Trial &trial : trials) {
    int64_t elements = judgement.checked ? 1024 : rigor.limits.elements;
    for (const Tensor &result : trial.reference.results)
      elements += 2 * result.size();
    ExecutionLimits limits{
        rigor.runTime + absl::Microseconds(trial.reference.steps), elements};
    oracle.progress.enter(phase);
    Execution run = (*function)->run(trial.input, limits);
    // With no interpreter to ask, this at least catches reads of fresh memory.
    if (!judgement.checked && phase == Phase::RunWithout && !run.trap) {
      limits.fill = 0x3C;
      if (firstDifference(run.results,
                          (*function)->run(trial.input, limits).results))
        run.trap = "depends on memory that it never wrote";
    }
    oracle.progress.enter(Phase::Harness);
    if (judgement.checked && !run.trap)
      regroupPrinted(run.results, trial.reference.results,
                     entry.getFunctionType());
    side.runs.push_back(std::move(run));
  }
  (phase == Phase::RunWith ? judgement.ranWith : judgement.ranWithout) = true;
  return true;
}

void Oracle::Hearing::decideOn(size_t trial) {
  auto resultsOf = [&](const Side &side) {
    return side.runs.empty() || side.runs[trial].trap
               ? std::nullopt
               : std::optional(side.runs[trial].results);
  };
  judgement.input = trials[trial].input;
  if (judgement.checked)
    judgement.reference = trials[trial].reference.results;
  judgement.becameUndefined =
      !refinements.empty() &&
      refinements[trial].status == Refinement::Undefined;
  judgement.without = resultsOf(without);
  judgement.with = resultsOf(judgement.changed ? with : without);
}

bool Oracle::Hearing::isWrong(const Side &side, size_t trial) const {
  return !side.runs.empty() && (side.runs[trial].trap ||
                                firstDifference(trials[trial].reference.results,
                                                side.runs[trial].results));
}

bool Oracle::Hearing::isRight(const Side &side) const {
  return !side.runs.empty() &&
         llvm::none_of(llvm::seq(trials.size()),
                       [&](size_t trial) { return isWrong(side, trial); });
}

std::string Oracle::Hearing::explain(ArrayRef<Tensor> results, size_t trial,
                                     StringRef when) const {
  ArrayRef<Tensor> allowed = trials[trial].reference.results;
  Difference place = *firstDifference(allowed, results);
  FunctionType type = entry.getFunctionType();
  return formatv(
      "{0} is {1} {2}, and should be {3}",
      place.element ? nameOfElement(allowed, place.result, *place.element, type)
                    : nameOfResult(place.result, type),
      valueAt(results, place), when, valueAt(allowed, place));
}

std::string Oracle::Hearing::explain(const Side &side, size_t trial,
                                     StringRef when) const {
  const Execution &run = side.runs[trial];
  return run.trap ? formatv("{0}, the program {1}", when, *run.trap).str()
                  : explain(run.results, trial, when);
}

bool Oracle::Hearing::checkBaseline() {
  for (size_t trial = 0; trial < trials.size(); ++trial) {
    if (isWrong(without, trial)) {
      decideOn(trial);
      return rule(Verdict::Lowering,
                  explain(without, trial, "without the pass"));
    }
  }
  if (!brokenByStage)
    return true;
  judgement.evidence = Evidence::Reference;
  return rule(
      Verdict::Lowering,
      "the lowering to the stage is already wrong" +
          (brokenByStage->reason.empty() ? "" : ": " + brokenByStage->reason));
}

bool Oracle::Hearing::checkCompiled() {
  for (auto [trial, refinement] : llvm::enumerate(refinements)) {
    // Sets before and after need only overlap, so either may hold the value.
    if (!isWrong(with, trial) || isWrong(without, trial) ||
        (refinement.status == Refinement::Holds && !with.runs[trial].trap &&
         !firstDifference(refinement.results, with.runs[trial].results)))
      continue;
    decideOn(trial);
    return rule(Verdict::Miscompile,
                explain(with, trial, "with the pass") +
                    (refinement.status == Refinement::Undefined
                         ? " (" + refinement.reason + ")"
                         : ""));
  }
  return true;
}

bool Oracle::Hearing::checkInterpreted() {
  for (auto [trial, refinement] : llvm::enumerate(refinements)) {
    if (!refinement.isBroken())
      continue;
    decideOn(trial);
    judgement.evidence = Evidence::Reference;
    if (refinement.status == Refinement::Undefined)
      return rule(Verdict::Miscompile,
                  "with the pass, the program has become undefined: " +
                      refinement.reason);
    // Nothing hides a wrong value, so here the interpreter itself is in doubt.
    if (!with.runs.empty())
      return rule(Verdict::Unsupported,
                  "the interpreter and the JIT disagree; by the interpreter, " +
                      explain(refinement.results, trial, "with the pass"));
    judgement.with = refinement.results;
    return rule(Verdict::Miscompile,
                explain(refinement.results, trial, "with the pass"));
  }
  return true;
}

void Oracle::Hearing::compareUnchecked() {
  std::string caveat =
      "definedness was not checked (" + objection->second + ")";
  bool floatsMayMove = roundingOf(oracle.toolchain.registry,
                                  subject.setup.pipeline) != Rounding::Kept;
  bool comparedAny = false;
  for (auto [trial, run] : llvm::enumerate(without.runs)) {
    if (run.trap || (judgement.changed && with.runs.empty()))
      continue;
    std::vector<Tensor> &allowed = trials[trial].reference.results =
        run.results;
    for (Tensor &result : allowed)
      for (Scalar &element : result.elements)
        if (element.isFloat() && floatsMayMove)
          element = element.opened();
    if (!std::exchange(comparedAny, true) || isWrong(with, trial))
      decideOn(trial);
    if (isWrong(with, trial)) {
      rule(Verdict::Miscompile,
           explain(with, trial, "with the pass") + "; " + caveat);
      return;
    }
  }
  if (comparedAny)
    rule(Verdict::Agree, caveat);
  else if (!without.runs.empty() && without.runs.front().trap)
    rule(Verdict::Unsupported, objection->second +
                                   ", and without the pass the program " +
                                   *without.runs.front().trap);
  else
    rule(Verdict::Unsupported, objection->second + ", and " + without.obstacle +
                                   (without.runs.empty() ? "" : with.obstacle));
}

Judgement Oracle::Hearing::conduct(function_ref<bool(bool)> worthCompiling) && {
  consultReference();
  if (!(objection && rigor.requireDefined) && !transform())
    return std::move(judgement);
  if (objection && (trials.empty() || rigor.requireDefined)) {
    rule(objection->first, objection->second);
    return std::move(judgement);
  }

  oracle.progress.enter(Phase::Interpreter);
  bool inDoubt = !judgement.checked;
  for (const Trial &trial : judgement.checked &&judgement.changed
                                ? ArrayRef(trials)
                                : ArrayRef<Trial>()) {
    refinements.push_back(
        checkRefinement(*transformed, entry, trial, rigor.limits));
    inDoubt |= refinements.back().status != Refinement::Holds;
    if (refinements.back().isBroken() && subject.setup.stage != Stage::Source &&
        !brokenByStage)
      if (Refinement atStage =
              checkRefinement(*staged, entry, trial, rigor.limits);
          atStage.isBroken()) {
        brokenByStage = std::move(atStage);
        decideOn(&trial - trials.data());
      }
  }
  oracle.progress.enter(Phase::Harness);
  if (!inDoubt && worthCompiling && !worthCompiling(judgement.changed))
    return std::move(judgement);

  bool withComesFirst = rigor.sparesBaseline && judgement.changed && !inDoubt;
  if (withComesFirst &&
      (!execute(std::move(transformed), Phase::RunWith, with) || isRight(with)))
    return std::move(judgement);
  if (!execute(std::move(staged), Phase::RunWithout, without) ||
      (judgement.changed && !withComesFirst &&
       !execute(std::move(transformed), Phase::RunWith, with)))
    return std::move(judgement);
  if (!judgement.checked) {
    compareUnchecked();
    return std::move(judgement);
  }
  if ((rigor.looksPastLowering && !brokenByStage && !checkCompiled()) ||
      !checkBaseline() || !checkCompiled() || !checkInterpreted())
    return std::move(judgement);

  decideOn(0);
  const std::string &obstacle =
      judgement.changed ? with.obstacle : without.obstacle;
  auto holds = llvm::find_if(refinements, [](const Refinement &refinement) {
    return refinement.status == Refinement::Holds;
  });
  if (!obstacle.empty() && judgement.changed && holds == refinements.end())
    rule(Verdict::Unsupported,
         "after the pass: " + refinements.front().reason + ", and " + obstacle);
  else if (!obstacle.empty())
    rule(Verdict::Agree, "judged by the reference alone: " + obstacle);
  else if (!without.obstacle.empty())
    rule(Verdict::Agree,
         "it does not run without the pass: " + without.obstacle);
  return std::move(judgement);
}

Judgement Oracle::judge(const Subject &subject, const OracleOptions &rigor,
                        function_ref<bool(bool)> worthCompiling) {
  return Hearing(*this, subject, rigor).conduct(worthCompiling);
}

} // namespace passfuzz
