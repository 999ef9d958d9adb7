//===- StatedJobTest.cpp - Which passes a stated job is for ---------------===//

#include "passfuzz/StatedJob.h"

#include <gtest/gtest.h>

namespace passfuzz::test {
namespace {

bool covers(StringRef name, PassCall call) {
  Registry registry;
  registry.add(StatedJob{name, StatedJob::DropsFrees});
  EXPECT_FALSE(hasJob(registry, call, StatedJob::LeavesCasts));
  return hasJob(registry, call, StatedJob::DropsFrees);
}

TEST(StatedJob, IsForAWholeName) {
  EXPECT_TRUE(covers("cse", {"cse"}));
  EXPECT_FALSE(covers("cse", {"my-cse"}));
  EXPECT_FALSE(covers("cse", {"cse-more"}));
  EXPECT_TRUE(covers("*-cse", {"my-cse"}));
  EXPECT_FALSE(covers("affine-*", {"lower-affine"}));
  EXPECT_TRUE(covers("*convert-*", {"my-convert-ops"}));
}

TEST(StatedJob, IsForOptionsAndForOpsOfSchedules) {
  EXPECT_TRUE(covers("frees=false", {"a", "b=1 frees=false"}));
  EXPECT_FALSE(covers("frees=false", {"a", "frees=true"}));
  EXPECT_TRUE(covers("bits", {"a", "bits=32"}));
  EXPECT_TRUE(covers("cse", {"a", "pipeline=func.func(canonicalize,cse)"}));
  PassCall schedule{.name = "transform-interpreter",
                    .schedule = "transform.loop.unroll_and_jam %0 : !op"};
  EXPECT_TRUE(covers("transform.loop.unroll_and_jam", schedule));
  EXPECT_FALSE(covers("transform.loop.unroll", schedule));
}

} // namespace
} // namespace passfuzz::test
