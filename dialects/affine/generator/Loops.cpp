//===- Loops.cpp - What all kinds of loops share --------------------------===//

#include "dialects/affine/generator/Loops.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace passfuzz::dialects::loops {

//===----------------------------------------------------------------------===//
// Bounds
//===----------------------------------------------------------------------===//

namespace {
struct BoundsForm {
  StringRef name;
  double weight;
  /// Alters `bounds`, which start out constant.
  void (*alter)(LoopWriter &w, Bounds &bounds);
};
} // namespace

static void makeSymbolic(LoopWriter &w, Bounds &bounds) {
  AffineExpr symbol = w.indices.term(w.symbol());
  if (w.random.chance(0.65)) {
    bounds.upper = {symbol};
    return;
  }
  if (w.random.chance(0.6))
    bounds.upper = {w.random.chance(0.5)
                        ? symbol + bounds.upper[0] - bounds.lower[0]
                        : w.indices.term(w.symbol())};
  bounds.lower = {symbol};
}

static void addLimit(LoopWriter &w, Bounds &bounds) {
  AffineExpr symbol = w.indices.term(w.symbol());
  if (w.random.chance(0.7))
    bounds.upper.push_back(symbol);
  else
    bounds.lower.push_back(symbol - w.random.between(0, 3));
}

static void followOuterCounter(LoopWriter &w, Bounds &bounds) {
  if (w.here.counters.empty())
    return;
  AffineExpr counter = w.indices.term(w.random.pick(w.here.counters));
  if (w.random.chance(0.5)) {
    bounds.upper = {counter + w.random.between(0, 2)};
    return;
  }
  bounds.lower = {counter};
  if (w.random.chance(0.5))
    bounds.upper.push_back(counter + w.random.between(2, 3));
}

constexpr BoundsForm boundsForms[] = {
    {"plain", 12, [](LoopWriter &, Bounds &) {}},
    {feature::boundSymbolic, 2, makeSymbolic},
    {feature::boundMinMax, 1.5, addLimit},
    {"bound.triangular", 1.5, followOuterCounter},
    {feature::boundEmpty, 0.5,
     [](LoopWriter &w, Bounds &bounds) {
       bounds.upper = {bounds.lower[0] - w.random.pick({0, 0, 1, 3})};
     }},
    {"bound.single", 0.7,
     [](LoopWriter &w, Bounds &bounds) {
       bounds.upper = {bounds.lower[0] + w.random.between(1, bounds.step)};
     }},
    {"bound.arbitrary", 0.4,
     [](LoopWriter &w, Bounds &bounds) {
       bounds.upper.push_back(drawExpression(w, 2, true));
     }},
};

Bounds countTo(LoopWriter &w, int64_t count) {
  return {{w.indices.number(0)}, {w.indices.number(count)}};
}

/// The values that a counter takes. For an empty loop, its lower bound.
static Interval rangeOf(LoopWriter &w, const Bounds &bounds) {
  int64_t low = INT64_MIN, high = INT64_MAX;
  for (AffineExpr expr : bounds.lower)
    low = std::max(low, w.indices.rangeOf(expr).low);
  for (AffineExpr expr : bounds.upper)
    high = std::min(high, w.indices.rangeOf(expr).high - 1);
  high = std::max(high, low);
  if (llvm::all_of(bounds.lower, llvm::IsaPred<AffineConstantExpr>))
    high -= (high - low) % bounds.step;
  return {low, high};
}

static int64_t mostTrips(LoopWriter &w, const Bounds &bounds) {
  return llvm::divideCeilSigned(rangeOf(w, bounds).size(), bounds.step);
}

