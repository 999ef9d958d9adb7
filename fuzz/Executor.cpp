//===- Executor.cpp - Where cases are made and judged ---------------------===//

#include "fuzz/Executor.h"

#include "oracle/Footprint.h"
#include "oracle/Lowering.h"
#include "passfuzz/Catalogue.h"
#include "semantics/Entries.h"
#include "support/Context.h"
#include "triage/Statistics.h"

#include "llvm/Support/xxhash.h"

namespace passfuzz {

/// The first byte of a request.
enum class Job : char { Make, Run, RunAhead };

/// Triage confirms whatever passes these against far looser ones.
constexpr SandboxLimits fuzzingLimits{absl::Seconds(1), absl::Seconds(5),
                                      size_t(900) << 20};

Executor::Executor(const Toolchain &toolchain, const Plan &plan,
                   ExecutorOptions options)
    : toolchain(toolchain), plan(plan), options(std::move(options)) {
  renewOracle();
  if (this->options.isolated)
    sandbox.emplace(progress, fuzzingLimits,
                    [this](StringRef request) { return serve(request); });
}

void Executor::renewOracle() {
  lastMade.parsed.reset();
  oracle.emplace(toolchain, *progress);
  oracle->warmUp();
  oracle->passes().outsideToolTime = absl::Seconds(3);
  // The edges of a user's pass may well be out of sight. Programs that it
  // changes in some new way are then the ones to keep.
  oracle->onChange = [this](const Case &testCase, ModuleOp before,
                            ModuleOp after) {
    if (toolchain.optTool.empty() &&
        llvm::all_of(testCase.setup.pipeline, [&](const PassCall &call) {
          return findPass(toolchain.registry, call.name);
        }))
      return;
    for (uint64_t kind : footprintOf(before, after))
      shared->trace.add(EdgeTrace::firstFootprint +
                        kind %
                            (EdgeTrace::edgeLimit - EdgeTrace::firstFootprint));
  };
  oracle->passes().aroundPassUnderTest = [this](bool starting) {
    if (starting)
      coverage.clear();
    else
      coverage.collect(shared->trace);
  };
}

Outcome Executor::runHere(StringRef text) {
  std::optional<TargetedCase> parsed = std::exchange(lastMade.parsed, {});
  if (!parsed || text != lastMade.text) {
    progress->enter(Phase::Parser);
    parsed = parseCase(text, plan, oracle->context());
    progress->enter(Phase::Harness);
  }
  if (!parsed || (options.skips && options.skips(*parsed)))
    return {};
  const Pipeline &pipeline = parsed->setup.pipeline;
  bool isSequence = pipeline.size() > 1 &&
                    !haveSamePasses(pipeline, parsed->target->pipeline);
  StringRef key = pipeline.empty() ? StringRef("(no pass)")
                  : isSequence     ? StringRef(sequencesKey)
                                   : pipeline.back().name;
  *llvm::copy(key.take_front(sizeof(shared->passKey) - 1), shared->passKey) = 0;

  // The case itself decides the sample, so that it fares the same every time.
  constexpr uint64_t oneIn = 32;
  bool isSample = pipeline.empty() || llvm::xxh3_64bits(text) % oneIn == 0;
  auto worthCompiling = [&](bool changed) {
    if (isSample)
      return true;
    return changed &&
           (!options.screen || llvm::any_of(edges(), [&](uint32_t edge) {
             return !shared->seen[edge];
           }));
  };
  OracleOptions oracleOptions = OracleOptions::forFuzzing();
  oracleOptions.sparesBaseline = options.screen && !isSample;
  Outcome outcome{true, diagnoseHere(*oracle, *parsed, oracleOptions,
                                     {worthCompiling, parsed->trials})};
  Judgement &judgement = outcome.diagnosis.judgement;
  judgement.input.clear();
  judgement.reference = judgement.without = judgement.with = std::nullopt;
  if (isFinding(judgement.verdict) && outcome.diagnosis.blame.traits.empty())
    outcome.diagnosis.blame.traits = traitsOf(*parsed->module);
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

std::string Executor::serve(StringRef request) {
  if (Job(request.front()) == Job::RunAhead) {
    runAheadHere(wire::decode<std::vector<std::string>>(request.drop_front()));
    return "";
  }
  if (Job(request.front()) == Job::Run)
    return wire::encode(runHere(request.drop_front()));
  progress->enter(Phase::Generation);
  lastMade.parsed.reset();
  CaseReply made =
      passfuzz::makeCase(wire::decode<CaseRequest>(request.drop_front()), plan,
                         oracle->context(), &lastMade.parsed);
  lastMade.text = made.text;
  return wire::encode(made);
}

std::variant<std::string, Death> Executor::call(StringRef request) {
  if (sandbox)
    return sandbox->call(request);
  if (++callsOnOracle % callsPerContext == 0)
    renewOracle();
  std::string reply = serve(request);
  coverage.clear(); // libFuzzer reads SanitizerCoverage's counters by itself.
  return reply;
}

CaseReply Executor::makeCase(const CaseRequest &request) {
  auto reply = call(char(Job::Make) + wire::encode(request));
  auto *text = std::get_if<std::string>(&reply);
  return text ? wire::decode<CaseReply>(*text) : CaseReply{"", {"(died)"}};
}

void Executor::runAhead(const std::vector<std::string> &texts) {
  (void)call(char(Job::RunAhead) + wire::encode(texts));
}

Outcome Executor::run(StringRef text) {
  shared->trace.count = 0;
  shared->passKey[0] = 0;
  auto reply = call((Twine(char(Job::Run)) + text).str());
  if (auto *death = std::get_if<Death>(&reply))
    return {!passKey().empty(), diagnoseDeath(*death, stackNamer)};
  auto outcome = wire::decode<Outcome>(std::get<std::string>(reply));
  // A pass that leaves broken IR may have harmed the heap as well.
  if (sandbox && outcome.diagnosis.judgement.verdict == Verdict::InvalidIR)
    sandbox->restart();
  return outcome;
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
