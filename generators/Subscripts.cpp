//===- Subscripts.cpp - Accesses and the ranges of their subscripts -------===//

#include "generators/Subscripts.h"

#include "generators/Editing.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace passfuzz::edit {

std::optional<Access> Access::of(Operation *op) {
  bool isAffine =
      isa<affine::AffineLoadOp, affine::AffineStoreOp,
          affine::AffineVectorLoadOp, affine::AffineVectorStoreOp>(op);
  if (!isAffine &&
      !isa<memref::LoadOp, memref::StoreOp, memref::AtomicRMWOp,
           tensor::ExtractOp, tensor::InsertOp, vector::LoadOp, vector::StoreOp,
           vector::MaskedLoadOp, vector::MaskedStoreOp, vector::TransferReadOp,
           vector::TransferWriteOp>(op))
    return std::nullopt;
  OpOperand *base = llvm::find_if(op->getOpOperands(), [](OpOperand &use) {
    return isa<MemRefType, RankedTensorType>(use.get().getType());
  });
  if (base == op->getOpOperands().end())
    return std::nullopt;
  AffineMap map;
  if (isAffine)
    map = op->getAttrOfType<AffineMapAttr>("map").getValue();
  size_t count = map ? map.getNumInputs()
                     : cast<ShapedType>(base->get().getType()).getRank();
  return Access{op, base, {base + 1, count}, map};
}

void Access::setMap(AffineMap newMap) {
  map = newMap;
  op->setAttr("map", AffineMapAttr::get(map));
}

/// Refuses large ends, so that arithmetic on intervals cannot overflow.
static std::optional<Interval> hull(std::initializer_list<int64_t> ends) {
  constexpr int64_t largest = 1 << 24;
  auto [low, high] = std::minmax(ends);
  if (low < -largest || high > largest)
    return std::nullopt;
  return Interval{low, high};
}

static std::optional<Interval> combine(AffineExprKind kind,
                                       std::optional<Interval> a,
                                       std::optional<Interval> b) {
  if (kind == AffineExprKind::Mod && b && b->low > 0)
    return Interval{0, b->high - 1};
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

static std::optional<Interval> intervalOf(AffineExpr expr, unsigned dims,
                                          ValueRange operands) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return hull({constant.getValue()});
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return intervalOf(operands[dim.getPosition()]);
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return intervalOf(operands[dims + symbol.getPosition()]);
  auto binary = cast<AffineBinaryOpExpr>(expr);
  return combine(expr.getKind(), intervalOf(binary.getLHS(), dims, operands),
                 intervalOf(binary.getRHS(), dims, operands));
}

/// The interval of the greatest result of `map`, or of the least.
static std::optional<Interval> extremeOf(AffineMap map, ValueRange operands,
                                         bool greatest) {
  auto choose = [&](int64_t a, int64_t b) {
    return greatest ? std::max(a, b) : std::min(a, b);
  };
  std::optional<Interval> extreme;
  for (AffineExpr result : map.getResults()) {
    std::optional<Interval> next =
        intervalOf(result, map.getNumDims(), operands);
    if (!next)
      return std::nullopt;
    extreme = extreme ? Interval{choose(extreme->low, next->low),
                                 choose(extreme->high, next->high)}
                      : next;
  }
  return extreme;
}

static std::optional<Interval> intervalOfArgument(BlockArgument argument) {
  Operation *owner = argument.getOwner()->getParentOp();
  unsigned d = argument.getArgNumber();
  std::optional<Interval> lower, upper;
  if (auto loop = dyn_cast<affine::AffineForOp>(owner); loop && d == 0) {
    lower =
        extremeOf(loop.getLowerBoundMap(), loop.getLowerBoundOperands(), true);
    upper =
        extremeOf(loop.getUpperBoundMap(), loop.getUpperBoundOperands(), false);
  } else if (auto loop = dyn_cast<affine::AffineParallelOp>(owner)) {
    lower = extremeOf(loop.getLowerBoundMap(d), loop.getLowerBoundsOperands(),
                      true);
    upper = extremeOf(loop.getUpperBoundMap(d), loop.getUpperBoundsOperands(),
                      false);
  } else if (auto loop = dyn_cast<scf::ForOp>(owner); loop && d == 0) {
    lower = intervalOf(loop.getLowerBound());
    upper = intervalOf(loop.getUpperBound());
  } else if (auto loop = dyn_cast<scf::ParallelOp>(owner)) {
    lower = intervalOf(loop.getLowerBound()[d]);
    upper = intervalOf(loop.getUpperBound()[d]);
  } else if (auto function = dyn_cast<func::FuncOp>(owner)) {
    if (function.isPublic() && argument.getOwner()->isEntryBlock())
      return Interval{1, 7}; // Flavor::Tame.
  }
  if (!lower || !upper)
    return std::nullopt;
  return Interval{lower->low, std::max(lower->low, upper->high - 1)};
}

std::optional<Interval> intervalOf(Value index) {
  if (auto argument = dyn_cast<BlockArgument>(index))
    return intervalOfArgument(argument);
  if (std::optional<int64_t> constant = integerOf(index))
    return hull({*constant});
  Operation *op = index.getDefiningOp();
  if (isa<affine::AffineApplyOp, affine::AffineMinOp, affine::AffineMaxOp>(op))
    return extremeOf(op->getAttrOfType<AffineMapAttr>("map").getValue(),
                     op->getOperands(), isa<affine::AffineMaxOp>(op));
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

static bool fits(std::optional<Interval> interval, int64_t room) {
  return interval && interval->low >= 0 && interval->high < room;
}

static LogicalResult fitMap(Access access) {
  SmallVector<Value> operands = llvm::map_to_vector(
      access.indices, [](OpOperand &use) { return use.get(); });
  AffineMap map = access.map;
  SmallVector<AffineExpr> results(map.getResults());
  for (auto [result, room] : llvm::zip(results, roomFor(access))) {
    std::optional<Interval> interval =
        intervalOf(result, map.getNumDims(), operands);
    if (fits(interval, room))
      continue;
    if (!interval || interval->high - interval->low >= room)
      result = result % room;
    else if (interval->low < 0)
      result = result - interval->low;
    else
      result = result - (interval->high - room + 1);
  }
  access.setMap(AffineMap::get(map.getNumDims(), map.getNumSymbols(), results,
                               map.getContext()));
  return success(access.map != map);
}

LogicalResult fitSubscripts(Access access, Random &random) {
  if (access.map)
    return fitMap(access);
  bool changed = false;
  OpBuilder builder(access.op);
  for (auto [index, room] : llvm::zip(access.indices, roomFor(access))) {
    if (fits(intervalOf(index.get()), room))
      continue;
    SmallVector<Value> variables;
    for (Value value : valuesBefore(access.op))
      if (value.getType().isIndex() && !integerOf(value) &&
          fits(intervalOf(value), room))
        variables.push_back(value);
    index.set(variables.empty() ? makeInteger(builder, builder.getIndexType(),
                                              random.below(room))
                                : random.pick(variables));
    changed = true;
  }
  return success(changed);
}

} // namespace passfuzz::edit