SmallVector<Bounds> drawBounds(LoopWriter &w, LoopKind kind, size_t depth) {
  constexpr int64_t mostTripsInAll = 160, mostTripsInOne = 16;
  SmallVector<Bounds> nest;
  int64_t trips = w.here.trips;
  while (nest.size() < depth) {
    int64_t step =
        w.policy.wants(feature::boundStep, 0.2) ? w.random.between(2, 3) : 1;
    int64_t start = w.policy.wants(feature::boundOffset, 0.2)
                        ? w.random.pick({1, 1, 2, 5, -1, -3})
                        : 0;
    int64_t count = w.random.between(2, trips > 8               ? 3
                                        : depth > 1 || step > 1 ? 4
                                                                : 7);
    // Tile sizes and unroll thresholds need long loops, often of about 2^n
    // trips.
    bool isLong =
        trips == 1 && depth <= 2 && w.policy.wants("trips.many", 0.01);
    if (isLong)
      count = w.random.chance(0.5)
                  ? w.random.pick({128, 256}) + w.random.between(-1, 1)
                  : w.random.between(100, depth == 1 ? 400 : 200);
    int64_t end = start + count * step - w.random.between(0, step - 1);
    Bounds plain{{w.indices.number(start)}, {w.indices.number(end)}, step};

    Bounds bounds = plain;
    chooseForm(w, boundsForms).alter(w, bounds);
    bool isValid =
        kind == LoopKind::Scf || (w.indices.suitAffineOps(bounds.lower) &&
                                  w.indices.suitAffineOps(bounds.upper));
    bool isShort = mostTrips(w, bounds) <=
                   std::min(mostTripsInOne, mostTripsInAll / trips);
    nest.push_back(isValid && isShort && !isLong ? bounds : plain);
    trips *= mostTrips(w, nest.back());
  }
  return nest;
}

template <typename Extreme>
static Value extremeOf(LoopWriter &w, ArrayRef<AffineExpr> exprs) {
  if (exprs.size() == 1)
    return w.materialize(exprs.front());
  BoundMap bound = w.indices.bind(exprs);
  return w.create<Extreme>(bound.map, bound.operands);
}

BoundValues materialize(LoopWriter &w, ArrayRef<Bounds> bounds) {
  BoundValues values;
  for (const Bounds &loop : bounds) {
    values.lower.push_back(extremeOf<affine::AffineMaxOp>(w, loop.lower));
    values.upper.push_back(extremeOf<affine::AffineMinOp>(w, loop.upper));
    values.steps.push_back(w.index(loop.step));
  }
  return values;
}

//===----------------------------------------------------------------------===//
// Counters
//===----------------------------------------------------------------------===//

void enterLoop(LoopWriter &w, Value counter, const Bounds &bounds) {
  w.indices.assume(counter, rangeOf(w, bounds));
  w.here.counters.push_back(counter);
  w.here.trips *= mostTrips(w, bounds);
}

/// A part of `array` for each value of `counters`, none overlapping another.
static std::optional<Access> partition(LoopWriter &w, const Array &array,
                                       ValueRange counters) {
  if (array.shape.size() < counters.size())
    return std::nullopt;
  Access part{array};
  part.subscripts.resize(array.shape.size());
  for (auto [dimension, counter] : llvm::enumerate(counters)) {
    AffineExpr expr = w.indices.term(counter);
    if (w.policy.wants("subscript.reversed", 0.1))
      expr = -expr;
    part.subscripts[dimension] = fit(w, expr, array.shape[dimension]);
    if (!part.subscripts[dimension])
      return std::nullopt;
  }
  return part;
}

void enterParallel(LoopWriter &w, ValueRange counters, ArrayRef<Bounds> bounds,
                   std::optional<Array> target) {
  for (auto [counter, loop] : llvm::zip(counters, bounds))
    enterLoop(w, counter, loop);
  if (!target)
    target = pickArray(w, Use::Write, counters.size());
  w.here.owned = target ? partition(w, *target, counters) : std::nullopt;
  if (!w.here.owned && w.ownsSignature && w.here.level == 0)
    w.here.owned =
        partition(w, newArray(w, drawShape(w, counters.size())), counters);
  if (w.here.owned)
    w.here.contested.push_back(w.here.owned->array.root);
  ++w.here.level;
}

/// Replaces the innermost counter with a sum or product, its only use.
static void deriveCounter(LoopWriter &w) {
  Value counter = w.here.counters.back();
  Value operand = w.random.chance(0.3)
                      ? w.symbol()
                      : w.index(w.random.pick({-2, -1, 0, 1, 2, 2, 3}));
  if (!w.indices.rangeOf(operand) || !affine::isValidSymbol(operand))
    return;
  AffineExpr left = w.indices.term(counter), right = w.indices.term(operand);
  bool isSum = w.random.chance(0.5);
  Value derived =
      w.scalars.create(isSum ? "arith.addi" : "arith.muli", {counter, operand});
  w.indices.assume(derived,
                   w.indices.rangeOf(isSum ? left + right : left * right));
  w.here.counters.back() = derived;
  w.scalars.offer(derived);
}

