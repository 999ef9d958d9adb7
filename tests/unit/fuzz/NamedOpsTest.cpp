//===- NamedOpsTest.cpp - The ops that the code of a plugin names ---------===//

#include "Interpret.h"
#include "fuzz/engine/Executor.h"

namespace passfuzz::test {
namespace {

using ::testing::Contains;
using ::testing::Not;

#ifdef __x86_64__
/// The pass looks for a load, and only then for the address of a global.
void expectNamedOps() {
  Toolchain toolchain;
  ASSERT_TRUE(toolchain.loadPassPlugin(PASSFUZZ_PLANTED).ok());
  Plan plan =
      Plan::make({*parsePipeline("planted-96-unwritten-global")}, toolchain)
          .value();
  Executor executor(toolchain, plan, {});
  auto namedFor = [&](StringRef program) {
    Outcome outcome = executor.run(
        printCase(*parse(program), {plan.targets().front().pipeline}, {}));
    executor.absorbEdges();
    return outcome.namedOps;
  };
  std::vector<std::string> first =
      namedFor("func.func @f(%x: i32) -> i32 { return %x : i32 }");
  EXPECT_THAT(first, Contains("memref.load"));
  EXPECT_THAT(first, Not(Contains("memref.get_global")));
  EXPECT_THAT(namedFor(R"(func.func @f() -> i32 {
      %m = memref.alloca() : memref<i32>
      %0 = memref.load %m[] : memref<i32>
      return %0 : i32
    })"),
              Contains("memref.get_global"));
}

TEST(NamedOps, AreThoseThatTheReachedCodeAsksAbout) {
  // A plugin cannot be unloaded, and would change the edges of other tests.
  EXPECT_EXIT((expectNamedOps(), _exit(HasFailure())),
              testing::ExitedWithCode(0), "");
}
#endif

} // namespace
} // namespace passfuzz::test
