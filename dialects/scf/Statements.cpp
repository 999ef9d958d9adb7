//===- Statements.cpp - Loops and conditions of the scf dialect -----------===//

#include "dialects/common/loops/Loops.h"
#include "dialects/scf/Families.h"
#include "passfuzz/semantics/Scalar.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace passfuzz::dialects::scf {

using namespace common::loops;

constexpr LoopKind kind = LoopKind::Scf;

static bool loop(LoopWriter &w) {
  writeAnyNest(w, kind, 1);
  return true;
}

static bool nest(LoopWriter &w) {
  writeAnyNest(w, kind, 2);
  return true;
}

/// A loop on a fixed-width integer, often near where that type wraps.
static bool narrowLoop(LoopWriter &w) {
  Type type = w.builder.getIntegerType(w.random.pick({8, 8, 16, 32, 64}));
  ScalarType limits = *ScalarType::of(type);
  bool isUnsigned = w.policy.wants("counter.unsigned", 0.2);
  int64_t step =
      w.policy.wants(feature::boundStep, 0.3) ? w.random.between(2, 4) : 1;
  int64_t length = w.random.between(0, 5 * step);

  // The counter must not wrap, even on its last increment.
  uint64_t least = isUnsigned ? 0 : limits.least();
  uint64_t start = w.random.between(isUnsigned ? 0 : -2, 3);
  Value upper;
  if (w.policy.wants("counter.extreme", 0.25)) {
    uint64_t middle = least + limits.greatest();
    start = w.random.pick({least, middle - 2, least - 1 - length - step});
  } else if (w.policy.wants(feature::boundSymbolic, 0.3)) {
    upper =
        w.scalars.create(isUnsigned ? "arith.remui" : "arith.remsi",
                         {w.scalars.variable(type), w.scalars.number(type, 8)});
  }
  if (!upper)
    upper = w.scalars.number(type, start + length);
  Value lower = w.scalars.number(type, start);
  Value stride = w.scalars.number(type, step);
  auto loop = w.create<ForOp>(lower, upper, stride, drawStarts(w, 1), nullptr,
                              isUnsigned);
  {
    LoopWriter::Scope scope(w, loop.getBody());
    w.here.trips *= 6;
    Value counter = loop.getInductionVar();
    if (w.policy.wants(feature::counterDerived, 0.3)) {
      StringRef name = w.random.chance(0.6) ? "arith.addi" : "arith.muli";
      counter = w.scalars.create(name, {counter, w.scalars.operand(type)});
    }
    SmallVector<Value> next = carryOn(w, loop.getRegionIterArgs());
    next[0] = w.scalars.mix(next[0], counter);
    w.create<YieldOp>(next);
  }
  w.scalars.offer(loop.getResults());
  return true;
}

//===----------------------------------------------------------------------===//
// Conditions
//===----------------------------------------------------------------------===//

/// Fills each region of `op` that has a block, and offers the results.
static void fillRegions(LoopWriter &w, Operation *op) {
  for (Region &region : op->getRegions()) {
    if (region.empty())
      continue;
    LoopWriter::Scope scope(w, &region.front());
    SmallVector<Value> values;
    // A branch that only yields is what becomes a select.
    if (op->getNumResults() > 0 && w.random.chance(0.35))
      for (Type type : op->getResultTypes())
        values.push_back(w.scalars.operand(type));
    else
      values = w.body(op->getResultTypes());
    if (!region.front().mightHaveTerminator())
      w.create<YieldOp>(values);
  }
  w.scalars.offer(op->getResults());
}

static void writeIf(LoopWriter &w, Value condition, TypeRange types) {
  if (w.policy.wants(feature::branchLateUse, 0.1))
    w.scalars.compute(w.element);
  fillRegions(w, w.create<IfOp>(types, condition,
                                !types.empty() || w.random.chance(0.4)));
}

static bool branch(LoopWriter &w) {
  Value condition = drawCondition(w);
  writeIf(w, condition, w.drawResultTypes(0.6));
  // Neighbours on one condition are merged.
  if (w.hasRoom() && w.policy.wants("branch.again", 0.2))
    writeIf(w, condition, w.drawResultTypes(0.6));
  return true;
}

static bool indexSwitch(LoopWriter &w) {
  Value selector =
      w.here.counters.empty() ? w.symbol() : w.here.counters.back();
  Shape cases = {0, 1, 2, 3, 5, -1};
  w.random.shuffle(cases);
  cases.truncate(w.random.between(1, 2));
  auto op = w.create<IndexSwitchOp>(w.drawResultTypes(0.7), selector, cases,
                                    cases.size());
  for (Region &region : op->getRegions())
    region.emplaceBlock();
  fillRegions(w, op);
  return true;
}

static bool executeRegion(LoopWriter &w) {
  auto op = w.create<ExecuteRegionOp>(w.drawResultTypes(0.8));
  op.getRegion().emplaceBlock();
  fillRegions(w, op);
  return true;
}

