//===- Link.cpp - Taking MLIR's test passes from its archives -------------===//

#include "dialects/test_passes/Link.h"

// No installed header declares these.
namespace mlir {
void registerTestAffineLoopUnswitchingPass();
void registerTestDecomposeAffineOpPass();
void registerTestGpuLoweringPasses();
namespace test {
void registerTestArithEmulateWideIntPass();
void registerTestComposeSubView();
void registerTestDataLayoutPropagation();
void registerTestEmulateNarrowTypePass();
void registerTestLinalgDecomposeOps();
void registerTestLinalgElementwiseFusion();
void registerTestLinalgRankReduceContractionOps();
void registerTestLinalgTransforms();
void registerTestMathAlgebraicSimplificationPass();
void registerTestMathPolynomialApproximationPass();
void registerTestPadFusion();
void registerTestParallelLoopUnrollingPass();
void registerTestSCFUpliftWhileToFor();
void registerTestSCFWrapInZeroTripCheckPasses();
void registerTestTensorTransforms();
void registerTestVectorLowerings();
} // namespace test
} // namespace mlir

namespace test {
void registerTestTilingInterfaceTransformDialectExtension(
    mlir::DialectRegistry &);
void registerTestTransformDialectExtension(mlir::DialectRegistry &);
} // namespace test

bool passfuzz::dialects::test_passes::linkTestPasses(
    mlir::DialectRegistry &dialects) {
#ifdef PASSFUZZ_TEST_PASSES
  ::test::registerTestTilingInterfaceTransformDialectExtension(dialects);
  ::test::registerTestTransformDialectExtension(dialects);
  mlir::registerTestAffineLoopUnswitchingPass();
  mlir::registerTestDecomposeAffineOpPass();
  mlir::registerTestGpuLoweringPasses();
  mlir::test::registerTestArithEmulateWideIntPass();
  mlir::test::registerTestComposeSubView();
  mlir::test::registerTestDataLayoutPropagation();
  mlir::test::registerTestEmulateNarrowTypePass();
  mlir::test::registerTestLinalgDecomposeOps();
  mlir::test::registerTestLinalgElementwiseFusion();
  mlir::test::registerTestLinalgRankReduceContractionOps();
  mlir::test::registerTestLinalgTransforms();
  mlir::test::registerTestMathAlgebraicSimplificationPass();
  mlir::test::registerTestMathPolynomialApproximationPass();
  mlir::test::registerTestPadFusion();
  mlir::test::registerTestParallelLoopUnrollingPass();
  mlir::test::registerTestSCFUpliftWhileToFor();
  mlir::test::registerTestSCFWrapInZeroTripCheckPasses();
  mlir::test::registerTestTensorTransforms();
  mlir::test::registerTestVectorLowerings();
  return true;
#else
  return false;
#endif
}
