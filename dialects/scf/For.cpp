//===- For.cpp - scf.for --------------------------------------------------===//

#include "dialects/affine/generator/Loops.h"
#include "dialects/common/Loops.h"
#include "dialects/common/Wrapping.h"
#include "dialects/scf/Families.h"
#include "dialects/scf/Shared.h"
#include "passfuzz/Editing.h"

namespace passfuzz::dialects::scf {

using namespace common;
using namespace loops;

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

static LogicalResult runFor(Interpreter &in, ForOp op) {
  FailureOr<Dims> control =
      in.concrete(op, ValueRange(op->getOperands().take_front(3)));
  if (failed(control))
    return failure();
  int64_t lower = (*control)[0], upper = (*control)[1], step = (*control)[2];
  ScalarType type = typeOf(op.getStep());
  if (!op.getUnsignedCmp())
    return runSerialLoop(in, op, {lower, upper, step, type.greatest()},
                         op.getInitArgs());
  if (step < 0)
    return in.undecided(op, "unsigned-step",
                        "the step is positive only if read as unsigned");
  return runSerialLoop(in, op,
                       {type.asUnsigned(lower), type.asUnsigned(upper), step,
                        type.asUnsigned(-1)},
                       op.getInitArgs());
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

constexpr LoopKind kind = LoopKind::Scf;

static bool loop(LoopWriter &w) {
  writeAnyNest(w, kind, 1);
  return true;
}

namespace {

/// The operands of a loop on a fixed-width integer.
struct NarrowBounds {
  Value lower, upper, step;
  bool isUnsigned;
  int64_t mostTrips;
};

} // namespace

/// Often near where `type` wraps, or across much of what a byte holds.
static NarrowBounds drawNarrowBounds(LoopWriter &w, Type type,
                                     int64_t mostTrips) {
  ScalarType limits = *ScalarType::of(type);
  bool isLong = w.policy.wants("counter.long", 0.3);
  // Only a long range shows much of how its bounds are read.
  bool isUnsigned =
      isLong ? w.random.chance(0.5) : w.policy.wants("counter.unsigned", 0.2);
  int64_t step =
      w.policy.wants(feature::boundStep, 0.3) ? w.random.between(2, 4) : 1;
  int64_t length = w.random.between(0, 5 * step);

  // The counter must not wrap, even on its last increment.
  uint64_t least = isUnsigned ? 0 : limits.least();
  uint64_t start = w.random.between(isUnsigned ? 0 : -2, 3);
  Value upper;
  if (isLong) {
    if (w.random.chance(0.3))
      step = w.random.between(20, 60);
    int64_t most = std::min(255 - step, mostTrips * step);
    length = w.random.between(most / 2, most);
    start = least + w.random.between(0, 255 - step - length);
    if (w.policy.wants(feature::boundSymbolic, 0.3))
      upper = w.scalars.create(
          isUnsigned ? "arith.minui" : "arith.minsi",
          {w.scalars.variable(type), w.scalars.number(type, start + length)});
  } else if (w.policy.wants("counter.extreme", 0.25)) {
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
  return {lower, upper, w.scalars.number(type, step), isUnsigned,
          std::max<int64_t>(6, length / step + 1)};
}

/// The loops of `nest`, each alone in the one before. `counters` are those of
/// the loops around them.
static ValueRange writeNarrowNest(LoopWriter &w, ArrayRef<NarrowBounds> nest,
                                  ValueRange starts,
                                  SmallVector<Value> counters = {}) {
  const NarrowBounds &own = nest.front();
  auto loop = w.create<ForOp>(own.lower, own.upper, own.step, starts, nullptr,
                              own.isUnsigned);
  LoopWriter::Scope scope(w, loop.getBody());
  w.here.trips *= own.mostTrips;
  counters.push_back(loop.getInductionVar());
  SmallVector<Value> next;
  if (nest.size() > 1) {
    next = writeNarrowNest(w, nest.drop_front(), loop.getRegionIterArgs(),
                           counters);
  } else {
    if (w.policy.wants(feature::counterDerived, 0.3)) {
      StringRef name = w.random.chance(0.6) ? "arith.addi" : "arith.muli";
      counters.back() = w.scalars.create(
          name, {counters.back(), w.scalars.operand(own.step.getType())});
    }
    size_t mark = w.scalars.mark();
    if (starts.empty()) {
      w.scalars.offer(counters);
      w.drain(mark);
    } else {
      next = carryOn(w, loop.getRegionIterArgs());
      for (Value counter : counters)
        next[0] = w.scalars.mix(next[0], counter);
    }
  }
  // The builder ends a loop that carries nothing.
  if (!next.empty())
    w.create<YieldOp>(next);
  return loop.getResults();
}

/// A perfect nest of loops on fixed-width integers, mostly of one type.
static void writeNarrowLoops(LoopWriter &w, size_t depth) {
  int64_t mostTrips = w.here.trips > 1 ? 5 : depth > 1 ? 16 : 255;
  SmallVector<NarrowBounds> nest;
  Type type;
  while (nest.size() < depth) {
    if (!type || w.random.chance(0.15))
      type = w.builder.getIntegerType(w.random.pick({8, 8, 16, 32, 64}));
    nest.push_back(drawNarrowBounds(w, type, mostTrips));
  }
  w.scalars.offer(writeNarrowNest(w, nest, drawStarts(w, 0.7)));
}

static bool narrowLoop(LoopWriter &w) {
  writeNarrowLoops(w, 1);
  return true;
}

static bool nest(LoopWriter &w) {
  if (w.policy.wants("counter.narrow", 0.25))
    writeNarrowLoops(w, 2);
  else
    writeAnyNest(w, kind, 2);
  return true;
}

//===----------------------------------------------------------------------===//
// Repair, mutation and shrinking
//===----------------------------------------------------------------------===//

LogicalResult giveFewTrips(LoopLikeOpInterface loop, Random &random) {
  size_t depth = loop.getLoopInductionVars()->size();
  const int64_t numbers[] = {0, random.between(2, 4), 1};
  OpBuilder builder(loop);
  for (OpOperand &use : loop->getOpOperands().take_front(3 * depth))
    use.set(edit::makeInteger(builder, use.get().getType(),
                              numbers[use.getOperandNumber() / depth]));
  return success();
}

bool changeBounds(LoopLikeOpInterface loop, Mutation &mutation) {
  size_t depth = loop.getLoopInductionVars()->size();
  OpOperand &use = loop->getOpOperand(mutation.random.below(3 * depth));
  int64_t least = use.getOperandNumber() >= 2 * depth ? 1 : INT64_MIN;
  int64_t number = edit::nudge(edit::integerOf(use.get()).value_or(3),
                               mutation.random, least);
  OpBuilder builder(loop);
  use.set(edit::makeInteger(builder, use.get().getType(), number));
  return true;
}

static LogicalResult wrap(Operation *op, OpOperand *feedback,
                          Mutation &mutation) {
  FewTrips trips(mutation.random);
  OpBuilder builder(op);
  SmallVector<Value> bounds, inits;
  for (int64_t number : {trips.lower, trips.upper, trips.step})
    bounds.push_back(
        edit::makeInteger(builder, builder.getIndexType(), number));
  if (feedback)
    inits.push_back(feedback->get());
  moveInto<YieldOp>(ForOp::create(builder, op->getLoc(), bounds[0], bounds[1],
                                  bounds[2], inits),
                    op, feedback);
  return success();
}

void addFor(Registry &registry) {
  registry.defineYields<YieldOp>();
  OpModel &model = registry.define<ForOp>(runFor);
  model.is(OpModel::CountedLoop | OpModel::HoldsStatements);
  model.repair = [](LoopLikeOpInterface loop, Fault::Kind fault,
                    Random &random) {
    return fault == Fault::Race ? failure() : giveFewTrips(loop, random);
  };
  model.mutateBy(Change::Bounds, changeBounds);
  model.shrinkBy(Move::DropCarried, [](Operation *op, Edits &edits) {
    edit::offerToDropCarried(op, edits);
  });
  registry.add(
      Setting{"unsignedCmp", [](Operation *op) -> SmallVector<Attribute> {
                return {Attribute(), UnitAttr::get(op->getContext())};
              }});
  registry.add(Wrapper{Wrapper::Loop, [](ModuleOp) { return 1.0; }, wrap});

  registry.add<Recipe>({
      {feature::scfFor, 3, loop, types::Any, Recipe::Nests},
      {feature::scfNest, 1, nest, types::Any, Recipe::Nests},
      {feature::scfNarrowFor, 1, narrowLoop, types::Any, Recipe::Nests},
  });
  registry.add(WrittenOps::by<LoopWriter>({"scf.for", "scf.yield"}));
}

} // namespace passfuzz::dialects::scf
