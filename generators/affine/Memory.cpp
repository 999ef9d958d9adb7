//===- Memory.cpp - Assignments, copies and local arrays ------------------===//

#include "generators/affine/Loops.h"

#include "passfuzz/semantics/Constants.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

#include <numeric>

namespace passfuzz::loops {

Array newGlobal(Writer &w, ArrayRef<int64_t> shape, bool isConstant) {
  Tensor contents{*ScalarType::of(w.element), Dims(shape)};
  SmallVector<int64_t> numbers(elementCount(shape));
  std::iota(numbers.begin(), numbers.end(), w.random.between(-4, 4));
  w.random.shuffle(numbers);
  for (int64_t number : numbers)
    contents.elements.push_back(
        contents.type.isFloat() ? Scalar::real(number)
                                : Scalar::integer(contents.type.wrap(number)));

  std::string name = w.freshName("table");
  auto type = MemRefType::get(shape, w.element);
  OpBuilder outside(w.function);
  memref::GlobalOp::create(
      outside, w.loc, name, w.builder.getStringAttr("private"), type,
      toAttribute(contents, RankedTensorType::get(shape, w.element)),
      isConstant,
      /*alignment=*/IntegerAttr());

  // Above the statement that is being written, so that nests stay perfect.
  OpBuilder::InsertionGuard guard(w.builder);
  w.moveOutTo(w.function.getBody());
  Value memref = w.create<memref::GetGlobalOp>(type, name);
  return {memref, Shape(shape), memref, isConstant};
}

void assign(Writer &w, const Access &target, ArrayRef<Access> sources) {
  Type type = target.array.type().getElementType();
  size_t mark = w.scalars.mark();
  for (const Access &source : sources)
    load(w, source);
  if (!w.here.counters.empty() && w.policy.wants("value.counter", 0.15))
    w.scalars.offer(w.scalars.convert(w.random.pick(w.here.counters), type));

  if (w.policy.wants("value.computed", 0.2)) {
    w.scalars.compute(type);
  } else if (SmallVector<Value> terms = w.scalars.unused(mark);
             !terms.empty() && w.random.chance(terms.size() == 1 ? 0.8 : 0.3)) {
    // A plain copy would hide a second run of the same assignment.
    Value first = w.scalars.convert(terms.front(), type);
    w.scalars.offer(
        terms.size() > 1
            ? w.scalars.mix(first, terms.back())
            : w.scalars.create(
                  type.isFloat() ? "arith.addf" : "arith.addi",
                  {first,
                   w.random.chance(0.5)
                       ? w.scalars.variable(type, first)
                       : w.scalars.number(type, w.random.between(1, 9))}));
  }
  store(w, w.scalars.gather(type, mark), target);
}

bool update(Writer &w) {
  if (!w.canWrite())
    return false;
  Access target = drawAccess(w, Use::Write);
  SmallVector<Access, 2> sources;
  if (w.random.chance(0.4))
    sources.push_back(target);
  for (int count = w.random.pick({0, 1, 1, 1, 1, 2});
       count > 0 && sources.size() < 2; --count)
    sources.push_back(drawAccess(w, Use::Read));
  assign(w, target, sources);
  return true;
}

static bool read(Writer &w) {
  load(w, drawAccess(w, Use::Read));
  return true;
}

/// Two accesses to one element, and between them something that may touch it.
static bool reload(Writer &w) {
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

static bool accumulateAtomically(Writer &w) {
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
  w.scalars.offer(w.create<memref::AtomicRMWOp>(kind, operand,
                                                cell.array.memref,
                                                subscriptValues(w, cell))
                      .getResult());
  return true;
}

static bool copy(Writer &w) {
  std::optional<Array> target = pickArray(w, Use::Write);
  if (!target || target->type().getElementType() != w.element)
    return false;
  Array view = maybeView(w, *target);
  w.create<memref::CopyOp>(newArray(w, view.shape).memref, view.memref);
  return true;
}

static bool measure(Writer &w) {
  Array array = maybeView(w, *pickArray(w, Use::Read, 1));
  size_t dimension = w.random.below(array.shape.size());
  Value size = w.create<memref::DimOp>(array.memref, w.index(dimension));
  w.indices.assume(size, {array.shape[dimension], array.shape[dimension]});
  w.offerIndex(size);
  return true;
}

//===----------------------------------------------------------------------===//
// Local arrays
//===----------------------------------------------------------------------===//

static Array allocate(Writer &w, ArrayRef<int64_t> shape, bool onStack) {
  auto type = MemRefType::get(shape, w.element);
  Value memref = onStack ? w.create<memref::AllocaOp>(type).getResult()
                         : w.create<memref::AllocOp>(type).getResult();
  return {memref, Shape(shape), memref, false, w.here.level};
}

/// Writes a statement or two that are likely to use `array`.
static void workOn(Writer &w, const Array &array) {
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
static void summarize(Writer &w, const Array &array) {
  w.scalars.offer(
      writeNest(w, LoopKind::Affine, countTo(w, array.shape[0]),
                w.scalars.number(w.element, 1), [&](ValueRange sum) {
                  Value term = load(w, alongCounters(w, array));
                  return SmallVector<Value>{w.scalars.mix(sum[0], term)};
                }));
}

/// A variable or two on the stack.
static bool cell(Writer &w) {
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

static bool local(Writer &w) {
  bool onStack = w.random.chance(0.25);
  Array array = allocate(w, {w.random.between(3, 6)}, onStack);
  if (w.random.chance(0.3))
    w.create<memref::CopyOp>(newArray(w, array.shape).memref, array.memref);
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
    w.create<memref::DeallocOp>(array.memref);
  return true;
}

static bool global(Writer &w) {
  if (w.here.level > 0)
    return false;
  Array array = newGlobal(w, {w.random.between(3, 8)}, /*isConstant=*/false);
  workOn(w, array);
  summarize(w, array);
  return true;
}

Family memory() {
  static constexpr Recipe recipes[] = {
      {"memory.update", 4, update},
      {"memory.read", 1.5, read},
      {"memory.reload", 1, reload, true},
      {"memory.atomic", 0.2, accumulateAtomically},
      {"memory.copy", 0.3, copy},
      {"memory.size", 0.15, measure},
      {"memory.cell", 0.8, cell, true},
      {"memory.local", 0.5, local, true},
      {"memory.global", 0.3, global, true},
  };
  static constexpr StringRef ops[] = {"affine.load",
                                      "affine.store",
                                      "memref.alloc",
                                      "memref.alloca",
                                      "memref.atomic_rmw",
                                      "memref.cast",
                                      "memref.collapse_shape",
                                      "memref.copy",
                                      "memref.dealloc",
                                      "memref.dim",
                                      "memref.expand_shape",
                                      "memref.get_global",
                                      "memref.global",
                                      "memref.load",
                                      "memref.reinterpret_cast",
                                      "memref.store",
                                      "memref.subview",
                                      "memref.transpose"};
  return {recipes, ops};
}

} // namespace passfuzz::loops
