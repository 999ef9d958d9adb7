//===- Verdicts.h - From observations to a verdict --------------*- C++ -*-===//

#ifndef PASSFUZZ_ORACLE_VERDICT_VERDICTS_H
#define PASSFUZZ_ORACLE_VERDICT_VERDICTS_H

#include "oracle/Oracle.h"
#include "oracle/verdict/Observations.h"

namespace passfuzz {

/// The table of docs/verdicts.md. It runs nothing.
Judgement decideVerdict(const Observations &seen, const OracleOptions &options);

} // namespace passfuzz

#endif // PASSFUZZ_ORACLE_VERDICT_VERDICTS_H
