//===- Nests.cpp - Affine loops and conditions ----------------------------===//

#include "dialects/affine/Families.h"
#include "dialects/affine/generator/Loops.h"
#include "passfuzz/semantics/Layout.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace passfuzz::dialects::affine {

using namespace loops;

constexpr LoopKind kind = LoopKind::Affine;

static bool perfect(LoopWriter &w) {
  writeAnyNest(w, kind, w.here.depth == 0 && w.random.chance(0.2) ? 3 : 2);
  return true;
}

/// A loop with statements beside an inner loop.
static bool imperfect(LoopWriter &w) {
  if (!w.canWrite())
    return false;
  writeNest(w, kind, drawBounds(w, kind), [&] {
    size_t mark = w.scalars.mark();
    bool before = w.random.chance(0.6);
    if (before)
      update(w);
    writeAnyNest(w, kind, 1);
    if (!before && w.scalars.unused(mark).empty())
      update(w);
    w.drain(mark);
  });
  return true;
}

/// One assignment per trip, most often with no dependence between trips.
static bool elementwise(LoopWriter &w) {
  if (!w.canWrite())
    return false;
  writeNest(w, kind, drawBounds(w, kind, w.random.pick({1, 1, 2})),
            [&] { update(w); });
  return true;
}

/// A recurrence: each element is computed in place from its neighbours.
static bool stencil(LoopWriter &w) {
  size_t depth = w.random.pick({1, 2, 2, 2});
  if (!w.ownsSignature || w.here.level > 0)
    return false;
  writeNest(w, kind, drawBounds(w, kind, depth), [&] {
    Array array = *pickArray(w, Use::Write, depth);
    SmallVector<Access, 2> neighbours;
    for (int count = w.random.pick({1, 1, 2}); count > 0; --count)
      neighbours.push_back(alongCounters(w, maybeView(w, array), 2));
    assign(w, alongCounters(w, array, 2), neighbours);
  });
  return true;
}

static bool reduction(LoopWriter &w) {
  SmallVector<Bounds> bounds = drawBounds(w, kind, w.random.pick({1, 1, 2}));
  Value start = w.scalars.operand(w.element);
  w.scalars.offer(writeNest(w, kind, bounds, start, [&](ValueRange sum) {
    Value term =
        w.scalars.convert(load(w, drawAccess(w, Use::Read)), w.element);
    return SmallVector<Value>{
        w.scalars.create(drawReduction(w, w.element), {sum[0], term})};
  }));
  return true;
}

//===----------------------------------------------------------------------===//
// Pairs of nests
//===----------------------------------------------------------------------===//

/// Bounds for the second nest of a pair: those of the first, or nearly.
static SmallVector<Bounds> drawSecondBounds(LoopWriter &w,
                                            SmallVector<Bounds> bounds) {
  if (w.policy.wants("pair.other-bounds", 0.25))
    bounds[w.random.below(bounds.size())] = drawBounds(w, kind).front();
  if (w.policy.wants("pair.deeper", 0.25))
    bounds.insert(w.random.chance(0.6) ? bounds.begin() : bounds.end(),
                  countTo(w, w.random.between(2, 3)));
  else if (bounds.size() > 1 && w.policy.wants("pair.interchanged", 0.2))
    std::swap(bounds[0], bounds[1]);
  return bounds;
}

/// Mostly the element at the counters, which is what fusion looks for.
static Access drawNear(LoopWriter &w, const Array &array) {
  if (w.random.chance(0.2))
    return drawAccess(w, maybeView(w, array));
  return alongCounters(w, array, w.random.chance(0.25));
}

/// A nest that reads `source` and writes some other array, or sums it up.
static void consume(LoopWriter &w, ArrayRef<Bounds> bounds,
                    const Array &source) {
  if (w.policy.wants("pair.carrying", 0.12)) {
    w.scalars.offer(writeNest(
        w, kind, bounds, w.scalars.operand(w.element), [&](ValueRange sum) {
          return SmallVector<Value>{
              w.scalars.mix(sum[0], load(w, drawNear(w, source)))};
        }));
    return;
  }
  writeNest(w, kind, bounds, [&] {
    SmallVector<Access, 2> sources = {drawNear(w, source)};
    Array array = w.random.chance(0.6)
                      ? newArray(w, drawShape(w, bounds.size()))
                      : *pickArray(w, Use::Write);
    Access target = drawNear(w, array);
    if (w.random.chance(0.4))
      sources.push_back(w.random.chance(0.6) ? target : drawNear(w, source));
    assign(w, target, sources);
  });
}

/// Now and then, a statement between two nests that may touch `shared`.
static void interrupt(LoopWriter &w, const Array &shared) {
  if (!w.policy.wants(feature::pairInterrupted, 0.12))
    return;
  if (w.random.chance(0.3))
    return w.statement();
  Access access = drawAccess(w, maybeView(w, shared));
  if (mayUse(w, shared, Use::Write) && w.random.chance(0.7))
    store(w, w.scalars.operand(w.element), access);
  else
    load(w, access);
}

static bool mayWritePair(const LoopWriter &w) {
  return w.ownsSignature && w.here.level == 0 && w.here.depth < 2;
}

/// An array for a pair of nests to share. It must be visible to both.
static Array pickShared(LoopWriter &w, size_t rank) {
  return w.random.chance(0.5) ? *pickArray(w, Use::Write, rank)
                              : newArray(w, drawShape(w, rank));
}

