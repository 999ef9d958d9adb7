//===- ScriptParts.h - What every repro.sh has ------------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REPRO_SCRIPTPARTS_H
#define PASSFUZZ_TRIAGE_REPRO_SCRIPTPARTS_H

#include "support/Process.h"
#include "triage/repro/Driver.h"

#include "llvm/Support/JSON.h"

namespace passfuzz {

/// Fills in the Mustache template `body`, and puts before it the lines that set
/// `$bin`, `$lib`, `$tool`, `$program`, `$plugins` and `$log`, and define
/// `give_up`. In `body`, `{{{table}}}` compares each array that `$sides` names
/// with `rows`, prints the result, and sets `$shows` to 1 if it is wrong.
std::string renderScript(StringRef body, llvm::json::Object data,
                         StringRef optTool, ArrayRef<std::string> pluginFlags);

/// The elements of a script's array `rows`.
llvm::json::Array quoteRows(ArrayRef<Row> rows);

/// Runs the repro.sh at `path`.
Finished runScript(StringRef path);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_REPRO_SCRIPTPARTS_H
