//===- SourceRuns.h - One side of a case, through C -------------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_JIT_SOURCERUNS_H
#define PASSFUZZ_ORACLE_JIT_SOURCERUNS_H

#include "oracle/Oracle.h"
#include "oracle/verdict/Observations.h"
#include "passfuzz/Targets.h"

namespace passfuzz {

/// Null unless `module` has ops that stock tools turn into C.
const SourceTranslation *findTranslation(ModuleOp module);

/// What stands before and after the translated program.
struct SourceFrame {
  std::string head, tail;
};

/// A `main` that calls `entry` on the input whose number is its argument. For
/// each element of the results, and then of the arrays, it prints two lines:
/// the element as people read it, and its bits as a signed integer. Before
/// those it prints `firstLine`. Nothing if C lacks one of the types.
std::optional<SourceFrame> writeSourceFrame(StringRef entry, FunctionType type,
                                            ArrayRef<Input> inputs,
                                            StringRef firstLine);

/// Arguments for clang that compile standard input, which holds `source`. What
/// C leaves undefined traps.
std::vector<std::string> sourceCompilerFlags(StringRef source);

/// As `compileAndRun`, with a C compiler and a process for each input.
void translateAndRun(Oracle &oracle, const Case &testCase,
                     const OracleOptions &options, OwningModule module,
                     const SourceTranslation &translation, Side side,
                     Observations &seen);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_JIT_SOURCERUNS_H
