//===- Patterns.cpp - Patterns on tensors, buffers and loops --------------===//

#include "dialects/transform/Patterns.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/VectorInterfaces.h"

namespace passfuzz::dialects::transform {

using namespace mlir::tensor;
using mlir::linalg::PackOp;
using mlir::linalg::UnPackOp;

void addPatternSets(Registry &registry,
                    std::initializer_list<PatternSet> sets) {
  for (const PatternSet &set : sets) {
    auto write = [roots = set.roots, options = set.options,
                  accept = set.accept](StepWriter &w) {
      if (!w.pickNamed(roots,
                       [&](Operation *op) { return !accept || accept(op); }))
        return failure();
      return w.line("transform.apply_patterns to " + w.functions() + " { " +
                    w.name + " " +
                    (options.empty() ? "" : w.random.pick(options)) + " }" +
                    w.maybe(0.1, " {apply_cse}") + " : !op");
    };
    addTransforms(registry, {{set.name, write, set.scenarios, set.preconditions,
                              set.rounding}});
  }
}

bool hasUnitDimension(Operation *op) {
  auto hasOne = [](Type type) {
    auto shaped = dyn_cast<ShapedType>(type);
    return shaped && shaped.hasRank() &&
           llvm::is_contained(shaped.getShape(), 1);
  };
  return llvm::any_of(op->getOperandTypes(), hasOne) ||
         llvm::any_of(op->getResultTypes(), hasOne);
}

static bool foldsWithPack(Operation *op) {
  return isa<PackOp, UnPackOp>(op) ? follows<PadOp, mlir::linalg::TransposeOp,
                                             mlir::linalg::GenericOp>(op)
                                   : follows<PackOp, UnPackOp>(op);
}

static bool hasNeedlessInput(Operation *op) {
  auto generic = cast<mlir::linalg::GenericOp>(op);
  return llvm::any_of(generic.getDpsInputOperands(), [&](OpOperand *input) {
    return !generic.payloadUsesValueFromOperand(input) ||
           llvm::count(generic->getOperands(), input->get()) > 1;
  });
}

static void addLinalgPatterns(Registry &registry) {
  const std::vector<Scenario> unitSizes = {
      onTensors({feature::generic, feature::shapeUnit}),
      onTensors({feature::named, feature::layoutPad},
                "structured.generalize," PASSFUZZ_TILE ":unit")};
  addPatternSets(
      registry,
      {{.name = "transform.apply_patterns.linalg.erase_unnecessary_inputs",
        .roots = "linalg.generic",
        .scenarios = {onTensors(
            {feature::generic, feature::input, feature::outputInUse})},
        .accept = hasNeedlessInput},
       {"transform.apply_patterns.linalg.decompose_pack_unpack",
        "linalg.pack|linalg.unpack",
        {onTensors({feature::relayout, feature::tileWhole}),
         onTensors({feature::relayoutPack, feature::tileWhole,
                    feature::mapPermuted, Feature("shape.square")}),
         onTensors({feature::relayoutPack}, PASSFUZZ_TILE ":unit",
                   "linalg.pack")}},
       {"transform.apply_patterns.linalg.decompose_pad",
        "tensor.pad",
        {onTensors({feature::layoutPad}),
         onTensors({feature::named}, PASSFUZZ_TILE ",structured.pad")}},
       {.name = "transform.apply_patterns.linalg.fold_unit_extent_dims_via_"
                "reshapes",
        .roots = "linalg.generic|tensor.pad",
        .scenarios = unitSizes,
        .accept = hasUnitDimension},
       {.name =
            "transform.apply_patterns.linalg.fold_unit_extent_dims_via_slices",
        .roots = "linalg.generic|tensor.pad",
        .scenarios = unitSizes,
        .accept = hasUnitDimension},
       {"transform.apply_patterns.linalg.tiling_canonicalization",
        "scf.for",
        {onTensors({feature::named, feature::sizeDynamic},
                   PASSFUZZ_TILE "|structured.fuse," PASSFUZZ_TILE "?")}},
       {.name = "transform.apply_patterns.linalg.fold_add_into_dest",
        .roots = "linalg.add",
        .scenarios = {onTensors({feature::fusionContraction})},
        .rounding = Rounding::Reassociated,
        .accept = uses<mlir::linalg::ContractionOpInterface>},
       {.name = "transform.apply_patterns.linalg.pad_vectorization",
        .roots =
            "vector.transfer_read|vector.transfer_write|tensor.insert_slice",
        .scenarios =
            {onTensors({feature::namedMatmul, feature::namedElementwise},
                       PASSFUZZ_TILE "?,structured.pad,structured.vectorize"),
             onTensors({feature::layoutPad, feature::padHighOnly,
                        feature::subsetInsert, feature::subsetTransfer}),
             onTensors({Feature("subset.on-padded"), feature::sliceStrided}),
             onTensors({Feature("subset.on-padded"), feature::sizeDynamic})},
        .accept = uses<PadOp>},
       {.name = "transform.apply_patterns.tensor.fold_into_pack_and_unpack",
        .roots = "linalg.pack|linalg.unpack|linalg.transpose|linalg.generic|"
                 "tensor.extract_slice",
        .scenarios = {onTensors(
                          {feature::relayoutPadded, feature::padHighOnly}),
                      onTensors({feature::relayoutIntoPack}),
                      onTensors({feature::relayoutFromUnpack, feature::slice})},
        .accept = foldsWithPack},
       {.name = "transform.apply_patterns.linalg.fold_pack_unpack_into_empty",
        .roots = "linalg.pack|linalg.unpack",
        .scenarios = {onTensors({feature::namedElementwise},
                                "structured.pack:exact"),
                      onTensors({feature::outputMovedEmpty})},
        .options = {"", "{fold_single_use_only = true}"},
        .accept = follows<EmptyOp>}});
}

static void addTensorPatterns(Registry &registry) {
  const Scenario tiledTwice = onTensors({feature::named, feature::scaleMedium},
                                        PASSFUZZ_TILE "," PASSFUZZ_TILE);
  const Scenario slices = onTensors({feature::subset, feature::sliceStrided});
  const Scenario units = onTensors({feature::subsetUnits});
  const Scenario vectorized =
      onTensors({feature::named}, PASSFUZZ_TILE ":even,structured.vectorize");
  const Scenario unitSlices = onTensors(
      {feature::generic, feature::shapeUnit}, PASSFUZZ_TILE
      ":unit?,apply_patterns.linalg.fold_unit_extent_dims_via_slices");
  constexpr StringLiteral slicing = "tensor.extract_slice|tensor.insert_slice";
  addPatternSets(
      registry,
      {{"transform.apply_patterns.tensor.decompose_concat",
        "tensor.concat",
        {onTensors({feature::layoutConcat})}},
       {.name = "transform.apply_patterns.tensor.drop_redundant_insert_slice_"
                "rank_expansion",
        .roots = slicing,
        .scenarios = {unitSlices, units,
                      onTensors({feature::subset, feature::shapeUnit})},
        .accept = follows<ExtractSliceOp, InsertSliceOp>},
       {.name = "transform.apply_patterns.tensor.fold_tensor_empty",
        .roots =
            "tensor.extract_slice|tensor.expand_shape|tensor.collapse_shape",
        .scenarios = {onTensors({feature::fusionElementwise},
                                "structured.fuse"),
                      onTensors({feature::generic}, "structured.split"),
                      onTensors({feature::outputMovedEmpty})},
        .options = {"", "{fold_single_use_only = true}"},
        .accept = follows<EmptyOp>},
       {.name = "transform.apply_patterns.tensor.fold_tensor_subset_ops",
        .roots = "tensor.insert_slice|vector.transfer_read",
        .scenarios = {slices, vectorized,
                      onVectors({feature::chainSliceWrite, feature::arrayTensor,
                                 feature::arrayView})},
        .accept =
            follows<ExtractSliceOp, InsertSliceOp, VectorTransferOpInterface>},
       {.name = "transform.apply_patterns.tensor.fold_tensor_subset_ops_into_"
                "vector_transfers",
        .roots = "tensor.insert_slice|vector.transfer_read",
        .scenarios = {vectorized,
                      onVectors({feature::chainSliceWrite, feature::arrayTensor,
                                 feature::arrayView})},
        .accept = follows<ExtractSliceOp, VectorTransferOpInterface>},
       {.name = "transform.apply_patterns.tensor.merge_consecutive_insert_"
                "extract_slice",
        .roots = slicing,
        .scenarios = {slices, tiledTwice},
        .accept = follows<ExtractSliceOp, InsertSliceOp>},
       {.name = "transform.apply_patterns.tensor.reassociative_reshape_folding",
        .roots =
            "tensor.expand_shape|tensor.collapse_shape|tensor.insert_slice",
        .scenarios = {units,
                      onTensors({feature::subset, feature::reshape,
                                 feature::shapeUnit}),
                      onTensors({feature::generic}, PASSFUZZ_TILE
                                ":unit,apply_patterns.linalg."
                                "fold_unit_extent_dims_via_reshapes")},
        .accept = follows<ExtractSliceOp, ExpandShapeOp, CollapseShapeOp>},
       {.name = "transform.apply_patterns.tensor.bubble_up_extract_slice",
        .roots = "tensor.extract_slice",
        .scenarios = {onTensors({feature::reshape, feature::subsetExtract}),
                      onTensors({feature::reshape, feature::namedElementwise},
                                PASSFUZZ_TILE ":unit|" PASSFUZZ_TILE)},
        .accept = follows<ExpandShapeOp, CollapseShapeOp>},
       {.name = "transform.apply_patterns.tensor.rewrite_as_constant",
        .roots = "tensor.pad|tensor.generate",
        .scenarios = {onTensors({feature::layoutPad, feature::sourceConstant}),
                      onTensors({feature::elementGenerate})},
        .options = {"", "aggressive", "aggressive"},
        .accept = [](Operation *op) {
          return isa<GenerateOp>(op) || follows<mlir::arith::ConstantOp>(op);
        }}});
}

static void addOtherPatterns(Registry &registry) {
  const std::vector<Scenario> views = {
      onLoops({feature::accessView, feature::accessMemref}, Stage::Scf),
      onVectors({feature::arrayView}),
      onTensors({feature::buffers}, PASSFUZZ_TILE
                ",structured.convert_to_loops|structured.vectorize")};
  const std::vector<Scenario> pipelines = {
      onTensors({feature::fusion},
                "structured.fuse|structured.tile_using_forall," PASSFUZZ_TILE
                "?,loop.peel|structured.pad?,structured.vectorize?"),
      onTensors({feature::named, feature::generic}, PASSFUZZ_TILE
                "?,structured.vectorize:masked," PASSFUZZ_ONE_SHOT "?"),
      onTensors({feature::namedContraction},
                "structured.pack:exact,structured.lower_pack?,"
                "structured.lower_unpack?")};
  addPatternSets(
      registry,
      {{"transform.apply_patterns.canonicalization", "", pipelines},
       {"transform.apply_patterns.scf.for_loop_canonicalization",
        "affine.min|affine.max|tensor.dim",
        {onTensors({feature::named, feature::scaleMedium},
                   PASSFUZZ_TILE "," PASSFUZZ_TILE "?,loop.peel?"),
         onLoops({feature::scfFor, feature::mapTileSize})}},
       {"transform.apply_patterns.memref.alloc_to_alloca",
        "memref.dealloc",
        {onLoops({feature::memoryLocal}),
         onTensors({feature::buffers}, PASSFUZZ_TILE ",structured.promote")},
        {"", "size_limit(256)"}},
       {"transform.apply_patterns.memref.expand_strided_metadata",
        "memref.subview|memref.expand_shape|memref.collapse_shape", views},
       {"transform.apply_patterns.memref.extract_address_computations",
        "memref.load|memref.store|vector.transfer", views},
       {.name = "transform.apply_patterns.memref.fold_memref_alias_ops",
        .roots = "memref.load|memref.store|memref.subview|vector.",
        .scenarios = views,
        .accept = uses<mlir::memref::SubViewOp, mlir::memref::ExpandShapeOp,
                       mlir::memref::CollapseShapeOp>},
       {.name = "transform.apply_patterns.memref.resolve_ranked_shaped_type_"
                "result_dims",
        .roots = "tensor.dim",
        .scenarios = {onTensors({feature::sizeDynamic, feature::layout},
                                PASSFUZZ_TILE)},
        .accept = follows<ReifyRankedShapedTypeOpInterface>}});

  auto onFunctions = [](StepWriter &w) {
    return w.applyInPlace("to " + w.functions());
  };
  addTransforms(registry,
                {{"transform.apply_cse", onFunctions, pipelines},
                 {"transform.apply_dce", onFunctions, {pipelines.front()}}});
}

void addPatterns(Registry &registry) {
  addLinalgPatterns(registry);
  addTensorPatterns(registry);
  addOtherPatterns(registry);
}

} // namespace passfuzz::dialects::transform
