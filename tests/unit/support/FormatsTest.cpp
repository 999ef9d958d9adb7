//===- FormatsTest.cpp - Pipelines, cases, sources and messages -----------===//

#include "Interpret.h"
#include "compat/ParserRecursion.h"
#include "support/Files.h"
#include "support/Source.h"
#include "support/Wire.h"

namespace passfuzz::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string reprint(StringRef text) {
  absl::StatusOr<Pipeline> pipeline = parsePipeline(text);
  return pipeline.ok() ? printPipeline(*pipeline)
                       : messageOf(pipeline.status());
}

TEST(Pipeline, TakesEveryForm) {
  EXPECT_EQ(reprint("cse"), "builtin.module(cse)");
  EXPECT_EQ(reprint(" --cse , sccp "), "builtin.module(cse,sccp)");
  EXPECT_EQ(reprint("tile{sizes=2,3 x={a,(b)}},cse"),
            "builtin.module(tile{sizes=2,3 x={a,(b)}},cse)");
  EXPECT_EQ(reprint("builtin.module(func.func(a),func.func(b),c,x(y(d)))"),
            "builtin.module(func.func(a,b),c,x(y(d)))");
  EXPECT_EQ(reprint("builtin.module()"), "builtin.module()");
}

TEST(Pipeline, NamesWhatIsMalformed) {
  EXPECT_THAT(reprint("a{b"), HasSubstr("not closed"));
  EXPECT_THAT(reprint("func.func(a"), HasSubstr("'func.func(' is not closed"));
  EXPECT_THAT(reprint("a)"), HasSubstr("closes nothing"));
  EXPECT_THAT(reprint("a{b}c"), HasSubstr("a comma must follow"));
  EXPECT_THAT(reprint(" "), HasSubstr("empty"));
}

TEST(Pipeline, SplitsOptionsOutsideBraces) {
  PassCall call{"p", "a=1  b c={x y}"};
  EXPECT_THAT(splitOptions(call), ElementsAre("a=1", "b", "c={x y}"));
}

constexpr StringLiteral program = "func.func @main() {\n  return\n}\n";

TEST(Case, KeepsItsSetup) {
  passfuzz::Setup setup{*parsePipeline("func.func(p{text=\"a b\"}),cse"),
                        Stage::Affine, UINT64_MAX};
  std::string text =
      printCase(*parse(program), setup, *parsePipeline("first,second"));
  EXPECT_THAT(text, HasSubstr("builtin.module(first,second,func.func(p{"));

  absl::StatusOr<Program> loaded = loadProgram(text, "case", context());
  ASSERT_TRUE(loaded.ok()) << loaded.status();
  EXPECT_EQ(loaded->setup->pipeline, setup.pipeline);
  EXPECT_EQ(loaded->setup->stage, Stage::Affine);
  EXPECT_EQ(loaded->setup->seed, UINT64_MAX);
  EXPECT_EQ(printModule(*loaded->module), program);
}

TEST(Case, RefusesALaterFormat) {
  std::string text =
      program.str() +
      R"({-# external_resources: { passfuzz: { version: "2" } } #-})";
  EXPECT_THAT(messageOf(loadProgram(text, "a.mlir", context()).status()),
              HasSubstr("a.mlir: it has format version 2"));
}

TEST(Source, SectionsKeepTheirLineNumbers) {
  auto sections = splitSource(
      "\xEF\xBB\xBF// only a comment\r\n// -----\r\nfoo\xC2\xA0x\r\n",
      "a.mlir");
  ASSERT_TRUE(sections.ok());
  EXPECT_THAT(*sections, ElementsAre("\n\nfoo x\n\n"));
  EXPECT_THAT(
      messageOf(loadProgram(sections->front(), "a.mlir", context()).status()),
      HasSubstr("a.mlir:3: "));
}

TEST(Source, CountsNoBracketsInCommentsOrStrings) {
  std::string many(2 * maxNesting, '[');
  EXPECT_TRUE(
      compat::checkNesting(
          "// " + many + "\nmodule attributes {a.b = \"" + many + "\"} {}", "a")
          .ok());
  EXPECT_THAT(messageOf(compat::checkNesting(
                  "\nmodule attributes {a.b = " + many, "a")),
              HasSubstr("a:2: brackets nest deeper"));
}

TEST(Files, AFailedWriteLeavesNothingBehind) {
  ScratchFolder folder;
  ASSERT_TRUE(writeFile(folder / "a", "one").ok());
  ASSERT_TRUE(writeFile(folder / "a", "two").ok());
  EXPECT_EQ(*readFile(folder / "a"), "two");
  EXPECT_THAT(messageOf(writeFile(folder / "a/b", "x")),
              HasSubstr("cannot write"));
  EXPECT_THAT(listFolder(folder / ""), ElementsAre(folder / "a"));
}

TEST(Wire, CarriesNestedValues) {
  std::vector<passfuzz::Setup> sent = {
      {*parsePipeline("f(a{x}),b"), Stage::Scf, 7}, {}};
  auto received =
      wire::decode<std::vector<passfuzz::Setup>>(wire::encode(sent));
  ASSERT_EQ(received.size(), 2u);
  EXPECT_EQ(received[0].pipeline, sent[0].pipeline);
  EXPECT_EQ(received[0].seed, 7u);
  EXPECT_TRUE(received[1].pipeline.empty());
}

} // namespace
} // namespace passfuzz::test
