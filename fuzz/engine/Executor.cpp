//===- Executor.cpp - Where cases are made and judged ---------------------===//

#include "fuzz/engine/Executor.h"

#include "fuzz/campaign/Repeatable.h"
#include "fuzz/cases/Schedules.h"
#include "mutators/Shrink.h"
#include "oracle/Lowering.h"
#include "oracle/outside/OptTool.h"
#include "oracle/sandbox/CrashGuard.h"
#include "oracle/verdict/Footprint.h"
#include "passfuzz/Catalogue.h"
#include "passfuzz/support/Context.h"
#include "semantics/Entries.h"
#include "support/Dialects.h"
#include "support/Source.h"
#include "triage/store/Statistics.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace passfuzz {

/// The first byte of a request.
enum class Job : char { Make, Run, Measure, RunAhead, Parse };

namespace {
struct RunRequest {
  std::string text;
  Watch watch;
  std::optional<Setup> setup;
  JitSavings savings;
};
auto fieldsOf(RunRequest &r) {
  return std::tie(r.text, r.watch, r.setup, r.savings);
}
} // namespace

/// The number that stands for `hash` among the edges of a case.
static uint32_t asFeature(uint64_t hash) {
  return EdgeTrace::firstFootprint +
         hash % (EdgeTrace::edgeLimit - EdgeTrace::firstFootprint);
}

/// Triage confirms whatever passes these against far looser ones.
constexpr SandboxLimits fuzzingLimits{.passTime = absl::Seconds(1),
                                      .harnessTime = absl::Seconds(5),
                                      .memory = size_t(900) << 20,
                                      .codegenTime = absl::Seconds(2),
                                      .requestTime = absl::Seconds(30)};

Executor::Executor(const Toolchain &toolchain, const Plan &plan,
                   ExecutorOptions options)
    : toolchain(toolchain), plan(plan), options(std::move(options)) {
  renewOracle();
  if (this->options.recovers)
    return;
  if (OptTool *tool = oracle->passes().outsideTool())
    tool->startForSandbox();
  sandbox.emplace(progress, fuzzingLimits,
                  [this](StringRef request) { return serve(request); });
  if (this->options.repeatable)
    sandbox->onFork = startFreshHeap;
}

void Executor::renewOracle() {
  current.parsed.reset();
  oracle.emplace(toolchain, *progress);
  oracle->warmUp();
  watchAbandoning(oracle->context(), shared->hasAbandoned);
  // A guard would jump past the removal of hooks.
  tracer.emplace(oracle->context(), *progress, coverage, shared->trace,
                 /*usesHooks=*/!options.recovers);
  oracle->passes().outsideToolTime = absl::Seconds(3);
  // The edges of a user's pass may well be out of sight. Programs that it
  // changes in some new way are then the ones to keep.
  oracle->onChange = [this](const Case &testCase, ModuleOp before,
                            ModuleOp after) {
    tracer->noteChange(before, after);
    if (toolchain.optTool.empty() &&
        llvm::all_of(testCase.setup.pipeline, [&](const PassCall &call) {
          return findPass(toolchain.registry, call.name);
        }))
      return;
    for (uint64_t kind : footprintOf(before, after))
      shared->trace.add(asFeature(kind));
  };
  if (OptTool *tool = oracle->passes().outsideTool())
    tool->onEdge = [this](uint32_t edge) {
      shared->trace.add(edge % EdgeTrace::firstFootprint);
    };
  oracle->passes().aroundPassUnderTest = [this](bool starting) {
    if (starting) {
      tracer->beginPass();
      coverage.clear();
    } else {
      coverage.collect(shared->trace);
      tracer->endPass();
    }
  };
}

/// Each way in which a pattern fires counts as an edge, so the corpus has it.
PatternTrace Executor::endTrace() {
  PatternTrace trace = tracer->endCase();
  for (const PassTrace &pass : trace.passes)
    for (const PatternUse &use : pass.uses)
      for (unsigned ways = use.ways; ways != 0; ways &= ways - 1)
        shared->trace.add(asFeature(use.id + llvm::countr_zero(ways)));
  return trace;
}

bool Executor::hasNewEdge() const {
  return llvm::any_of(edges(),
                      [&](uint32_t edge) { return !shared->seen[edge]; });
}

/// Tracing takes several runs of the tool, so it gets one run for every ten
/// cases. A case with a new edge may take its runs in advance.
void Executor::sampleToolPatterns(const Case &testCase, PatternTrace &trace) {
  constexpr int casesPerRun = 10, advance = 50 * casesPerRun, mostTests = 2;
  int &debt = shared->tracingDebt;
  if (--debt >= (hasNewEdge() ? advance : 0))
    return;
  debt += casesPerRun * toolTracer.trace(*oracle, testCase, mostTests, trace);
}

