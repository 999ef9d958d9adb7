//===- Lifetimes.cpp - Recipes whose buffers are hard to free -------------===//

#include "dialects/memref/Buffers.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace passfuzz::dialects::memref {

using namespace loops;

namespace {

/// Writes one-dimensional buffers of one type, whose every element is set.
class Buffers {
public:
  explicit Buffers(LoopWriter &w)
      : w(w), frees(wantsFrees(w)), length(w.random.between(1, 3)),
        type(MemRefType::get(
            w.random.chance(0.3) ? ShapedType::kDynamic : length, w.element)) {}

  /// The same kind of buffer, in another function.
  Buffers(LoopWriter &w, const Buffers &like)
      : w(w), frees(like.frees), length(like.length), type(like.type) {}

  /// A new buffer of values at hand, mixed with the elements of `model`.
  Value fresh(Value model = {}) {
    SmallVector<Value> sizes;
    if (!type.hasStaticShape())
      sizes.push_back(w.index(length));
    IntegerAttr alignment = drawAlignment(w);
    Value buffer = w.create<AllocOp>(type, sizes, alignment),
          aligned = assumeAligned(w, buffer, alignment);
    for (int64_t i = 0; i < length; ++i) {
      Value value = w.scalars.operand(w.element);
      if (model)
        value = w.scalars.mix(w.create<LoadOp>(model, w.index(i)), value);
      w.create<StoreOp>(value, aligned, w.index(i));
    }
    return buffer;
  }

  /// A view of one element of `buffer`.
  Value cell(Value buffer, int64_t position) {
    auto one = [&](int64_t n) {
      return SmallVector<OpFoldResult>{w.builder.getIndexAttr(n)};
    };
    return w.create<SubViewOp>(buffer, one(position), one(1), one(1));
  }

  /// Offers an element of `buffer`, at times through a view.
  void read(Value buffer) {
    int64_t position = w.random.below(length);
    if (w.random.chance(0.2)) {
      buffer = cell(buffer, position);
      position = 0;
    } else if (w.policy.wants("buffer.reinterpreted", 0.05)) {
      buffer = w.create<ReinterpretCastOp>(
          MemRefType::get(length, w.element), buffer, /*offset=*/0,
          ArrayRef<int64_t>{length}, /*strides=*/ArrayRef<int64_t>{1});
    }
    w.scalars.offer(w.create<LoadOp>(buffer, w.index(position)).getResult());
  }

  void change(Value buffer) {
    w.create<StoreOp>(w.scalars.operand(w.element), buffer,
                      w.index(w.random.below(length)));
  }

  /// Reads and changes `buffers`, which may be one another, in any order.
  void use(ArrayRef<Value> buffers) {
    for (int64_t count = w.random.between(0, 2); count > 0; --count)
      w.random.chance(0.5) ? change(w.random.pick(buffers))
                           : read(w.random.pick(buffers));
    read(buffers.back());
  }

  void free(ArrayRef<Value> buffers) {
    if (frees)
      for (Value buffer : buffers)
        w.create<DeallocOp>(buffer);
  }

  LoopWriter &w;
  const bool frees;
  const int64_t length;
  const MemRefType type;
};

} // namespace

/// A loop of a few trips, or of none, that carries `starts`.
static ValueRange writeLoop(LoopWriter &w, ValueRange starts, LoopBody body) {
  LoopKind kind = w.random.chance(0.8) ? LoopKind::Scf : LoopKind::Affine;
  return writeNest(w, kind, drawBounds(w, kind), starts, body);
}

/// An `scf.if` whose arms yield what `arm` gives, told whether it is the first.
static Value writeBranch(LoopWriter &w, Type type,
                         function_ref<Value(bool)> arm, Value condition = {}) {
  auto branch = w.create<scf::IfOp>(
      type, condition ? condition : drawCondition(w), /*withElseRegion=*/true);
  for (Block *block : {branch.thenBlock(), branch.elseBlock()}) {
    LoopWriter::Scope inside(w, block);
    w.create<scf::YieldOp>(arm(block == branch.thenBlock()));
  }
  return branch.getResult(0);
}