/// A counted loop. Its first region forwards values in any order, some twice.
static bool whileLoop(LoopWriter &w) {
  SmallVector<Bounds> bounds = drawBounds(w, kind);
  BoundValues limits = materialize(w, bounds);
  SmallVector<Value> starts = drawStarts(w, 1);
  starts.push_back(limits.lower[0]);
  SmallVector<Location> locations(starts.size(), w.loc);

  // The result types are known only once the first region is written, and what
  // is written must sit in the function; so a placeholder holds it meanwhile.
  auto placeholder = w.create<ExecuteRegionOp>(TypeRange());
  Block *before = &placeholder.getRegion().emplaceBlock();
  before->addArguments(ValueRange(starts).getTypes(), locations);
  SmallVector<Value> forwarded(before->getArguments());
  {
    LoopWriter::Scope scope(w, before);
    w.here.trips *= 6;
    Value more = w.create<arith::CmpIOp>(arith::CmpIPredicate::slt,
                                         forwarded.back(), limits.upper[0]);
    w.scalars.offer(before->getArguments().drop_back());
    size_t mark = w.scalars.mark();
    if (w.policy.wants("while.guarded", 0.25))
      writeIf(w, more, w.element);
    else if (w.policy.wants("while.computing", 0.3))
      w.statement();
    llvm::append_range(forwarded, w.scalars.unused(mark));
    if (w.policy.wants("while.invariant", 0.2))
      forwarded.push_back(w.scalars.operand(w.element));
    if (w.policy.wants("while.duplicate", 0.3))
      forwarded.push_back(w.random.chance(0.6) ? forwarded.back()
                                               : w.random.pick(forwarded));
    if (w.random.chance(0.4))
      w.random.shuffle(forwarded);
    w.create<ConditionOp>(more, forwarded);
  }
  auto loop = w.create<WhileOp>(ValueRange(forwarded).getTypes(), starts);
  loop.getBefore().takeBody(placeholder.getRegion());
  placeholder.erase();

  Block *after = &loop.getAfter().emplaceBlock();
  SmallVector<Value> carried(starts.size()), extras;
  for (Value value : forwarded) {
    Value argument = after->addArgument(value.getType(), w.loc);
    auto source = dyn_cast<BlockArgument>(value);
    if (source && source.getOwner() == before &&
        !carried[source.getArgNumber()])
      carried[source.getArgNumber()] = argument;
    else
      extras.push_back(argument);
  }
  {
    LoopWriter::Scope scope(w, after);
    Value counter = carried.pop_back_val();
    enterLoop(w, counter, bounds[0]);
    SmallVector<Value> next = carryOn(w, carried);
    for (Value extra : extras)
      next[0] = w.scalars.mix(next[0], extra);
    next.push_back(w.scalars.create("arith.addi", {counter, limits.steps[0]}));
    w.create<YieldOp>(next);
  }
  for (auto [result, argument] :
       llvm::zip(loop.getResults(), after->getArguments()))
    if (llvm::is_contained(carried, argument) || w.random.chance(0.3))
      w.scalars.offer(result);
  return true;
}

//===----------------------------------------------------------------------===//
// Parallel loops
//===----------------------------------------------------------------------===//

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

/// Two loops over one space, of which the second reads what the first wrote.
static bool parallelPair(LoopWriter &w) {
  if (!mayOwnArray(w))
    return false;
  SmallVector<Bounds> bounds = drawBounds(w, kind, w.random.pick({1, 1, 2}));
  BoundValues values = materialize(w, bounds);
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

void addStatements(Registry &registry) {
  registry.add<Recipe>({
      {feature::scfFor, 3, loop, types::Any, Recipe::Nests},
      {feature::scfNest, 1, nest, types::Any, Recipe::Nests},
      {feature::scfNarrowFor, 1, narrowLoop, types::Any, Recipe::Nests},
      {feature::scfWhile, 1.2, whileLoop, types::Any, Recipe::Nests},
      {feature::scfIf, 2, branch, types::Any, Recipe::Nests},
      {feature::scfIndexSwitch, 0.4, indexSwitch, types::Any, Recipe::Nests},
      {"scf.execute_region", 0.2, executeRegion, types::Any, Recipe::Nests},
      {feature::scfParallel, 1, parallel, types::Any, Recipe::Nests},
      {feature::scfParallelPair, 0.4, parallelPair, types::Any, Recipe::Nests},
      {feature::scfForall, 0.3, forall, types::Any, Recipe::Nests},
  });
  registry.add(WrittenOps::by<LoopWriter>(
      {"scf.condition", "scf.execute_region", "scf.for", "scf.forall",
       "scf.forall.in_parallel", "scf.if", "scf.index_switch", "scf.parallel",
       "scf.reduce", "scf.reduce.return", "scf.while", "scf.yield"}));
}

} // namespace passfuzz::dialects::scf
