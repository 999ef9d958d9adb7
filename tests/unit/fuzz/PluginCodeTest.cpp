//===- PluginCodeTest.cpp - How the code of a plugin steers the search ----===//

#include "Interpret.h"
#include "fuzz/engine/Executor.h"

namespace passfuzz::test {
namespace {

using ::testing::Contains;
using ::testing::Not;

#ifdef __x86_64__
/// The pass looks for a load, and only then for the address of a global.
void expectNamedOps(StringRef plugin) {
  Toolchain toolchain;
  // This program has no libFuzzer for a plugin with counters to call.
  ASSERT_TRUE(toolchain.loadPassPlugin(PASSFUZZ_HOOKS).ok());
  ASSERT_TRUE(toolchain.loadPassPlugin(plugin).ok());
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

/// A large program has a load of a global, among stores that do not matter.
void expectSuccessorAtEdge() {
  Toolchain toolchain;
  ASSERT_TRUE(toolchain.loadPassPlugin(PASSFUZZ_PLANTED).ok());
  Plan plan =
      Plan::make({*parsePipeline("planted-96-unwritten-global")}, toolchain)
          .value();
  Executor executor(toolchain, plan, {});
  auto caseOf = [&](const Twine &body) {
    return printCase(
        *parse((R"(memref.global "private" @g : memref<i32> = dense<1>
          func.func @compute(%m: memref<i32>, %x: i32) -> i32 {)" +
                body + "return %0 : i32 }")
                   .str()),
        {plan.targets().front().pipeline}, {});
  };
  executor.run(caseOf("%0 = memref.load %m[] : memref<i32>\n"));
  SmallVector<uint32_t> common(executor.edges());
  std::string body = "%g = memref.get_global @g : memref<i32>\n"
                     "%0 = memref.load %g[] : memref<i32>\n";
  for (int count = 0; count < 40; ++count)
    body += "memref.store %x, %m[] : memref<i32>\n";
  CaseRequest request{
      .kind = CaseRequest::Small, .parent = caseOf(body), .wantsMutants = true};
  executor.run(request.parent);
  request.edges = {*llvm::find_if(executor.edges(), [&](uint32_t edge) {
    return !llvm::is_contained(common, edge);
  })};
  int successors = 0;
  for (; request.seed < 8; ++request.seed) {
    std::string successor = executor.makeCase(request).successor;
    if (successor.empty())
      continue;
    ++successors;
    EXPECT_LE(executor.run(successor).ops, 12);
    EXPECT_THAT(executor.edges(), Contains(request.edges.front()));
  }
  EXPECT_GT(successors, 4);
}

TEST(RareEdges, TheirSuccessorIsSmallAndReachesThem) {
  EXPECT_EXIT((expectSuccessorAtEdge(), _exit(HasFailure())),
              testing::ExitedWithCode(0), "");
}

TEST(NamedOps, AreThoseThatTheReachedCodeAsksAbout) {
  // A plugin cannot be unloaded, and would change the edges of other tests.
  for (StringRef plugin : {PASSFUZZ_PLANTED, PASSFUZZ_COUNTED})
    EXPECT_EXIT((expectNamedOps(plugin), _exit(HasFailure())),
                testing::ExitedWithCode(0), "")
        << plugin.str();
}
#endif

} // namespace
} // namespace passfuzz::test