/// One of two buffers, chosen at run time.
static bool chosen(LoopWriter &w) {
  Buffers buffers(w);
  Value first = buffers.fresh(), second = buffers.fresh();
  Value either =
      w.random.chance(0.5)
          ? w.create<arith::SelectOp>(drawCondition(w), first, second)
                .getResult()
          : writeBranch(w, buffers.type,
                        [&](bool isFirst) { return isFirst ? first : second; });
  buffers.use({first, second, either});
  buffers.free({first, second});
  return true;
}

/// A buffer that an arm allocates. Where nothing is freed, the other arm may
/// give an older one.
static bool inBranch(LoopWriter &w) {
  Buffers buffers(w);
  Value older = buffers.fresh();
  Value result = writeBranch(w, buffers.type, [&](bool isFirst) {
    return isFirst || buffers.frees || w.random.chance(0.3)
               ? buffers.fresh(older)
               : older;
  });
  buffers.use({older, result});
  buffers.free({older, result});
  return true;
}

/// A buffer that lives for one trip of a loop.
static bool inLoop(LoopWriter &w) {
  Buffers buffers(w);
  w.scalars.offer(
      writeLoop(w, w.scalars.operand(w.element), [&](ValueRange sum) {
        size_t mark = w.scalars.mark();
        Value buffer = buffers.fresh();
        buffers.use(buffer);
        buffers.free(buffer);
        return SmallVector<Value>{
            w.scalars.mix(sum[0], w.scalars.gather(w.element, mark))};
      }));
  return true;
}

/// A buffer from before a loop, which each trip fills anew by a copy.
static bool refilled(LoopWriter &w) {
  Buffers buffers(w);
  Value source = buffers.fresh(),
        stage = w.create<AllocOp>(MemRefType::get(buffers.length, w.element));
  w.scalars.offer(
      writeLoop(w, w.scalars.operand(w.element), [&](ValueRange sum) {
        size_t mark = w.scalars.mark();
        w.create<CopyOp>(source, stage);
        buffers.use({source, stage});
        buffers.change(source);
        return SmallVector<Value>{
            w.scalars.mix(sum[0], w.scalars.gather(w.element, mark))};
      }));
  buffers.free({source, stage});
  return true;
}

/// A buffer on the stack that is larger in each trip of a loop. At times one of
/// its parts is copied to another.
static bool growing(LoopWriter &w) {
  Buffers buffers(w);
  auto trip = [&](ValueRange sum) {
    size_t mark = w.scalars.mark();
    Value size = w.create<arith::AddIOp>(w.here.counters.back(),
                                         w.index(buffers.length));
    IntegerAttr alignment = drawAlignment(w);
    Value buffer = assumeAligned(
        w,
        w.create<AllocaOp>(MemRefType::get(ShapedType::kDynamic, w.element),
                           size, alignment),
        alignment);
    for (int64_t i = 0; i < buffers.length; ++i)
      w.create<StoreOp>(w.scalars.operand(w.element), buffer, w.index(i));
    if (buffers.length > 1 && w.random.chance(0.5)) {
      Value first = buffers.cell(buffer, 0),
            last = buffers.cell(buffer, buffers.length - 1);
      w.create<CopyOp>(first, last);
    }
    buffers.use(buffer);
    return SmallVector<Value>{
        w.scalars.mix(sum[0], w.scalars.gather(w.element, mark))};
  };
  Bounds bounds = countTo(w, w.random.between(1, 3));
  w.scalars.offer(
      writeNest(w, LoopKind::Scf, bounds, w.scalars.operand(w.element), trip));
  return true;
}

