//===- Worker.cpp - One libFuzzer process of a campaign -------------------===//

#include "fuzz/campaign/Worker.h"

#include "fuzz/campaign/Store.h"
#include "fuzz/cases/ImportQueue.h"
#include "fuzz/engine/Fuzzer.h"
#include "support/Files.h"
#include "support/platform/Repeatable.h"
#include "triage/blame/OlderVersion.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <sys/wait.h>
#include <unistd.h>

extern "C" int LLVMFuzzerRunDriver(int *argc, char ***argv,
                                   int (*test)(const uint8_t *data,
                                               size_t size));

namespace passfuzz {
namespace {

constexpr absl::Duration reportPeriod = absl::Milliseconds(250),
                         scanPeriod = absl::Seconds(5);

class Worker : public Fuzzer {
public:
  Worker(const WorkerConfig &config, int socket, CaseBuffer &lastCase);

  std::string mutate(StringRef parent, StringRef donor, size_t maxSize,
                     uint64_t seed) override;

  void finishEarlierFindings();

private:
  void willRun() override;
  void onOutcome(StringRef text, const Outcome &outcome, Fate fate) override;
  void onInternalError(InternalError error) override {
    report.internalErrors.push_back(std::move(error));
  }

  void doPeriodicWork();
  std::string makeCounted(const CaseRequest &request, size_t maxSize);
  void sendReport();
  [[noreturn]] void finish();
  void readFindings(std::vector<Finding> &into);
  void count(const Outcome &outcome);
  double triageShare(int more = 0) const;
  void handleFailure(StringRef text, const Outcome &outcome);
  Triaged await(TriageJob &job);
  void awaitHang();
  std::unique_ptr<TriageJob> startFinishing(StringRef id);
  void fileFinished(Triaged triaged, StringRef id);
  void remember(const Triaged &triaged);
  void fileFinding(Triaged triaged, const Diagnosis &failure);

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
  CaseBuffer &lastCase;
  OlderVersion olderVersion{config.toolchain, executor.namer()};
  StockMlir stock{config.toolchain, executor.namer()};
  TriageContext triageContext{
      .toolchain = config.toolchain,
      .namer = executor.namer(),
      .stored = {.known = options.known, .shipped = loadShippedFindings()},
      .hurry = &config.control.hurry,
      .searchesInputs = !options.tests.empty()};
  ImportQueue imports;
  PatternCounter patterns;
  llvm::StringMap<llvm::BitVector> edgesByPass;
  /// What made the case that libFuzzer is about to test.
  std::string lastMutator;
  /// Cases that are made already.
  std::vector<std::string> batch;
  /// A hang is slow to confirm, so fuzzing goes on meanwhile.
  std::unique_ptr<TriageJob> hangJob;
  /// Those that earlier runs have left. The last may be that of `hangJob`.
  SmallVector<std::string> unfinishedHangs;
  WorkerReport report;
  absl::Duration start, lastReport, lastScan, triageTime;
  int64_t cases = 0, triages = 0;
  /// It has taken one of `--runs`, which a text that is no case does not use
  /// up.
  bool holdsRun = false;
  /// It has met no finding for which the run fails.
  bool isClean = true;
};

} // namespace

Worker::Worker(const WorkerConfig &config, int socket, CaseBuffer &lastCase)
    : Fuzzer(config.toolchain, config.plan,
             {.executor = {.repeatable = config.options.isRepeatable(),
                           .guided = config.options.guided,
                           .focus = watchOf(config.focus),
                           .screen = config.options.screen,
                           .jitOptLevel = config.options.jitOptLevel,
                           .ownDialects = config.options.ownDialects,
                           .editsTests = !config.options.tests.empty(),
                           .pairs = &config.control.pairs},
              .repeatable = config.options.isRepeatable(),
              .focus = config.focus}),
      config(config), options(config.options), socket(socket),
      lastCase(lastCase), start(monotonicTime()), lastReport(start),
      lastScan(start) {
  readFindings(triageContext.stored.earlier);
  // The case of a finding whose description is lost will file it again.
  for (const std::string &folder : findFindingFolders(options.out))
    if (!llvm::sys::fs::exists(joinPath(folder, "finding.json")))
      imports.scan(joinPath(folder, "original.mlir"));
  for (const auto &[file, pieces] : options.pieces)
    imports.addPieces(file, pieces);
  for (const std::string &path : options.seeds)
    imports.scan(path);
  if (options.guided)
    imports.scan(corpusFolder(options.out));
}

/// Adds those of the campaign's findings that this worker does not have yet.
void Worker::readFindings(std::vector<Finding> &into) {
  for (const std::string &folder : findFindingFolders(options.out))
    if (!triageContext.stored.find(llvm::sys::path::filename(folder)))
      llvm::append_range(into, loadFindings(folder, [](const Twine &) {
                               }).value_or(std::vector<Finding>()));
}

void Worker::finishEarlierFindings() {
  for (const std::string &folder : findFindingFolders(options.out)) {
    absl::StatusOr<Finding> old = loadFinding(folder);
    if (!old.ok() || !old->unfinished || config.control.stop ||
        !loadMark(folder).value_or(Mark()).isOpen())
      continue;
    if (old->verdict == Verdict::Hang && !options.isRepeatable())
      unfinishedHangs.push_back(old->id);
    else
      fileFinished(await(*startFinishing(old->id)), old->id);
  }
}

std::unique_ptr<TriageJob> Worker::startFinishing(StringRef id) {
  std::string path = joinPath(findingFolder(options.out, id), "original.mlir");
  return std::make_unique<TriageJob>(triageContext, readFile(path).value_or(""),
                                     std::nullopt, 3 * reductionTime, id.str());
}

void Worker::fileFinished(Triaged triaged, StringRef id) {
  if (!triaged.files || config.control.hurry)
    return;
  // One that takes even longer is as small as it will get.
  triaged.files->finding.unfinished = false;
  std::erase_if(triageContext.stored.earlier,
                [&](const Finding &finding) { return finding.id == id; });
  remember(triaged);
  report.finished = id;
  report.triaged = std::move(triaged);
  sendReport();
}

/// Notes what the supervisor will make of `triaged`.
void Worker::remember(const Triaged &triaged) {
  Finding finding = triaged.files->finding;
  StoredFindings &stored = triageContext.stored;
  if (triaged.sameAs.empty()) {
    finding.folder = findingFolder(options.out, finding.id);
    stored.recent.push_back(std::move(finding));
    return;
  }
  for (Finding &old : llvm::concat<Finding>(stored.earlier, stored.recent)) {
    if (old.id != triaged.sameAs)
      continue;
    old.addJoined(finding.id);
    if (!triaged.files->repro.empty() &&
        (finding.improvesOn(old) || old.mark.state == State::Fixed)) {
      finding.id = old.id;
      finding.joined = old.joined;
      finding.folder = old.folder;
      old = finding;
    }
  }
}

void Worker::sendReport() {
  absl::Duration now = monotonicTime();
  report.seconds = absl::ToDoubleSeconds(now - std::exchange(lastReport, now));

  report.patterns = patterns.take();
  report.phaseTimes = executor.takePhaseTimes();
  if (failed(wire::send(socket, wire::encode(std::exchange(report, {})))))
    _exit(1);
}

void Worker::finish() {
  awaitHang();
  sendReport();
  _exit(0);
}

void Worker::doPeriodicWork() {
  if (config.control.stop)
    finish();
  absl::Duration now = monotonicTime();
  if (now - lastReport > reportPeriod) {
    if (hangJob && hangJob->isDone())
      awaitHang();
    if (!hangJob && !unfinishedHangs.empty())
      hangJob = startFinishing(unfinishedHangs.back());
    sendReport();
  }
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
  scheduler.endTurn();
  std::optional<CaseRequest> request = imports.next(seed);
  if (!request)
    request = options.tests.next(seed);
  if (!request)
    request = scheduler.next(parent, donor, seed);
  if (executor.needsBatches() && request->kind != CaseRequest::Adopt &&
      request->kind != CaseRequest::Small) {
    // Cases of one request mostly share their pass, and so a start of the tool.
    constexpr int batchSize = 32;
    CaseRequest other = *request;
    Random random(seed);
    for (int count = 0; count < batchSize; ++count) {
      other.seed = random.bits();
      batch.push_back(makeCounted(other, maxSize));
    }
    executor.runAhead(batch);
  }
  return makeCounted(*request, maxSize);
}

std::string Worker::makeCounted(const CaseRequest &request, size_t maxSize) {
  absl::Duration began = monotonicTime();
  CaseReply made = makeCase(request);
  absl::Duration spent = monotonicTime() - began;
  if (request.kind == CaseRequest::Small)
    report.effort.smallSeconds += absl::ToDoubleSeconds(spent);
  if (request.kind != CaseRequest::Adopt)
    imports.earn(made.text.size());
  else if (std::optional<std::string> why = imports.followUp(
               request, made,
               options.isRepeatable() ? absl::ZeroDuration() : spent))
    report.skippedSeeds.push_back(std::move(*why));

  nextIsReplay = request.kind == CaseRequest::Adopt &&
                 imports.source() == corpusPath(options.out, made.text);
  if (!made.text.empty())
    lastCase.set(made.text);
  report.effort += {.drafts = made.drafts,
                    .small = made.smallRun,
                    .smallChanged = made.smallChanged};
  llvm::append_range(report.pairs, made.pairs);
  llvm::append_range(batch, made.others);
  for (const std::string &name : made.tried)
    ++named(report.mutators, name).tally.tried;
  lastMutator =
      made.text.empty() || made.text.size() > maxSize ? "" : made.tried.back();
  if (!lastMutator.empty())
    ++named(report.mutators, lastMutator).tally.valid;
  return made.text;
}

void Worker::count(const Outcome &outcome) {
  const Judgement &judgement = outcome.diagnosis.judgement;
  Verdict verdict = judgement.verdict;
  bool passFailed = verdict <= Verdict::InvalidIR && judgement.passIsUnderTest,
       compared = judgement.ranWithout && judgement.ranWith;
  // With no pass, it is the lowering that is under test.
  bool acted = judgement.changed || passFailed ||
               (outcome.pipeline.empty() && judgement.ranWithout);
  bool tested = report.tested.add(judgement, acted);
  if (outcome.hasOwnDialect)
    report.ownTested.add(judgement, acted);
  WorkerReport::Pass &pass = named(report.passes, executor.passKey());
  pass.tally += {1, judgement.definedInputs > 0,
                 judgement.changed || passFailed, compared, tested};
  report.effort += {.ops = outcome.ops,
                    .inputs = judgement.definedInputs,
                    .elements = judgement.elements};
  countFocus(focusUses, compared, tested, report.focus);
  llvm::append_range(report.pairs, outcome.pairs);

  llvm::BitVector &reached =
      edgesByPass.try_emplace(pass.name, EdgeTrace::edgeLimit).first->second;
  for (uint32_t edge : executor.edges()) {
    if (!reached.test(edge) && edge < EdgeTrace::firstFootprint)
      pass.edges.push_back(edge);
    reached.set(edge);
  }
}

void Worker::willRun() {
  ++cases;
  if (!std::exchange(holdsRun, true) &&
      ++config.control.cases > options.runs.value_or(INT64_MAX))
    finish();
}

void Worker::onOutcome(StringRef text, const Outcome &outcome, Fate fate) {
  holdsRun = false;
  count(outcome);
  if (fate == Fate::Novel && !lastMutator.empty())
    ++named(report.mutators, lastMutator).tally.novel;
  bool isKept = options.guided && fate != Fate::Barred;
  bool isExample = patterns.add(outcome.patterns, isKept ? text : "");
  if (isKept && fate == Fate::Novel)
    report.entries.push_back(text.str());
  if (isKept && (fate == Fate::Novel || isExample))
    imports.ignore(corpusPath(options.out, text));
  if (isFinding(outcome.diagnosis.judgement.verdict))
    handleFailure(text, outcome);
}

/// Waits for `job`, which counts as time in triage.
Triaged Worker::await(TriageJob &job) {
  absl::Duration began = monotonicTime();
  report.startsTriage = true;
  sendReport();
  Triaged triaged =
      job.finish([&](InternalError error) { onInternalError(error); });
  ++triages;
  triageTime += monotonicTime() - began;
  report.triageSeconds = absl::ToDoubleSeconds(monotonicTime() - began);
  return triaged;
}

void Worker::awaitHang() {
  std::unique_ptr<TriageJob> job = std::move(hangJob);
  if (!job)
    return;
  if (!job->failure)
    return fileFinished(await(*job), unfinishedHangs.pop_back_val());
  const Diagnosis &hang = *job->failure;
  fileFinding(await(*job), hang);
  executor.expectHangs(hang.blame.pass, triageBudget.hasSeen(hang));
}

/// The share of time that triage has taken, if it had `more` usual cases.
double Worker::triageShare(int more) const {
  constexpr absl::Duration usualTriage = absl::Seconds(1);
  constexpr int64_t casesPerTriage = 100;
  if (!options.isRepeatable())
    return absl::FDivDuration(triageTime + more * usualTriage,
                              monotonicTime() - start + more * usualTriage);
  double spent = (triages + more) * casesPerTriage;
  return spent / (spent + cases);
}

void Worker::handleFailure(StringRef text, const Outcome &outcome) {
  const Diagnosis &failure = outcome.diagnosis;
  bool isHang = failure.judgement.verdict == Verdict::Hang,
       isInTriage = hangJob && hangJob->failure &&
                    hangJob->failure->site() == failure.site();
  if (isHang && (isInTriage || triageBudget.hasSeen(failure)))
    executor.expectHangs(failure.blame.pass, true);
  if (!isInTriage && olderVersion.sharesCase(text, failure.judgement.verdict))
    return;
  // The lowering's own faults must not hold up the search in the user's pass.
  // A wrong fold shows first in the lowering, but the user's pass may make it
  // too.
  bool isUnderTest = options.scope.covers(failure.blame.pass) ||
                     failure.blame.culprit.kind == Culprit::Fold,
       isDecisive = isClean && isUnderTest;
  if (isInTriage ||
      (!isUnderTest && triageShare(/*more=*/1) >= TriageBudget::usualShare) ||
      !(triageBudget.admits(failure, triageShare(), isDecisive) ||
        (isDecisive && stock.lacks(text, failure)))) {
    ++report.unreduced;
    if (isDecisive ? failure.blame.culprit.isUnknown()
                   : !isInTriage && !triageBudget.hasSeen(failure))
      report.tested.addUnjudged("it failed in " + failure.blame.pass +
                                ", and there was no time to reduce it");
    return;
  }

  readFindings(triageContext.stored.recent);
  bool inBackground = isHang && !options.isRepeatable();
  absl::Duration limit = (isDecisive && !isHang ? 3 : 1) * reductionTime;
  if (inBackground) {
    awaitHang();
    // Each step waits for a timeout, which a long campaign can afford.
    limit = std::clamp((monotonicTime() - start) / 4, limit, 6 * limit);
  }
  auto job =
      std::make_unique<TriageJob>(triageContext, text.str(), failure, limit);
  if (inBackground)
    hangJob = std::move(job);
  else
    fileFinding(await(*job), failure);
}

void Worker::fileFinding(Triaged triaged, const Diagnosis &failure) {
  if (!triaged.files) {
    report.tested.addUnjudged(triaged.whyDropped);
    // Cases that keep coming to nothing must not take all the time.
    if (failure.judgement.verdict != Verdict::Hang)
      triageBudget.record(failure, {}, /*isNew=*/false);
    return sendReport();
  }
  const Finding &finding = triaged.files->finding;
  // The older tool may not have been able to read the case before it was
  // reduced.
  bool isOld = !triaged.files->repro.empty() &&
               olderVersion.sharesCase(triaged.files->repro, finding.verdict),
       isKnown = isOld || options.known.contains(triaged.sameAs),
       isNew = !isKnown && triaged.sameAs.empty(),
       isSought = options.covers(finding);
  triageBudget.record(failure, finding.traits, isNew);
  isClean &= !isSought || (options.failsOnlyOnNew ? !isNew : isKnown);
  if (!isOld) {
    remember(triaged);
    report.triaged = std::move(triaged);
  }
  sendReport();
  if (isNew && isSought && options.stopAtFirst) {
    hangJob.reset();
    finish();
  }
}

void runWorker(const WorkerConfig &config, int socket, CaseBuffer &lastCase) {
  if (config.options.isRepeatable())
    startFreshHeap();
  auto worker = std::make_unique<Worker>(config, socket, lastCase);
  if (config.isFirst)
    worker->finishEarlierFindings();
  installClient(std::move(worker));
  // The supervisor and the sandbox do the watching, and libFuzzer's own would
  // start a thread and write files.
  std::vector<std::string> flags = {
      "passfuzz", formatv("-seed={0}", config.seed % INT32_MAX + 1),
      formatv("-max_len={0}", maxCaseSize), "-len_control=0",
      // Without a corpus, the only parents are the cases just before.
      config.options.guided ? "-mutate_depth=1" : "-mutate_depth=3",
      // `Scheduler` does this job, and counts what a case costs.
      "-entropic=0", "-verbosity=0", "-timeout=0", "-rss_limit_mb=0",
      "-malloc_limit_mb=0", "-detect_leaks=0", "-report_slow_units=1000000"};
  for (StringRef signal : {"segv", "bus", "abrt", "ill", "fpe", "int", "term",
                           "trap", "xfsz", "usr1", "usr2"})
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
