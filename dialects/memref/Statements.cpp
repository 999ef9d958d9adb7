//===- Statements.cpp - Assignments, copies and local arrays --------------===//

#include "dialects/common/loops/Loops.h"
#include "dialects/memref/Families.h"
#include "passfuzz/semantics/Constants.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

#include <numeric>

namespace passfuzz::dialects::memref {

using namespace common::loops;

static bool read(LoopWriter &w) {
  load(w, drawAccess(w, Use::Read));
  return true;
}

/// Two accesses to one element, and between them something that may touch it.
static bool reload(LoopWriter &w) {
  if (!w.canWrite())
    return false;
  Access cell = drawAccess(w, Use::Write);
  auto touch = [&](double chanceOfStore) {
    if (w.random.chance(chanceOfStore))
      store(w, w.scalars.operand(w.element), cell);
    else
      load(w, cell);
  };
  touch(0.7);
  w.here.arrays.push_back(cell.array);
  w.statement();
  touch(0.25);
  return true;
}

static bool accumulateAtomically(LoopWriter &w) {
  if (!w.canWrite() || w.here.level > 0)
    return false;
  using Kind = arith::AtomicRMWKind;
  Access cell = drawAccess(w, Use::Write);
  Type type = cell.array.type().getElementType();
  if (!type.isInteger() || type.isInteger(1))
    return false;
  Kind kind = w.random.pick({Kind::addi, Kind::addi, Kind::assign, Kind::maxs,
                             Kind::minu, Kind::ori});
  Value operand = w.scalars.operand(type);
  w.scalars.offer(w.create<AtomicRMWOp>(kind, operand, cell.array.memref,
                                        subscriptValues(w, cell))
                      .getResult());
  return true;
}

static bool copy(LoopWriter &w) {
  std::optional<Array> target = pickArray(w, Use::Write);
  if (!target || target->type().getElementType() != w.element)
    return false;
  Array view = maybeView(w, *target);
  w.create<CopyOp>(newArray(w, view.shape).memref, view.memref);
  return true;
}

static bool measure(LoopWriter &w) {
  Array array = maybeView(w, *pickArray(w, Use::Read, 1));
  size_t dimension = w.random.below(array.shape.size());
  Value size = w.create<DimOp>(array.memref, w.index(dimension));
  w.indices.assume(size, {array.shape[dimension], array.shape[dimension]});
  w.offerIndex(size);
  return true;
}

//===----------------------------------------------------------------------===//
// Local arrays
//===----------------------------------------------------------------------===//

static Array allocate(LoopWriter &w, ArrayRef<int64_t> shape, bool onStack) {
  auto type = MemRefType::get(shape, w.element);
  Value memref = onStack ? w.create<AllocaOp>(type).getResult()
                         : w.create<AllocOp>(type).getResult();
  return {memref, Shape(shape), memref, false, w.here.level};
}

/// Writes a statement or two that are likely to use `array`.
static void workOn(LoopWriter &w, const Array &array) {
  w.here.arrays.push_back(array);
  do
    w.statement(/*preferAimed=*/w.random.chance(0.5));
  while (w.hasRoom() && w.random.chance(0.3));
  auto isStale = [&](const Array &other) { return other.root == array.root; };
  llvm::erase_if(w.here.arrays, isStale);
  llvm::erase_if(w.here.accesses,
                 [&](const Access &access) { return isStale(access.array); });
}

/// Offers a value that depends on every element of the 1-D `array`.
static void summarize(LoopWriter &w, const Array &array) {
  w.scalars.offer(
      writeNest(w, LoopKind::Affine, countTo(w, array.shape[0]),
                w.scalars.number(w.element, 1), [&](ValueRange sum) {
                  Value term = load(w, alongCounters(w, array));
                  return SmallVector<Value>{w.scalars.mix(sum[0], term)};
                }));
}

/// A variable or two on the stack.
static bool cell(LoopWriter &w) {
  Array array = allocate(w, w.random.pick<Shape>({{}, {}, {1}, {2}}), true);
  SmallVector<Access> elements;
  for (int64_t position = 0; position < elementCount(array.shape); ++position) {
    elements.push_back({array});
    elements.back().subscripts.assign(array.shape.size(),
                                      w.indices.number(position));
    store(w, w.scalars.operand(w.element), elements.back());
  }
  workOn(w, array);
  for (const Access &element : elements)
    load(w, element);
  return true;
}

static bool local(LoopWriter &w) {
  bool onStack = w.random.chance(0.25);
  Array array = allocate(w, {w.random.between(3, 6)}, onStack);
  if (w.random.chance(0.3))
    w.create<CopyOp>(newArray(w, array.shape).memref, array.memref);
  else
    writeNest(w, LoopKind::Affine, countTo(w, array.shape[0]), [&] {
      Access source = drawAccess(w, Use::Read);
      assign(w, alongCounters(w, array), source);
    });
  workOn(w, array);
  summarize(w, array);
  llvm::erase_if(w.here.accesses, [&](const Access &access) {
    return access.array.root == array.root;
  });
  if (!onStack && w.random.chance(0.5))
    w.create<DeallocOp>(array.memref);
  return true;
}

static bool global(LoopWriter &w) {
  if (w.here.level > 0)
    return false;
  Array array = newGlobal(w, {w.random.between(3, 8)}, /*isConstant=*/false);
  workOn(w, array);
  summarize(w, array);
  return true;
}

void addStatements(Registry &registry) {
  registry.add<Recipe>({
      {"memory.update", 4, update},
      {"memory.read", 1.5, read},
      {feature::memoryReload, 1, reload, types::Any, Recipe::Nests},
      {"memory.atomic", 0.2, accumulateAtomically},
      {"memory.copy", 0.3, copy},
      {"memory.size", 0.15, measure},
      {feature::memoryCell, 0.8, cell, types::Any, Recipe::Nests},
      {feature::memoryLocal, 0.5, local, types::Any, Recipe::Nests},
      {"memory.global", 0.3, global, types::Any, Recipe::Nests},
  });
  registry.add(WrittenOps::by<LoopWriter>(
      {"affine.load", "affine.store", "memref.alloc", "memref.alloca",
       "memref.atomic_rmw", "memref.cast", "memref.collapse_shape",
       "memref.copy", "memref.dealloc", "memref.dim", "memref.expand_shape",
       "memref.get_global", "memref.global", "memref.load",
       "memref.reinterpret_cast", "memref.store", "memref.subview",
       "memref.transpose"}));
}

} // namespace passfuzz::dialects::memref
