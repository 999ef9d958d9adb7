//===- CompiledRuns.h - One side of a case, through the JIT -----*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_JIT_COMPILEDRUNS_H
#define PASSFUZZ_ORACLE_JIT_COMPILEDRUNS_H

#include "oracle/Oracle.h"
#include "oracle/verdict/Observations.h"

namespace passfuzz {

/// Lowers `module`, which is `side` of `testCase`, runs it on each input of
/// `seen`, and notes the outcome there. A wrong run is kept only if it is the
/// fault of the IR, as far as compiling it in other ways can tell.
///
/// If the interpreter gave no reference, `Without` must come first: its results
/// become the allowed ones.
void compileAndRun(Oracle &oracle, const Case &testCase,
                   const OracleOptions &options, OwningModule module, Side side,
                   Observations &seen);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_JIT_COMPILEDRUNS_H
