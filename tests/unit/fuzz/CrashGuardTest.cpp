//===- CrashGuardTest.cpp - Outliving a fatal signal ----------------------===//

#include "fuzz/CrashGuard.h"

#include <gtest/gtest.h>
#include <unistd.h>

namespace passfuzz {
namespace {

int recurse(int depth) {
  volatile int kept = depth;
  return kept < 0 ? 0 : recurse(depth + 1) + kept;
}

TEST(CrashGuardTest, ComesBackFromOneDeathAfterAnother) {
  CrashGuard guard([](const Progress &) { return true; });
  Progress progress;
  for (int round = 0; round < 20; ++round) {
    std::optional<Death> death = guard.run(progress, [&] {
      progress.enterPass("fatal", /*isUnderTest=*/true);
      std::abort();
    });
    ASSERT_TRUE(death);
    EXPECT_EQ(death->how, "dies of SIGABRT");
    EXPECT_EQ(death->pass, "fatal");
    EXPECT_FALSE(death->stack.empty());
    EXPECT_FALSE(guard.run(progress, [] {}));
  }
}

TEST(CrashGuardTest, ComesBackFromEndlessRecursion) {
  CrashGuard guard([](const Progress &) { return true; });
  Progress progress;
  std::optional<Death> death = guard.run(progress, [] { recurse(0); });
  ASSERT_TRUE(death);
  EXPECT_EQ(death->how, "dies of SIGSEGV");
  EXPECT_EQ(death->phase, Phase::Harness);
}

TEST(CrashGuardDeathTest, PassesOnWhatItsFilterRefuses) {
  auto die = [] {
    signal(SIGILL, [](int) { _exit(42); });
    CrashGuard guard([](const Progress &) { return false; });
    Progress progress;
    guard.run(progress, [] { __builtin_trap(); });
  };
  EXPECT_EXIT(die(), testing::ExitedWithCode(42), "");
}

} // namespace
} // namespace passfuzz
