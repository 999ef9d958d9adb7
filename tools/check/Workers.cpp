//===- Workers.cpp - Judging tests on several cores -----------------------===//

#include "tools/check/Workers.h"

#include <list>
#include <poll.h>

namespace passfuzz {

namespace {
struct TestWorker {
  explicit TestWorker(function_ref<void(int)> body) : process(body) {}

  Child process;
  /// The place of the test that it is judging.
  size_t test = 0;
};
} // namespace

void judgeTests(
    ArrayRef<Test> tests, int jobs, Toolchain &toolchain,
    const JudgeOptions &options,
    function_ref<void(const Test &, std::vector<TestResult>)> onResults) {
  auto serve = [&](int socket) {
    TestJudge judge(toolchain, options);
    while (std::optional<std::string> request = wire::receive(socket))
      (void)wire::send(socket, wire::encode(judge.judge(
                                   tests[wire::decode<size_t>(*request)])));
  };
  std::list<TestWorker> workers;
  std::map<size_t, std::vector<TestResult>> waiting;
  size_t started = 0, reported = 0;
  auto start = [&](TestWorker &worker) {
    (void)wire::send(worker.process.socket(),
                     wire::encode(worker.test = started++));
  };
  // False if the worker has no more to do, or is gone.
  auto listenTo = [&](TestWorker &worker) {
    std::optional<std::string> reply = wire::receive(worker.process.socket());
    const Test &test = tests[worker.test];
    waiting[worker.test] =
        reply ? wire::decode<std::vector<TestResult>>(*reply)
              : std::vector<TestResult>{
                    {.status = TestResult::Unjudged,
                     .file = test.file,
                     .runLine = test.command->command.source.line,
                     .verdict = Verdict::InternalError,
                     .reason = "a worker of passfuzz died on a section"}};
    bool goesOn = reply && started < tests.size();
    if (goesOn)
      start(worker);
    return goesOn;
  };

  while (reported < tests.size()) {
    while (int(workers.size()) < jobs && started < tests.size())
      start(workers.emplace_back(serve));
    SmallVector<pollfd> sockets;
    for (TestWorker &worker : workers)
      sockets.push_back({worker.process.socket(), POLLIN});
    poll(sockets.data(), sockets.size(), /*timeout=*/-1);
    auto worker = workers.begin();
    for (const pollfd &socket : sockets)
      worker = !socket.revents || listenTo(*worker) ? std::next(worker)
                                                    : workers.erase(worker);
    for (; waiting.contains(reported); ++reported)
      onResults(tests[reported], std::move(waiting.extract(reported).mapped()));
  }
}

} // namespace passfuzz