Outcome Executor::measureHere(StringRef text, Watch watch,
                              std::optional<Setup> setup) {
  progress->enter(Phase::Parser);
  absl::StatusOr<Program> program =
      loadProgram(text, "case", oracle->context());
  progress->enter(Phase::Harness);
  if (!program.ok() || (!program->setup && !setup))
    return {};
  Case testCase{std::move(program->module), "",
                program->setup ? *program->setup : *setup};
  absl::StatusOr<Pipeline> pipeline =
      toolchain.resolve(testCase.setup.pipeline, oracle->context());
  if (!pipeline.ok())
    return {};
  testCase.setup.pipeline = std::move(*pipeline);
  tracer->beginCase(*testCase.module, watch);
  // With no entry, nothing is interpreted or compiled.
  Diagnosis diagnosis{oracle->judge(testCase, OracleOptions::forFuzzing())};
  PatternTrace trace = endTrace();
  if (oracle->passes().outsideTool())
    toolTracer.trace(*oracle, testCase, /*mostTests=*/SIZE_MAX, trace,
                     watch.names);
  return {true, std::move(diagnosis), std::move(trace)};
}

Outcome Executor::runHere(StringRef text, Watch watch, JitSavings savings) {
  std::optional<TargetedCase> parsed = std::exchange(current.parsed, {});
  if (!parsed || text != current.text || current.hasRun) {
    progress->enter(Phase::Parser);
    parsed = parseCase(text, plan, oracle->context());
    progress->enter(Phase::Harness);
  }
  if (!parsed)
    return {};
  if (options.judgesFirst)
    if (std::optional<Diagnosis> diagnosis = options.judgesFirst(*parsed))
      return {true, std::move(*diagnosis)};
  const Pipeline &pipeline = parsed->setup.pipeline;
  bool isSequence = pipeline.size() > 1 &&
                    !haveSamePasses(pipeline, parsed->target->pipeline);
  StringRef key = pipeline.empty() ? StringRef("(no pass)")
                  : isSequence     ? StringRef(sequencesKey)
                                   : pipeline.back().name;
  *llvm::copy(key.take_front(sizeof(shared->passKey) - 1), shared->passKey) = 0;

  // The case itself decides the sample, so that it fares the same every time.
  uint64_t draw = llvm::xxh3_64bits(text), oneIn = 32 * savings.thinning;
  bool isSample = draw % oneIn == 0, hadOptionalRun = false;
  // Optimizing costs several times as much as all the rest.
  parsed->setup.jitOptLevel = options.jitOptLevel.value_or(
      draw % (4 * oneIn) == 0 ? 3 : parsed->setup.jitOptLevel);
  auto worthCompiling = [&](bool changed) {
    if (savings.isReplay)
      return false;
    // A case that misses its aim is one more of a kind that is well tested.
    bool isScreened = options.screen || tracer->hasMissed();
    hadOptionalRun = isSample || (changed && isScreened &&
                                  draw % savings.thinning == 0 && hasNewEdge());
    return hadOptionalRun || (changed && !isScreened) || pipeline.empty();
  };
  OracleOptions oracleOptions = OracleOptions::forFuzzing();
  oracleOptions.searchesInputs = options.editsTests && parsed->trials.empty();
  oracleOptions.judgesPassesOnly = options.editsTests;
  // Interpreting a lowered program costs about as much as compiling it.
  oracleOptions.interpretsLowered = (draw >> 32) % (2 * savings.thinning) == 0;
  oracleOptions.sparesBaseline =
      options.screen && !isSample && !pipeline.empty();
  // Most failures repeat a known cause, and a worker's triage compiles the
  // rest.
  oracleOptions.trustsInterpreter = options.screen && !options.recovers;
  tracer->beginCase(*parsed->module, watch);
  Outcome outcome{true, diagnoseHere(*oracle, *parsed, oracleOptions,
                                     {.worthCompiling = worthCompiling,
                                      .firstTrials = parsed->trials,
                                      .sharedWork = &parsed->sharedWork})};
  // A user's lowering shares no work.
  outcome.hasNewResult = parsed->setup.lowerings.empty()
                             ? parsed->sharedWork.lastResultIsNew
                             : outcome.diagnosis.judgement.changed;
  outcome.hadOptionalRun = hadOptionalRun;
  outcome.ops = countOps(*parsed->module);
  outcome.hasOwnDialect =
      !options.ownDialects.empty() &&
      llvm::any_of(dialectsOf(*parsed->module), [&](StringRef dialect) {
        return options.ownDialects.contains(dialect.str());
      });
  outcome.patterns = endTrace();
  if (oracle->passes().outsideTool()) {
    const Judgement &judged = outcome.diagnosis.judgement;
    // The counts of a focus must be exact. Nothing has fired where nothing has
    // changed.
    if (!watch.names.empty())
      toolTracer.trace(*oracle, *parsed, judged.changed ? SIZE_MAX : 0,
                       outcome.patterns, watch.names);
    else if (!isFinding(judged.verdict))
      sampleToolPatterns(*parsed, outcome.patterns);
  }
  outcome.target = parsed->target->number;
  shared->prescreen.noteCase(outcome.target,
                             outcome.diagnosis.judgement.changed);
  outcome.pipeline = pipeline;
  Judgement &judgement = outcome.diagnosis.judgement;
  judgement.input.clear();
  judgement.reference = judgement.without = judgement.with = std::nullopt;
  if (isFinding(judgement.verdict) && outcome.diagnosis.blame.traits.empty())
    outcome.diagnosis.blame.traits = traitsOf(*parsed->module);
  // Running the same text again has to do all the work again.
  if (!isFinding(judgement.verdict))
    current = {text.str(), std::move(parsed), /*hasRun=*/true};
  return outcome;
}

