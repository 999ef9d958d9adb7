//===- ClaimCheck.cpp - Judging the case of an analysis -------------------===//

#include "oracle/claims/ClaimCheck.h"

#include "oracle/Lowering.h"
#include "oracle/Trials.h"
#include "oracle/UserLowering.h"
#include "oracle/claims/Steering.h"
#include "oracle/verdict/Refinement.h"
#include "passfuzz/OpModel.h"
#include "passfuzz/OracleHints.h"
#include "passfuzz/semantics/Aliasing.h"
#include "passfuzz/semantics/Exchange.h"
#include "passfuzz/semantics/Opaque.h"
#include "passfuzz/support/Context.h"
#include "semantics/NarrowInputs.h"
#include "support/AnalysisCall.h"

#include "llvm/Support/Regex.h"

namespace passfuzz {

namespace {

class ClaimCheck {
public:
  ClaimCheck(Oracle &oracle, const Case &testCase, const OracleOptions &options)
      : oracle(oracle), testCase(testCase), options(options),
        analysis(**findAnalysis(oracle.toolchain.registry,
                                analysisOf(testCase.setup.pipeline))) {}

  Judgement judge(ArrayRef<Trial> firstTrials);

  /// The program that the claims are about.
  OwningModule subject;
  std::optional<FalseClaim> refuted;

private:
  LogicalResult prepare();
  void ask();
  LogicalResult lowerWithProbes();
  void runAll(ArrayRef<Trial> firstTrials);
  void search(Steering &steering, const Input &start);
  /// Fails once a claim is refuted.
  LogicalResult probe(const Input &input, Steering &steering,
                      decltype(RunOptions::afterOp) afterOp = nullptr);
  bool staysUndefined(const FalseClaim &claim, const Input &input);
  LogicalResult giveUp(const Twine &why) {
    judgement = {Verdict::Unsupported, why.str()};
    return failure();
  }

  Oracle &oracle;
  const Case &testCase;
  const OracleOptions &options;
  const Analysis &analysis;

  std::unique_ptr<Claims> claims;
  /// Under a user's lowering, what runs in the place of `subject`.
  std::optional<ProbedProgram> probed;
  EntryPoint entry;
  RunOptions runOptions;
  /// `subject` in the LLVM dialect, or null if it does not get there. Each op
  /// has the position in `subjectOps` of its source for a line number.
  std::optional<OwningModule> lowered;
  SmallVector<Operation *> subjectOps;

