//===- RegressionTest.h - A finding as a lit test ---------------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REPRO_REGRESSIONTEST_H
#define PASSFUZZ_TRIAGE_REPRO_REGRESSIONTEST_H

#include "triage/repro/Script.h"
#include "triage/store/Finding.h"

namespace passfuzz {

/// A test for upstream's suite that fails while the fault is there.
std::string writeRegressionTest(const Finding &finding, const StockSteps &steps,
                                const StockResult &stock);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_REPRO_REGRESSIONTEST_H
