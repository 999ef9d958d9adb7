//===- Worker.cpp - One libFuzzer process of a campaign -------------------===//

#include "fuzz/Worker.h"

#include "fuzz/Executor.h"
#include "fuzz/ImportQueue.h"
#include "fuzz/KnownCauses.h"
#include "fuzz/LibFuzzer.h"
#include "fuzz/Store.h"
#include "fuzz/Strategy.h"
#include "support/Files.h"
#include "triage/Triage.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/Support/Path.h"

#include <unistd.h>

extern "C" int LLVMFuzzerRunDriver(int *argc, char ***argv,
                                   int (*test)(const uint8_t *data,
                                               size_t size));

namespace passfuzz {
namespace {

constexpr absl::Duration reportPeriod = absl::Milliseconds(250),
                         scanPeriod = absl::Seconds(5),
                         reductionTime = absl::Seconds(20);

/// Mutants of a slow case are slow too, so it stays out of the corpus.
constexpr absl::Duration slowCase = absl::Milliseconds(400);

class Worker : public FuzzClient {
public:
  Worker(const WorkerConfig &config, int socket);

  std::string mutate(StringRef parent, StringRef donor, size_t maxSize,
                     uint64_t seed) override;
  bool test(StringRef text) override;

private:
  void doPeriodicWork();
  std::string makeCase(const CaseRequest &request, size_t maxSize);
  void sendReport();
  [[noreturn]] void finish();
  void readOthersFindings();
  void count(const Judgement &judgement);
  void handleFailure(StringRef text, const Diagnosis &failure);
  Triaged triageApart(StringRef text, const Diagnosis &failure);

  template <typename Entry>
  static Entry &named(std::vector<Entry> &entries, StringRef name) {
    auto found = llvm::find_if(
        entries, [&](const Entry &entry) { return entry.name == name; });
    return found != entries.end() ? *found
                                  : entries.emplace_back(Entry{name.str()});
  }

