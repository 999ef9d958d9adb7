//===- CrashGuardTest.cpp - Outliving a fatal signal ----------------------===//

#include "oracle/sandbox/CrashGuard.h"

#include <csignal>
#include <gtest/gtest.h>
#include <unistd.h>

namespace passfuzz {
namespace {

int recurse(int depth) {
  volatile int kept = depth;
  return kept < 0 ? 0 : recurse(depth + 1) + kept;
}

std::optional<Death> recover(Progress &progress, function_ref<void()> body) {
  return runGuarded(progress, body, [](const Progress &) { return true; });
}

TEST(CrashGuardTest, TheInnermostGuardThatRecoversTakesTheSignal) {
  for (bool innerRecovers : {true, false}) {
    int inner = 0;
    int outer = catchFatalSignal(
        [&] {
          inner = catchFatalSignal([] { raise(SIGFPE); },
                                   [&] { return innerRecovers; });
          std::abort();
        },
        [] { return true; });
    EXPECT_EQ(inner, innerRecovers ? SIGFPE : 0);
    EXPECT_EQ(outer, innerRecovers ? SIGABRT : SIGFPE);
  }
}

TEST(CrashGuardTest, ComesBackFromOneDeathAfterAnother) {
  Progress progress;
  for (int round = 0; round < 20; ++round) {
    std::optional<Death> death = recover(progress, [&] {
      progress.enterPass("fatal", /*isUnderTest=*/true);
      std::abort();
    });
    ASSERT_TRUE(death);
    EXPECT_EQ(death->how, "dies of SIGABRT");
    EXPECT_EQ(death->pass, "fatal");
    EXPECT_FALSE(death->stack.empty());
    EXPECT_FALSE(recover(progress, [] {}));
  }
}

TEST(CrashGuardTest, ComesBackFromEndlessRecursion) {
  Progress progress;
  std::optional<Death> death = recover(progress, [] { recurse(0); });
  ASSERT_TRUE(death);
  EXPECT_EQ(death->how, "dies of SIGSEGV");
  EXPECT_EQ(death->phase, Phase::Harness);
}

TEST(CrashGuardDeathTest, PassesOnWhatItsFilterRefuses) {
  auto die = [] {
    signal(SIGILL, [](int) { _exit(42); });
    Progress progress;
    runGuarded(
        progress, [] { __builtin_trap(); },
        [](const Progress &) { return false; });
  };
  EXPECT_EXIT(die(), testing::ExitedWithCode(42), "");
}

} // namespace
} // namespace passfuzz
