//===- Vectorization.cpp - Vectorizing, and hoisting vector transfers -----===//

#include "dialects/transform/Scenarios.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"
#include "llvm/ADT/SetVector.h"

namespace passfuzz::dialects::transform {

using mlir::arith::CmpIOp;
using mlir::arith::CmpIPredicate;
using mlir::scf::ForOp;

/// Longer vectors take LLVM too long to compile.
constexpr int64_t mostLanes = 384;

namespace {
/// A dimension of a tensor or a buffer.
struct Extent {
  Value shaped;
  int64_t dimension;

  int64_t size() const {
    return cast<ShapedType>(shaped.getType()).getDimSize(dimension);
  }
};
} // namespace

/// What each vector size of `op` has to cover. Nothing if the op cannot be
/// vectorized.
static std::optional<SmallVector<Extent>> extentsOf(Operation *op) {
  SmallVector<Extent> extents;
  if (auto structured = dyn_cast<LinalgOp>(op)) {
    for (unsigned loop = 0; loop < structured.getNumLoops(); ++loop) {
      Value operand;
      unsigned dimension;
      if (failed(structured.mapIterationSpaceDimToOperandDim(loop, operand,
                                                             dimension)))
        return std::nullopt;
      extents.push_back({operand, dimension});
    }
    return extents;
  }
  if (op->getNumResults() != 1 ||
      !isa<mlir::linalg::PackOp, mlir::linalg::UnPackOp, mlir::tensor::PadOp,
           mlir::tensor::InsertSliceOp>(op))
    return std::nullopt;
  // The vectorizer takes a size for each dimension of the packed side of a pack
  // or an unpack, those of the tiles included.
  bool isByResult = isa<mlir::linalg::PackOp, mlir::tensor::PadOp>(op);
  Value shaped = isByResult ? op->getResult(0) : op->getOperand(0);
  int64_t rank = cast<ShapedType>(shaped.getType()).getRank();
  for (int64_t dimension = 0; dimension < rank; ++dimension)
    extents.push_back({shaped, dimension});
  return extents;
}

/// A bound on `extent`. Where none can be proved it is a guess, and a run with
/// a larger size is declined.
static int64_t boundOf(const Extent &extent) {
  constexpr int64_t guess = 6;
  if (ShapedType::isStatic(extent.size()))
    return extent.size();
  FailureOr<int64_t> bound = ValueBoundsConstraintSet::computeConstantBound(
      presburger::BoundType::UB, {extent.shaped, extent.dimension}, nullptr,
      /*closedUB=*/true);
  return succeeded(bound) && *bound >= 0 ? *bound : guess;
}

/// A size that `extent` has on every input, or exceeds.
static int64_t leastSizeOf(const Extent &extent) {
  if (ShapedType::isStatic(extent.size()))
    return extent.size();
  return ValueBoundsConstraintSet::computeConstantBound(
             presburger::BoundType::LB, {extent.shaped, extent.dimension})
      .value_or(0);
}

static bool fitsVector(Operation *op) {
  std::optional<SmallVector<Extent>> extents = extentsOf(op);
  if (!extents)
    return false;
  double lanes = 1;
  for (const Extent &extent : *extents)
    lanes *= boundOf(extent);
  return lanes > 0 && lanes <= mostLanes;
}

/// Convolutions over one dimension have a vectorizer of their own.
static bool isWindowed(Operation *op) {
  auto structured = dyn_cast<LinalgOp>(op);
  return structured && !structured.hasOnlyProjectedPermutations();
}

/// The hint "masked" asks for vector sizes.
static LogicalResult writeVectorize(StepWriter &w) {
  Operation *op = w.pick([](Operation *op) {
    auto structured = dyn_cast<LinalgOp>(op);
    if (!isWindowed(op))
      return fitsVector(op);
    auto dims = mlir::linalg::inferConvolutionDims(structured);
    return succeeded(dims) && dims->outputImage.size() == 1;
  });
  if (!op)
    return failure();
  SmallVector<Extent> extents = extentsOf(op).value_or(SmallVector<Extent>());
  bool isDynamic = llvm::any_of(extents, [](const Extent &extent) {
    return ShapedType::isDynamic(extent.size());
  });
  std::string sizes;
  if (!extents.empty() && (isDynamic || w.hint == "masked" ||
                           (!isWindowed(op) && w.random.chance(0.4)))) {
    SmallVector<int64_t> lanes = llvm::map_to_vector(extents, boundOf);
    for (int64_t count = w.random.between(0, 2); count > 0; --count)
      lanes[w.random.below(lanes.size())] += w.random.between(1, 2);
    sizes = "vector_sizes " + list(lanes);
    // The last size, times vscale.
    if (w.hint.empty() && w.random.chance(0.06))
      sizes.insert(sizes.find_last_of("[ ") + 1, "[").append("]");
  }
  return w.applyInPlace(
      w.handle(op),
      sizes + attributes({w.maybe(0.8, "vectorize_nd_extract"),
                          w.maybe(0.3, "create_named_contraction")}));
}

static bool isScalable(const Step &step, size_t place) {
  auto scalable = step.op->getAttrOfType<DenseBoolArrayAttr>("scalable_sizes");
  return scalable && int64_t(place) < scalable.size() && scalable[place];
}

/// Compares each dynamic extent with its vector size.
static void compareWithVectorSizes(const Step &step, CmpIPredicate predicate,
                                   Require require) {
  SmallVector<int64_t> sizes = step.sizes("static_vector_sizes");
  for (Operation *target : step.targets()) {
    OpBuilder builder(target);
    Location loc = target->getLoc();
    for (auto [place, extent] :
         llvm::enumerate(extentsOf(target).value_or(SmallVector<Extent>()))) {
      if (place >= sizes.size() || sizes[place] < 0 ||
          ShapedType::isStatic(extent.size()))
        continue;
      if (extent.shaped.getDefiningOp() == target)
        builder.setInsertionPointAfter(target);
      Value lanes =
          mlir::arith::ConstantIndexOp::create(builder, loc, sizes[place]);
      if (isScalable(step, place))
        lanes = mlir::arith::MulIOp::create(
            builder, loc, lanes,
            mlir::vector::VectorScaleOp::create(builder, loc));
      Value dimension =
          mlir::arith::ConstantIndexOp::create(builder, loc, extent.dimension);
      Value size = isa<TensorType>(extent.shaped.getType())
                       ? Value(mlir::tensor::DimOp::create(
                             builder, loc, extent.shaped, dimension))
                       : mlir::memref::DimOp::create(builder, loc,
                                                     extent.shaped, dimension);
      require(builder, CmpIOp::create(builder, loc, predicate, size, lanes));
    }
  }
}

/// A step that crashes or leaves invalid IR is checked on no input, so this
/// also covers the dynamic sizes that constants decide.
static bool coversKnownSizes(const Step &step) {
  SmallVector<int64_t> sizes = step.sizes("static_vector_sizes");
  for (Operation *target : step.targets()) {
    auto extents = extentsOf(target);
    if (!extents || sizes.empty())
      continue;
    if (extents->size() != sizes.size())
      return false;
    for (auto [place, extent] : llvm::enumerate(*extents))
      if (sizes[place] >= 0 &&
          (isScalable(step, place) ? extent.size() : leastSizeOf(extent)) >
              sizes[place])
        return false;
  }
  return true;
}

static LogicalResult writeVectorizeChildren(StepWriter &w) {
  auto isStatic = [](LinalgOp op) { return !op.hasDynamicShape(); };
  auto isTooLong = [&](LinalgOp op) {
    return isStatic(op) && !isWindowed(op) && !fitsVector(op);
  };
  if ((!w.pick<LinalgOp>(isStatic) && !w.pickNamed("memref.copy")) ||
      w.pick<LinalgOp>(isTooLong))
    return failure();
  return w.apply(w.functions(),
                 attributes({w.maybe(0.5, "vectorize_padding"),
                             w.maybe(0.7, "vectorize_nd_extract"),
                             w.maybe(0.3, "fold_type_extensions_into_contract"),
                             w.maybe(0.3, "flatten_1d_depthwise_conv")}),
                 1);
}

//===----------------------------------------------------------------------===//
// Hoisting
//===----------------------------------------------------------------------===//

static bool isHoistable(mlir::vector::TransferReadOp read) {
  auto loop = dyn_cast<LoopLikeOpInterface>(read->getParentOp());
  return loop && isa<MemRefType>(read.getShapedType());
}

static LogicalResult writeHoistTransfers(StepWriter &w) {
  if (!w.pick<mlir::vector::TransferReadOp>(isHoistable))
    return failure();
  return w.apply(w.functions(), w.maybe(0.3, "{verify_non_zero_trip}"), 1);
}

static bool hasNoTransferInParallel(const Step &step) {
  return llvm::none_of(step.targets(), [](Operation *target) {
    return target
        ->walk([](mlir::vector::TransferReadOp read) {
          return WalkResult(
              failure(isHoistable(read) && isInParallelLoop(read)));
        })
        .wasInterrupted();
  });
}

/// Sets a flag in each loop around a transfer, and requires it after the loop.
static void requireLoopsToRun(const Step &step, Require require) {
  if (step.has("verify_non_zero_trip"))
    return;
  llvm::SetVector<Operation *> loops;
  for (Operation *target : step.targets())
    target->walk([&](mlir::vector::TransferReadOp read) {
      for (Operation *outer = read->getParentOp();
           isHoistable(read) && isa<LoopLikeOpInterface>(outer);
           outer = outer->getParentOp())
        loops.insert(outer);
    });
  for (Operation *loop : loops) {
    OpBuilder builder(loop);
    Location loc = loop->getLoc();
    Value ran = mlir::memref::AllocaOp::create(
        builder, loc, MemRefType::get({}, builder.getI1Type()));
    auto set = [&](bool value) {
      mlir::memref::StoreOp::create(
          builder, loc,
          mlir::arith::ConstantIntOp::create(builder, loc, value, 1), ran);
    };
    set(false);
    builder.setInsertionPointToStart(&loop->getRegion(0).front());
    set(true);
    builder.setInsertionPointAfter(loop);
    require(builder, mlir::memref::LoadOp::create(builder, loc, ran));
  }
}

static LogicalResult writeHoistBroadcasts(StepWriter &w) {
  auto isCarried = [](mlir::vector::ExtractOp op) {
    auto argument = dyn_cast<BlockArgument>(op.getSource());
    return argument && isa<ForOp>(argument.getOwner()->getParentOp());
  };
  return w.pick<mlir::vector::ExtractOp>(isCarried)
             ? w.apply(w.functions(), "", 1)
             : failure();
}

void addVectorization(Registry &registry) {
  constexpr StringLiteral covers =
      "each loop has a vector size, and it is at least the size of the loop";
  const std::vector<Scenario> whole = {
      onTensors({feature::generic, feature::bodyIndex}),
      onTensors({feature::genericGather, feature::bodyExtract}),
      onTensors({feature::namedDivision, feature::namedSelect,
                 feature::namedElementwise, feature::typeBoolean}),
      onTensors({feature::namedContraction, feature::namedReduce,
                 feature::namedCasts}),
      onTensors({feature::namedConvolution1D, feature::lookalikeConvolution,
                 feature::namedStrided}),
      onTensors({feature::relayout, feature::layoutPad}),
      onTensors({feature::named, feature::scaleMedium}, PASSFUZZ_TILE
                ":small,loop.peel|structured.pad?," PASSFUZZ_CLEAN "?"),
      onTensors({feature::buffers}),
      onLoweredTosa()};
  std::vector<Scenario> single = whole;
  llvm::append_values(
      single,
      onTensors({feature::subsetInsert, feature::sliceStrided}, "",
                "tensor.insert_slice"),
      onTensors({feature::generic, feature::sizeDynamic},
                PASSFUZZ_TILE ":small"),
      onTensors({feature::namedConvolution, feature::namedDepthwise,
                 feature::namedPooling},
                PASSFUZZ_TILE ":window,structured.decompose", convolutions));

  // Only the patterns of vectorize_children take a memref.copy.
  std::vector<Scenario> withCopies = whole;
  llvm::append_values(
      withCopies,
      onTensors({feature::buffersCopy}, "structured.linalg_copy_to_memref"),
      onTensors(
          {feature::buffersContraction},
          PASSFUZZ_TILE
          ":small,structured.promote:full," PASSFUZZ_CLEAN
          ",structured.linalg_copy_to_memref,structured.linalg_copy_to_memref?",
          contractions));

  addTransforms(
      registry,
      {{.name = "transform.structured.vectorize",
        .write = writeVectorize,
        .scenarios = single,
        .preconditions =
            {{"vector-covers-loop", covers, coversKnownSizes,
              [](const Step &step, Require require) {
                compareWithVectorSizes(step, CmpIPredicate::sle, require);
              }},
             {"vector-matches-loop",
              "each dynamic size that is assumed to match its vector size does",
              nullptr,
              [](const Step &step, Require require) {
                if (step.has("assume_dynamic_dims_match_vec_sizes"))
                  compareWithVectorSizes(step, CmpIPredicate::eq, require);
              }}},
        .rounding = Rounding::ApproximatedAndReassociated},
       {.name = "transform.structured.vectorize_children_and_apply_patterns",
        .write = writeVectorizeChildren,
        .scenarios = withCopies,
        .rounding = Rounding::ApproximatedAndReassociated},
       {.name = "transform.structured.hoist_redundant_vector_transfers",
        .write = writeHoistTransfers,
        .scenarios =
            {onVectors({feature::chainLoopTransfers}),
             onVectors({feature::chainLoopTransfers, feature::arrayGlobal}),
             onVectors({feature::chainLoopTransfers, feature::arrayView}),
             onTensors({feature::buffersContraction}, PASSFUZZ_TILE
                       ":even,structured.vectorize,"
                       "apply_patterns.memref.fold_memref_alias_ops,"
                       "apply_cse")},
        .preconditions = {{"hoist-in-parallel-loop",
                           "no parallel loop is around the transfers",
                           hasNoTransferInParallel},
                          {"hoist-from-empty-loop",
                           "each loop runs at least once, unless "
                           "verify_non_zero_trip is set",
                           nullptr, requireLoopsToRun}}},
       {.name = "transform.structured.hoist_redundant_vector_broadcasts",
        .write = writeHoistBroadcasts,
        .scenarios = {
            onVectors({feature::lanesLoop, feature::vectorExtract,
                       feature::vectorBroadcast}),
            onTensors({feature::namedMatmul, feature::shapeUnit},
                      PASSFUZZ_TILE
                      ":unit,structured.vectorize_children_and_apply_patterns,"
                      "apply_patterns.tensor.fold_tensor_subset_ops,"
                      "loop.hoist_loop_invariant_subsets,"
                      "apply_patterns.vector.cast_away_vector_leading_one_dim",
                      contractions)}}});
}

} // namespace passfuzz::dialects::transform