  WorkerConfig config;
  const CampaignOptions &options;
  int socket;
  Executor executor;
  Strategy strategy;
  ImportQueue imports;
  KnownCauses knownCauses;
  llvm::StringMap<llvm::BitVector> edgesByPass;
  /// What made the case that libFuzzer is about to test.
  std::string lastMutator;
  /// Cases that an outside tool has had already.
  std::vector<std::string> batch;
  WorkerReport report;
  absl::Duration start, lastReport, lastScan, triageTime;
};

} // namespace

Worker::Worker(const WorkerConfig &config, int socket)
    : config(config), options(config.options), socket(socket),
      executor(config.toolchain, config.plan, {.screen = options.screen}),
      strategy(config.plan,
               options.runs ? Strategy::ByLength : Strategy::ByClock),
      start(monotonicTime()), lastReport(start), lastScan(start) {
  for (const Finding &finding : options.known)
    knownCauses.add(finding);
  readOthersFindings();
  for (const std::string &path : options.seeds)
    imports.scan(path);
  if (options.guided)
    imports.scan(corpusFolder(options.out));
}

void Worker::readOthersFindings() {
  for (const std::string &folder : findFindingFolders(options.out))
    if (!knownCauses.find(llvm::sys::path::filename(folder)))
      if (absl::StatusOr<Finding> finding = loadFinding(folder); finding.ok())
        knownCauses.add(*finding);
}

void Worker::sendReport() {
  absl::Duration now = monotonicTime();
  report.seconds = absl::ToDoubleSeconds(now - std::exchange(lastReport, now));

  report.phaseTimes = executor.takePhaseTimes();
  if (failed(wire::send(socket, wire::encode(std::exchange(report, {})))))
    _exit(1);
}

void Worker::finish() {
  sendReport();
  _exit(0);
}

void Worker::doPeriodicWork() {
  if (config.control.stop)
    finish();
  absl::Duration now = monotonicTime();
  if (now - lastReport > reportPeriod)
    sendReport();
  if (options.jobs > 1 && options.guided && now - lastScan > scanPeriod) {
    lastScan = now;
    imports.scan(corpusFolder(options.out));
  }
}

std::string Worker::mutate(StringRef parent, StringRef donor, size_t maxSize,
                           uint64_t seed) {
  doPeriodicWork();
  if (!batch.empty()) {
    std::string text = std::move(batch.back());
    batch.pop_back();
    return text;
  }
  // A long queue must not hold up the search altogether.
  std::optional<CaseRequest> request =
      seed % 8 != 0 ? imports.next(seed) : std::nullopt;
  if (!request)
    request = strategy.next(parent, donor, seed);
  if (!config.toolchain.optTool.empty() &&
      request->kind != CaseRequest::Adopt) {
    // Cases of one request mostly share their pass, and so a start of the tool.
    constexpr int batchSize = 32;
    CaseRequest sibling = *request;
    Random random(seed);
    for (int count = 0; count < batchSize; ++count) {
      sibling.seed = random.bits();
      batch.push_back(makeCase(sibling, maxSize));
    }
    executor.runAhead(batch);
  }
  return makeCase(*request, maxSize);
}

std::string Worker::makeCase(const CaseRequest &request, size_t maxSize) {
  CaseReply made = executor.makeCase(request);
  if (request.kind == CaseRequest::Adopt)
    imports.followUp(request, made);
  strategy.expect(made);

  for (const std::string &name : made.tried)
    ++named(report.mutators, name).tally.tried;
  lastMutator =
      made.text.empty() || made.text.size() > maxSize ? "" : made.tried.back();
  if (!lastMutator.empty())
    ++named(report.mutators, lastMutator).tally.valid;
  return made.text;
}

void Worker::count(const Judgement &judgement) {
  WorkerReport::Pass &pass = named(report.passes, executor.passKey());
  bool passFailed =
      judgement.verdict <= Verdict::InvalidIR && judgement.passIsUnderTest;
  pass.tally +=
      {1, judgement.definedInputs > 0, judgement.changed || passFailed,
       judgement.ranWithout && judgement.ranWith};
  llvm::BitVector &reached =
      edgesByPass.try_emplace(pass.name, EdgeTrace::edgeLimit).first->second;
  for (uint32_t edge : executor.edges()) {
    if (!reached.test(edge) && edge < EdgeTrace::firstFootprint)
      pass.edges.push_back(edge);
    reached.set(edge);
  }
}

bool Worker::test(StringRef text) {
  if (!looksLikeCase(text))
    return false;
  if (++config.control.cases > options.runs.value_or(INT64_MAX))
    finish();
  absl::Duration began = monotonicTime();
  Outcome outcome = executor.run(text);
  if (!outcome.ran)
    return false;
  const Judgement &judgement = outcome.diagnosis.judgement;
  count(judgement);

  // A failing case's mutants would fail alike, and its edges would keep out
  // the sound cases that reach them.
  if (isFinding(judgement.verdict)) {
    strategy.record(text, /*changed=*/true, /*edges=*/{});

    handleFailure(text, outcome.diagnosis);
    return false;
  }
  if (monotonicTime() - began > slowCase && config.toolchain.optTool.empty()) {
    strategy.record(text, judgement.changed, /*edges=*/{});
    return false;
  }

  bool novel = executor.absorbEdges();
  strategy.record(text, judgement.changed,
                  options.guided ? executor.edges() : ArrayRef<uint32_t>());
  if (novel && !lastMutator.empty())
    ++named(report.mutators, lastMutator).tally.novel;
  if (!options.guided)
    return false;
  if (novel) {
    imports.ignore(corpusPath(options.out, text));
    report.entries.push_back(text.str());
  }
  reportEdges(executor.edges());
  return true;
}

/// Triages in a fork, since it edits IR and runs passes in its own process.
Triaged Worker::triageApart(StringRef text, const Diagnosis &failure) {
  Child child([&](int parent) {
    SandboxedOracle oracle(config.toolchain, executor.namer());
    ProgramSummary summary = oracle.summarize(text, "case");
    CaseText caseText{text.str(),
                      "case",
                      summary.entries.at(0),
                      summary.setup.value(),
                      std::nullopt,
                      OracleOptions::forFuzzing()};
    absl::Duration deadline = monotonicTime() + reductionTime;
    auto isWanted = [&](const Finding &finding) {
      const Finding *old = knownCauses.find(finding.id);
      return !old || (finding.improvesOn(*old) &&
                      llvm::none_of(options.known, [&](const Finding &known) {
                        return known.id == finding.id;
                      }));
    };
    (void)wire::send(
        parent,
        wire::encode(triage(
            oracle, {caseText, failure},
            [&] { return config.control.hurry || monotonicTime() > deadline; },
            isWanted)));
  });
  std::optional<std::string> reply = wire::receive(child.socket());
  return reply ? wire::decode<Triaged>(*reply) : Triaged();
}

void Worker::handleFailure(StringRef text, const Diagnosis &failure) {
  if (!knownCauses.likelyCause(failure))
    readOthersFindings();
  auto countAsRepeat = [&] {
    if (const Finding *cause = knownCauses.likelyCause(failure);
        cause || (cause = knownCauses.neighbour(failure)))
      report.hits.push_back(cause->id);
  };
  absl::Duration began = monotonicTime();
  double share = absl::FDivDuration(triageTime, began - start);
  // The lowering's own faults must not hold up the search in the user's pass.
  if ((!options.scope.covers(failure.blame.pass) && share >= triageBudget) ||
      !knownCauses.shouldTriage(failure, share))
    return countAsRepeat();

  report.startsTriage = true;
  sendReport();
  Triaged triaged = triageApart(text, failure);
  triageTime += monotonicTime() - began;
  report.triageSeconds = absl::ToDoubleSeconds(monotonicTime() - began);

  std::optional<FindingFiles> &files = triaged.files;
  bool isNew = files && !knownCauses.find(files->finding.id);
  std::string blamed = files ? files->finding.pass : "";
  // Beside a sound finding, one that is half reduced or does not repeat is
  // noise.
  bool isNoise = isNew && (triaged.cutShort || files->finding.flaky) &&
                 knownCauses.neighbour(failure);
  knownCauses.recordTriage(failure, isNew && !isNoise);
  if (isNoise) {
    countAsRepeat();
  } else if (files) {
    report.hits.push_back(files->finding.id);
    if (!files->repro.empty()) {
      knownCauses.add(files->finding);
      report.files = std::move(files);
    }
  }
  sendReport();
  if (options.stopAtFirst && isNew && !isNoise && options.scope.covers(blamed))
    finish();
}

void runWorker(const WorkerConfig &config, int socket) {
  installClient(std::make_unique<Worker>(config, socket));
  // The supervisor and the sandbox do the watching, and libFuzzer's own would
  // start a thread and write files.
  std::vector<std::string> flags = {
      "passfuzz", formatv("-seed={0}", config.seed % INT32_MAX + 1),
      formatv("-max_len={0}", maxCaseSize), "-len_control=0",
      // Without a corpus, the only parents are the cases just before.
      config.options.guided ? "-mutate_depth=1" : "-mutate_depth=3",
      // `RareCases` does this job, and counts what a case costs.
      "-entropic=0", "-verbosity=0", "-timeout=0", "-rss_limit_mb=0",
      "-malloc_limit_mb=0", "-detect_leaks=0", "-report_slow_units=1000000"};
  for (StringRef signal : {"segv", "bus", "abrt", "ill", "fpe", "int", "term",
                           "xfsz", "usr1", "usr2"})
    flags.push_back(("-handle_" + signal + "=0").str());
  auto pointers =
      llvm::map_to_vector(flags, [](std::string &flag) { return flag.data(); });
  int argc = pointers.size();
  pointers.push_back(nullptr);
  char **argv = pointers.data();
  LLVMFuzzerRunDriver(&argc, &argv, testOneInput);
  _exit(1);
}

} // namespace passfuzz
