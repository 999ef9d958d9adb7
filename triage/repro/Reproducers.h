//===- Reproducers.h - Showing a fault with stock tools ---------*- C++ -*-===//

#ifndef PASSFUZZ_TRIAGE_REPRO_REPRODUCERS_H
#define PASSFUZZ_TRIAGE_REPRO_REPRODUCERS_H

#include "triage/repro/StockSteps.h"
#include "triage/store/Finding.h"

namespace passfuzz {

/// repro.sh runs the repro.mlir beside it with mlir-opt and mlir-runner alone.
/// Exits 1 while the fault shows, 0 when it does not, and 2 when it could not
/// run. Empty if stock tools cannot take the faulty program to a run.
std::string writeScript(const StockSteps &steps, const Judgement &judgement);

/// What stock tools make of a reproducer.
struct StockResult {
  /// Whether the script shows the fault each time. Nothing if the tools are not
  /// installed.
  std::optional<bool> shows;
  /// The first row of the driver that is wrong on the faulty side.
  std::optional<size_t> wrongRow;
  /// The IR after the passes, even if it does not verify. Empty if there is
  /// none that can be printed.
  std::string after;
};

/// Runs `script` on `repro`, of which `judgement` is the verdict.
StockResult tryStockTools(const StockSteps &steps, const Judgement &judgement,
                          StringRef repro, StringRef script);

/// A test for upstream's suite that fails while the fault is there.
std::string writeRegressionTest(const FindingFiles &files,
                                const StockSteps &steps,
                                const StockResult &stock);

} // namespace passfuzz

#endif // PASSFUZZ_TRIAGE_REPRO_REPRODUCERS_H
