//===- Campaign.cpp - Running workers and keeping what they find ----------===//

#include "fuzz/campaign/Campaign.h"

#include "fuzz/campaign/CampaignRecord.h"
#include "support/platform/Repeatable.h"

#include "absl/time/clock.h"

#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <list>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

namespace passfuzz {
namespace {

constexpr absl::Duration tick = absl::Milliseconds(100),
                         savePeriod = absl::Seconds(5);
/// How long a worker may be silent, as it fuzzes and as it triages.
constexpr absl::Duration silenceLimit = absl::Seconds(60),
                         triageLimit = absl::Minutes(5);
/// How long a triage may take before the user is told of it.
constexpr absl::Duration quietTriage = absl::Seconds(30);
/// After the end: when reductions are cut short.
constexpr absl::Duration hurryAfter = absl::Seconds(5);
constexpr size_t workerMemory = size_t(1) << 30;
/// Workers in a row that may die without a word before the campaign gives up.
constexpr int failedStartLimit = 5;

/// While one lives, SIGINT and SIGTERM can be read from a file.
class Interrupts {
public:
  Interrupts() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, &previous);
    file = signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
  }
  ~Interrupts() {
    while (arrived()) {
    }
    close(file);
    unblock();
  }
  bool arrived() const {
    signalfd_siginfo info;
    return read(file, &info, sizeof(info)) > 0;
  }
  void unblock() const { sigprocmask(SIG_SETMASK, &previous, nullptr); }

private:
  sigset_t previous;
  int file;
};

/// A worker, and the processes below it.
struct WorkerProcess {
  explicit WorkerProcess(function_ref<void(int, CaseBuffer &)> body)
      : process([&](int socket) { body(socket, *lastCase); }) {
    setpgid(process.id(), 0);
  }
  ~WorkerProcess() { finish(); }

  int finish() {
    kill(-process.id(), SIGKILL);
    int status = process.finish();
    while (waitpid(-process.id(), nullptr, 0) > 0) {
    }
    return status;
  }

  /// Of the worker and its first child. Pages that they share count twice.
  size_t residentBytes() const {
    size_t bytes = passfuzz::residentBytes(process.id());
    std::ifstream children(
        formatv("/proc/{0}/task/{0}/children", process.id()).str());
    if (pid_t sandbox; !triaging && children >> sandbox)
      bytes += passfuzz::residentBytes(sandbox);
    return bytes;
  }

  Shared<CaseBuffer> lastCase;
  Child process;
  absl::Duration lastHeard = monotonicTime();
  bool heard = false, triaging = false, isSlow = false;
};

class Supervisor {
public:
  Supervisor(const Toolchain &toolchain, const Plan &plan,
             const CampaignOptions &options, ArrayRef<Focus> focus,
             CampaignRecord &record, CampaignListener &listener)
      : toolchain(toolchain), plan(plan), options(options), focus(focus),
        record(record), listener(listener),
        random(options.seed + record.earlierCases()) {}

  absl::Status run();

private:
  void startWorker();
  /// False if the worker is gone.
  bool listenTo(WorkerProcess &worker);
  bool isHealthy(WorkerProcess &worker);
  void reapOrphans();
  void awaitOrphans();
  void checkOptTool();
  void considerWarning();
  void considerStopping(absl::Duration elapsed);

  const Toolchain &toolchain;
  const Plan &plan;
  const CampaignOptions &options;
  ArrayRef<Focus> focus;
  CampaignRecord &record;
  CampaignListener &listener;
  /// A resumed run must not repeat the programs of the last.
  Random random;
  Shared<WorkerControl> control;
  Interrupts interrupts;
  std::list<WorkerProcess> workers;
  std::optional<absl::Duration> stoppedAt;
  absl::Duration triageTime;
  int64_t testedAtCheck = 0;
  int failedStarts = 0;
  bool isFirstWorker = true, hasWarned = false;
  absl::Status status;
};

} // namespace