/// Buffers that a loop carries: each trip replaces the first, or swaps the two.
static bool carried(LoopWriter &w) {
  Buffers buffers(w);
  SmallVector<Value> starts = {buffers.fresh(), buffers.fresh()};
  SmallVector<Value> ends = writeLoop(w, starts, [&](ValueRange old) {
    SmallVector<Value> next = old;
    if (w.random.chance(0.7)) {
      next[0] = buffers.fresh(old[w.random.below(2)]);
      buffers.free(old[0]);
    } else {
      buffers.change(old[0]);
    }
    if (w.random.chance(0.4))
      std::swap(next[0], next[1]);
    return next;
  });
  buffers.read(ends[0]);
  buffers.use(buffers.frees ? ends : SmallVector<Value>{starts[0], ends[1]});
  buffers.free(ends);
  return true;
}

/// Buffers that a callee returns. Passes may copy those, so they are only read.
static bool returned(LoopWriter &w) {
  Buffers buffers(w);
  SmallVector<Value> operands = {buffers.fresh(), w.scalars.operand(w.element)};
  func::FuncOp callee = newCallee(w, operands);
  Operation *exit = callee.front().getTerminator();
  SmallVector<Value> results;
  {
    LoopWriter inside(callee, /*ownsSignature=*/false, w.element, w.policy,
                      w.random);
    inside.builder.setInsertionPoint(exit);
    inside.scalars.offer(callee.getArgument(1));
    Buffers local(inside, buffers);
    Value given = callee.getArgument(0);
    results.push_back(local.fresh(given));
    if (!w.policy.aimsAt(feature::neverFreed) && w.random.chance(0.3)) {
      Value source = std::exchange(
          results[0], inside.create<bufferization::CloneOp>(results[0]));
      local.free(source);
    }
    if (w.random.chance(0.5))
      results.push_back(buffers.frees ? local.fresh()
                                      : w.random.pick({given, results[0]}));
    w.random.shuffle(results);
  }
  setResults(callee, exit, results);
  results = w.create<func::CallOp>(callee, operands).getResults();
  results.push_back(operands[0]);
  for (Value result : results)
    buffers.read(result);
  buffers.free(results);
  return true;
}

/// A callee without results that takes `operands`, and whose body `write`
/// gives.
static void callProcedure(LoopWriter &w, ValueRange operands,
                          function_ref<void(OpBuilder &, ValueRange)> write) {
  func::FuncOp callee = newCallee(w, operands);
  OpBuilder body(callee.front().getTerminator());
  write(body, callee.getArguments());
  w.create<func::CallOp>(callee, operands);
}

/// A buffer that only a callee reads, which copies it into another.
static bool lent(LoopWriter &w) {
  Buffers buffers(w);
  SmallVector<Value> both = {buffers.fresh(), buffers.fresh()};
  callProcedure(w, both, [&](OpBuilder &body, ValueRange given) {
    CopyOp::create(body, w.loc, given[0], given[1]);
  });
  buffers.use(both[1]);
  buffers.free(both);
  return true;
}

static bool resized(LoopWriter &w) {
  if (w.policy.aimsAt(feature::neverFreed))
    return false;
  Buffers buffers(w);
  int64_t length = buffers.length + w.random.between(0, 3);
  bool isDynamic = w.random.chance(0.4);
  IntegerAttr alignment = drawAlignment(w);
  Value grown = w.create<ReallocOp>(
      MemRefType::get(isDynamic ? ShapedType::kDynamic : length, w.element),
      buffers.fresh(), isDynamic ? w.index(length) : Value(), alignment);
  Value aligned = assumeAligned(w, grown, alignment);
  w.create<StoreOp>(w.scalars.operand(w.element), aligned, w.index(length - 1));
  buffers.use(grown);
  buffers.free(grown);
  return true;
}