  Judgement judgement;
  DenseSet<const void *> held;
  int64_t steps = 0;
  /// Why the most telling run that did not count ended.
  std::optional<Fault> obstacle;
};

} // namespace

LogicalResult ClaimCheck::prepare() {
  subject = testCase.module.get().clone();
  if (auto function = subject->lookupSymbol<SymbolOpInterface>(testCase.entry))
    function.setPublic();
  const Setup &setup = testCase.setup;
  Pipeline passes = setup.lowerings.empty()
                        ? passesToStage(*subject, setup.stage)
                        : Pipeline();
  llvm::append_range(passes, ArrayRef(setup.pipeline).drop_back());
  for (const PassCall &call : passes)
    if (std::optional<PassFailure> failure = oracle.passes().lower(
            call, *subject,
            options.verifyLowering || &call == &passes.back())) {
      (void)subject.release();
      return giveUp("it does not get to the analysis: " + failure->pass +
                    " fails: " + failure->message);
    }
  return success();
}

void ClaimCheck::ask() {
  auto nextQuery = [&] {
    oracle.progress.enterPass(testCase.setup.pipeline.back().name,
                              /*isUnderTest=*/true);
  };
  auto &observer = oracle.passes().aroundPassUnderTest;
  nextQuery();
  if (observer)
    observer(true);
  claims = analysis.ask(*subject, nextQuery);
  if (observer)
    observer(false);
  oracle.progress.enter(Phase::Harness);
}

LogicalResult ClaimCheck::lowerWithProbes() {
  auto lacksMeaning = [&](Operation *op) {
    const OpModel *model =
        oracle.toolchain.registry.findModel(op->getName().getStringRef());
    return op->getParentOfType<FunctionOpInterface>() && !isOpaque(op) &&
           !(model && model->meaning);
  };
  std::string why;
  for (ProbeReach reach : {ProbeReach::Everywhere, ProbeReach::KnownRegions,
                           ProbeReach::NoTensors}) {
    ProbedProgram program = addProbes(*subject, reach);
    if (absl::Status valid = verifyModule(*program.module); !valid.ok()) {
      why = messageOf(valid);
    } else if (std::optional<PassFailure> failure = lowerToUpstream(
                   oracle, testCase.setup.lowerings.front(), program.module)) {
      why = failure->message;
    } else {
      probed = std::move(program);
      if (!anyOp(*probed->module, lacksMeaning))
        break;
    }
  }
  return probed ? success()
                : giveUp("with a call after each op to watch it, " + why);
}

/// The interpreter also calls a program undefined if it only gets a result that
/// is not defined, which a speculated op may well give. What is undefined in
/// the LLVM dialect can trap.
bool ClaimCheck::staysUndefined(const FalseClaim &claim, const Input &input) {
  constexpr StringLiteral file = "claim";
  if (!lowered) {
    subject->walk([&](Operation *each) { subjectOps.push_back(each); });
    OwningModule &copy = lowered.emplace(subject->clone());
    unsigned line = 0;
    copy->walk([&](Operation *each) {
      each->setLoc(FileLineColLoc::get(each->getContext(), file, line++, 0));
    });
    if (!verifyModule(*copy).ok() ||
        (probed &&
         lowerToUpstream(oracle, testCase.setup.lowerings.front(), copy)) ||
        oracle.lower(*copy, /*verify=*/true))
      (void)copy.release();
    oracle.progress.enter(Phase::Interpreter);
  }
  EntryPoint function =
      *lowered ? EntryPoint::find(**lowered, testCase.entry) : nullptr;
  if (function)
    function = function.calledAs(entry.getFunctionType());
  if (!function || function.getNumArguments() != input.size())
    return false;

  RunOptions longer{.limits = options.limits, .vscale = runOptions.vscale};
  longer.limits.steps *= 10;
  Run run = interpret(function, input, longer);
  steps += run.steps;
  // An op that no pass has lowered only repeats the first opinion. A false
  // assumption is how a lowering spells a result that is poison.
  if (!run.fault || !isImmediate(*run.fault) ||
      run.fault->op->getName().getDialectNamespace() != "llvm" ||
      (claim.needsArithmeticFault && run.fault->kind != Fault::Undefined) ||
      run.fault->op->getName().getStringRef() == "llvm.intr.assume")
    return false;
  // A user's lowering need not keep locations, and the probes have spoken.
  auto place = run.fault->op->getLoc()->findInstanceOf<FileLineColLoc>();
  return place && place.getFilename() == file
             ? claim.op->isAncestor(subjectOps[place.getLine()])
             : probed.has_value();
}

LogicalResult ClaimCheck::probe(const Input &input, Steering &steering,
                                decltype(RunOptions::afterOp) afterOp) {
  // Setting up a run takes about as long as this many steps do.
  constexpr int64_t stepsToStart = 200;
  runOptions.afterOp = afterOp;
  WatchedRun watched = watchRun(*claims, analysis.sees, entry,
                                probed ? &*probed : nullptr, input, runOptions);
  steps += stepsToStart + watched.run.steps;
  for (const Tensor &argument : input)
    steps += argument.size();
  steering.note(input, watched);
  if (watched.counts) {
    ++judgement.definedInputs;
    held.insert_range(watched.held);
  } else if (const std::optional<Fault> &fault = watched.run.fault) {
    judgement.exhaustive &= fault->isUndefined();
    if (!obstacle || fault->kind == Fault::Unsupported)
      obstacle = fault;
  }
  if (!watched.refuted ||
      (!watched.counts && !staysUndefined(*watched.refuted, input)))
    return success();
  refuted = std::move(watched.refuted);
  judgement.input = input;
  return failure();
}

void ClaimCheck::search(Steering &steering, const Input &start) {
  constexpr int64_t stepsPerRound = 40'000, mostBits = 16;
  int64_t budget =
      stepsPerRound * options.rounds * (options.searchesInputs ? 4 : 1);
  int64_t before = steps;
  if (failed(probe(start, steering)))
    return;
  int64_t stepsOfOne = steps - before;
  if (stepsOfOne > budget)
    return;
  if (options.aliasesArguments)
    for (uint64_t aliases : findAliasings(entry)) {
      Input input = start;
      input.environment.aliases = aliases;
      if (failed(probe(input, steering)))
        return;
    }
  // A loop that an input has made endless must not take the whole budget.
  runOptions.limits.steps =
      std::min(options.limits.steps, 10'000 + 4 * stepsOfOne);

  if (std::optional<int64_t> bits = countInputBits(entry, start);
      bits && *bits <= mostBits &&
      stepsOfOne << *bits <= std::max(options.searchSteps, budget)) {
    judgement.exhaustive = true;
    Input input = start;
    for (uint64_t number = 0; number < 1u << *bits && !refuted; ++number) {
      setInputBits(input, number);
      (void)probe(input, steering);
    }
    return;
  }
  for (int64_t end = steps + budget; steps < end;)
    if (std::optional<Input> input = steering.next();
        !input || failed(probe(*input, steering)))
      return;
  if (options.searchesInputs &&
      llvm::none_of(entry.getArgumentTypes(), narrowedRangeOf))
    followComparisons(start, [&, end = steps + budget](const Input &input,
                                                       auto afterOp) {
      return success(succeeded(probe(input, steering, afterOp)) && steps < end);
    });
}

void ClaimCheck::runAll(ArrayRef<Trial> firstTrials) {
  // Inputs are for the program as written, whatever its stage.
  std::optional<Case> loweredCase;
  if (probed)
    loweredCase = {probed->module->clone(), testCase.entry, testCase.setup,
                   testCase.input};
  const Case &source = probed ? *loweredCase : testCase;
  EntryPoint written = source.entryPoint();
  entry = EntryPoint::find(probed ? *probed->module : *subject, testCase.entry);
  if (written && entry)
    entry = entry.calledAs(written.getFunctionType());
  if (std::optional<std::string> why =
          !written || !entry ? "it has no function to run"
          : entry.getNumArguments() != written.getNumArguments()
              ? "its function takes other arguments at the stage"
              : whyNoInputs(written, options.limits))
    return (void)giveUp(*why);

  oracle.progress.enter(Phase::Interpreter);
  constexpr int64_t vscales[] = {1, 2, 4};
  bool isScalable = dependsOnVscale(source.module.get());
  for (int64_t vscale : ArrayRef(vscales).take_front(isScalable ? 3 : 1)) {
    runOptions = {.limits = options.limits, .vscale = vscale};
    std::vector<Trial> trials =
        chooseTrials(source, options, vscale,
                     probed ? ArrayRef<Trial>() : firstTrials)
            .trials;
    Steering steering(entry, testCase.setup.seed);
    const Input *start = nullptr;
    for (const Trial &trial : trials) {
      if (failed(probe(trial.input, steering)))
        break;
      if (!start && !trial.reference.fault)
        start = &trial.input;
    }
    if (!refuted && !testCase.input && !trials.empty() &&
        !(obstacle && obstacle->kind == Fault::Unsupported && !start))
      search(steering, start ? *start : trials.front().input);
    if (refuted) {
      judgement.vscale = isScalable ? std::optional(vscale) : std::nullopt;
      break;
    }
  }
  oracle.progress.enter(Phase::Harness);
  judgement.exhaustive &= !isScalable && !refuted;
  if (refuted || judgement.definedInputs > 0)
    return;
  if (!obstacle)
    return (void)giveUp("no run of it can be watched");
  judgement.verdict =
      obstacle->isUndefined() ? Verdict::Undefined : Verdict::Unsupported;
  judgement.reason =
      formatv("{0}: {1}", obstacle->op->getName(), obstacle->message);
}

Judgement ClaimCheck::judge(ArrayRef<Trial> firstTrials) {
  if (failed(prepare()))
    return judgement;
  ask();
  if (analysis.sees == Analysis::Nothing) {
    WatchedRun watched = watchNothing(*claims);
    held = std::move(watched.held);
    refuted = std::move(watched.refuted);
  } else if (testCase.setup.lowerings.empty() || succeeded(lowerWithProbes())) {
    runAll(firstTrials);
  }

  judgement.claims = std::max<int64_t>(held.size(), refuted.has_value());
  judgement.changed = judgement.claims > 0;
  judgement.checked = judgement.verdict != Verdict::Unsupported;
  judgement.passesRan = true;
  if (refuted) {
    std::string op = refuted->op->getName().getStringRef().str();
    judgement.verdict = Verdict::Unsound;
    judgement.evidence = Evidence::Reference;
    judgement.pass = testCase.setup.pipeline.back().name;
    judgement.passIsUnderTest = true;
    judgement.refutation = {
        refuted->kind + " of " +
            (refuted->subject.empty() ? op : refuted->subject),
        op, refuted->claim, refuted->truth};
    judgement.reason = formatv("{0} claims that {1}, but {2}", analysis.name,
                               refuted->claim, refuted->truth);
  } else if (judgement.verdict == Verdict::Agree && held.empty()) {
    judgement.omissions.push_back(
        {Omission::Values,
         (analysis.name + " claims nothing of what runs").str()});
    judgement.reason = judgement.omissions.back().describe();
  }
  return judgement;
}

Judgement judgeClaims(Oracle &oracle, const Case &testCase,
                      const OracleOptions &options,
                      const Shortcuts &shortcuts) {
  if (oracle.passes().outsideTool())
    return {Verdict::Unsupported,
            "an analysis cannot be asked in an outside tool"};
  Judgement judgement =
      ClaimCheck(oracle, testCase, options).judge(shortcuts.firstTrials);
  if (shortcuts.sharedWork)
    shortcuts.sharedWork->lastResultIsNew = judgement.changed;
  return judgement;
}

/// Fills in the program of `shown`, and the line of its marked op.
static void complete(Demonstration &shown, ModuleOp program) {
  if (shown.program.empty())
    shown.program = printModule(program);
  llvm::Regex mark(("[{ ]" + Demonstration::markName + "[},]").str());
  SmallVector<StringRef> lines(llvm::split(shown.program, '\n'));
  size_t line =
      llvm::find_if(lines, [&](StringRef text) { return mark.match(text); }) -
      lines.begin();
  constexpr StringLiteral blank = "@LINE@";
  if (size_t place = shown.pattern.find(blank); place != std::string::npos)
    shown.pattern.replace(place, blank.size(), std::to_string(line + 1));
}

std::optional<Exhibits> exhibitFalseClaim(Oracle &oracle, const Case &testCase,
                                          const OracleOptions &options) {
  ClaimCheck check(oracle, testCase, options);
  if (check.judge({}).verdict != Verdict::Unsound)
    return std::nullopt;
  Exhibits exhibits;
  if (check.refuted->show) {
    IRMapping mapping;
    OwningModule copy = cast<ModuleOp>((*check.subject)->clone(mapping));
    if ((exhibits.demonstration = check.refuted->show(mapping)))
      complete(*exhibits.demonstration, *copy);
  }
  IRMapping mapping;
  OwningModule copy = cast<ModuleOp>((*check.subject)->clone(mapping));
  if (check.refuted->expose)
    check.refuted->expose(mapping);
  exhibits.exposed =
      printModule(verifyModule(*copy).ok() ? *copy : *check.subject);
  return exhibits;
}

} // namespace passfuzz
