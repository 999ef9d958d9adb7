//===- Accesses.cpp - Choosing, loading and storing elements --------------===//

#include "dialects/affine/generator/Statements.h"
#include "passfuzz/semantics/Layout.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace passfuzz::dialects::loops {

/// The counter that goes with the dimension `fromLast` places before the last.
static AffineExpr counterFor(LoopWriter &w, size_t fromLast) {
  ArrayRef<Value> counters = w.here.counters;
  if (fromLast >= counters.size())
    return {};
  return w.indices.term(counters[counters.size() - 1 - fromLast]);
}

//===----------------------------------------------------------------------===//
// Arrays
//===----------------------------------------------------------------------===//

Shape drawShape(LoopWriter &w, size_t rank) {
  Shape shape;
  for (size_t fromLast = rank; fromLast-- > 0;) {
    int64_t extent = rank == 1   ? w.random.between(8, 12)
                     : rank == 2 ? w.random.between(4, 7)
                                 : w.random.between(3, 4);
    if (AffineExpr counter = counterFor(w, fromLast))
      extent = std::clamp<int64_t>(w.indices.rangeOf(counter).size() + 2,
                                   extent, rank == 1 ? 410 : 18);
    shape.push_back(extent);
  }
  // Only arguments of one type are tried as one buffer.
  for (const Array &other : w.arguments)
    if (llvm::equal(other.shape, shape, std::greater_equal()) &&
        w.random.chance(0.5))
      return other.shape;
  return shape;
}

Array newArray(LoopWriter &w, ArrayRef<int64_t> shape) {
  if (!w.ownsSignature)
    return newGlobal(w, shape, /*isConstant=*/true);
  auto type = MemRefType::get(shape, w.element);
  if (w.policy.wants("array.strided", 0.06))
    type = withDynamicLayout(type, /*keepsRows=*/w.random.chance(0.5));
  Value memref = w.addArgument(type);
  return w.arguments.emplace_back(Array{memref, Shape(shape), memref});
}

bool mayUse(const LoopWriter &w, const Array &array, Use use) {
  if (llvm::is_contained(w.here.contested, array.root))
    return false;
  return use == Use::Read || (!array.isConstant && array.level == w.here.level);
}

std::optional<Array> pickArray(LoopWriter &w, Use use, size_t leastRank) {
  size_t loops = w.here.counters.size();
  size_t rank =
      loops < 2
          ? w.random.pick({1, 1, 1, 2})
          : w.random.pick<size_t>({2, 2, 2, 1, std::min<size_t>(loops, 3)});
  rank = std::max(rank, leastRank);

  // Few arrays make many dependences.
  SmallVector<Array> arrays;
  SmallVector<double> weights;
  for (const Array &array : llvm::concat<Array>(w.arguments, w.here.arrays)) {
    if (!mayUse(w, array, use) || array.shape.size() < leastRank)
      continue;
    bool isLocal = !isa<BlockArgument>(array.memref);
    weights.push_back((array.shape.size() == rank ? 2 : 1) * (isLocal ? 2 : 1));
    arrays.push_back(array);
  }
  if (use == Use::Read || (w.ownsSignature && w.here.level == 0))
    weights.push_back(1.5 / (1 + arrays.size() * arrays.size()));
  if (weights.empty())
    return std::nullopt;

  size_t chosen = w.random.weighted(weights);
  if (chosen < arrays.size())
    return arrays[chosen];
  Shape shape = drawShape(w, rank);
  if (use == Use::Read && w.policy.wants("access.table", 0.1))
    return newGlobal(w, shape, /*isConstant=*/true);
  return newArray(w, shape);
}

//===----------------------------------------------------------------------===//
// Subscripts
//===----------------------------------------------------------------------===//

AffineExpr fit(LoopWriter &w, AffineExpr expr, int64_t extent) {
  Interval range = w.indices.rangeOf(expr);
  if (range.size() > extent)
    return {};
  return expr + std::clamp<int64_t>(0, -range.low, extent - 1 - range.high);
}

namespace {
struct SubscriptForm {
  StringRef name;
  double weight;
  /// `counter` is the one that goes with the dimension.
  AffineExpr (*build)(LoopWriter &w, AffineExpr counter);
};
} // namespace

static AffineExpr anyCounter(LoopWriter &w, AffineExpr otherwise) {
  return w.here.counters.empty()
             ? otherwise
             : w.indices.term(w.random.pick(w.here.counters));
}

constexpr SubscriptForm subscriptForms[] = {
    {"plain", 12, [](LoopWriter &, AffineExpr counter) { return counter; }},
    {"subscript.shifted", 4,
     [](LoopWriter &w, AffineExpr counter) {
       return counter + w.random.between(1, 2);
     }},
    {feature::subscriptConstant, 1.5,
     [](LoopWriter &w, AffineExpr) {
       return w.indices.number(w.random.between(0, 2));
     }},
    {"subscript.other-counter", 1.5, anyCounter},
    {"subscript.scaled", 1,
     [](LoopWriter &w, AffineExpr counter) {
       return counter * w.random.between(2, 3);
     }},
    {"subscript.reversed", 1,
     [](LoopWriter &, AffineExpr counter) { return -counter; }},
    {"subscript.skewed", 1,
     [](LoopWriter &w, AffineExpr counter) {
       AffineExpr other = anyCounter(w, counter);
       return counter + other * w.random.pick({1, 1, -1, 2});
     }},
    {feature::subscriptDivided, 0.7,
     [](LoopWriter &w, AffineExpr counter) {
       int64_t divisor = w.random.between(2, 3);
       return w.random.chance(0.5) ? counter.floorDiv(divisor)
                                   : counter % divisor;
     }},
    {"subscript.symbolic", 0.4,
     [](LoopWriter &w, AffineExpr counter) {
       AffineExpr symbol = w.indices.term(w.symbol());
       return counter + symbol % w.random.between(2, 4);
     }},
    {"subscript.semi-affine", 0.3,
     [](LoopWriter &w, AffineExpr counter) {
       AffineExpr divisor = drawSymbolicDivisor(w);
       return w.random.chance(0.5) ? counter.floorDiv(divisor)
                                   : counter % divisor;
     }},
    {"subscript.computed", 1,
     [](LoopWriter &w, AffineExpr counter) {
       return w.here.indices.empty() ? counter
                                     : w.indices.term(w.here.indices.back());
     }},
    {feature::subscriptArbitrary, 0.4,
     [](LoopWriter &w, AffineExpr) { return drawExpression(w, 2, false); }},
};

