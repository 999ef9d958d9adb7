//===- Link.h - Taking MLIR's test passes from its archives -----*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_TEST_PASSES_LINK_H
#define PASSFUZZ_DIALECTS_TEST_PASSES_LINK_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace passfuzz::dialects::test_passes {

/// Compilers call many patterns through a `populate` function that no ordinary
/// pass does. Stock mlir-opt reaches those through its test passes, and this
/// adds the same passes to MLIR's registry, and the transform ops of its tests
/// to `dialects`. False if this MLIR has none.
bool linkTestPasses(mlir::DialectRegistry &dialects);

} // namespace passfuzz::dialects::test_passes

#endif // PASSFUZZ_DIALECTS_TEST_PASSES_LINK_H
