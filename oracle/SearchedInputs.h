//===- SearchedInputs.h - Looking for an input that shows a fault -*- C++ -*-=//

#ifndef PASSFUZZ_ORACLE_SEARCHEDINPUTS_H
#define PASSFUZZ_ORACLE_SEARCHEDINPUTS_H

#include "oracle/Oracle.h"
#include "oracle/verdict/Observations.h"

namespace passfuzz {

/// Interprets the program before and after the passes on more inputs than are
/// worth keeping, and adds to `seen` the first that shows a fault. The first
/// input of `seen` must hold. With no `steps`, only aliasing arguments are
/// tried. More of them only add inputs, so a finding repeats under more.
void searchInputs(const Case &testCase, const OracleOptions &options,
                  int64_t steps, ModuleOp transformed, Observations &seen);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_SEARCHEDINPUTS_H
