//===- Campaign.cpp - Running workers and keeping what they find ----------===//

#include "fuzz/Campaign.h"

#include "fuzz/CampaignRecord.h"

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
/// After the end: when reductions are cut short, and when workers are killed.
constexpr absl::Duration hurryAfter = absl::Seconds(5),
                         killAfter = absl::Seconds(45);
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
  explicit WorkerProcess(function_ref<void(int)> body) : worker(body) {
    setpgid(worker.id(), 0);
  }
  ~WorkerProcess() { finish(); }

  int finish() {
    kill(-worker.id(), SIGKILL);
    int status = worker.finish();
    while (waitpid(-worker.id(), nullptr, 0) > 0) {
    }
    return status;
  }

  /// Of the worker and its sandbox. Pages that they share count twice.
  size_t residentBytes() const {
    size_t bytes = passfuzz::residentBytes(worker.id());
    std::ifstream children(
        formatv("/proc/{0}/task/{0}/children", worker.id()).str());
    if (pid_t sandbox; !triaging && children >> sandbox)
      bytes += passfuzz::residentBytes(sandbox);
    return bytes;
  }

  Child worker;
  absl::Duration lastHeard = monotonicTime();
  bool heard = false, triaging = false;
};

class Supervisor {
public:
  Supervisor(const Toolchain &toolchain, const Plan &plan,
             const CampaignOptions &options, CampaignRecord &ledger,
             CampaignListener &listener)
      : toolchain(toolchain), plan(plan), options(options), ledger(ledger),
        listener(listener),
        random(options.seed + ledger.state().statistics.total.cases) {}

  absl::Status run();

private:
  void hire();
  /// False if the worker is gone.
  bool listenTo(WorkerProcess &crew);
  bool isHealthy(WorkerProcess &crew);
  void reapOrphans();
  void considerStopping(absl::Duration elapsed);

  const Toolchain &toolchain;
  const Plan &plan;
  const CampaignOptions &options;
  CampaignRecord &ledger;
  CampaignListener &listener;
  /// A resumed run must not repeat the programs of the last.
  Random random;
  Shared<Signals> signals;
  Interrupts interrupts;
  std::list<WorkerProcess> crews;
  std::optional<absl::Duration> stoppedAt;
  int failedStarts = 0;
  absl::Status status;
};

} // namespace

void Supervisor::hire() {
  Assignment assignment{toolchain, plan, options, *signals, random.bits()};
  crews.emplace_back([&](int socket) {
    // In a group of its own, it does not hear the terminal's Ctrl-C.
    setpgid(0, 0);
    interrupts.unblock();
    setenv("TMPDIR", ledger.store().scratchFolder().c_str(), /*replace=*/1);
    int nowhere = open("/dev/null", O_RDWR);
    for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
      dup2(nowhere, stream);
    runWorker(assignment, socket);
  });
}

bool Supervisor::listenTo(WorkerProcess &crew) {
  if (std::optional<std::string> message =
          wire::receive(crew.worker.socket())) {
    auto bulletin = wire::decode<WorkerReport>(*message);
    crew.lastHeard = monotonicTime();
    crew.heard = true;
    crew.triaging = bulletin.startsTriage;
    failedStarts = 0;
    status.Update(ledger.record(std::move(bulletin)));
    return true;
  }
  int exit = crew.finish();
  if (exit == 0) {
    signals->stop = true;
    return false;
  }
  std::string how =
      WIFSIGNALED(exit)
          ? formatv("died of SIG{0}", sigabbrev_np(WTERMSIG(exit))).str()
          : formatv("exited with status {0}", WEXITSTATUS(exit)).str();
  listener.onNote("a worker " + how +
                  (signals->stop ? "" : ", and is replaced"));
  if (!crew.heard && ++failedStarts >= failedStartLimit)
    status.Update(
        absl::InternalError("workers cannot start: the last one " + how));
  return false;
}

bool Supervisor::isHealthy(WorkerProcess &crew) {
  bool hung = monotonicTime() - crew.lastHeard >
              (crew.triaging ? triageLimit : silenceLimit);
  bool bloated = residentBytes(crew.worker.id()) > workerMemory;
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
    if (llvm::any_of(crews, [&](const WorkerProcess &crew) {
          return crew.worker.id() == dead.si_pid;
        }))
      return;
    waitpid(dead.si_pid, nullptr, 0);
  }
}

void Supervisor::considerStopping(absl::Duration elapsed) {
  if (interrupts.arrived()) {
    if (signals->hurry)
      crews.clear();
    else
      listener.onNote("stopping; interrupt again to stop at once");
    signals->stop = signals->hurry = true;
  }
  if (elapsed >= options.time || (options.stopAtFirst && ledger.sawFinding()))
    signals->stop = true;
  if (signals->stop && !stoppedAt)
    stoppedAt = elapsed;
  // Work that is bounded by --runs is never cut short, so that it repeats.
  if (stoppedAt && elapsed - *stoppedAt > hurryAfter && elapsed >= options.time)
    signals->hurry = true;
  if (!status.ok() || (signals->hurry && elapsed - *stoppedAt > killAfter))
    crews.clear();
}

absl::Status Supervisor::run() {
  // Orphans come to this process, so that it can wait for the last of them.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  absl::Duration start = monotonicTime(), lastSave = start;
  do {
    while (!signals->stop && int(crews.size()) < options.jobs)
      hire();
    SmallVector<pollfd> sockets;
    for (WorkerProcess &crew : crews)
      sockets.push_back({crew.worker.socket(), POLLIN});
    poll(sockets.data(), sockets.size(), absl::ToInt64Milliseconds(tick));

    size_t resident = 0;
    for (WorkerProcess &crew : crews)
      resident = std::max(resident, crew.residentBytes());
    absl::Duration now = monotonicTime();
    ledger.advance(now - start, resident);
    auto crew = crews.begin();
    for (const pollfd &socket : sockets)
      crew = (socket.revents ? listenTo(*crew) : isHealthy(*crew))
                 ? std::next(crew)
                 : crews.erase(crew);

    reapOrphans();
    considerStopping(now - start);
    listener.onProgress(ledger.state());
    if (now - lastSave > savePeriod) {
      lastSave = now;
      status.Update(ledger.save());
    }
  } while (status.ok() && !(signals->stop && crews.empty()));
  crews.clear();
  ledger.advance(monotonicTime() - start, 0);
  status.Update(ledger.save());
  return status;
}

absl::StatusOr<CampaignState> runCampaign(const Toolchain &toolchain,
                                          const CampaignOptions &options,
                                          CampaignListener &listener) {
  absl::StatusOr<Plan> plan = Plan::make(options.focus, toolchain);
  if (!plan.ok())
    return plan.status();
  // Past a limit on file size, a write should fail as it does on a full disk.
  signal(SIGXFSZ, SIG_IGN);
  absl::StatusOr<CampaignRecord> ledger =
      CampaignRecord::open(options, listener);
  if (!ledger.ok())
    return ledger.status();
  if (absl::Status status =
          Supervisor(toolchain, *plan, options, *ledger, listener).run();
      !status.ok())
    return status;
  return ledger->state();
}

} // namespace passfuzz