void Supervisor::startWorker() {
  WorkerConfig config{toolchain,
                      plan,
                      options,
                      focus,
                      *control,
                      random.bits(),
                      std::exchange(isFirstWorker, false)};
  workers.emplace_back([&](int socket, CaseBuffer &lastCase) {
    // In a group of its own, it does not hear the terminal's Ctrl-C.
    setpgid(0, 0);
    interrupts.unblock();
    setenv("TMPDIR", record.store().scratchFolder().c_str(), /*replace=*/1);
    int nowhere = open("/dev/null", O_RDWR);
    for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
      dup2(nowhere, stream);
    runWorker(config, socket, lastCase);
  });
}

bool Supervisor::listenTo(WorkerProcess &worker) {
  if (std::optional<std::string> message =
          wire::receive(worker.process.socket())) {
    auto report = wire::decode<WorkerReport>(*message);
    worker.lastHeard = monotonicTime();
    worker.heard = true;
    worker.isSlow = false;
    worker.triaging = report.startsTriage;
    triageTime += absl::Seconds(report.triageSeconds);
    failedStarts = 0;
    status.Update(record.add(std::move(report)));
    return true;
  }
  int exit = worker.finish();
  if (exit == 0) {
    control->stop = true;
    return false;
  }
  std::string how =
      WIFSIGNALED(exit)
          ? formatv("died of SIG{0}", sigabbrev_np(WTERMSIG(exit))).str()
          : formatv("exited with status {0}", WEXITSTATUS(exit)).str();
  listener.onNote("a worker " + how +
                  (control->stop ? "" : ", and is replaced"));
  if (isOwnFault(exit))
    status.Update(record.addInternalError(
        {"a worker of passfuzz " + how, "", worker.lastCase->text().str()}));
  if (!worker.heard && ++failedStarts >= failedStartLimit)
    status.Update(
        absl::InternalError("workers cannot start: the last one " + how));
  return false;
}

bool Supervisor::isHealthy(WorkerProcess &worker) {
  absl::Duration silence = monotonicTime() - worker.lastHeard;
  if (worker.triaging && silence > quietTriage &&
      !std::exchange(worker.isSlow, true))
    listener.onNote("a worker is still reducing a failing case");
  bool hung = silence > (worker.triaging ? triageLimit : silenceLimit);
  bool bloated = residentBytes(worker.process.id()) > workerMemory;
  if (hung || bloated)
    listener.onNote(Twine("a worker ") +
                    (hung ? "hangs" : "has grown too large") +
                    ", and is replaced");
  return !hung && !bloated;
}

void Supervisor::reapOrphans() {
  // Look before reaping: a worker's status is for `listenTo`.
  for (siginfo_t dead{};
       waitid(P_ALL, 0, &dead, WEXITED | WNOHANG | WNOWAIT) == 0 &&
       dead.si_pid != 0;
       dead = {}) {
    if (llvm::any_of(workers, [&](const WorkerProcess &worker) {
          return worker.process.id() == dead.si_pid;
        }))
      return;
    waitpid(dead.si_pid, nullptr, 0);
  }
}

/// Outside tools are in groups of their own, and end just after their worker.
void Supervisor::awaitOrphans() {
  absl::Duration end = monotonicTime() + absl::Seconds(2);
  for (pid_t dead;
       (dead = waitpid(-1, nullptr, WNOHANG)) >= 0 && monotonicTime() < end;)
    if (dead == 0)
      absl::SleepFor(absl::Milliseconds(1));
}

void Supervisor::checkOptTool() {
  if (status.ok())
    status = toolchain.checkOptTool();
}

