//===- ForkServerTest.cpp - Runs of a tool do not see each other ----------===//

#include "support/platform/ForkServer.h"

#include "gtest/gtest.h"

namespace passfuzz {
namespace {

class ForkServerTest : public testing::Test {
protected:
  Finished run(StringRef input) {
    return server->run({}, input, absl::Milliseconds(200), {}).value();
  }

  /// Expects a run to begin as the first one did, and gives its process id.
  std::string runAfresh(StringRef input = "", int status = 0) {
    Finished finished = run(input);
    auto [process, state] = StringRef(finished.output).split(' ');
    EXPECT_EQ(state, "00000");
    EXPECT_EQ(finished.status, status);
    return process.str();
  }

  std::unique_ptr<ForkServer> server =
      ForkServer::start({PASSFUZZ_STATEFUL_TOOL}, /*withCoverage=*/false)
          .value();
};

TEST_F(ForkServerTest, OneForkServesManyRuns) {
  std::string first = runAfresh();
  EXPECT_EQ(runAfresh("exit", 3), first);
  EXPECT_EQ(runAfresh(), first);
  for (int count = 0; count < 1100; ++count)
    runAfresh();
  EXPECT_NE(runAfresh(), first);
}

TEST_F(ForkServerTest, AForkThatCannotBeRestoredIsReplaced) {
  for (StringRef leftover : {"file", "thread"}) {
    std::string process = runAfresh(leftover);
    EXPECT_NE(runAfresh(), process) << leftover.str();
  }
}

TEST_F(ForkServerTest, ADeathCostsOnlyItsRun) {
  runAfresh();
  EXPECT_EQ(run("abort").status, -1);
  runAfresh();
  EXPECT_TRUE(run("spin").timedOut);
  runAfresh();
}

TEST_F(ForkServerTest, EachForkThatDiesCanNameItsFrames) {
  for (int count = 0; count < 3; ++count)
    EXPECT_TRUE(StringRef(run("name").errors).ends_with("getpid"));
}

} // namespace
} // namespace passfuzz
