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

constexpr absl::Duration bulletinPeriod = absl::Milliseconds(250),
                         scanPeriod = absl::Seconds(5),
                         reductionTime = absl::Seconds(20);

/// Mutants of a slow case are slow too, so it stays out of the corpus.
constexpr absl::Duration slowCase = absl::Milliseconds(400);

class Worker : public FuzzClient {
public:
  Worker(const Assignment &assignment, int socket);

  std::string mutate(StringRef parent, StringRef donor, size_t maxSize,
                     uint64_t seed) override;
  bool test(StringRef text) override;

private:
  void doChores();
  std::string breed(const Order &order, size_t maxSize);
  void sendBulletin();
  [[noreturn]] void finish();
  void readOthersFindings();
  void count(const Judgement &judgement);
  void handleSighting(StringRef text, const Diagnosis &sighting);
  Triaged triageApart(StringRef text, const Diagnosis &sighting);

  template <typename Entry>
  static Entry &named(std::vector<Entry> &entries, StringRef name) {
    auto found = llvm::find_if(
        entries, [&](const Entry &entry) { return entry.name == name; });
    return found != entries.end() ? *found
                                  : entries.emplace_back(Entry{name.str()});
  }

  Assignment assignment;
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
  WorkerReport bulletin;
  absl::Duration start, lastBulletin, lastScan, triageTime;
};

} // namespace