/// Neither a clone nor its source may change afterwards.
static bool cloned(LoopWriter &w) {
  if (w.policy.aimsAt(feature::neverFreed))
    return false;
  Buffers buffers(w);
  SmallVector<Value> both = {buffers.fresh()};
  both.push_back(w.create<bufferization::CloneOp>(both[0]));
  w.random.shuffle(both);
  for (Value buffer : both) {
    buffers.read(buffer);
    if (buffers.frees && w.random.chance(0.25))
      callProcedure(w, buffer, [&](OpBuilder &body, ValueRange given) {
        DeallocOp::create(body, w.loc, given[0]);
      });
    else
      buffers.free(buffer);
  }
  return true;
}

/// A buffer on the stack that lives for one scope. That stays one block, as its
/// lowering needs. `sizes` are dynamic, and positive.
static Value writeScope(LoopWriter &w, ValueRange sizes = {}) {
  auto scope = w.create<AllocaScopeOp>(w.element);
  Block &body = scope.getBodyRegion().emplaceBlock();
  {
    LoopWriter::Scope inside(w, &body);
    Value value = w.scalars.operand(w.element);
    if (w.random.chance(0.7)) {
      Value cell = w.create<AllocaOp>(
          MemRefType::get(Shape(sizes.size(), ShapedType::kDynamic), w.element),
          sizes);
      SmallVector<Value> first =
          llvm::map_to_vector(sizes, [&](Value) { return w.index(0); });
      w.create<StoreOp>(value, cell, first);
      value = w.create<LoadOp>(cell, first);
    }
    w.create<AllocaScopeReturnOp>(
        w.scalars.mix(value, w.scalars.operand(w.element)));
  }
  return scope.getResult(0);
}

/// A branch has no stack of its own, so passes move allocations out of one.
static bool scoped(LoopWriter &w) {
  w.scalars.offer(w.random.chance(0.5) ? writeScope(w)
                                       : writeBranch(w, w.element, [&](bool) {
                                           return writeScope(w);
                                         }));
  return true;
}

/// The size of the buffer is valid only in the branch that allocates it.
static bool guarded(LoopWriter &w) {
  Value size = w.scalars.create("arith.subi",
                                {w.symbol(), w.index(w.random.between(0, 5))});
  size = w.scalars.create("arith.minsi", {size, w.index(8)});
  Value isPositive =
      w.create<arith::CmpIOp>(arith::CmpIPredicate::sgt, size, w.index(0));
  auto arm = [&](bool isFirst) {
    return isFirst ? writeScope(w, size) : w.scalars.operand(w.element);
  };
  w.scalars.offer(writeBranch(w, w.element, arm, isPositive));
  return true;
}

void addLifetimes(Registry &registry) {
  registry.add<Recipe>({
      {"buffer.chosen", 0.08, chosen, types::Any, Recipe::Nests},
      {feature::bufferInBranch, 0.08, inBranch, types::Any, Recipe::Nests},
      {feature::bufferInLoop, 0.08, inLoop, types::Any, Recipe::Nests},
      {"buffer.refilled", 0.03, refilled, types::Any, Recipe::Nests},
      {"buffer.growing", 0.03, growing, types::Any, Recipe::Nests},
      {"buffer.carried", 0.08, carried, types::Any, Recipe::Nests},
      {feature::bufferReturned, 0.08, returned, types::Any, Recipe::Nests},
      {"buffer.lent", 0.05, lent, types::Any, Recipe::Nests},
      {feature::bufferResized, 0.05, resized},
      {feature::bufferCloned, 0.05, cloned},
      {"buffer.scoped", 0.05, scoped, types::Any, Recipe::Nests},
      {"buffer.guarded", 0.03, guarded, types::Any, Recipe::Nests},
  });
  registry.add(WrittenOps::by<LoopWriter>(
      {"bufferization.clone", "memref.alloca_scope",
       "memref.alloca_scope.return", "memref.realloc"}));
}

} // namespace passfuzz::dialects::memref
