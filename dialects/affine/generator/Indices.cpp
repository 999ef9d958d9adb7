//===- Indices.cpp - Index values, their ranges and maps ------------------===//

#include "dialects/affine/generator/Indices.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace passfuzz::dialects::loops {

/// Small enough that no expression over such values overflows.
constexpr int64_t largestIndex = 1000;

static std::optional<unsigned> positionOf(AffineExpr expr) {
  if (auto dimension = dyn_cast<AffineDimExpr>(expr))
    return dimension.getPosition();
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return symbol.getPosition();
  return std::nullopt;
}

AffineExpr Indices::term(Value value, bool asDimension) {
  size_t position = llvm::find(terms, value) - terms.begin();
  if (position == terms.size())
    terms.push_back(value);
  return !asDimension && affine::isValidSymbol(value)
             ? getAffineSymbolExpr(position, &context)
             : getAffineDimExpr(position, &context);
}

AffineExpr Indices::number(int64_t value) const {
  return getAffineConstantExpr(value, &context);
}

Value Indices::valueOf(AffineExpr expr) const {
  std::optional<unsigned> position = positionOf(expr);
  return position ? terms[*position] : Value();
}

BoundMap Indices::bind(ArrayRef<AffineExpr> exprs) const {
  AffineMap whole = AffineMap::get(terms.size(), terms.size(), exprs, &context);
  SmallVector<AffineExpr> dimensions(terms.size(), number(0));
  SmallVector<AffineExpr> symbols = dimensions;
  SmallVector<Value> operands;
  for (auto [position, value] : llvm::enumerate(terms)) {
    if (!whole.isFunctionOfDim(position))
      continue;
    dimensions[position] = getAffineDimExpr(operands.size(), &context);
    operands.push_back(value);
  }
  size_t dimensionCount = operands.size();
  for (auto [position, value] : llvm::enumerate(terms)) {
    if (!whole.isFunctionOfSymbol(position))
      continue;
    symbols[position] =
        getAffineSymbolExpr(operands.size() - dimensionCount, &context);
    operands.push_back(value);
  }
  return {whole.replaceDimsAndSymbols(dimensions, symbols, dimensionCount,
                                      operands.size() - dimensionCount),
          operands};
}

bool Indices::suitAffineOps(ArrayRef<AffineExpr> exprs) const {
  return llvm::all_of(bind(exprs).operands,
                      [](Value value) { return affine::isValidDim(value); });
}

static Interval evaluate(AffineExpr expr,
                         function_ref<Interval(AffineExpr)> rangeOfTerm) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return {constant.getValue(), constant.getValue()};
  auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
  if (!binary)
    return rangeOfTerm(expr);

  Interval left = evaluate(binary.getLHS(), rangeOfTerm);
  Interval right = evaluate(binary.getRHS(), rangeOfTerm);
  // Saturating keeps a user's huge constants from overflowing here.
  auto corners = [&](auto apply) {
    auto at = [&](int64_t a, int64_t b) {
      constexpr int64_t limit = int64_t(1) << 31;
      return apply(std::clamp(a, -limit, limit), std::clamp(b, -limit, limit));
    };
    auto [low, high] =
        std::minmax({at(left.low, right.low), at(left.low, right.high),
                     at(left.high, right.low), at(left.high, right.high)});
    return Interval{low, high};
  };
  if (expr.getKind() == AffineExprKind::Add)
    return corners(std::plus<int64_t>());
  if (expr.getKind() == AffineExprKind::Mul)
    return corners(std::multiplies<int64_t>());

  right = {std::max<int64_t>(right.low, 1), std::max<int64_t>(right.high, 1)};
  if (expr.getKind() == AffineExprKind::FloorDiv)
    return corners(llvm::divideFloorSigned<int64_t, int64_t>);
  if (expr.getKind() == AffineExprKind::CeilDiv)
    return corners(llvm::divideCeilSigned<int64_t, int64_t>);
  return {0,
          left.low >= 0 ? std::min(left.high, right.high - 1) : right.high - 1};
}

Interval Indices::rangeOf(AffineExpr expr) const {
  return evaluate(expr,
                  [&](AffineExpr term) { return *rangeOf(valueOf(term)); });
}

std::optional<Interval> Indices::rangeOf(AffineMap map, ValueRange operands,
                                         bool least) const {
  SmallVector<Interval> ranges;
  for (Value operand : operands) {
    std::optional<Interval> range = rangeOf(operand);
    if (!range)
      return std::nullopt;
    ranges.push_back(*range);
  }
  auto extreme = [&](int64_t a, int64_t b) {
    return least ? std::min(a, b) : std::max(a, b);
  };
  std::optional<Interval> result;
  for (AffineExpr expr : map.getResults()) {
    Interval range = evaluate(expr, [&](AffineExpr term) {
      return ranges[*positionOf(term) +
                    (isa<AffineDimExpr>(term) ? 0 : map.getNumDims())];
    });
    result = result ? Interval{extreme(result->low, range.low),
                               extreme(result->high, range.high)}
                    : range;
  }
  return result;
}

std::optional<Interval> Indices::deduce(Value value) const {
  if (std::optional<int64_t> constant = getConstantIntValue(value))
    return Interval{*constant, *constant};
  if (auto apply = value.getDefiningOp<affine::AffineApplyOp>())
    return rangeOf(apply.getMap(), apply.getMapOperands(), true);
  if (auto min = value.getDefiningOp<affine::AffineMinOp>())
    return rangeOf(min.getMap(), min.getMapOperands(), true);
  if (auto max = value.getDefiningOp<affine::AffineMaxOp>())
    return rangeOf(max.getMap(), max.getMapOperands(), false);

  std::optional<Interval> lower, upper;
  if (affine::AffineForOp loop = affine::getForInductionVarOwner(value)) {
    lower =
        rangeOf(loop.getLowerBoundMap(), loop.getLowerBoundOperands(), false);
    upper =
        rangeOf(loop.getUpperBoundMap(), loop.getUpperBoundOperands(), true);
  } else if (auto argument = dyn_cast<BlockArgument>(value)) {
    Operation *parent = argument.getOwner()->getParentOp();
    auto function = dyn_cast<func::FuncOp>(parent);
    if (function && function.isPublic() && argument.getOwner()->isEntryBlock())
      return argumentRange;
    auto loop = dyn_cast<scf::ForOp>(parent);
    if (loop && loop.getInductionVar() == value) {
      lower = rangeOf(loop.getLowerBound());
      upper = rangeOf(loop.getUpperBound());
    }
  }
  if (!lower || !upper)
    return std::nullopt;
  return Interval{lower->low, std::max(lower->low, upper->high - 1)};
}

std::optional<Interval> Indices::rangeOf(Value value) const {
  if (!value.getType().isIndex())
    return std::nullopt;
  if (auto found = assumed.find(value); found != assumed.end())
    return found->second;
  std::optional<Interval> range = deduce(value);
  if (range && (range->low < -largestIndex || range->high > largestIndex))
    return std::nullopt;
  return range;
}

} // namespace passfuzz::dialects::loops
