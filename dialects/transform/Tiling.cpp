//===- Tiling.cpp - Tiling, fusing and splitting --------------------------===//

#include "dialects/transform/Scenarios.h"

#include "passfuzz/OracleHints.h"
#include "passfuzz/SharedCode.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/TilingInterface.h"
#include "llvm/ADT/StringExtras.h"

namespace passfuzz::dialects::transform {

using utils::IteratorType;

static bool isTileable(TilingInterface op) {
  return !op.getLoopIteratorTypes().empty();
}

/// Dynamic where they are not known.
static SmallVector<int64_t> tripsOf(TilingInterface op) {
  if (auto structured = dyn_cast<LinalgOp>(*op))
    return structured.getStaticLoopRanges();
  // The loops of the other ops run over the leading dimensions of the result.
  SmallVector<int64_t> trips(op.getLoopIteratorTypes().size(),
                             ShapedType::kDynamic);
  if (op->getNumResults() == 1)
    for (auto [trip, size] : llvm::zip(
             trips, cast<ShapedType>(op->getResult(0).getType()).getShape()))
      trip = size;
  return trips;
}

static int64_t drawDivisor(int64_t trips, Random &random) {
  SmallVector<int64_t> divisors = {1};
  for (int64_t size = 2; size < trips && size <= 16; ++size)
    if (trips % size == 0)
      divisors.append(3, size);
  return random.pick(divisors);
}

/// Mostly a size that leaves a partial tile.
static int64_t drawSize(int64_t trips, Random &random) {
  if (ShapedType::isDynamic(trips) || trips < 3)
    return random.between(1, 3);
  if (random.chance(0.15))
    return random.pick<int64_t>({1, trips, trips + 1});
  return random.between(2, std::min<int64_t>(trips - 1, random.pick({4, 16})));
}

/// The hints: "even" tiles divide their loops, "unit" tiles have one element,
/// "small" ones fit a vector, "parallel" ones leave reductions whole, and
/// "window" leaves a convolution one row of its image and of its filter.
static SmallVector<int64_t> drawTileSizes(TilingInterface op, StringRef hint,
                                          Random &random) {
  SmallVector<int64_t> trips = tripsOf(op), sizes(trips.size());
  if (auto structured = dyn_cast<LinalgOp>(*op); structured && hint == "window")
    if (auto dims = mlir::linalg::inferConvolutionDims(structured);
        succeeded(dims) && !dims->outputImage.empty() &&
        dims->outputImage.size() == dims->filterLoop.size()) {
      size_t axis = random.below(dims->outputImage.size());
      sizes[dims->outputImage[axis]] = sizes[dims->filterLoop[axis]] = 1;
      return sizes;
    }

  SmallVector<size_t> loops;
  for (auto [loop, iterator] : llvm::enumerate(op.getLoopIteratorTypes()))
    if (hint != "parallel" || iterator == IteratorType::parallel)
      loops.push_back(loop);
  random.shuffle(loops);
  // Each loop costs the interpreter more than the points that it covers.
  size_t wanted = random.pick({1, 1, 2, 2, 3});
  auto longFirst =
      llvm::partition(loops, [&](size_t loop) { return trips[loop] != 1; });
  if (longFirst != loops.begin() && random.chance(0.8))
    wanted = std::min<size_t>(wanted, longFirst - loops.begin());
  for (auto [place, loop] : llvm::enumerate(loops)) {
    bool isWide = ShapedType::isDynamic(trips[loop]) || trips[loop] > 4;
    if (hint == "unit")
      sizes[loop] = 1;
    else if (hint == "small" && (isWide || place < wanted))
      sizes[loop] = random.between(1, 4);
    else if (place < wanted)
      sizes[loop] = hint == "even" ? drawDivisor(trips[loop], random)
                                   : drawSize(trips[loop], random);
  }
  return sizes;
}

static size_t countLoops(ArrayRef<int64_t> sizes) {
  return sizes.size() - llvm::count(sizes, 0);
}

static LogicalResult writeTileUsingFor(StepWriter &w) {
  auto op = w.pick<TilingInterface>(isTileable);
  if (!op)
    return failure();
  SmallVector<int64_t> sizes = drawTileSizes(op, w.hint, w.random);
  return w.apply(
      op,
      "tile_sizes " + list(sizes) +
          w.maybe(countLoops(sizes) > 1 ? 0.3 : 0,
                  " interchange = " + list(w.permutation(sizes.size()))),
      1 + countLoops(sizes));
}

static bool hasParallelLoop(TilingInterface op) {
  return llvm::is_contained(op.getLoopIteratorTypes(), IteratorType::parallel);
}

static LogicalResult writeTileUsingForall(StepWriter &w) {
  auto op = w.pick<TilingInterface>(hasParallelLoop);
  if (!op)
    return failure();
  return w.apply(op,
                 (w.random.chance(0.5) ? "num_threads " : "tile_sizes ") +
                     list(drawTileSizes(op, "parallel", w.random)),
                 2);
}

/// Whether each loop that `sizes` gives more than `harmless` is parallel.
static bool splitsParallelLoopsOnly(const Step &step, ArrayRef<int64_t> sizes,
                                    int64_t harmless) {
  for (Operation *target : step.targets())
    if (auto op = dyn_cast<TilingInterface>(target))
      for (auto [size, iterator] : llvm::zip(sizes, op.getLoopIteratorTypes()))
        if (iterator != IteratorType::parallel && (size < 0 || size > harmless))
          return false;
  return true;
}

static bool forallIsParallel(const Step &step) {
  // Sizes may also come as one handle to them all.
  SmallVector<int64_t> packed;
  if (step.numbers("static_num_threads").empty() &&
      step.numbers("static_tile_sizes").empty() && step.payloads.size() == 2) {
    const Payload &sizes = step.payloads.back();
    packed.assign(sizes.ops.size(), ShapedType::kDynamic);
    for (Attribute size : sizes.params)
      packed.push_back(
          getConstantIntValue(size).value_or(ShapedType::kDynamic));
  }
  return splitsParallelLoopsOnly(step, step.sizes("static_num_threads"), 1) &&
         splitsParallelLoopsOnly(step, step.sizes("static_tile_sizes"), 0) &&
         splitsParallelLoopsOnly(step, packed, 0);
}

static bool hasTileableProducer(TilingInterface op) {
  return isTileable(op) && llvm::any_of(op->getOperands(), [](Value operand) {
           return operand.getDefiningOp<TilingInterface>();
         });
}

static LogicalResult writeFuse(StepWriter &w) {
  auto op = w.pick<TilingInterface>(hasTileableProducer);
  if (!op)
    return failure();
  bool usesForall = w.hint.empty() && w.random.chance(0.3);
  SmallVector<int64_t> sizes = drawTileSizes(
      op, usesForall || w.random.chance(0.8) ? "parallel" : w.hint, w.random);
  if (countLoops(sizes) == 0)
    return failure();
  return w.apply(
      op,
      "tile_sizes " + list(sizes) +
          w.maybe(usesForall ? 0 : 0.25,
                  " interchange " + list(w.permutation(sizes.size()))) +
          attributes(
              {w.maybe(0.4, "apply_cleanup"), usesForall ? "use_forall" : ""}),
      1 + (usesForall ? 1 : countLoops(sizes)));
}

/// The outermost loop after `producer` that uses its results.
static Operation *findConsumingLoop(Operation *producer) {
  for (Operation *user : producer->getUsers())
    if (Operation *outer = producer->getBlock()->findAncestorOpInBlock(*user);
        isa_and_present<mlir::scf::ForOp, mlir::scf::ForallOp>(outer))
      return outer;
  return nullptr;
}

static LogicalResult writeFuseInto(StepWriter &w) {
  auto producer = w.pick<TilingInterface>(
      [](TilingInterface op) { return findConsumingLoop(op); });
  if (!producer)
    return failure();
  std::string from = w.handle(producer);
  std::string into = w.handle(findConsumingLoop(producer));
  return w.line(w.name + " " + from + " into " + into +
                " : (!op, !op) -> (!op, !op)");
}

/// A loop of `op` with at least `least` trips, or none.
static std::optional<size_t> drawLongLoop(LinalgOp op, int64_t least,
                                          bool mayBeDynamic, Random &random) {
  SmallVector<size_t> loops;
  for (auto [loop, trips] : llvm::enumerate(op.getStaticLoopRanges()))
    if (trips >= least || (mayBeDynamic && ShapedType::isDynamic(trips)))
      loops.push_back(loop);
  return loops.empty() ? std::nullopt : std::optional(random.pick(loops));
}

static LinalgOp pickWithLongLoop(StepWriter &w, int64_t least,
                                 bool mayBeDynamic, size_t &loop) {
  auto op = w.pick<LinalgOp>([&](LinalgOp op) {
    return drawLongLoop(op, least, mayBeDynamic, w.random).has_value();
  });
  if (op)
    loop = *drawLongLoop(op, least, mayBeDynamic, w.random);
  return op;
}

static LogicalResult writeSplit(StepWriter &w) {
  size_t loop;
  LinalgOp op = pickWithLongLoop(w, 2, /*mayBeDynamic=*/true, loop);
  if (!op)
    return failure();
  int64_t trips = op.getStaticLoopRanges()[loop];
  return w.applyInPlace(
      w.handle(op),
      formatv("after {0} {{dimension = {1}}",
              w.random.between(1, ShapedType::isDynamic(trips) ? 4 : trips - 1),
              loop));
}

/// The op asserts this, after it has divided by what may then be 0.
static void requireDivisibleSize(const Step &step, Require require) {
  auto number = [&](StringRef name) {
    return step.op->getAttrOfType<IntegerAttr>(name).getInt();
  };
  for (Operation *target : step.targets()) {
    auto op = dyn_cast<LinalgOp>(target);
    if (!op || uint64_t(number("dimension")) >= op.getNumLoops())
      continue;
    ImplicitLocOpBuilder b(op.getLoc(), target);
    using namespace mlir::arith;
    Value size = getValueOrCreateConstantIndexOp(
        b, op.getLoc(),
        op.createLoopRanges(b, op.getLoc())[number("dimension")].size);
    Value rest =
        RemUIOp::create(b, size, ConstantIndexOp::create(b, number("divisor")));
    require(b, CmpIOp::create(b, CmpIPredicate::eq, rest,
                              ConstantIndexOp::create(b, 0)));
  }
}

static LogicalResult writeMultiTile(StepWriter &w) {
  size_t loop;
  LinalgOp op = pickWithLongLoop(w, 3, /*mayBeDynamic=*/true, loop);
  if (!op)
    return failure();
  int64_t trips = op.getStaticLoopRanges()[loop];
  std::string target = w.handle(op), sizes = "[";
  for (size_t before = 0; before < loop; ++before)
    sizes += "0, ";
  // A divisor must divide the loop.
  return w.line(formatv(
      "%low, %high, %point = {0} {1} {{dimension = {2}, target_size = {3}, "
      "divisor = {4}} : (!op) -> !op\n"
      "%both = transform.structured.split {1} after %point {{dimension = {2}} "
      ": !op, !op\n"
      "%parts:2 = transform.split_handle %both : (!op) -> (!op, !op)\n"
      "transform.structured.tile_using_for %parts#0 tile_sizes {5}%low] : "
      "(!op, !op) -> (!op, !op)\n"
      "transform.structured.tile_using_for %parts#1 tile_sizes {5}%high] : "
      "(!op, !op) -> (!op, !op)",
      w.name, target, loop, w.random.between(2, 4),
      trips > 4 && trips % 2 == 0 ? w.random.between(1, 2) : 1, sizes));
}

static LogicalResult writeContinuousTile(StepWriter &w) {
  size_t loop;
  LinalgOp op = pickWithLongLoop(w, 3, /*mayBeDynamic=*/false, loop);
  if (!op)
    return failure();
  return w.line(formatv(
      "%sizes, %chunks = {0} {1} {{dimension = {2}, target_size = {3}} : (!op) "
      "-> !op\n"
      "transform.structured.split {1} after %chunks {{dimension = {2}, "
      "multiway} : !op, !op",
      w.name, w.handle(op), loop,
      w.random.between(2, op.getStaticLoopRanges()[loop] - 1)));
}

//===----------------------------------------------------------------------===//
// Reductions
//===----------------------------------------------------------------------===//

static bool reducesOnTensors(LinalgOp op) {
  return op.hasPureTensorSemantics() && op.getNumReductionLoops() > 0;
}

static SmallVector<int64_t> reductionLoopsOf(LinalgOp op) {
  SmallVector<unsigned> loops;
  op.getReductionDims(loops);
  return {loops.begin(), loops.end()};
}

static LogicalResult writeSplitReduction(StepWriter &w) {
  auto tripsOfReduction = [](LinalgOp op) {
    return op.getStaticLoopRanges()[reductionLoopsOf(op).front()];
  };
  auto op = w.pick<LinalgOp>([&](LinalgOp op) {
    return reducesOnTensors(op) && op.getNumReductionLoops() == 1 &&
           op.getNumDpsInits() == 1 && tripsOfReduction(op) > 1;
  });
  if (!op)
    return failure();
  int64_t factor = drawDivisor(tripsOfReduction(op), w.random);
  return w.apply(
      op,
      attributes(
          {formatv("split_factor = {0}",
                   factor > 1 ? factor : tripsOfReduction(op)),
           formatv("insert_split_dimension = {0}",
                   w.random.between(0, op.getRank(op.getDpsInitOperand(0)))),
           w.maybe(0.4, "inner_parallel"),
           w.maybe(0.15, "use_scaling_algorithm"), w.maybe(0.2, "use_alloc")}),
      4);
}

/// Some of the reduction loops of `op`, and a size for each of those.
static std::pair<SmallVector<int64_t>, SmallVector<int64_t>>
drawReductionTiles(LinalgOp op, Random &random) {
  SmallVector<int64_t> loops = reductionLoopsOf(op), sizes(op.getNumLoops());
  while (loops.size() > 1 && random.chance(0.5))
    loops.erase(loops.begin() + random.below(loops.size()));
  for (int64_t loop : loops)
    sizes[loop] = drawSize(op.getStaticLoopRanges()[loop], random);
  return {loops, sizes};
}

static LogicalResult writeTileReduction(StepWriter &w) {
  auto op = w.pick<LinalgOp>(reducesOnTensors);
  if (!op)
    return failure();
  auto [loops, sizes] = drawReductionTiles(op, w.random);
  std::string by = "tile_sizes = " + list(sizes);
  if (w.name.ends_with("forall") && w.random.chance(0.6))
    by = "num_threads = " + list(sizes);
  bool isAll = loops.size() == op.getNumReductionLoops();
  return w.apply(op,
                 w.maybe(isAll ? 0.3 : 1, "reduction_dims = " + list(loops)) +
                     " by " + by,
                 op.getNumDpsInits() + 3);
}

static bool fusesInitialValue(const DisputedFinding &finding) {
  return finding.isWrongCode && finding.pass == "transform.structured.fuse" &&
         finding.hasOp([](Operation *op) {
           auto reduction = dyn_cast<mlir::linalg::LinalgOp>(op);
           return reduction && reduction.getNumReductionLoops() > 0 &&
                  llvm::any_of(reduction.getDpsInits(), [](Value initial) {
                    return bool(
                        initial.getDefiningOp<mlir::linalg::LinalgOp>());
                  });
         });
}

static bool tilesSoftmax(const DisputedFinding &finding) {
  return finding.isWrongCode && finding.after &&
         PassCall{finding.pass.str()}.takesSchedule() &&
         ModuleOp(finding.after)
             .walk([](mlir::linalg::SoftmaxOp op) {
               return WalkResult(
                   failure(isa<LoopLikeOpInterface>(op->getParentOp())));
             })
             .wasInterrupted();
}

void addTiling(Registry &registry) {
  registry.add<SharedCode>({{"transform.structured.tile_using_forall",
                             "transform.structured.tile_using_for"},
                            {"transform.structured.tile_reduction_using_forall",
                             "transform.structured.tile_reduction_using_for"}});
  registry.add(
      Dispute{"overlapping tiles: scf.forall combines its slices in "
              "some order, so threads may write the same values twice",
              [](const DisputedFinding &finding) {
                return finding.pass.ends_with(".fuse_into_containing_op") &&
                       (finding.undefinedOp == "scf.forall" ||
                        finding.undefinedOp == "tensor.parallel_insert_slice");
              }});
  registry.add(Dispute{"fused initial value: TileUsingInterface.h leaves it to "
                       "the caller not to fuse that into a tiled reduction",
                       fusesInitialValue});
  registry.add(Dispute{"tiled softmax: the op leaves it to its caller not to "
                       "tile the dimension that it normalizes",
                       tilesSoftmax});
  const std::vector<Scenario> anyOp = {
      onTensors({feature::generic, feature::bodyIndex}),
      onTensors({feature::generic, feature::mapCompound}),
      onTensors({feature::named, feature::scaleMedium}, PASSFUZZ_TILE "?"),
      onTensors({feature::namedConvolution, feature::namedPooling,
                 feature::namedStrided}),
      onTensors({feature::relayout, feature::layoutPad}),
      onTensors({feature::namedSoftmax}),
      onTensors({feature::generic, feature::sizeDynamic}),
      onTensors({feature::buffers}),
      onLoweredTosa()};
  const std::vector<Scenario> structuredOps = {
      onTensors({feature::generic, feature::bodyIndex, feature::scaleMedium}),
      onTensors({feature::named, feature::sizeDynamic, feature::mapCompound})};
  const std::vector<Scenario> reductions = {
      onTensors({feature::genericReduction, feature::bodyIndex}),
      onTensors({feature::namedReduce, feature::namedContraction,
                 feature::scaleMedium}),
      onTensors({feature::genericReduction, feature::sizeDynamic},
                PASSFUZZ_TILE ":parallel?")};
  constexpr StringLiteral tileConsumer =
      "structured.tile_using_forall|" PASSFUZZ_TILE ":parallel";
  constexpr StringLiteral parallelOnly = "only parallel loops become an "
                                         "scf.forall";
  addTransforms(
      registry,
      {{.name = "transform.structured.tile_using_for",
        .write = writeTileUsingFor,
        .scenarios = anyOp,
        .preconditions = {positiveSizes},
        .rounding = Rounding::Reassociated},
       {.name = "transform.structured.tile_using_forall",
        .write = writeTileUsingForall,
        .scenarios = anyOp,
        .preconditions = {{"forall-is-parallel", parallelOnly,
                           forallIsParallel},
                          positiveSizes}},
       {.name = "transform.structured.fuse",
        .write = writeFuse,
        .scenarios = {onTensors({feature::fusion}),
                      onTensors({feature::fusion, feature::scaleMedium}),
                      onTensors({feature::generic, feature::relayout,
                                 feature::layoutPad}),
                      onLoweredTosa()},
        .preconditions = {positiveSizes,
                          {"forall-is-parallel", parallelOnly,
                           [](const Step &step) {
                             return !step.has("use_forall") ||
                                    splitsParallelLoopsOnly(
                                        step, step.sizes("static_tile_sizes"),
                                        0);
                           }}},
        .rounding = Rounding::Reassociated},
       {.name = "transform.structured.fuse_into_containing_op",
        .write = writeFuseInto,
        .scenarios =
            {onTensors({feature::fusion}, tileConsumer),
             onTensors({feature::generic, feature::layoutPad}, tileConsumer),
             onTensors({feature::controlForall, feature::genericParallel}),
             onTensors({Feature("tiled.sliding")}),
             onTensors({feature::fusion, feature::generic},
                       "structured.tile_using_forall,"
                       "structured.fuse_into_containing_op?")},
        // It clones an op that it cannot tile.
        .preconditions = {{"pure-producer", "the producer has no side effects",
                           [](const Step &step) {
                             return llvm::all_of(step.targets(),
                                                 isMemoryEffectFree);
                           }}}},
       {.name = "transform.structured.scalarize",
        .write =
            [](StepWriter &w) {
              return w.apply(w.pick<LinalgOp>([](LinalgOp op) {
                return op.hasDynamicShape();
              }),
                             "", 1);
            },
        .scenarios = {onTensors({feature::generic, feature::sizeDynamic}),
                      onTensors({feature::named}, PASSFUZZ_TILE)},
        .rounding = Rounding::Reassociated},
       {.name = "transform.structured.split",
        .write = writeSplit,
        .scenarios = structuredOps,
        .preconditions = {nonNegativeSizes},
        .rounding = Rounding::Reassociated},
       {.name = "transform.structured.multitile_sizes",
        .write = writeMultiTile,
        .scenarios = structuredOps,
        .preconditions = {{"multitile-divisor", "the divisor divides the size",
                           nullptr, requireDivisibleSize}}},
       {.name = "transform.structured.continuous_tile_sizes",
        .write = writeContinuousTile,
        .scenarios = structuredOps},
       {.name = "transform.structured.split_reduction",
        .write = writeSplitReduction,
        .scenarios = reductions,
        .rounding = Rounding::Reassociated},
       {.name = "transform.structured.tile_reduction_using_for",
        .write = writeTileReduction,
        .scenarios = reductions,
        .rounding = Rounding::Reassociated},
       {.name = "transform.structured.tile_reduction_using_forall",
        .write = writeTileReduction,
        .scenarios = reductions,
        .rounding = Rounding::Reassociated}});
}

} // namespace passfuzz::dialects::transform
