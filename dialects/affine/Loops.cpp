//===- Loops.cpp - affine.for and affine.parallel -------------------------===//

#include "dialects/common/Loops.h"
#include "dialects/affine/Formula.h"
#include "dialects/affine/generator/Loops.h"
#include "dialects/common/Wrapping.h"

namespace passfuzz::dialects::affine {

using namespace common;
using namespace loops;

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

static FailureOr<LoopRange> rangeOf(Interpreter &in, Operation *op,
                                    AffineMap lowerMap,
                                    ValueRange lowerOperands,
                                    AffineMap upperMap,
                                    ValueRange upperOperands, int64_t step) {
  FailureOr<Scalar> lower, upper;
  if (failed(lower =
                 extreme(in, op, Combiner::maxs, lowerMap, lowerOperands)) ||
      failed(upper =
                 extreme(in, op, Combiner::mins, upperMap, upperOperands)) ||
      failed(in.concrete(op, *lower)) || failed(in.concrete(op, *upper)))
    return failure();
  return LoopRange{lower->asInt(), upper->asInt(), step};
}

static LogicalResult runFor(Interpreter &in, AffineForOp op) {
  FailureOr<LoopRange> range = rangeOf(
      in, op, op.getLowerBoundMap(), op.getLowerBoundOperands(),
      op.getUpperBoundMap(), op.getUpperBoundOperands(), op.getStepAsInt());
  return failed(range) ? failure()
                       : runSerialLoop(in, op, *range, op.getInits());
}

static LogicalResult runParallel(Interpreter &in, AffineParallelOp op) {
  SmallVector<LoopRange> ranges;
  for (auto [d, step] : llvm::enumerate(op.getSteps())) {
    FailureOr<LoopRange> range =
        rangeOf(in, op, op.getLowerBoundMap(d), op.getLowerBoundsOperands(),
                op.getUpperBoundMap(d), op.getUpperBoundsOperands(), step);
    if (failed(range))
      return failure();
    ranges.push_back(*range);
  }
  SmallVector<Reduction, 0> reductions;
  for (auto [kind, result] : llvm::zip(op.getReductions(), op.getResults())) {
    if (!result.getType().isIntOrIndexOrFloat())
      return in.unsupported(op, "it reduces values that are not scalars");
    auto combiner = Combiner(cast<IntegerAttr>(kind).getInt());
    reductions.emplace_back(combiner, typeOf(result),
                            identityOf(combiner, typeOf(result)));
  }

  auto iteration = [&](ArrayRef<Datum> variables) {
    FailureOr<Data> terms = in.run(op.getRegion(), variables);
    if (failed(terms))
      return failure();
    for (auto [reduction, term] : llvm::zip(reductions, *terms))
      reduction.add(term.scalar());
    return success();
  };
  if (failed(runParallelLoop(in, op, ranges, iteration)))
    return failure();
  for (auto [value, reduction] : llvm::zip(op.getResults(), reductions))
    (void)in.set(Value(value), reduction.result());
  return success();
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

constexpr LoopKind kind = LoopKind::Affine;

static bool loop(LoopWriter &w) {
  writeAnyNest(w, kind, 1);
  return true;
}

/// One map per loop, all over the same operands.
static std::pair<SmallVector<AffineMap>, SmallVector<Value>>
bindEach(LoopWriter &w, ArrayRef<Bounds> nest,
         SmallVector<AffineExpr, 2> Bounds::*side) {
  SmallVector<AffineExpr> exprs;
  for (const Bounds &bounds : nest)
    llvm::append_range(exprs, bounds.*side);
  BoundMap all = w.indices.bind(exprs);
  SmallVector<AffineMap> maps;
  size_t first = 0;
  for (const Bounds &bounds : nest) {
    maps.push_back(all.map.getSliceMap(first, (bounds.*side).size()));
    first += (bounds.*side).size();
  }
  return {maps, all.operands};
}

static bool parallel(LoopWriter &w) {
  using Kind = arith::AtomicRMWKind;
  SmallVector<Type> types;
  SmallVector<Kind> reductions;
  bool mayOwn = w.ownsSignature && w.here.level == 0;
  if (!mayOwn || w.random.chance(0.3)) {
    if (w.element.isIndex())
      return false;
    types.assign(w.random.pick({1, 1, 1, 2}), w.element);
    // The verifier allows no minimum or maximum of signless integers.
    while (reductions.size() < types.size())
      reductions.push_back(
          w.element.isInteger()
              ? w.random.pick(
                    {Kind::addi, Kind::addi, Kind::muli, Kind::ori, Kind::andi})
              : w.random.pick({Kind::maximumf, Kind::minimumf}));
  }
  SmallVector<Bounds> bounds = drawBounds(w, kind, w.random.pick({1, 1, 2}));
  auto [lowerMaps, lowerOperands] = bindEach(w, bounds, &Bounds::lower);
  auto [upperMaps, upperOperands] = bindEach(w, bounds, &Bounds::upper);
  auto loop = w.create<AffineParallelOp>(
      types, reductions, lowerMaps, lowerOperands, upperMaps, upperOperands,
      llvm::map_to_vector(bounds, [](const Bounds &one) { return one.step; }));
  {
    LoopWriter::Scope scope(w, loop.getBody());
    enterParallel(w, loop.getIVs(), bounds);
    if (!types.empty())
      w.create<AffineYieldOp>(w.body(types));
    else if (w.canWrite())
      w.body({});
  }
  w.scalars.offer(loop.getResults());
  return true;
}

//===----------------------------------------------------------------------===//
// Repair, mutation and shrinking
//===----------------------------------------------------------------------===//

static std::optional<IndexRange> counterOf(AffineMap lower,
                                           ValueRange lowerOperands,
                                           AffineMap upper,
                                           ValueRange upperOperands) {
  return edit::counterBetween(
      edit::extremeOf(lower, lowerOperands, /*greatest=*/true),
      edit::extremeOf(upper, upperOperands, /*greatest=*/false));
}

static std::optional<IndexRange> rangeInFor(AffineForOp op, Value value) {
  if (value != op.getInductionVar())
    return std::nullopt;
  return counterOf(op.getLowerBoundMap(), op.getLowerBoundOperands(),
                   op.getUpperBoundMap(), op.getUpperBoundOperands());
}

static std::optional<IndexRange> rangeInParallel(AffineParallelOp op,
                                                 Value value) {
  auto counter = dyn_cast<BlockArgument>(value);
  if (!counter)
    return std::nullopt;
  unsigned d = counter.getArgNumber();
  return counterOf(op.getLowerBoundMap(d), op.getLowerBoundsOperands(),
                   op.getUpperBoundMap(d), op.getUpperBoundsOperands());
}

static LogicalResult giveFewTrips(AffineForOp op, Fault::Kind fault,
                                  Random &random) {
  if (fault == Fault::Race)
    return failure();
  op.setConstantLowerBound(0);
  op.setConstantUpperBound(random.between(2, 4));
  op.setStep(1);
  return success();
}

static LogicalResult serialize(AffineParallelOp op) {
  if (op.getNumResults())
    return failure();
  replaceByNest(op, [&](OpBuilder &builder, unsigned d) {
    return AffineForOp::create(
        builder, op.getLoc(), op.getLowerBoundsOperands(),
        op.getLowerBoundMap(d), op.getUpperBoundsOperands(),
        op.getUpperBoundMap(d), op.getSteps()[d]);
  });
  return success();
}

static bool changeBounds(AffineForOp op, Mutation &mutation) {
  if (!mutation.random.chance(0.3))
    return changeFormula(op, mutation);
  op.setStep(edit::nudge(op.getStepAsInt(), mutation.random, 1));
  return true;
}

/// Adds `variable` to a subscript of each of some accesses in `loop`.
static void addToSubscripts(Operation *loop, Value variable, Random &random) {
  for (Operation *op : edit::opsIn(loop)) {
    std::optional<edit::Access> access = edit::Access::of(op);
    if (!access || !access->map || !access->map.getNumResults() ||
        random.chance(0.3))
      continue;
    Formula formula = formulasOf(op).front();
    AffineExpr &subscript = formula.exprs[random.below(formula.exprs.size())];
    subscript =
        subscript + getAffineDimExpr(formula.dims.size(), op->getContext());
    formula.dims.push_back(variable);
    formula.store();
  }
}

static LogicalResult wrap(Operation *op, OpOperand *feedback,
                          Mutation &mutation) {
  if (!canWrap(op))
    return failure();
  FewTrips trips(mutation.random);
  SmallVector<Value> inits;
  if (feedback)
    inits.push_back(feedback->get());
  OpBuilder builder(op);
  auto loop = AffineForOp::create(builder, op->getLoc(), trips.lower,
                                  trips.upper, trips.step, inits);
  moveInto<AffineYieldOp>(loop, op, feedback);
  addToSubscripts(loop, loop.getInductionVar(), mutation.random);
  return success();
}

/// A bound whose operands are constants becomes its value.
static void offerConstantBounds(AffineForOp op, Edits &edits) {
  for (bool isLower : {true, false}) {
    AffineBound bound = isLower ? op.getLowerBound() : op.getUpperBound();
    std::optional<IndexRange> range =
        edit::extremeOf(bound.getMap(), bound.getOperands(), isLower);
    if (!range || range->low != range->high ||
        bound.getMap().isSingleConstant())
      continue;
    // An empty range is a fault of its own in many passes.
    edits.push_back([=](Case &) mutable {
      isLower ? op.setConstantLowerBound(range->low)
              : op.setConstantUpperBound(range->low);
      return success(!op.hasConstantBounds() ||
                     op.getConstantLowerBound() < op.getConstantUpperBound());
    });
  }
}

static void addFor(OpModel &model) {
  model.repair = giveFewTrips;
  model.rangeOf = rangeInFor;
  model.mutateBy(Change::Bounds, changeBounds);
  model.shrinkBy(Move::DropCarried, [](Operation *op, Edits &edits) {
    edit::offerToDropCarried(op, edits);
  });
  model.shrinkBy(Move::ShrinkStep, [](AffineForOp op, Edits &edits) {
    for (int64_t step : edit::smallerThan(op.getStepAsInt(), 1))
      edits.push_back([=](Case &) mutable {
        op.setStep(step);
        return success();
      });
  });
  model.shrinkBy(Move::ShrinkFormula, offerConstantBounds);
  model.cost = [](AffineForOp op) {
    return Cost{.attributes = costOfFormulas(op).attributes +
                              edit::weigh(op.getStepAsInt())};
  };
  model.addTraits = [](AffineForOp op, TraitWords &words) {
    if (!op.hasConstantBounds())
      words.structure.insert("symbolic bounds");
  };
}

static void addParallel(OpModel &model) {
  model.repair = [](AffineParallelOp op, Fault::Kind fault, Random &) {
    return fault == Fault::Race ? serialize(op) : failure();
  };
  model.rangeOf = rangeInParallel;
  model.mutateBy(Change::Bounds, changeFormula);
  model.shrinkBy(Move::SimplifyParallel, [](AffineParallelOp op, Edits &edits) {
    edits.push_back([=](Case &) { return serialize(op); });
  });
  model.shrinkBy(Move::ShrinkStep, [](AffineParallelOp op, Edits &edits) {
    edits.push_back([=](Case &) mutable {
      op.setStepsAttr(Builder(op).getI64ArrayAttr(Dims(op.getNumDims(), 1)));
      return success();
    });
  });
  model.cost = [](AffineParallelOp op) {
    Cost cost{.isUnusual = true, .attributes = costOfFormulas(op).attributes};
    for (int64_t step : op.getSteps())
      cost.attributes += edit::weigh(step);
    return cost;
  };
}

void addLoopOps(Registry &registry) {
  constexpr unsigned loops = OpModel::CountedLoop | OpModel::HoldsStatements;
  registry.defineYields<AffineYieldOp>();
  addFor(registry.define<AffineForOp>(runFor).is(loops));
  addParallel(registry.define<AffineParallelOp>(runParallel).is(loops));
  registry.add(Wrapper{Wrapper::Loop, wrapperWeight, wrap});

  registry.add<Recipe>({
      {feature::nestLoop, 5, loop, types::Any, Recipe::Nests},
      {feature::nestParallel, 0.8, parallel, types::Any, Recipe::Nests},
  });
  registry.add(WrittenOps::by<LoopWriter>(
      {"affine.for", "affine.parallel", "affine.yield"}));
}

} // namespace passfuzz::dialects::affine