Worker::Worker(const Assignment &assignment, int socket)
    : assignment(assignment), options(assignment.options), socket(socket),
      executor(assignment.toolchain, assignment.plan,
               {.screen = options.screen}),
      strategy(assignment.plan,
               options.runs ? Strategy::ByLength : Strategy::ByClock),
      start(monotonicTime()), lastBulletin(start), lastScan(start) {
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

void Worker::sendBulletin() {
  absl::Duration now = monotonicTime();
  bulletin.seconds =
      absl::ToDoubleSeconds(now - std::exchange(lastBulletin, now));

  bulletin.phaseTimes = executor.takePhaseTimes();
  if (failed(wire::send(socket, wire::encode(std::exchange(bulletin, {})))))
    _exit(1);
}

void Worker::finish() {
  sendBulletin();
  _exit(0);
}

void Worker::doChores() {
  if (assignment.signals.stop)
    finish();
  absl::Duration now = monotonicTime();
  if (now - lastBulletin > bulletinPeriod)
    sendBulletin();
  if (options.jobs > 1 && options.guided && now - lastScan > scanPeriod) {
    lastScan = now;
    imports.scan(corpusFolder(options.out));
  }
}

std::string Worker::mutate(StringRef parent, StringRef donor, size_t maxSize,
                           uint64_t seed) {
  doChores();
  if (!batch.empty()) {
    std::string text = std::move(batch.back());
    batch.pop_back();
    return text;
  }
  // A long queue must not hold up the search altogether.
  std::optional<Order> order =
      seed % 8 != 0 ? imports.next(seed) : std::nullopt;
  if (!order)
    order = strategy.next(parent, donor, seed);
  if (!assignment.toolchain.optTool.empty() && order->kind != Order::Adopt) {
    // Cases of one order mostly share their pass, and so a start of the tool.
    constexpr int batchSize = 32;
    Order sibling = *order;
    Random random(seed);
    for (int count = 0; count < batchSize; ++count) {
      sibling.seed = random.bits();
      batch.push_back(breed(sibling, maxSize));
    }
    executor.foresee(batch);
  }
  return breed(*order, maxSize);
}

std::string Worker::breed(const Order &order, size_t maxSize) {
  Offspring offspring = executor.breed(order);
  if (order.kind == Order::Adopt)
    imports.followUp(order, offspring);
  strategy.expect(offspring);

  for (const std::string &name : offspring.tried)
    ++named(bulletin.mutators, name).tally.tried;
  lastMutator = offspring.text.empty() || offspring.text.size() > maxSize
                    ? ""
                    : offspring.tried.back();
  if (!lastMutator.empty())
    ++named(bulletin.mutators, lastMutator).tally.valid;
  return offspring.text;
}

void Worker::count(const Judgement &judgement) {
  WorkerReport::Pass &pass = named(bulletin.passes, executor.passKey());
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
  if (++assignment.signals.cases > options.runs.value_or(INT64_MAX))
    finish();
  absl::Duration began = monotonicTime();
  Outcome outcome = executor.run(text);
  if (!outcome.ran)
    return false;
  const Judgement &judgement = outcome.answer.judgement;
  count(judgement);

  // A failing case would breed more of its kind, and its edges would keep out
  // the sound cases that reach them.
  if (isFinding(judgement.verdict)) {
    strategy.record(text, /*changed=*/true, /*edges=*/{});

    handleSighting(text, outcome.answer);
    return false;
  }
  if (monotonicTime() - began > slowCase &&
      assignment.toolchain.optTool.empty()) {
    strategy.record(text, judgement.changed, /*edges=*/{});
    return false;
  }

  bool novel = executor.absorbEdges();
  strategy.record(text, judgement.changed,
                  options.guided ? executor.edges() : ArrayRef<uint32_t>());
  if (novel && !lastMutator.empty())
    ++named(bulletin.mutators, lastMutator).tally.novel;
  if (!options.guided)
    return false;
  if (novel) {
    imports.ignore(corpusPath(options.out, text));
    bulletin.entries.push_back(text.str());
  }
  reportEdges(executor.edges());
  return true;
}

/// Triages in a fork, since it edits IR and runs passes in its own process.
Triaged Worker::triageApart(StringRef text, const Diagnosis &sighting) {
  Child child([&](int parent) {
    SandboxedOracle examiner(assignment.toolchain, executor.namer());
    Survey survey = examiner.survey(text, "case");
    CaseText question{text.str(),           "case",
                      survey.entries.at(0), survey.setup.value(),
                      std::nullopt,         OracleOptions::forFuzzing()};
    absl::Duration deadline = monotonicTime() + reductionTime;
    auto isWanted = [&](const Finding &finding) {
      const Finding *old = knownCauses.find(finding.id);
      return !old || (finding.improvesOn(*old) &&
                      llvm::none_of(options.known, [&](const Finding &known) {
                        return known.id == finding.id;
                      }));
    };
    (void)wire::send(parent, wire::encode(triage(
                                 examiner, {question, sighting},
                                 [&] {
                                   return assignment.signals.hurry ||
                                          monotonicTime() > deadline;
                                 },
                                 isWanted)));
  });
  std::optional<std::string> reply = wire::receive(child.socket());
  return reply ? wire::decode<Triaged>(*reply) : Triaged();
}

void Worker::handleSighting(StringRef text, const Diagnosis &sighting) {
  if (!knownCauses.likelyCause(sighting))
    readOthersFindings();
  auto countAsRepeat = [&] {
    if (const Finding *cause = knownCauses.likelyCause(sighting);
        cause || (cause = knownCauses.neighbour(sighting)))
      bulletin.hits.push_back(cause->id);
  };
  absl::Duration began = monotonicTime();
  double share = absl::FDivDuration(triageTime, began - start);
  // The lowering's own faults must not hold up the search in the user's pass.
  if ((!options.focus.isAfter(sighting.blame.pass) && share >= triageBudget) ||
      !knownCauses.shouldTriage(sighting, share))
    return countAsRepeat();

  bulletin.startsTriage = true;
  sendBulletin();
  Triaged triaged = triageApart(text, sighting);
  triageTime += monotonicTime() - began;
  bulletin.triageSeconds = absl::ToDoubleSeconds(monotonicTime() - began);

  std::optional<FindingFiles> &dossier = triaged.dossier;
  bool isNew = dossier && !knownCauses.find(dossier->finding.id);
  std::string blamed = dossier ? dossier->finding.pass : "";
  // Beside a sound finding, one that is half reduced or does not repeat is
  // noise.
  bool isNoise = isNew && (triaged.cutShort || dossier->finding.flaky) &&
                 knownCauses.neighbour(sighting);
  knownCauses.recordTriage(sighting, isNew && !isNoise);
  if (isNoise) {
    countAsRepeat();
  } else if (dossier) {
    bulletin.hits.push_back(dossier->finding.id);
    if (!dossier->repro.empty()) {
      knownCauses.add(dossier->finding);
      bulletin.dossier = std::move(dossier);
    }
  }
  sendBulletin();
  if (options.stopAtFirst && isNew && !isNoise && options.focus.isAfter(blamed))
    finish();
}

void runWorker(const Assignment &assignment, int socket) {
  installClient(std::make_unique<Worker>(assignment, socket));
  // The supervisor and the sandbox do the watching, and libFuzzer's own would
  // start a thread and write files.
  std::vector<std::string> flags = {
      "passfuzz", formatv("-seed={0}", assignment.seed % INT32_MAX + 1),
      formatv("-max_len={0}", maxCaseSize), "-len_control=0",
      // Without a corpus, the only parents are the cases just before.
      assignment.options.guided ? "-mutate_depth=1" : "-mutate_depth=3",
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