AffineExpr drawSubscript(LoopWriter &w, int64_t extent, size_t fromLast) {
  AffineExpr counter = counterFor(w, fromLast);
  if (!counter)
    counter = w.indices.number(w.random.below(std::min<int64_t>(extent, 4)));
  AffineExpr expr;
  for (int attempt = 0; attempt < 3; ++attempt) {
    expr = chooseForm(w, subscriptForms).build(w, counter);
    if (AffineExpr fitted = fit(w, expr, extent))
      return fitted;
  }
  return expr % extent;
}

Access drawAccess(LoopWriter &w, const Array &array, ArrayRef<int64_t> span) {
  Access access{array};
  for (auto [dimension, extent] : llvm::enumerate(array.shape)) {
    size_t fromLast = array.shape.size() - 1 - dimension;
    int64_t size =
        fromLast < span.size() ? span[span.size() - 1 - fromLast] : 1;
    access.subscripts.push_back(drawSubscript(w, extent - size + 1, fromLast));
  }
  return access;
}

Access alongCounters(LoopWriter &w, const Array &array, int64_t jitter) {
  Access access{array};
  for (auto [dimension, extent] : llvm::enumerate(array.shape)) {
    size_t fromLast = array.shape.size() - 1 - dimension;
    AffineExpr expr = counterFor(w, fromLast);
    if (expr)
      expr = fit(w, expr + w.random.between(0, jitter), extent);
    access.subscripts.push_back(expr ? expr
                                     : drawSubscript(w, extent, fromLast));
  }
  return access;
}

static Access drawOwnedAccess(LoopWriter &w) {
  Access access = *w.here.owned;
  for (auto [subscript, extent] :
       llvm::zip(access.subscripts, access.array.shape))
    if (!subscript)
      subscript = drawSubscript(w, extent);
  return access;
}

Access drawAccess(LoopWriter &w, Use use) {
  if (w.here.owned && w.random.chance(use == Use::Write ? 0.8 : 0.25))
    return drawOwnedAccess(w);
  if (!w.here.accesses.empty() && w.policy.wants(feature::accessAgain, 0.2))
    if (Access access = w.random.pick(w.here.accesses);
        mayUse(w, access.array, use))
      return access;
  std::optional<Array> array = pickArray(w, use);
  return array ? drawAccess(w, maybeView(w, *array)) : drawOwnedAccess(w);
}

//===----------------------------------------------------------------------===//
// Loads and stores
//===----------------------------------------------------------------------===//

SmallVector<Value> subscriptValues(LoopWriter &w, const Access &access) {
  SmallVector<Value> values;
  for (AffineExpr subscript : access.subscripts)
    values.push_back(w.materialize(subscript));
  return values;
}

static bool wantsAffineOp(LoopWriter &w, const Access &access) {
  return w.indices.suitAffineOps(access.subscripts) &&
         !w.policy.wants(feature::accessMemref, 0.08);
}

/// Whether to go through a vector of one element.
static bool wantsVectorOp(LoopWriter &w, const Access &access) {
  return !access.subscripts.empty() &&
         access.array.type().isLastDimUnitStride() &&
         w.policy.wants(feature::accessVector, 0.015);
}

Value load(LoopWriter &w, const Access &access) {
  Value memref = access.array.memref, value;
  if (w.policy.wants(feature::accessCall, 0.015)) {
    value = accessInCallee(w, access);
  } else if (wantsVectorOp(w, access)) {
    value = w.create<vector::LoadOp>(
        VectorType::get(1, access.array.type().getElementType()), memref,
        subscriptValues(w, access));
    value = w.create<vector::ExtractOp>(value, 0);
  } else if (wantsAffineOp(w, access)) {
    BoundMap bound = w.indices.bind(access.subscripts);
    value = w.create<affine::AffineLoadOp>(memref, bound.map, bound.operands);
  } else {
    value = w.create<memref::LoadOp>(memref, subscriptValues(w, access));
  }
  w.here.accesses.push_back(access);
  w.scalars.offer(value);
  return value;
}

void store(LoopWriter &w, Value value, const Access &access) {
  Value memref = access.array.memref;
  Type element = access.array.type().getElementType();
  value = w.scalars.convert(value, element);
  if (w.policy.wants(feature::accessCall, 0.015)) {
    accessInCallee(w, access, value);
  } else if (wantsVectorOp(w, access)) {
    value = w.scalars.convert(value, VectorType::get(1, element));
    w.create<vector::StoreOp>(value, memref, subscriptValues(w, access));
  } else if (wantsAffineOp(w, access)) {
    BoundMap bound = w.indices.bind(access.subscripts);
    w.create<affine::AffineStoreOp>(value, memref, bound.map, bound.operands);
  } else {
    w.create<memref::StoreOp>(value, memref, subscriptValues(w, access));
  }
  w.here.accesses.push_back(access);
}

} // namespace passfuzz::dialects::loops
