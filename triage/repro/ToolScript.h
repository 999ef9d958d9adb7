//===- ToolScript.h - repro.sh for a user's own dialect ---------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REPRO_TOOLSCRIPT_H
#define PASSFUZZ_TRIAGE_REPRO_TOOLSCRIPT_H

#include "triage/repro/StockSteps.h"
#include "triage/store/Finding.h"

namespace passfuzz {

/// Whether the stock mlir-opt cannot take `judged` to the pass and on from
/// there: it has a user's ops or lowering, or the tool spells some op
/// otherwise.
bool needsToolScript(const JudgedCase &judged, Oracle &oracle);

/// Writes the script and the regression test of `files`, whose `repro` is
/// `judged`, and settles the evidence by running the script. Gives the commands
/// for its report.
///
/// Only the user's tool reads the program. What feeds it and prints its results
/// is added after the user's lowering, so the tool need not know those ops.
StockSteps writeToolFiles(const JudgedCase &judged, Oracle &oracle,
                          FindingFiles &files);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_REPRO_TOOLSCRIPT_H
