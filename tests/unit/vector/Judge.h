//===- Judge.h - Judging a vector program in this process -------*- C++ -*-===//

#ifndef PASSFUZZ_TESTS_UNIT_VECTOR_JUDGE_H
#define PASSFUZZ_TESTS_UNIT_VECTOR_JUDGE_H

#include "Interpret.h"
#include "oracle/Oracle.h"

namespace passfuzz::test {

class VectorTest : public ::testing::Test {
protected:
  /// Compares the compiled program with the interpreter, under no pass.
  Judgement judgeLowering(StringRef text) {
    OwningModule module = parseModule(text, oracle.context()).value();
    Pipeline none =
        toolchain.resolve(*parsePipeline("builtin.module()"), oracle.context())
            .value();
    OracleOptions rigor;
    rigor.rounds = 2;
    return oracle.judge({*module, findEntries(*module).front(), {none}}, rigor);
  }

  Toolchain toolchain;
  Progress progress;
  Oracle oracle{toolchain, progress};
};

} // namespace passfuzz::test

#endif // PASSFUZZ_TESTS_UNIT_VECTOR_JUDGE_H
