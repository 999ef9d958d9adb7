//===- Loops.cpp - Transform ops on loops ---------------------------------===//

#include "dialects/transform/Scenarios.h"
#include "passfuzz/OracleHints.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Interfaces/SubsetOpInterface.h"

namespace passfuzz::dialects::transform {

using mlir::affine::AffineForOp;
using mlir::scf::ForallOp;
using mlir::scf::ForOp;

constexpr StringLiteral forType = "!transform.op<\"scf.for\">";

static bool isSerialLoop(Operation *op) { return isa<ForOp, AffineForOp>(op); }

static bool holdsLoop(Operation *op) {
  return isSerialLoop(op) &&
         llvm::any_of(op->getRegion(0).getOps(), [&](Operation &inner) {
           return inner.getName() == op->getName();
         });
}

static LogicalResult writePeel(StepWriter &w) {
  auto loop = w.pick<ForOp>();
  if (!loop)
    return failure();
  std::optional<int64_t> low = getConstantIntValue(loop.getLowerBound()),
                         high = getConstantIntValue(loop.getUpperBound()),
                         step = getConstantIntValue(loop.getStep());
  bool hasNoRest =
      step == 1 || (low && high && step > 0 && (*high - *low) % *step == 0);
  return w.line(w.name + " " + w.handle(loop, forType) +
                w.maybe(hasNoRest ? 1 : 0.2, " {peel_front = true}") + " : (" +
                forType + ") -> (!op, !op)");
}

static LogicalResult writeUnroll(StepWriter &w, Operation *loop) {
  if (!loop)
    return failure();
  return w.applyInPlace(w.handle(loop),
                        formatv("{{factor = {0}}", w.random.between(2, 5)));
}

/// The op refuses an scf.for with results, or with a rest after the last group.
static LogicalResult writeUnrollAndJam(StepWriter &w) {
  auto tripsOf = [](Operation *op) -> int64_t {
    auto trips = cast<LoopLikeOpInterface>(op).getStaticTripCount();
    return trips ? trips->getSExtValue() : 0;
  };
  Operation *loop = w.pick([&](Operation *op) {
    return holdsLoop(op) && (isa<AffineForOp>(op) ||
                             (op->getNumResults() == 0 && tripsOf(op) > 1));
  });
  if (!loop || isa<AffineForOp>(loop))
    return writeUnroll(w, loop);
  int64_t factor = w.random.between(2, 4);
  while (factor < tripsOf(loop) && tripsOf(loop) % factor != 0)
    ++factor;
  return w.applyInPlace(w.handle(loop), formatv("{{factor = {0}}", factor));
}

static LogicalResult writePipeline(StepWriter &w) {
  auto loop = w.pick<ForOp>([](ForOp loop) {
    return getConstantIntValue(loop.getUpperBound()) && !holdsLoop(loop) &&
           llvm::any_of(*loop.getBody(),
                        llvm::IsaPred<mlir::memref::LoadOp,
                                      mlir::vector::TransferReadOp>);
  });
  if (!loop)
    return failure();
  return w.line(formatv(
      "{0} {1} {{iteration_interval = {2}, read_latency = {3}} : ({4}) -> !op",
      w.name, w.handle(loop, forType), w.random.between(1, 3),
      w.random.between(1, 4), forType));
}

/// Whether one op of the loop `op` writes memory that another may access.
static bool hasMemoryDependence(Operation *op) {
  if (auto loop = dyn_cast<ForOp>(op))
    for (Operation &first : *loop.getBody())
      for (Operation *second = first.getNextNode(); second;
           second = second->getNextNode())
        if (mayConflict(&first, second))
          return true;
  return false;
}

/// Whether `moved` can take the place of `into` as far as memory goes.
static bool areIndependent(Operation *moved, Operation *into) {
  if (moved == into || moved->getBlock() != into->getBlock())
    return true; // The op refuses these itself.
  bool isBefore = moved->isBeforeInBlock(into);
  for (Operation *other = moved; other != into;) {
    other = isBefore ? other->getNextNode() : other->getPrevNode();
    if (mayConflict(moved, other))
      return false;
  }
  return true;
}

static bool usesResultOf(Operation *user, Operation *producer) {
  return llvm::any_of(producer->getUsers(), [&](Operation *other) {
    Operation *outer = user->getBlock()->findAncestorOpInBlock(*other);
    return outer && !user->isBeforeInBlock(outer);
  });
}

/// A later loop with the same bounds, into which `op` can be fused.
static Operation *findSibling(Operation *op) {
  if (!isa<ForOp, ForallOp>(op))
    return nullptr;
  auto loop = cast<LoopLikeOpInterface>(op);
  for (Operation *next = op->getNextNode(); next; next = next->getNextNode())
    if (auto other = dyn_cast<LoopLikeOpInterface>(next);
        next->getName() == op->getName() &&
        other.getLoopLowerBounds() == loop.getLoopLowerBounds() &&
        other.getLoopUpperBounds() == loop.getLoopUpperBounds() &&
        other.getLoopSteps() == loop.getLoopSteps() &&
        !usesResultOf(next, op) && areIndependent(op, next))
      return next;
  return nullptr;
}

static LogicalResult writeFuseSibling(StepWriter &w) {
  Operation *first = w.pick([](Operation *op) { return findSibling(op); });
  if (!first)
    return failure();
  std::string moved = w.handle(first), into = w.handle(findSibling(first));
  if (w.random.chance(0.3))
    std::swap(moved, into);
  return w.line(w.name + " " + moved + " into " + into +
                " : (!op, !op) -> !op");
}

static LogicalResult writeForallLowering(StepWriter &w) {
  auto loop =
      w.pick<ForallOp>([](ForallOp op) { return op.getOutputs().empty(); });
  if (!loop)
    return failure();
  return w.apply(loop, "", w.name.ends_with("parallel") ? 1 : loop.getRank());
}

static LogicalResult writePromoteSingleTrip(StepWriter &w) {
  // Loops with bounds that are not constant are tried too, but less often.
  bool mustBeSingle = w.random.chance(0.8);
  Operation *loop = w.pick([&](Operation *op) {
    auto loop = dyn_cast<LoopLikeOpInterface>(op);
    auto trips = loop ? loop.getStaticTripCount() : std::nullopt;
    return loop && (!mustBeSingle || (trips && trips->isOne()));
  });
  return loop ? w.applyInPlace(w.handle(loop)) : failure();
}

static LogicalResult writeHoistSubsets(StepWriter &w) {
  auto loop = w.pick<ForOp>([](ForOp loop) {
    return llvm::any_of(loop.getRegionIterArgs(), [&](Value carried) {
      return llvm::any_of(carried.getUsers(), [&](Operation *user) {
        return isa<SubsetExtractionOpInterface>(user) &&
               llvm::all_of(user->getOperands(), [&](Value operand) {
                 return operand == carried ||
                        loop.isDefinedOutsideOfLoop(operand);
               });
      });
    });
  });
  return loop ? w.applyInPlace(w.handle(loop)) : failure();
}

static LogicalResult writeLicm(StepWriter &w) {
  auto loop = w.pick<LoopLikeOpInterface>([](LoopLikeOpInterface loop) {
    return llvm::any_of(
        loop.getLoopRegions().front()->getOps(), [&](Operation &op) {
          return op.getNumResults() > 0 &&
                 !op.hasTrait<OpTrait::ConstantLike>() &&
                 isMemoryEffectFree(&op) &&
                 llvm::all_of(op.getOperands(), [&](Value operand) {
                   return loop.isDefinedOutsideOfLoop(operand);
                 });
        });
  });
  return loop ? w.applyInPlace("to " + w.handle(loop)) : failure();
}

static LogicalResult writeSimplifyMinMax(StepWriter &w) {
  Operation *op = w.pickNamed("affine.min|affine.max");
  return op ? w.applyInPlace(w.handleOfAll(op->getName().getStringRef()))
            : failure();
}

static void requireBranch(const Step &step, Require require) {
  for (Operation *target : step.targets())
    if (auto branch = dyn_cast<mlir::scf::IfOp>(target)) {
      OpBuilder builder(target);
      Value isElse = mlir::arith::ConstantIntOp::create(
          builder, target->getLoc(), step.has("take_else_branch"), /*width=*/1);
      require(builder,
              mlir::arith::XOrIOp::create(builder, target->getLoc(),
                                          branch.getCondition(), isElse));
    }
}

static void requireBounds(const Step &step, Require require) {
  using mlir::arith::CmpIPredicate;
  for (auto [payload, low, high] :
       llvm::zip(llvm::drop_begin(step.payloads), step.numbers("lower_bounds"),
                 step.numbers("upper_bounds")))
    for (Operation *op : payload.ops) {
      if (op->getNumResults() != 1 || !op->getResult(0).getType().isIndex())
        continue;
      OpBuilder builder(op->getNextNode());
      for (auto [predicate, bound] :
           {std::pair{CmpIPredicate::sge, low}, {CmpIPredicate::sle, high}})
        require(builder, mlir::arith::CmpIOp::create(
                             builder, op->getLoc(), predicate, op->getResult(0),
                             mlir::arith::ConstantIndexOp::create(
                                 builder, op->getLoc(), bound)));
    }
}

void addLoops(Registry &registry) {
  const Scenario tiled =
      onTensors({feature::named, feature::scaleMedium}, PASSFUZZ_TILE);
  const std::vector<Scenario> anyLoop = {
      onLoops({feature::scfFor, feature::scfNarrowFor, feature::carry}),
      onLoops({feature::nest, feature::bound}, Stage::Scf), tiled};
  std::vector<Scenario> orAffine = anyLoop;
  orAffine.push_back(onLoops({feature::nest, feature::bound}));
  const std::vector<Scenario> nests = {
      onLoops({feature::nestPerfect, feature::scfNest}),
      onLoops({feature::nestPerfect}, Stage::Scf),
      onTensors({feature::buffers}, PASSFUZZ_TILE ":unit")};
  const std::vector<Scenario> foralls = {
      onLoops({feature::scfForall}),
      onTensors({feature::buffers}, "structured.tile_using_forall"),
      onTensors({feature::named},
                "structured.tile_using_forall," PASSFUZZ_ONE_SHOT)};

  addTransforms(
      registry,
      {{.name = "transform.loop.peel",
        .write = writePeel,
        .scenarios = anyLoop},
       {.name = "transform.loop.unroll",
        .write =
            [](StepWriter &w) { return writeUnroll(w, w.pick(isSerialLoop)); },
        .scenarios = orAffine},
       {.name = "transform.loop.unroll_and_jam",
        .write = writeUnrollAndJam,
        .scenarios = nests,
        .rounding = Rounding::Reassociated},
       {.name = "transform.loop.coalesce",
        .write = onOpNamed("scf.for|affine.for", 1, holdsLoop),
        .scenarios = {nests[0], nests[1],
                      onTensors({feature::named},
                                PASSFUZZ_TILE ":unit," PASSFUZZ_CLEAN)}},
       {.name = "transform.loop.pipeline",
        .write = writePipeline,
        .scenarios = {onLoops({feature::nestElementwise}, Stage::Scf),
                      {{"linalg",
                        {feature::namedElementwise, feature::scaleMedium},
                        Stage::Scf}}}},
       {.name = "transform.loop.fuse_sibling",
        .write = writeFuseSibling,
        .scenarios = {onLoops({feature::nestSiblings}, Stage::Scf, "apply_cse"),
                      {{"linalg", {feature::namedElementwise}, Stage::Scf},
                       PASSFUZZ_CLEAN}},
        .preconditions = {{"independent-siblings",
                           "the loops are independent of each other",
                           [](const Step &step) {
                             return step.targets().size() != 1 ||
                                    step.payloads.back().ops.size() != 1 ||
                                    areIndependent(
                                        step.targets().front(),
                                        step.payloads.back().ops.front());
                           }}}},
       {.name = "transform.loop.outline",
        .write =
            [](StepWriter &w) {
              return w.apply(w.pick<ForOp>(), "{func_name = \"outlined\"}", 2);
            },
        .scenarios = {anyLoop[1], tiled}},
       {.name = "transform.loop.promote_if_one_iteration",
        .write = writePromoteSingleTrip,
        .scenarios =
            {onLoops({feature::nest, feature::boundStep}, Stage::Scf),
             onLoops({feature::scfFor, feature::scfNarrowFor, feature::carry}),
             onTensors({feature::named, feature::shapeUnit},
                       PASSFUZZ_TILE ":unit|structured.tile_using_forall")}},
       {.name = "transform.loop.forall_to_for",
        .write = writeForallLowering,
        .scenarios = foralls},
       {.name = "transform.loop.forall_to_parallel",
        .write = writeForallLowering,
        .scenarios = foralls},
       {.name = "transform.loop.parallel_for_to_nested_fors",
        .write =
            onOpNamed("scf.parallel", 1,
                      [](Operation *op) { return op->getNumResults() == 0; }),
        .scenarios = {onLoops({feature::scfParallel}),
                      {{"linalg", {}, Stage::ScfParallel}}}},
       {.name = "transform.loop.hoist_loop_invariant_subsets",
        .write = writeHoistSubsets,
        .scenarios =
            {onTensors({feature::controlForOnSlice}),
             onVectors({feature::chainLoopTransfers, feature::arrayTensor}),
             onTensors({feature::namedContraction},
                       PASSFUZZ_TILE ":unit,structured.vectorize?,apply_cse",
                       contractions)}},
       {.name = "transform.apply_licm",
        .write = writeLicm,
        .scenarios = anyLoop},
       {.name = "transform.affine.simplify_min_max_affine_ops",
        .write = writeSimplifyMinMax,
        .scenarios = {onLoops({feature::mapMinMax, feature::mapTileSize}),
                      onTensors({feature::named, feature::scaleMedium},
                                PASSFUZZ_TILE ",loop.peel")}},
       {.name = "transform.affine.simplify_bounded_affine_ops",
        .preconditions = {{"assumed-bounds",
                           "the values stay within the given bounds", nullptr,
                           requireBounds}}},
       {.name = "transform.scf.take_assumed_branch",
        .preconditions = {{"assumed-branch",
                           "the assumed branch is always taken", nullptr,
                           requireBranch}}}});
  registry.add(Dispute{"tests no dependence: the op orders the stages of a "
                       "loop by the uses of values alone",
                       [](const DisputedFinding &finding) {
                         return finding.isWrongCode &&
                                finding.pass == "transform.loop.pipeline" &&
                                finding.hasOp(hasMemoryDependence);
                       }});
}

} // namespace passfuzz::dialects::transform