void Supervisor::considerWarning() {
  constexpr int64_t enoughCases = 300;
  constexpr absl::Duration enoughTime = absl::Seconds(20);
  const CampaignState &state = record.state();
  // Time in triage says nothing of whether cases get tested.
  if (hasWarned ||
      llvm::any_of(workers, std::mem_fn(&WorkerProcess::triaging)) ||
      (state.tested.cases < enoughCases &&
       state.elapsed < enoughTime + triageTime))
    return;
  hasWarned = true;
  if (std::optional<std::string> why =
          whyUntested(state, options, toolchain.registry))
    listener.onWarning("so far the passes are untested: " + *why);
}

void Supervisor::considerStopping(absl::Duration elapsed) {
  if (interrupts.arrived()) {
    if (control->hurry)
      workers.clear();
    else
      listener.onNote("stopping; interrupt again to stop at once");
    control->stop = control->hurry = true;
  }
  bool isOver = monotonicTime() >= options.deadline;
  if (isOver || (options.stopAtFirst && record.sawFinding()))
    control->stop = true;
  if (control->stop && !stoppedAt)
    stoppedAt = elapsed;
  // Work that is bounded by --runs is never cut short, so that it repeats.
  if (stoppedAt && elapsed - *stoppedAt > hurryAfter && isOver)
    control->hurry = true;
  if (!status.ok() || (control->hurry && elapsed - *stoppedAt > graceTime))
    workers.clear();
}

absl::Status Supervisor::run() {
  // Orphans come to this process, so that it can wait for the last of them.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  absl::Duration start = monotonicTime(), lastSave = start;
  do {
    while (!control->stop && int(workers.size()) < options.jobs)
      startWorker();
    SmallVector<pollfd> sockets;
    for (WorkerProcess &worker : workers)
      sockets.push_back({worker.process.socket(), POLLIN});
    poll(sockets.data(), sockets.size(), absl::ToInt64Milliseconds(tick));

    size_t resident = 0;
    for (WorkerProcess &worker : workers)
      resident = std::max(resident, worker.residentBytes());
    absl::Duration now = monotonicTime();
    record.advance(now - start, resident);
    auto worker = workers.begin();
    for (const pollfd &socket : sockets)
      worker = (socket.revents ? listenTo(*worker) : isHealthy(*worker))
                   ? std::next(worker)
                   : workers.erase(worker);

    reapOrphans();
    considerWarning();
    considerStopping(now - start);
    listener.onProgress(record.state());
    if (now - lastSave > savePeriod) {
      lastSave = now;
      status.Update(record.save());
      int64_t tested = record.state().tested.tested;
      if (std::exchange(testedAtCheck, tested) == tested)
        checkOptTool();
    }
  } while (status.ok() && !(control->stop && workers.empty()));
  workers.clear();
  record.advance(monotonicTime() - start, 0);
  status.Update(record.finish(
      whyUntested(record.state(), options, toolchain.registry).value_or("")));
  checkOptTool();
  awaitOrphans();
  return status;
}

absl::StatusOr<CampaignState> runCampaign(const Toolchain &toolchain,
                                          const CampaignOptions &options,
                                          CampaignListener &listener) {
  // MLIR's tables that are made from here on must not follow a path's length.
  if (options.isRepeatable())
    startFreshHeap();
  absl::StatusOr<Plan> plan = Plan::make(options.scope, toolchain);
  if (!plan.ok())
    return plan.status();
  // Tests show by themselves where a pattern is offered.
  absl::StatusOr<std::vector<Focus>> focus =
      options.tests.empty() ? resolveFocus(options.focus, *plan, toolchain)
                            : describeFocus(options.focus, toolchain);
  if (!focus.ok())
    return focus.status();
  // Past a limit on file size, a write should fail as it does on a full disk.
  signal(SIGXFSZ, SIG_IGN);
  absl::StatusOr<CampaignRecord> record = CampaignRecord::open(
      options, toolchain.optTool.empty() ? Coverage().id() : "", listener);
  if (!record.ok())
    return record.status();
  if (absl::Status status =
          Supervisor(toolchain, *plan, options, *focus, *record, listener)
              .run();
      !status.ok())
    return status;
  return record->state();
}

} // namespace passfuzz
