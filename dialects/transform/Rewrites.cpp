//===- Rewrites.cpp - Other forms of one structured op --------------------===//

#include "dialects/transform/Scenarios.h"

#include "mlir/Dialect/Linalg/Utils/Utils.h"

namespace passfuzz::dialects::transform {

using mlir::linalg::GenericOp;

static LogicalResult writeGeneralize(StepWriter &w) {
  return w.apply(
      w.pick<LinalgOp>([](LinalgOp op) { return !isa<GenericOp>(*op); }), "",
      1);
}

/// Whether MLIR is likely to find a named op for a generic one.
static bool looksNamed(Operation *op) {
  namespace linalg = mlir::linalg;
  auto generic = cast<GenericOp>(op);
  return linalg::isaCopyOpInterface(generic) ||
         linalg::isaFillOpInterface(generic) ||
         linalg::isaBroadcastOpInterface(generic) ||
         linalg::isaTransposeOpInterface(generic) ||
         (linalg::isaContractionOpInterface(generic) &&
          generic.getNumReductionLoops() == 1 && generic.getNumLoops() >= 3) ||
         linalg::isaConvolutionOpInterface(generic);
}

static LogicalResult writeInterchange(StepWriter &w) {
  auto op =
      w.pick<GenericOp>([](GenericOp op) { return op.getNumLoops() > 1; });
  if (!op)
    return failure();
  SmallVector<int64_t> order = w.permutation(op.getNumLoops());
  if (llvm::is_sorted(order))
    std::swap(order.front(), order.back());
  return w.apply(op, "iterator_interchange = " + list(order), 1);
}

/// Whether a convolution or a pool over two dimensions has one row.
static bool hasOneRow(Operation *op) {
  auto structured = cast<LinalgOp>(op);
  auto dims = mlir::linalg::inferConvolutionDims(structured);
  if (failed(dims) || dims->outputImage.size() != 2 ||
      dims->filterLoop.size() != 2)
    return false;
  SmallVector<int64_t> trips = structured.getStaticLoopRanges();
  return llvm::any_of(llvm::seq(2), [&](int axis) {
    return trips[dims->outputImage[axis]] == 1 &&
           trips[dims->filterLoop[axis]] == 1;
  });
}

static bool suitsImg2Col(Operation *op) {
  auto structured = cast<LinalgOp>(op);
  auto dilations = op->getAttrOfType<DenseIntElementsAttr>("dilations");
  return structured.getNumDpsInputs() == 2 &&
         structured.hasPureTensorSemantics() && !structured.hasDynamicShape() &&
         !op->getName().getStringRef().ends_with("hwcm") &&
         (!dilations || llvm::all_of(dilations, std::mem_fn(&APInt::isOne)));
}

static LogicalResult writeFlatten(StepWriter &w) {
  return w.apply(w.pick<LinalgOp>([](LinalgOp op) {
    return op.getNumLoops() > 1 && mlir::linalg::isElementwise(op) &&
           llvm::all_of(op.getIndexingMapsArray(), [](AffineMap map) {
             return map.isIdentity() || map.getNumResults() == 0;
           });
  }),
                 "", 1);
}

static LogicalResult writeTransposeMatmul(StepWriter &w) {
  return w.apply(w.pickNamed("linalg.matmul|linalg.batch_matmul"),
                 w.maybe(0.5, "<rhs>"), 1);
}

static bool isOnBuffers(Operation *op) {
  auto structured = dyn_cast<LinalgOp>(op);
  return structured && structured.hasPureBufferSemantics();
}

void addRewrites(Registry &registry) {
  const Precondition replacesByEqual = {
      "user-replacement", "what takes the place of an op computes the same",
      nullptr, distrust};
  addTransforms(
      registry,
      {{.name = "transform.structured.generalize",
        .write = writeGeneralize,
        .scenarios = {onTensors({feature::named, feature::category}),
                      onLoweredTosa()}},
       {.name = "transform.structured.specialize",
        .write = onOpNamed("linalg.generic", 1, looksNamed),
        .scenarios = {onTensors({feature::lookalike}),
                      onTensors({feature::lookalikeContraction}),
                      onTensors({feature::lookalikeConvolution}),
                      onTensors({feature::namedContraction},
                                "structured.generalize,structured.interchange",
                                contractions)}},
       {.name = "transform.structured.interchange",
        .write = writeInterchange,
        .scenarios = {onTensors({feature::generic, feature::bodyIndex}),
                      onTensors({feature::named}, "structured.generalize")},
        .rounding = Rounding::Reassociated},
       {.name = "transform.structured.decompose",
        .write = onOpNamed(convolutions, 1, hasOneRow),
        .scenarios =
            {onTensors({feature::namedConvolution, feature::namedStrided},
                       PASSFUZZ_TILE ":window", convolutions),
             onTensors({feature::namedDepthwise, feature::namedPooling},
                       PASSFUZZ_TILE ":window", convolutions)},
        .rounding = Rounding::Reassociated},
       {.name = "transform.structured.decompose_interface",
        .write = onOpNamed("linalg.softmax", 1),
        .scenarios = {onTensors({feature::namedSoftmax})},
        .rounding = Rounding::ApproximatedAndReassociated},
       {.name = "transform.structured.convert_conv2d_to_img2col",
        .write = onOpNamed("linalg.conv_2d_nhwc_hwcf|linalg.conv_2d_nchw_fchw|"
                           "linalg.conv_2d_nhwc_fhwc|"
                           "linalg.depthwise_conv_2d_nhwc_hwc",
                           2, suitsImg2Col),
        .scenarios =
            {onTensors({feature::namedConvolution, feature::namedCasts}),
             onTensors({feature::namedConvolution, feature::namedDepthwise,
                        feature::namedStrided})},
        .rounding = Rounding::Reassociated},
       {.name = "transform.structured.transpose_conv2d",
        .write = onOpNamed("linalg.conv_2d_nhwc_fhwc", 1),
        .scenarios = {onTensors(
                          {feature::namedConvolution, feature::namedStrided}),
                      {{"tosa", {Feature("tosa.conv2d")}, Stage::Linalg}}},
        .rounding = Rounding::Reassociated},
       {.name = "transform.structured.transpose_matmul",
        .write = writeTransposeMatmul,
        .scenarios = {onTensors({feature::namedMatmul,
                                 feature::namedBatchMatmul,
                                 feature::namedCasts})}},
       {.name = "transform.func.cast_and_call",
        .preconditions = {replacesByEqual}},
       {.name = "transform.structured.replace",
        .preconditions = {replacesByEqual}},
       {.name = "transform.structured.winograd_conv2d",
        .preconditions = {{"winograd-rounding",
                           "floats may differ by any amount", nullptr,
                           distrust}}},
       {.name = "transform.structured.flatten_elementwise",
        .write = writeFlatten,
        .scenarios = {onTensors(
                          {feature::namedElementwise, feature::namedFill}),
                      onTensors({feature::genericParallel, feature::bodyIndex}),
                      onTensors({feature::buffersCopy})}},
       {.name = "transform.structured.rewrite_in_destination_passing_style",
        .write =
            onOpNamed("tensor.pad|tensor.generate|tensor.from_elements", 1),
        .scenarios = {onTensors({feature::layoutPad, feature::source})}},
       {.name = "transform.structured.insert_slice_to_copy",
        .write =
            onOpNamed("tensor.insert_slice|tensor.parallel_insert_slice", 1),
        .scenarios = {onTensors({feature::subsetInsert}),
                      onTensors({feature::named}, PASSFUZZ_TILE
                                "|structured.tile_using_forall")}},
       {.name = "transform.structured.linalg_copy_to_memref",
        .write = onOpNamed("linalg.copy", 1, isOnBuffers),
        .scenarios = {onTensors({feature::buffersCopy}),
                      onTensors({feature::namedCopy}, PASSFUZZ_ONE_SHOT)}},
       {.name = "transform.structured.convert_to_loops",
        .write = onOpNamed("linalg.", 1, isOnBuffers),
        .scenarios = {onTensors({feature::buffers}),
                      onTensors({feature::generic, feature::named},
                                PASSFUZZ_ONE_SHOT)}}});
}

} // namespace passfuzz::dialects::transform
