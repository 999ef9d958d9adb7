//===- Subscripts.cpp - Accesses and the ranges of their subscripts -------===//

#include "generators/Editing.h"

#include "mlir/Interfaces/LoopLikeInterface.h"

namespace passfuzz::edit {

std::optional<Access> Access::of(Operation *op) {
  OpOperand *base = llvm::find_if(op->getOpOperands(), [](OpOperand &use) {
    return isa<MemRefType, RankedTensorType>(use.get().getType());
  });
  if (base == op->getOpOperands().end() || !has(op, OpModel::Subscripted))
    return std::nullopt;
  auto attribute = op->getAttrOfType<AffineMapAttr>("map");
  AffineMap map = attribute ? attribute.getValue() : AffineMap();
  size_t count = map ? map.getNumInputs() : sizesOf(base->get()).size();
  return Access{op, base, {base + 1, count}, map};
}

/// Refuses large ends, so that arithmetic on ranges cannot overflow.
static std::optional<IndexRange> hull(std::initializer_list<int64_t> ends) {
  constexpr int64_t largest = 1 << 24;
  auto [low, high] = std::minmax(ends);
  if (low < -largest || high > largest)
    return std::nullopt;
  return IndexRange{low, high};
}

static std::optional<IndexRange> combine(AffineExprKind kind,
                                         std::optional<IndexRange> a,
                                         std::optional<IndexRange> b) {
  if (kind == AffineExprKind::Mod && b && b->low > 0)
    return IndexRange{0, b->high - 1};
  if (!a || !b)
    return std::nullopt;
  auto corners = [&](int64_t (*apply)(int64_t, int64_t)) {
    return hull({apply(a->low, b->low), apply(a->low, b->high),
                 apply(a->high, b->low), apply(a->high, b->high)});
  };
  if (kind == AffineExprKind::Add)
    return corners([](int64_t x, int64_t y) { return x + y; });
  if (kind == AffineExprKind::Mul)
    return corners([](int64_t x, int64_t y) { return x * y; });
  if (b->low <= 0)
    return std::nullopt;
  if (kind == AffineExprKind::FloorDiv)
    return corners(llvm::divideFloorSigned<int64_t, int64_t>);
  return corners(llvm::divideCeilSigned<int64_t, int64_t>);
}

static std::optional<IndexRange> rangeOf(AffineExpr expr, unsigned dims,
                                         ValueRange operands) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return hull({constant.getValue()});
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return rangeOf(operands[dim.getPosition()]);
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return rangeOf(operands[dims + symbol.getPosition()]);
  auto binary = cast<AffineBinaryOpExpr>(expr);
  return combine(expr.getKind(), rangeOf(binary.getLHS(), dims, operands),
                 rangeOf(binary.getRHS(), dims, operands));
}

std::optional<IndexRange> extremeOf(AffineMap map, ValueRange operands,
                                    bool greatest) {
  auto choose = [&](int64_t a, int64_t b) {
    return greatest ? std::max(a, b) : std::min(a, b);
  };
  std::optional<IndexRange> extreme;
  for (AffineExpr result : map.getResults()) {
    std::optional<IndexRange> next =
        rangeOf(result, map.getNumDims(), operands);
    if (!next)
      return std::nullopt;
    extreme = extreme ? IndexRange{choose(extreme->low, next->low),
                                   choose(extreme->high, next->high)}
                      : next;
  }
  return extreme;
}

std::optional<IndexRange> counterBetween(std::optional<IndexRange> lower,
                                         std::optional<IndexRange> upper) {
  if (!lower || !upper)
    return std::nullopt;
  return IndexRange{lower->low, std::max(lower->low, upper->high - 1)};
}

static std::optional<IndexRange> rangeOfBound(OpFoldResult bound) {
  if (auto value = dyn_cast<Value>(bound))
    return rangeOf(value);
  return hull({cast<IntegerAttr>(cast<Attribute>(bound)).getInt()});
}

static std::optional<IndexRange> rangeOfCounter(LoopLikeOpInterface loop,
                                                Value counter) {
  auto counters = loop.getLoopInductionVars();
  auto lowers = loop.getLoopLowerBounds(), uppers = loop.getLoopUpperBounds();
  if (counters && lowers && uppers)
    for (auto [one, lower, upper] : llvm::zip(*counters, *lowers, *uppers))
      if (one == counter)
        return counterBetween(rangeOfBound(lower), rangeOfBound(upper));
  return std::nullopt;
}

std::optional<IndexRange> rangeOf(Value index) {
  if (std::optional<int64_t> constant = integerOf(index))
    return hull({*constant});
  auto argument = dyn_cast<BlockArgument>(index);
  Operation *op =
      argument ? argument.getOwner()->getParentOp() : index.getDefiningOp();
  if (auto *hook = hookOf(op, &OpModel::rangeOf))
    return (*hook)(op, index);
  if (auto loop = dyn_cast<LoopLikeOpInterface>(op); loop && argument)
    return rangeOfCounter(loop, index);
  if (auto function = dyn_cast<func::FuncOp>(op);
      function && function.isPublic() && argument.getOwner()->isEntryBlock())
    return IndexRange{1, 7}; // Flavor::Tame.
  return std::nullopt;
}

/// The number of valid subscripts in each dimension: fewer where a vector must
/// fit after them.
static Dims roomFor(const Access &access) {
  Dims room = likelyShape(access.base->get());
  Operation *op = access.op;
  Value moved = op->getNumResults() && isa<VectorType>(op->getResultTypes()[0])
                    ? op->getResult(0)
                    : op->getOperand(0);
  if (auto vector = dyn_cast<VectorType>(moved.getType()))
    for (auto [size, lanes] :
         llvm::zip(llvm::reverse(room), llvm::reverse(vector.getShape())))
      size -= lanes - 1;
  for (int64_t &size : room)
    size = std::max<int64_t>(size, 1);
  return room;
}

static bool fits(std::optional<IndexRange> range, int64_t room) {
  return range && range->low >= 0 && range->high < room;
}

static LogicalResult fitMap(Access access) {
  SmallVector<Value> operands = llvm::map_to_vector(
      access.indices, [](OpOperand &use) { return use.get(); });
  AffineMap map = access.map;
  SmallVector<AffineExpr> results(map.getResults());
  for (auto [result, room] : llvm::zip(results, roomFor(access))) {
    std::optional<IndexRange> range =
        rangeOf(result, map.getNumDims(), operands);
    if (fits(range, room))
      continue;
    if (!range || range->high - range->low >= room)
      result = result % room;
    else if (range->low < 0)
      result = result - range->low;
    else
      result = result - (range->high - room + 1);
  }
  AffineMap fitted = AffineMap::get(map.getNumDims(), map.getNumSymbols(),
                                    results, map.getContext());
  access.op->setAttr("map", AffineMapAttr::get(fitted));
  return success(fitted != map);
}

LogicalResult fitSubscripts(Access access, Random &random) {
  if (access.map)
    return fitMap(access);
  bool changed = false;
  OpBuilder builder(access.op);
  for (auto [index, room] : llvm::zip(access.indices, roomFor(access))) {
    if (fits(rangeOf(index.get()), room))
      continue;
    SmallVector<Value> variables;
    for (Value value : valuesBefore(access.op))
      if (value.getType().isIndex() && !integerOf(value) &&
          fits(rangeOf(value), room))
        variables.push_back(value);
    index.set(variables.empty() ? makeInteger(builder, builder.getIndexType(),
                                              random.below(room))
                                : random.pick(variables));
    changed = true;
  }
  return success(changed);
}

} // namespace passfuzz::edit