//===----------------------------------------------------------------------===//
// Nests
//===----------------------------------------------------------------------===//

ValueRange writeNest(LoopWriter &w, LoopKind kind, ArrayRef<Bounds> bounds,
                     ValueRange starts, LoopBody body, size_t firstCarrier) {
  // No op may stand between the loops of a perfect nest.
  BoundValues values =
      kind == LoopKind::Scf ? materialize(w, bounds) : BoundValues();
  auto writeLevel = [&](auto &self, size_t level,
                        ValueRange inits) -> ValueRange {
    const Bounds &own = bounds[level];
    if (level == firstCarrier)
      inits = starts;
    Operation *loop;
    if (kind == LoopKind::Affine) {
      BoundMap lower = w.indices.bind(own.lower),
               upper = w.indices.bind(own.upper);
      loop = w.create<affine::AffineForOp>(lower.operands, lower.map,
                                           upper.operands, upper.map, own.step,
                                           inits);
    } else {
      loop = w.create<scf::ForOp>(values.lower[level], values.upper[level],
                                  values.steps[level], inits);
    }
    Block *block = &loop->getRegion(0).front();
    LoopWriter::Scope scope(w, block);
    enterLoop(w, block->getArgument(0), own);
    ValueRange carried = block->getArguments().drop_front();
    SmallVector<Value> next =
        level + 1 < bounds.size()
            ? SmallVector<Value>(self(self, level + 1, carried))
            : body(carried);
    next.resize(carried.size());
    // The builders end a loop that carries nothing.
    if (!next.empty() && kind == LoopKind::Affine)
      w.create<affine::AffineYieldOp>(next);
    else if (!next.empty())
      w.create<scf::YieldOp>(next);
    return loop->getResults();
  };
  return writeLevel(writeLevel, 0, {});
}

void writeNest(LoopWriter &w, LoopKind kind, ArrayRef<Bounds> bounds,
               function_ref<void()> body) {
  writeNest(w, kind, bounds, {}, [&](ValueRange) {
    body();
    return SmallVector<Value>();
  });
}

void writeAnyNest(LoopWriter &w, LoopKind kind, size_t depth) {
  SmallVector<Bounds> bounds = drawBounds(w, kind, depth);
  SmallVector<Value> starts = drawStarts(w, 0.3);
  // A cursor is a second counter, which the loop carries.
  bool hasCursor = depth == 1 && w.policy.wants(feature::carryCursor, 0.06);
  int64_t first = w.random.between(0, 1);
  if (hasCursor)
    starts.push_back(w.index(first));

  // What only the inner loops carry shows only if their body stores it.
  size_t firstCarrier =
      depth > 1 && w.canWrite() && w.policy.wants("carry.inner", 0.2)
          ? w.random.between(1, depth - 1)
          : 0;

  ValueRange results = writeNest(
      w, kind, bounds, starts,
      [&](ValueRange carried) {
        if (kind == LoopKind::Scf &&
            w.policy.wants(feature::counterDerived, 0.06))
          deriveCounter(w);
        if (size_t mark = w.scalars.mark(); firstCarrier > 0) {
          w.scalars.offer(carried);
          w.drain(mark);
        }
        if (!hasCursor)
          return carryOn(w, carried);
        Value cursor = carried.back();
        w.indices.assume(cursor, {first, first + mostTrips(w, bounds[0]) - 1});
        w.here.counters.push_back(cursor);
        SmallVector<Value> next = carryOn(w, carried.drop_back());
        next.push_back(w.scalars.create("arith.addi", {cursor, w.index(1)}));
        return next;
      },
      firstCarrier);
  results = results.drop_back(hasCursor);
  w.scalars.offer(results.drop_front(results.size() > 1 &&
                                     w.policy.wants(feature::carryDead, 0.1)));
}

//===----------------------------------------------------------------------===//
// Carried values
//===----------------------------------------------------------------------===//

