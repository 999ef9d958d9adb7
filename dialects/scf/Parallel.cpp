//===- Parallel.cpp - Parallel loops over buffers -------------------------===//

#include "dialects/affine/generator/Loops.h"
#include "dialects/common/Loops.h"
#include "dialects/common/Unordered.h"
#include "dialects/common/Wrapping.h"
#include "dialects/scf/Families.h"
#include "dialects/scf/Shared.h"
#include "passfuzz/Editing.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace passfuzz::dialects::scf {

using namespace common;
using namespace loops;

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

FailureOr<SmallVector<LoopRange>> rangesOf(Interpreter &in,
                                           LoopLikeOpInterface op) {
  FailureOr<Dims> lowers, uppers, steps;
  if (failed(lowers = in.concrete(op, ArrayRef(*op.getLoopLowerBounds()))) ||
      failed(uppers = in.concrete(op, ArrayRef(*op.getLoopUpperBounds()))) ||
      failed(steps = in.concrete(op, ArrayRef(*op.getLoopSteps()))))
    return failure();
  SmallVector<LoopRange> ranges;
  for (auto [lower, upper, step] : llvm::zip(*lowers, *uppers, *steps))
    ranges.push_back({lower, upper, step});
  return ranges;
}

static LogicalResult runParallel(Interpreter &in, ParallelOp op) {
  FailureOr<SmallVector<LoopRange>> ranges = rangesOf(in, op);
  if (failed(ranges))
    return failure();
  SmallVector<RegionReduction, 0> results;
  for (auto [region, init] :
       llvm::zip(op.getBody()->getTerminator()->getRegions(), op.getInitVals()))
    results.emplace_back(region, in.get(init));

  auto iteration = [&](ArrayRef<Datum> variables) {
    FailureOr<Data> terms = in.run(op.getRegion(), variables);
    if (failed(terms))
      return failure();
    for (auto [result, term] : llvm::zip(results, *terms))
      if (failed(result.add(in, term)))
        return failure();
    return success();
  };
  if (failed(runParallelLoop(in, op, *ranges, iteration)))
    return failure();
  for (auto [value, result] : llvm::zip(op.getResults(), results))
    (void)in.set(Value(value), result.result());
  return success();
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

constexpr LoopKind kind = LoopKind::Scf;

static bool mayOwnArray(const LoopWriter &w) {
  return w.ownsSignature && w.here.level == 0;
}

static bool parallel(LoopWriter &w) {
  bool reduces = !mayOwnArray(w) || w.random.chance(0.3);
  if (reduces && w.element.isFloat())
    return false;
  SmallVector<Bounds> bounds = drawBounds(w, kind, w.random.pick({1, 1, 2}));
  BoundValues values = materialize(w, bounds);
  SmallVector<Value> starts;
  if (reduces)
    starts = {w.scalars.operand(w.element)};
  auto loop =
      w.create<ParallelOp>(values.lower, values.upper, values.steps, starts);
  {
    LoopWriter::Scope scope(w, loop.getBody());
    enterParallel(w, loop.getInductionVars(), bounds);
    if (reduces) {
      auto reduce = w.create<ReduceOp>(w.body(w.element));
      Block &combiner = reduce.getReductions().front().front();
      w.builder.setInsertionPointToEnd(&combiner);
      w.create<ReduceReturnOp>(w.scalars.create(drawReduction(w, w.element),
                                                combiner.getArguments()));
    } else if (w.canWrite()) {
      w.body({});
    }
  }
  w.scalars.offer(loop.getResults());
  return true;
}

/// Stores to `cell` in one iteration of `loop` at most.
static void storeInOneIteration(LoopWriter &w, ParallelOp loop, Value cell) {
  Value isChosen;
  for (Value counter : loop.getInductionVars()) {
    Interval range = *w.indices.rangeOf(counter);
    Value isEqual = w.create<arith::CmpIOp>(
        arith::CmpIPredicate::eq, counter,
        w.index(w.random.between(range.low, range.high)));
    isChosen = isChosen ? w.scalars.create("arith.andi", {isChosen, isEqual})
                        : isEqual;
  }
  auto branch = w.create<IfOp>(isChosen, /*withElseRegion=*/false);
  LoopWriter::Scope scope(w, branch.thenBlock());
  w.create<mlir::memref::StoreOp>(w.scalars.operand(w.element), cell);
}

/// Two loops over one space, of which the second reads what the first wrote. At
/// times one of them writes a cell that every iteration of the other reads.
static bool parallelPair(LoopWriter &w) {
  if (!mayOwnArray(w))
    return false;
  SmallVector<Bounds> bounds = drawBounds(w, kind, w.random.pick({1, 1, 2}));
  BoundValues values = materialize(w, bounds);
  Value cell;
  int cellWriter = w.random.below(2);
  if (w.policy.wants("parallel.shared-cell", 0.15)) {
    cell = w.create<mlir::memref::AllocaOp>(MemRefType::get({}, w.element));
    w.create<mlir::memref::StoreOp>(w.scalars.operand(w.element), cell);
  }
  std::optional<Array> produced;
  for (int position = 0; position < 2; ++position) {
    auto loop = w.create<ParallelOp>(values.lower, values.upper, values.steps);
    LoopWriter::Scope scope(w, loop.getBody());
    std::optional<Array> target;
    if (produced && w.random.chance(0.8))
      target = newArray(w, produced->shape);
    enterParallel(w, loop.getInductionVars(), bounds, target);
    if (!w.here.owned)
      continue;
    if (cell) {
      if (position == cellWriter)
        storeInOneIteration(w, loop, cell);
      else
        store(w,
              w.scalars.convert(w.create<mlir::memref::LoadOp>(cell),
                                w.here.owned->array.type().getElementType()),
              drawAccess(w, Use::Write));
      continue;
    }
    Access source =
        !produced || !mayUse(w, *produced, Use::Read) ? drawAccess(w, Use::Read)
        : w.random.chance(0.5) ? alongCounters(w, *produced)
                               : drawAccess(w, maybeView(w, *produced));
    assign(w, drawAccess(w, Use::Write), source);
    produced = w.here.owned->array;
  }
  return true;
}

static bool forall(LoopWriter &w) {
  if (!mayOwnArray(w))
    return false;
  SmallVector<Bounds> bounds = drawBounds(w, kind, w.random.pick({1, 1, 2}));
  // The op forbids a negative number of trips.
  for (Bounds &one : bounds)
    if (w.indices.rangeOf(one.upper[0] - one.lower[0]).low < 0 ||
        one.lower.size() + one.upper.size() > 2)
      one = countTo(w, w.random.between(1, 4));
  BoundValues values = materialize(w, bounds);
  auto loop = w.create<ForallOp>(
      getAsOpFoldResult(values.lower), getAsOpFoldResult(values.upper),
      getAsOpFoldResult(values.steps), ValueRange(), std::nullopt);
  LoopWriter::Scope scope(w, loop.getBody());
  enterParallel(w, loop.getInductionVars(), bounds);
  if (w.canWrite())
    w.body({});
  return true;
}

//===----------------------------------------------------------------------===//
// Repair, mutation and shrinking
//===----------------------------------------------------------------------===//

static LogicalResult serialize(ParallelOp op) {
  if (op.getNumResults())
    return failure();
  replaceByNest(op, [&](OpBuilder &builder, unsigned d) {
    return ForOp::create(builder, op.getLoc(), op.getLowerBound()[d],
                         op.getUpperBound()[d], op.getStep()[d]);
  });
  return success();
}

static LogicalResult dropDimension(ParallelOp loop, unsigned d) {
  loop.getBody()->getArgument(d).replaceAllUsesWith(loop.getLowerBound()[d]);
  loop.getBody()->eraseArgument(d);
  loop.getLowerBoundMutable().erase(d);
  loop.getUpperBoundMutable().erase(d);
  loop.getStepMutable().erase(d);
  return success();
}

static void offerSimplerLoops(ParallelOp op, Edits &edits) {
  for (unsigned d = 0; op.getNumLoops() > 1 && d < op.getNumLoops(); ++d)
    edits.push_back([=](Case &) { return dropDimension(op, d); });
  edits.push_back([=](Case &) { return serialize(op); });
}

void addParallel(Registry &registry) {
  // What these do is done by the loop that holds them.
  registry.defineYields<ReduceOp, ReduceReturnOp>();
  OpModel &model = registry.define<ParallelOp>(runParallel);
  model.is(OpModel::CountedLoop | OpModel::HoldsStatements);
  model.repair = [](ParallelOp op, Fault::Kind fault, Random &random) {
    return fault == Fault::Race ? serialize(op) : giveFewTrips(op, random);
  };
  model.mutateBy(Change::Bounds, changeBounds);
  model.shrinkBy(Move::SimplifyParallel, offerSimplerLoops);
  model.cost = [](Operation *) { return Cost{.isUnusual = true}; };
  registry.model<ForallOp>().is(OpModel::CountedLoop);

  registry.add<Recipe>({
      {feature::scfParallel, 1, parallel, types::Any, Recipe::Nests},
      {feature::scfParallelPair, 0.4, parallelPair, types::Any, Recipe::Nests},
      {feature::scfForall, 0.3, forall, types::Any, Recipe::Nests},
  });
  registry.add(WrittenOps::by<LoopWriter>(
      {"scf.forall", "scf.forall.in_parallel", "scf.parallel", "scf.reduce",
       "scf.reduce.return"}));
}

} // namespace passfuzz::dialects::scf
