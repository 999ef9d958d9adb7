//===- OptCommandTest.cpp - Reading RUN lines as lit does -----------------===//

#include "support/OptCommand.h"

#include <gmock/gmock.h>

namespace passfuzz::test {
namespace {

using ::testing::ElementsAre;

/// Each as "LINE: PIPELINE", or "LINE: WHY IT IS SKIPPED".
std::vector<std::string> read(StringRef text) {
  std::vector<std::string> all;
  for (const OptCommand &command : findOptCommands(text, "dir/test.mlir"))
    all.push_back(formatv("{0}: {1}", command.source.line,
                          command.whySkipped.empty()
                              ? printPipeline(command.pipeline)
                              : command.whySkipped));
  return all;
}

TEST(OptCommand, ComesFromEveryRunLineBeforeTheEnd) {
  EXPECT_THAT(read("/// RUN: mlir-opt %s -a | FileCheck %s -b\n"
                   "# RUN: my-opt-22 %s \\\n"
                   "// RUN:   --b='x=1 y' -o - 2>&1|FileCheck %s\n"
                   "// RUN: mlir-opt %s | mlir-opt\n"
                   "// END.\n"
                   "// RUN: mlir-opt %s -c\n"),
              ElementsAre("1: builtin.module(a)", "2: builtin.module(b{x=1 y})",
                          "4: it runs no pass"));
}

TEST(OptCommand, FollowsPipesAndFiles) {
  EXPECT_THAT(
      read("// RUN: cat %s | mlir-opt -a | mlir-opt -p builtin.module(b) > %t\n"
           "// RUN: mlir-opt -c < %t && mlir-opt %s -d -o %t.2\n"
           "// RUN: sed s/a/b/ %s | mlir-opt -e\n"
           "// RUN: not mlir-opt %s -f\n"),
      ElementsAre("1: builtin.module(a,b)", "2: builtin.module(a,b,c)",
                  "2: builtin.module(d)",
                  "3: its input is made by another tool",
                  "4: it expects the tool to fail"));
}

TEST(OptCommand, ExpandsDefinitionsAndConditions) {
  EXPECT_THAT(read("// DEFINE: %{pass} = -a\n"
                   "// DEFINE: %{opt} = mlir-opt %s \\\n"
                   "// DEFINE:   %{pass}\n"
                   "// RUN: %{opt}\n"
                   "// REDEFINE: %{pass} = -b\n"
                   "// RUN: %if x %{ %{opt} %} %else %{ mlir-opt -c %}\n"),
              ElementsAre("4: builtin.module(a)", "6: builtin.module(b)"));
}

TEST(OptCommand, KnowsItsFilesAndItsSections) {
  OptCommand command =
      findOptCommands(
          "// RUN: mlir-opt %S/other.mlir --split-input-file='// ##' "
          "-transform-preload-library='transform-library-paths=%p/a.mlir,%p/b' "
          "-allow-unregistered-dialect -transform-interpreter",
          "my dir/test.mlir")
          .front();
  EXPECT_EQ(command.input, "my dir/other.mlir");
  EXPECT_EQ(command.splitMarker, "// ##");
  EXPECT_THAT(command.libraries, ElementsAre("my dir/a.mlir", "my dir/b"));
  EXPECT_EQ(printPipeline(command.pipeline),
            "builtin.module(transform-interpreter)");
  EXPECT_TRUE(command.allowsUnregisteredDialects);
}

} // namespace
} // namespace passfuzz::test
