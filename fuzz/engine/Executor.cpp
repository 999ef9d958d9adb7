//===- Executor.cpp - Where cases are made and judged ---------------------===//

#include "fuzz/engine/Executor.h"

#include "fuzz/cases/Schedules.h"
#include "mutators/Shrink.h"
#include "oracle/Batch.h"
#include "oracle/Lowering.h"
#include "oracle/outside/OptTool.h"
#include "oracle/sandbox/CrashGuard.h"
#include "passfuzz/Catalogue.h"
#include "passfuzz/support/Context.h"
#include "semantics/Entries.h"
#include "support/Dialects.h"
#include "support/Source.h"
#include "support/platform/Repeatable.h"
#include "triage/store/Statistics.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace passfuzz {

/// The first byte of a request.
enum class Job : char { Write, Make, Run, Measure, RunAhead, Parse };

namespace {
struct RunRequest {
  std::string text;
  Watch watch;
  std::optional<Setup> setup;
  bool isReplay = false;
};
auto fieldsOf(RunRequest &r) {
  return std::tie(r.text, r.watch, r.setup, r.isReplay);
}
} // namespace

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
  else if (this->options.guided)
    coverage.useBreakpoints();
  for (std::optional<Sandbox> *one : {&sandbox, &writerSandbox}) {
    one->emplace(progress, fuzzingLimits,
                 [this](StringRef request) { return serve(request); });
    if (this->options.repeatable)
      (*one)->onFork = startFreshHeap;
  }
}

void Executor::renewOracle() {
  current.parsed.reset();
  screener.reset();
  smallWriter.reset();
  oracle.emplace(toolchain, *progress);
  oracle->warmUp();
  watchAbandoning(oracle->context(), shared->hasAbandoned);
  // A guard would jump past the removal of hooks.
  tracer.emplace(oracle->context(), *progress, coverage,
                 /*usesHooks=*/!options.recovers);
  smallTracer.emplace(oracle->context(), *progress, coverage,
                      /*usesHooks=*/true);
  screener.emplace(*oracle, plan, shared->screened, pairs, shared->trace,
                   options.guided);
  smallWriter.emplace(plan, pairs, *oracle);
  oracle->passes().outsideToolTime = absl::Seconds(3);
  // The edges of a user's pass may well be out of sight. Programs that it
  // changes in some new way are then the ones to keep.
  oracle->onChange = [this](const Case &testCase, ModuleOp before,
                            ModuleOp after) {
    tracer->noteChange(before, after);
    if (!(wasOnlyErasing = erasesOnlyDeadOps(before, after)))
      addFootprint(toolchain, testCase.setup.pipeline, before, after,
                   shared->trace);
  };
  if (OptTool *tool = oracle->passes().outsideTool())
    tool->onEdge = [this](uint32_t edge) {
      shared->trace.add(edge % EdgeTrace::firstFootprint);
    };
  oracle->passes().aroundPassUnderTest = [this](bool starting) {
    if (starting) {
      tracer->beginPass();
      smallTracer->beginPass();
      coverage.clear();
    } else {
      coverage.collect(shared->trace);
      // In a user's pass they mostly show its driver at work.
      if (!findPass(toolchain.registry, progress->pass))
        coverage.dropMlirEdges(shared->trace);
      tracer->endPass();
      smallTracer->endPass();
    }
  };
}

/// Each way in which a pattern fires counts as an edge, so the corpus has it.
PatternTrace Executor::endTrace() {
  PatternTrace trace = tracer->endCase();
  for (const PassTrace &pass : trace.passes)
    for (const PatternUse &use : pass.uses)
      for (unsigned ways = use.ways; ways != 0; ways &= ways - 1)
        shared->trace.addFeature(use.id + llvm::countr_zero(ways));
  return trace;
}

bool Executor::hasNewEdge() const {
  return llvm::any_of(edges(),
                      [&](uint32_t edge) { return !shared->seen[edge]; });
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
      toolchain.resolve(testCase.setup.pipeline, oracle->context(),
                        oracle->passes().outsideTool());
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
  Outcome outcome{true, std::move(diagnosis), std::move(trace)};
  pairs.note(*testCase.module, outcome.pairs);
  return outcome;
}