void Executor::runAheadHere(ArrayRef<std::string> texts) {
  std::map<std::string, std::pair<PassCall, std::vector<std::string>>> batches;
  for (StringRef text : texts) {
    std::optional<TargetedCase> parsed =
        parseCase(text, plan, oracle->context());
    if (!parsed || parsed->setup.pipeline.empty() ||
        !llvm::all_of(passesToStage(*parsed->module, parsed->setup.stage),
                      [&](const PassCall &call) {
                        return succeeded(applyPass(*oracle, call,
                                                   /*underTest=*/false,
                                                   parsed->module));
                      }))
      continue;
    const PassCall &first = parsed->setup.pipeline.front();
    auto &[call, programs] = batches[first.str()];
    call = first;
    programs.push_back(printModule(*parsed->module));
  }
  for (const auto &[call, programs] : llvm::make_second_range(batches))
    oracle->passes().runAhead(call, programs);
}

/// A draft that only gets further into a pass than any before it is of use too.
bool Executor::hasWorkOn(ModuleOp draft, const Setup &setup) {
  shared->trace.count = 0;
  bool hasWork = actOn(*oracle, setup, draft);
  progress->enter(Phase::Generation);
  for (uint32_t edge : edges()) {
    hasWork |= !shared->seen[edge] && !shared->seenInDrafts[edge];
    shared->seenInDrafts[edge] = true;
  }
  return hasWork;
}

CaseReply Executor::makeHere(CaseRequest request) {
  progress->enter(Phase::Generation);
  OptTool *tool = oracle->passes().outsideTool();
  shared->prescreen.beginCase();
  shared->hasAbandoned = false;
  auto filter = [&](ModuleOp draft, const Setup &setup, const Target &target) {
    if (shared->isRetry)
      shared->draft.set(printModule(draft) + printSetup(setup, {}));
    // A death on a draft takes a sandbox to come back from. A search for a
    // pattern learns from the cases in which it fails.
    return !sandbox || tool || setup.pipeline.empty() ||
           request.kind == CaseRequest::Aimed ||
           shared->prescreen.accepts(target.number,
                                     [&] { return hasWorkOn(draft, setup); });
  };
  bool isSibling = request.kind == CaseRequest::Sibling;
  CaseReply made;
  // Another version of MLIR may lack some op.
  constexpr int mostAttempts = 5;
  for (int attempt = 0; attempt < mostAttempts; ++attempt, ++request.seed) {
    if (!isSibling || request.parent != current.text)
      current.parsed.reset();
    made = passfuzz::makeCase(request, plan, oracle->context(), &current.parsed,
                              filter);
    if (!tool || !current.parsed || tool->canRead(*current.parsed->module))
      break;
  }
  if (isSibling && made.text.empty())
    current.text = request.parent;
  else
    current = {made.text, std::move(current.parsed)};
  made.drafts = shared->prescreen.dropped();
  return made;
}

std::string Executor::serve(StringRef request) {
  if (Job(request.front()) == Job::RunAhead) {
    runAheadHere(wire::decode<std::vector<std::string>>(request.drop_front()));
    return "";
  }
  if (Job(request.front()) == Job::Parse) {
    progress->enter(Phase::Parser);
    (void)loadProgram(request.drop_front(), "seed", oracle->context());
    return "";
  }
  if (Job(request.front()) != Job::Make) {
    auto [text, watch, setup, savings] =
        wire::decode<RunRequest>(request.drop_front());
    return wire::encode(Job(request.front()) == Job::Run
                            ? runHere(text, watch, savings)
                            : measureHere(text, watch, setup));
  }
  return wire::encode(
      makeHere(wire::decode<CaseRequest>(request.drop_front())));
}