static bool producerAndConsumer(LoopWriter &w) {
  if (!mayWritePair(w))
    return false;
  SmallVector<Bounds> bounds = drawBounds(w, kind, w.random.pick({1, 1, 2}));
  Array shared = pickShared(w, w.random.between(1, bounds.size()));
  writeNest(w, kind, bounds, [&] {
    Access target = drawNear(w, shared);
    Access source = w.random.chance(0.4) ? target : drawAccess(w, Use::Read);
    assign(w, target, source);
  });
  interrupt(w, shared);
  consume(w, drawSecondBounds(w, bounds), shared);
  return true;
}

/// The same through a fresh allocation, which fusion may shrink or remove.
static bool throughTemporary(LoopWriter &w) {
  if (!mayWritePair(w))
    return false;
  Shape shape(w.random.pick({1, 1, 2}));
  SmallVector<Bounds> bounds;
  for (int64_t &extent : shape) {
    extent = w.random.between(3, shape.size() == 1 ? 7 : 4);
    bounds.push_back(countTo(w, extent));
  }
  Value memref = w.create<memref::AllocOp>(MemRefType::get(shape, w.element));
  Array temporary{memref, shape, memref};
  writeNest(w, kind, bounds, [&] {
    Access source = drawAccess(w, Use::Read);
    assign(w, alongCounters(w, temporary), source);
  });
  interrupt(w, temporary);
  consume(w, drawSecondBounds(w, bounds), temporary);
  return true;
}

/// Two nests that read the same array.
static bool siblings(LoopWriter &w) {
  if (!mayWritePair(w))
    return false;
  SmallVector<Bounds> bounds = drawBounds(w, kind, w.random.pick({1, 1, 2}));
  Array shared = pickShared(w, bounds.size());
  consume(w, bounds, shared);
  interrupt(w, shared);
  consume(w, drawSecondBounds(w, bounds), shared);
  return true;
}

//===----------------------------------------------------------------------===//
// Arrays of any size
//===----------------------------------------------------------------------===//

/// One or two nests over new arguments whose sizes are dynamic. They stop at
/// the smallest, so the program is defined whatever those are.
static bool overAnySize(LoopWriter &w) {
  if (!w.ownsSignature || w.here.depth > 0)
    return false;
  size_t rank = w.random.pick({1, 1, 2});
  auto type = MemRefType::get(Shape(rank, ShapedType::kDynamic), w.element);
  if (w.policy.wants("array.strided", 0.2))
    type = withDynamicLayout(type, /*keepsRows=*/w.random.chance(0.5));

  constexpr Interval sizes = {0, 400};
  int64_t margin = w.random.chance(0.3);
  SmallVector<Array> arrays;
  SmallVector<Bounds> bounds(rank, {{w.indices.number(0)}});
  for (int count = w.random.pick({1, 2, 2, 3}); count > 0; --count) {
    Value memref = w.addArgument(type);
    arrays.push_back({memref, Shape(rank, 1), memref});
    for (auto [dimension, loop] : llvm::enumerate(bounds)) {
      Value size = w.create<memref::DimOp>(memref, w.index(dimension));
      w.indices.assume(size, sizes);
      loop.upper.push_back(w.indices.term(size) - margin);
    }
  }
  if (w.policy.wants(feature::boundStep, 0.15))
    bounds.back().step = w.random.between(2, 3);

  auto drawElement = [&] {
    Access access{w.random.pick(arrays)};
    for (Value counter : w.here.counters)
      access.subscripts.push_back(w.indices.term(counter) +
                                  w.random.between(0, margin));
    return access;
  };
  LoopKind anyKind =
      w.policy.wants(feature::scfNest, 0.25) ? LoopKind::Scf : LoopKind::Affine;
  for (int count = w.random.pick({1, 1, 2}); count > 0; --count) {
    if (w.random.chance(0.7)) {
      writeNest(w, anyKind, bounds, [&] {
        SmallVector<Access> sources = {drawElement()};
        if (w.random.chance(0.4))
          sources.push_back(drawElement());
        assign(w, drawElement(), sources);
      });
      continue;
    }
    w.scalars.offer(writeNest(
        w, anyKind, bounds, w.scalars.operand(w.element), [&](ValueRange sum) {
          return SmallVector<Value>{
              w.scalars.mix(sum[0], load(w, drawElement()))};
        }));
  }
  return true;
}

void addNestRecipes(Registry &registry) {
  registry.add<Recipe>({
      {feature::nestPerfect, 2.5, perfect, types::Any, Recipe::Nests},
      {feature::nestImperfect, 1.2, imperfect, types::Any, Recipe::Nests},
      {feature::nestElementwise, 1.5, elementwise, types::Any, Recipe::Nests},
      {feature::nestStencil, 1.5, stencil, types::Any, Recipe::Nests},
      {feature::nestReduction, 1.2, reduction, types::Any, Recipe::Nests},
      {feature::nestProducerConsumer, 1.2, producerAndConsumer, types::Any,
       Recipe::Nests},
      {feature::nestTemporary, 0.7, throughTemporary, types::Any,
       Recipe::Nests},
      {feature::nestSiblings, 0.7, siblings, types::Any, Recipe::Nests},
      {"nest.any-size", 4, overAnySize, types::Any, Recipe::Nests},
  });
}

} // namespace passfuzz::dialects::affine