Outcome Executor::runHere(StringRef text, Watch watch, bool isReplay) {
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
  uint64_t draw = llvm::xxh3_64bits(text);
  bool isSample = draw % 64 == 0;
  // Optimizing costs several times as much as all the rest.
  parsed->setup.jitOptLevel = options.jitOptLevel.value_or(
      draw % 256 == 0 ? 3 : parsed->setup.jitOptLevel);
  auto worthCompiling = [&](bool changed) {
    if (isReplay)
      return false;
    // A case that misses its aim is one more of a kind that is well tested.
    bool isScreened = options.screen || tracer->hasMissed();
    return isSample || pipeline.empty() ||
           (changed && (!isScreened || hasNewEdge()));
  };
  auto worthSearching = [&] {
    return !isReplay &&
           (draw % 8 == 0 || hasNewEdge() || screener->hasChosen(text));
  };
  OracleOptions oracleOptions = OracleOptions::forFuzzing();
  oracleOptions.searchesInputs = options.editsTests && parsed->trials.empty();
  oracleOptions.judgesPassesOnly = options.editsTests;
  // Interpreting a lowered program costs about as much as compiling it.
  oracleOptions.interpretsLowered = (draw >> 32) % 8 == 0;
  oracleOptions.sparesBaseline =
      options.screen && !isSample && !pipeline.empty();
  // Most failures repeat a known cause, and a worker's triage compiles the
  // rest.
  oracleOptions.trustsInterpreter = options.screen && !options.recovers;
  tracer->beginCase(*parsed->module, watch);
  wasOnlyErasing = false;
  Outcome outcome{true, diagnoseHere(*oracle, *parsed, oracleOptions,
                                     {.worthCompiling = worthCompiling,
                                      .worthSearching = worthSearching,
                                      .firstTrials = parsed->trials,
                                      .sharedWork = &parsed->sharedWork})};
  // A user's lowering shares no work.
  outcome.hasNewResult = parsed->setup.lowerings.empty()
                             ? parsed->sharedWork.lastResultIsNew
                             : outcome.diagnosis.judgement.changed;
  outcome.hadWork = outcome.diagnosis.judgement.changed && !wasOnlyErasing;
  outcome.hasNewResult &= !wasOnlyErasing;
  pairs.note(*parsed->module, outcome.pairs);
  outcome.ops = countOps(*parsed->module);
  outcome.hasOwnDialect =
      !options.ownDialects.empty() &&
      llvm::any_of(dialectsOf(*parsed->module), [&](StringRef dialect) {
        return options.ownDialects.contains(dialect.str());
      });
  outcome.namedOps = coverage.opsNamedAt(
      llvm::filter_to_vector(
          edges(), [&](uint32_t edge) { return !shared->seen[edge]; }),
      oracle->context());
  outcome.patterns = endTrace();
  if (oracle->passes().outsideTool()) {
    const Judgement &judged = outcome.diagnosis.judgement;
    // The counts of a focus must be exact. Nothing has fired where nothing has
    // changed.
    if (!watch.names.empty())
      toolTracer.trace(*oracle, *parsed, judged.changed ? SIZE_MAX : 0,
                       outcome.patterns, watch.names);
    // Tracing takes several runs of the tool.
    else if (judged.changed && !isFinding(judged.verdict) &&
             (toolTracer.isNew() || draw % (hasNewEdge() ? 8 : 64) == 0))
      toolTracer.trace(*oracle, *parsed, /*mostTests=*/2, outcome.patterns);
  }
  outcome.target = parsed->target->number;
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

CaseReply Executor::makeHere(CaseRequest request) {
  progress->enter(Phase::Generation);
  OptTool *tool = oracle->passes().outsideTool();
  auto firesFocus = [&](ModuleOp program, const Setup &setup) {
    smallTracer->beginCase(program, options.focus);
    Effect effect = std::move(runTogether(*oracle, program, setup).front());
    if (effect.transformed)
      smallTracer->noteChange(*effect.staged, *effect.transformed);
    bool fires = !smallTracer->hasMissed();
    smallTracer->endCase();
    return fires;
  };
  bool hasFocus =
      !tool && !(options.focus.names.empty() && options.focus.ops.empty());
  if (request.kind == CaseRequest::Small ||
      request.kind == CaseRequest::OneByOne)
    return screener->screen(
        request, hasFocus
                     ? function_ref<bool(ModuleOp, const Setup &)>(firesFocus)
                     : nullptr);
  shared->screened.drafts = 0;
  auto filter = [&](ModuleOp draft, const Setup &setup) {
    if (shared->isRetry)
      shared->draft.set(printModule(draft) + printSetup(setup, {}));
    // An outside tool takes as long for a draft as for a case.
    bool isTried = request.seeksNewOp ||
                   (request.triesDrafts && !tool && !setup.pipeline.empty());
    return !isTried || screener->accepts(draft, setup, request);
  };
  bool isVariant = request.kind == CaseRequest::Variant;
  CaseReply made;
  // Another version of MLIR may lack some op.
  constexpr int mostAttempts = 5;
  for (int attempt = 0; attempt < mostAttempts; ++attempt, ++request.seed) {
    if (!isVariant || request.parent != current.text)
      current.parsed.reset();
    made = passfuzz::makeCase(request, plan, oracle->context(), &current.parsed,
                              filter);
    if (!tool || !current.parsed || tool->canRead(*current.parsed->module))
      break;
  }
  if (isVariant && made.text.empty())
    current.text = request.parent;
  else
    current = {made.text, std::move(current.parsed)};
  made.drafts = request.seeksNewOp ? 0 : shared->screened.drafts;
  return made;
}

std::string Executor::serve(StringRef request) {
  StringRef body = request.drop_front();
  switch (Job job = Job(request.front())) {
  case Job::Write:
    progress->enter(Phase::Generation);
    return wire::encode(smallWriter->write(wire::decode<CaseRequest>(body)));
  case Job::Make:
    return wire::encode(makeHere(wire::decode<CaseRequest>(body)));
  case Job::Run:
  case Job::Measure: {
    auto [text, watch, setup, isReplay] = wire::decode<RunRequest>(body);
    return wire::encode(job == Job::Run ? runHere(text, watch, isReplay)
                                        : measureHere(text, watch, setup));
  }
  case Job::RunAhead:
    runAheadHere(wire::decode<std::vector<std::string>>(body));
    break;
  case Job::Parse:
    progress->enter(Phase::Parser);
    (void)loadProgram(body, "seed", oracle->context());
    break;
  }
  return "";
}

std::variant<std::string, Death> Executor::call(StringRef request) {
  if (sandbox) {
    Sandbox &server =
        Job(request.front()) == Job::Write ? *writerSandbox : *sandbox;
    shared->isRetry = false;
    shared->draft.set("");
    auto reply = server.call(request);
    // A pass may have harmed the heap in an earlier case, and lived. An error
    // of our own repeats in the fresh process.
    auto *death = std::get_if<Death>(&reply);
    shared->isRetry =
        death && judgeDeath(*death).verdict == Verdict::InternalError;
    return shared->isRetry ? server.call(request) : reply;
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

CaseReply Executor::makeCase(CaseRequest request) {
  shared->hasAbandoned = false;
  shared->screened.smallCase.set("");
  if (request.kind == CaseRequest::Small) {
    auto reply = call(char(Job::Write) + wire::encode(request));
    if (auto *death = std::get_if<Death>(&reply))
      return reportDeath(*death, request);
    request = wire::decode<CaseRequest>(std::get<std::string>(reply));
  }
  auto reply = call(char(Job::Make) + wire::encode(request));
  if (auto *bytes = std::get_if<std::string>(&reply)) {
    auto made = wire::decode<CaseReply>(*bytes);
    if (made.isHarmed)
      sandbox->restart();
    return made;
  }
  // What has killed the process becomes a case, which finds out why.
  if (request.kind == CaseRequest::OneByOne ||
      !shared->screened.smallCase.text().empty())
    return {shared->screened.smallCase.text().str(), {"small"}};
  const Death &death = std::get<Death>(reply);
  if (request.kind == CaseRequest::Small) {
    bool hadAbandoned = shared->hasAbandoned;
    request.kind = CaseRequest::OneByOne;
    CaseReply made = makeCase(request);
    if (!made.text.empty() || hadAbandoned)
      return made;
    // No program does it alone, so the screener may be at fault.
    request.parent = request.donor;
  } else if (std::exchange(shared->screened.isOnDraft, false)) {
    request.fatalDraft = shared->screened.drafts;
    return makeCase(std::move(request));
  }
  return reportDeath(death, request);
}

CaseReply Executor::reportDeath(const Death &death,
                                const CaseRequest &request) {
  std::string program = shared->draft.text().empty()
                            ? request.parent
                            : shared->draft.text().str();
  CaseReply died{.tried = {"(died)"}, .hasDied = true};
  if (shared->hasAbandoned || isInRewrite(stackNamer.name(death.stack)))
    return died;
  // It may have been MLIR's parser, on a user's file.
  if (request.kind != CaseRequest::Adopt || death.cause == Death::Time ||
      std::holds_alternative<std::string>(
          call(char(Job::Parse) + request.parent)))
    diagnose(death, program,
             formatv("making a case: kind {0}, seed {1}, number {2}",
                     int(request.kind), request.seed, request.number)
                 .str());
  return died;
}

void Executor::runAhead(const std::vector<std::string> &texts) {
  (void)call(char(Job::RunAhead) + wire::encode(texts));
}

Outcome Executor::run(StringRef text, const Watch &watch, bool isReplay) {
  return runJob(
      char(Job::Run) +
          wire::encode(RunRequest{text.str(), watch, std::nullopt, isReplay}),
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
    shared->seen[edge] = shared->screened.seen[edge] = true;
  }
  return novel;
}

} // namespace passfuzz