StringRef drawReduction(LoopWriter &w, Type type) {
  if (type.isFloat())
    return w.random.pick<StringRef>(
        {"arith.addf", "arith.mulf", "arith.maximumf", "arith.minimumf"});
  return w.random.pick<StringRef>({"arith.addi", "arith.addi", "arith.addi",
                                   "arith.muli", "arith.maxsi", "arith.minsi",
                                   "arith.maxui", "arith.minui", "arith.andi",
                                   "arith.ori", "arith.xori"});
}

SmallVector<Value> drawStarts(LoopWriter &w, double chanceOfAny) {
  SmallVector<Value> starts;
  if (w.policy.wants(feature::carryValues, 0.05))
    chanceOfAny = 1;
  for (Type type : w.drawResultTypes(chanceOfAny))
    starts.push_back(w.scalars.operand(
        w.policy.wants("carry.index", 0.15) ? w.builder.getIndexType() : type));
  return starts;
}

namespace {

/// What the next value of one carried value is made from.
struct Carry {
  Value own;
  ValueRange all;
  /// Where the pool ended before the body.
  size_t mark;

  /// A value from this trip.
  Value term(LoopWriter &w) const {
    if (w.scalars.unused(mark).empty())
      w.scalars.offer(
          w.here.counters.empty() || w.random.chance(0.5)
              ? load(w, drawAccess(w, Use::Read))
              : w.scalars.convert(w.here.counters.back(), own.getType()));
    return w.scalars.gather(own.getType(), mark);
  }
};

struct CarryForm {
  StringRef name;
  double weight;
  Value (*next)(LoopWriter &w, const Carry &carry);
};

constexpr CarryForm carryForms[] = {
    {"plain", 6,
     [](LoopWriter &w, const Carry &carry) {
       return w.scalars.mix(carry.own, carry.term(w));
     }},
    {"carry.reduction", 3,
     [](LoopWriter &w, const Carry &carry) {
       Value term = carry.term(w);
       return w.scalars.create(drawReduction(w, term.getType()),
                               {carry.own, term});
     }},
    {"carry.last", 0.7,
     [](LoopWriter &w, const Carry &carry) { return carry.term(w); }},
    {"carry.counter", 1.2,
     [](LoopWriter &w, const Carry &carry) {
       return w.here.counters.empty()
                  ? carry.term(w)
                  : w.scalars.convert(w.here.counters.back(),
                                      carry.own.getType());
     }},
    {"carry.outer", 0.7,
     [](LoopWriter &w, const Carry &carry) {
       Value argument = w.argument(carry.own.getType());
       return argument ? argument : w.scalars.drawConstant(carry.own.getType());
     }},
    {"carry.passed-on", 1,
     [](LoopWriter &w, const Carry &carry) {
       return w.scalars.convert(w.random.pick(carry.all), carry.own.getType());
     }},
};

} // namespace

SmallVector<Value> carryOn(LoopWriter &w, ValueRange carried) {
  // A derived counter may wait in the pool already.
  size_t mark = w.scalars.mark();
  if (mark > 0 &&
      llvm::is_contained(w.here.counters, w.scalars.values().back()))
    --mark;
  if (carried.empty()) {
    w.body({});
    w.drain(mark);
    return {};
  }

  // A value that the body reads is no reduction, so most stay hidden from it.
  if (w.policy.wants("carry.visible", 0.3))
    w.scalars.offer(w.random.pick(carried));
  if (w.random.chance(0.6))
    w.statement(/*preferAimed=*/w.random.chance(0.5));
  SmallVector<Value> next;
  for (Value own : carried) {
    Value value = chooseForm(w, carryForms).next(w, {own, carried, mark});
    next.push_back(value);
  }
  // A value that is yielded has no use yet, but needs no other.
  SmallVector<Value> left = w.scalars.unused(mark);
  llvm::erase_if(left,
                 [&](Value value) { return llvm::is_contained(next, value); });
  if (left.empty())
    return next;
  w.scalars.forget(mark);
  w.scalars.offer(left);
  if (w.canWrite())
    w.drain(mark);
  else
    next[0] = w.scalars.mix(next[0], w.scalars.gather(next[0].getType(), mark));
  return next;
}

} // namespace passfuzz::dialects::loops
