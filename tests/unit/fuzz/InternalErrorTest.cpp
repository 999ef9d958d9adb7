//===- InternalErrorTest.cpp - Deaths in passfuzz's own code --------------===//

#include "Interpret.h"
#include "fuzz/campaign/CampaignRecord.h"
#include "oracle/Lowering.h"
#include "passfuzz/semantics/Interpreter.h"
#include "support/Files.h"

namespace passfuzz::test {
namespace {

using ::testing::HasSubstr;

struct Warnings : CampaignListener {
  void onProgress(const CampaignState &) override {}
  void onFinding(const Finding &, StringRef) override {}
  void onNote(const Twine &) override {}
  void onWarning(const Twine &message) override {
    all.push_back(message.str());
  }

  std::vector<std::string> all;
};

TEST(InternalError, IsCountedApartAndSavedWithItsCase) {
  Toolchain toolchain;
  toolchain.registry.define("arith.addi",
                            [](Interpreter &, Operation *) -> LogicalResult {
                              llvm::errs() << "a planted assertion fails\n";
                              std::abort();
                            });
  Plan plan = Plan::make({*parsePipeline("cse")}, toolchain).value();
  std::string text = printCase(*parse(R"(func.func @f(%x: i32) -> i32 {
      %y = arith.addi %x, %x : i32
      return %y : i32
    })"),
                               {plan.targets().front().pipeline});
  Executor executor(toolchain, plan, {});
  EXPECT_EQ(executor.run(text).diagnosis.judgement.verdict,
            Verdict::InternalError);
  std::optional<InternalError> error = executor.takeInternalError();
  ASSERT_TRUE(error);
  EXPECT_FALSE(executor.takeInternalError());

  ScratchFolder scratch;
  CampaignOptions options{.out = scratch / "out"};
  Warnings warnings;
  CampaignRecord record = CampaignRecord::open(options, "", warnings).value();
  ASSERT_TRUE(record.add({.internalErrors = {*error, *error}}).ok());
  ASSERT_TRUE(record.save().ok());
  EXPECT_EQ(loadStatistics(options.out)->internalErrors, 2);
  EXPECT_TRUE(record.state().findings.empty());
  EXPECT_THAT(warnings.all, ::testing::ElementsAre(HasSubstr("SIGABRT")));

  std::vector<std::string> saved = listFolder(internalErrorFolder(options.out));
  ASSERT_EQ(saved.size(), 1u);
  EXPECT_EQ(*readFile(joinPath(saved.front(), "case.mlir")), text);
  EXPECT_THAT(*readFile(joinPath(saved.front(), "error.txt")),
              HasSubstr("a planted assertion fails"));
}

TEST(InternalError, IsReportedIfOnlyAWholeBatchShowsIt) {
  // The batch dies twice, and then its programs run one by one.
  Shared<int> deaths;
  Toolchain toolchain;
  toolchain.registry.define("arith.addi", [&](Interpreter &in, Operation *op) {
    if (++*deaths <= 2)
      std::abort();
    return in.unsupported(op, "it is a stand-in");
  });
  Plan plan = Plan::make({*parsePipeline("canonicalize"),
                          findGenerator(toolchain.registry, "affine").value(),
                          Stage::Source},
                         toolchain)
                  .value();
  Executor executor(toolchain, plan, {});
  executor.makeCase({.kind = CaseRequest::Small, .wantedOp = "arith.addi"});
  EXPECT_TRUE(executor.takeInternalError());
}

bool makingIsInternalError(decltype(Generator::write) write) {
  Toolchain toolchain;
  Generator dying = *findGenerator(toolchain.registry, "affine").value();
  dying.name = "dying";
  dying.write = write;
  toolchain.registry.add(dying);
  Plan plan = Plan::make({*parsePipeline("cse"), &dying}, toolchain).value();
  Executor executor(toolchain, plan, {});
  EXPECT_EQ(executor.makeCase({}).text, "");
  return executor.takeInternalError().has_value();
}

TEST(InternalError, IsNoneInAContextThatARewriteMayHaveHarmed) {
  EXPECT_TRUE(makingIsInternalError(
      [](MLIRContext &, Policy &, Random &) -> OwningModule { std::abort(); }));
  EXPECT_FALSE(makingIsInternalError(
      [](MLIRContext &context, Policy &, Random &) -> OwningModule {
        OwningModule broken = ModuleOp::create(UnknownLoc::get(&context));
        abandon(broken);
        std::abort();
      }));
}

} // namespace
} // namespace passfuzz::test
