//===- Contraction.cpp - Contractions, outer products and fma -------------===//

#include "dialects/common/Elementwise.h"
#include "dialects/common/FloatRules.h"
#include "dialects/vector/Lanes.h"

namespace passfuzz::dialects::vector {

using namespace common;

static Scalar product(const Scalar &a, const Scalar &b, ScalarType type) {
  return combine(type.isFloat() ? Combiner::mulf : Combiner::muli, type, a, b);
}

/// A term of a sum of floats, which a fused multiply-add does not round.
static Scalar perhapsFusedProduct(const Scalar &a, const Scalar &b,
                                  ScalarType type) {
  Scalar rounded = product(a, b, type);
  if (rounded.isPoison())
    return rounded;
  if (a.isExact() && b.isExact()) {
    double x = a.asFloat(), y = b.asFloat(), z = rounded.asFloat();
    if (!std::isfinite(x) || !std::isfinite(y) || x == 0 || y == 0 ||
        (std::abs(z) >= type.leastNormal() && std::fma(x, y, -z) == 0))
      return rounded;
  }
  if (!isFinite(rounded))
    return rounded.opened();
  return floats::widen(rounded,
                       [&](double end) { return floats::ulp(end, type); });
}

/// The subscripts that a projected permutation takes from `point`.
static Dims project(AffineMap map, Index point) {
  Dims index;
  for (unsigned d = 0; d < map.getNumResults(); ++d)
    index.push_back(point[map.getDimPosition(d)]);
  return index;
}

/// The kind combines all the products and the accumulator. The mask has a bit
/// for each point of the iteration space.
static LogicalResult contract(Interpreter &in, ContractionOp op) {
  const Tensor &lhs = in.tensor(op.getLhs()), &rhs = in.tensor(op.getRhs());
  ScalarType type = typeOf(op.getResult());
  // Integers are kept sign-extended and floats as doubles, which promotes them.
  if (lhs.type != type &&
      (lhs.type.isFloat() != type.isFloat() || lhs.type.width >= type.width))
    return in.unsupported(op, "its operands do not promote to its result");
  SmallVector<AffineMap, 4> maps = op.getIndexingMapsArray();
  Dims space(op.getIteratorTypes().size(), 1);
  for (auto [map, operand] : {std::pair(maps[0], &lhs), {maps[1], &rhs}})
    for (auto [d, size] : llvm::enumerate(operand->shape))
      space[map.getDimPosition(d)] = size;
  Dims shape = resultShape(in, op);
  FailureOr<Combiner> combiner = combinerOf(in, op, op.getKind(), type);
  if (failed(combiner) ||
      failed(checkSameShape(in, op, project(maps[0], space), lhs.shape)) ||
      failed(checkSameShape(in, op, project(maps[2], space), shape)) ||
      failed(in.charge(op, std::min<int64_t>(elementCount(space), INT32_MAX))))
    return failure();

  std::vector<MaskedReduction> sums;
  for (const Scalar &start : elementsOf(in.get(op.getAcc())))
    sums.emplace_back(*combiner, type).add(start);
  auto multiply = *combiner == Combiner::addf ? perhapsFusedProduct : product;
  (void)forEachIndex(space, [&](Index point) {
    int64_t position = 0;
    for (auto [d, size] : llvm::enumerate(shape))
      position = position * size + point[maps[2].getDimPosition(d)];
    sums[position].add(multiply(lhs.at(project(maps[0], point)),
                                rhs.at(project(maps[1], point)), type),
                       maskBit(in, op, point));
    return success();
  });
  auto next = sums.begin();
  return setLanes(in, op, [&](Index) { return (next++)->result(); });
}

/// A lane that is masked off keeps the accumulator.
static LogicalResult outerProduct(Interpreter &in, OuterProductOp op) {
  const Tensor &lhs = in.tensor(op.getLhs());
  ArrayRef<Scalar> rhs = elementsOf(in.get(op.getRhs()));
  ScalarType type = lhs.type;
  FailureOr<Combiner> combiner = combinerOf(in, op, op.getKind(), type);
  if (failed(combiner))
    return failure();
  return setLanes(in, op, [&](Index lane) {
    Scalar a = lhs.elements[lane[0]], b = rhs[lane.size() > 1 ? lane[1] : 0];
    Scalar result = product(a, b, type), kept = anyValue(type);
    if (op.getAcc()) {
      kept = in.tensor(op.getAcc()).at(lane);
      result = combine(*combiner, type, kept, result);
      if (*combiner == Combiner::addf && !result.isPoison())
        result = multiplyAdd({a, b, kept}, type, /*mayUnfuse=*/true);
    }
    return selectLane(maskBit(in, op, lane), result, kept);
  });
}

/// It lowers to llvm.fmuladd, which need not fuse.
static Scalar fusedOrNot(const Element &e) {
  return multiplyAdd(e.all(), e.type, /*mayUnfuse=*/true);
}

void addContractionOps(Registry &registry) {
  registry.define<ContractionOp>(contract);
  registry.define<OuterProductOp>(outerProduct);
  addFloatRules(registry, {{FMAOp::getOperationName(), fusedOrNot}});
}

} // namespace passfuzz::dialects::vector