std::variant<std::string, Death> Executor::call(StringRef request) {
  if (sandbox) {
    shared->isRetry = false;
    shared->draft.set("");
    auto reply = sandbox->call(request);
    // A pass may have harmed the heap in an earlier case, and lived. An error
    // of our own repeats in the fresh process.
    auto *death = std::get_if<Death>(&reply);
    shared->isRetry =
        death && judgeDeath(*death).verdict == Verdict::InternalError;
    return shared->isRetry ? sandbox->call(request) : reply;
  }
  if (++callsOnOracle >= callsPerContext) {
    callsOnOracle = 0;
    renewOracle();
  }
  std::string reply;
  std::optional<Death> death =
      runGuarded(*progress, [&] { reply = serve(request); }, options.recovers);
  coverage.clear(); // libFuzzer reads SanitizerCoverage's counters by itself.
  if (!death)
    return reply;
  // The next call renews the oracle: the caller may first want to abort.
  callsOnOracle = callsPerContext;
  return std::move(*death);
}

Diagnosis Executor::diagnose(const Death &death, StringRef text,
                             StringRef activity) {
  Diagnosis diagnosis = diagnoseDeath(death, stackNamer);
  if (diagnosis.judgement.verdict == Verdict::InternalError)
    internalError = {formatv("passfuzz {0} in {1}", death.how,
                             diagnosis.frames.empty()
                                 ? "its own code"
                                 : tellingFrame(diagnosis.frames)),
                     formatv("while {0}\n\n{1}\n\n{2}", activity,
                             llvm::join(diagnosis.frames, "\n"), death.errors),
                     text.str()};
  return diagnosis;
}

CaseReply Executor::makeCase(const CaseRequest &request) {
  auto reply = call(char(Job::Make) + wire::encode(request));
  auto *death = std::get_if<Death>(&reply);
  if (!death)
    return wire::decode<CaseReply>(std::get<std::string>(reply));
  std::string program = shared->draft.text().empty()
                            ? request.parent
                            : shared->draft.text().str();
  if (shared->prescreen.prepareRetry())
    return makeCase(request);
  if (shared->hasAbandoned || isInRewrite(stackNamer.name(death->stack)))
    return {"", {"(died)"}};
  // It may have been MLIR's parser, on a user's file.
  if (request.kind != CaseRequest::Adopt || death->cause == Death::Time ||
      std::holds_alternative<std::string>(
          call(char(Job::Parse) + request.parent)))
    diagnose(*death, program,
             formatv("making a case: kind {0}, seed {1}, number {2}",
                     int(request.kind), request.seed, request.number)
                 .str());
  return {"", {"(died)"}};
}

void Executor::runAhead(const std::vector<std::string> &texts) {
  (void)call(char(Job::RunAhead) + wire::encode(texts));
}

Outcome Executor::run(StringRef text, const Watch &watch, JitSavings savings) {
  return runJob(char(Job::Run) + wire::encode(RunRequest{
                                     text.str(), watch, std::nullopt, savings}),
                text);
}

Outcome Executor::measure(StringRef text, const Watch &watch,
                          const std::optional<Setup> &setup) {
  return runJob(char(Job::Measure) +
                    wire::encode(RunRequest{text.str(), watch, setup}),
                text);
}

Outcome Executor::runJob(StringRef request, StringRef text) {
  shared->trace.count = 0;
  shared->passKey[0] = 0;
  auto reply = call(request);
  if (auto *death = std::get_if<Death>(&reply))
    return {!passKey().empty(), diagnose(*death, text, "judging the case")};
  auto outcome = wire::decode<Outcome>(std::get<std::string>(reply));
  // A pass that leaves broken IR may have harmed the heap as well.
  if (sandbox && outcome.diagnosis.judgement.verdict == Verdict::InvalidIR)
    sandbox->restart();
  return outcome;
}

void Executor::expectHangs(StringRef pass, bool hangs) {
  if (!sandbox || options.repeatable)
    return;
  if (hangs)
    sandbox->hangingPasses.insert(pass);
  else
    sandbox->hangingPasses.erase(pass);
}

bool Executor::needsBatches() {
  OptTool *tool = oracle->passes().outsideTool();
  return tool && !tool->attach().ok();
}

bool Executor::absorbEdges() {
  bool novel = false;
  for (uint32_t edge : edges()) {
    novel |= !shared->seen[edge];
    shared->seen[edge] = true;
  }
  return novel;
}

} // namespace passfuzz
