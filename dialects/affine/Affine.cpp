//===- Affine.cpp - The affine dialect ------------------------------------===//

#include "dialects/affine/Families.h"
#include "dialects/common/Access.h"
#include "dialects/common/Loops.h"
#include "dialects/common/Reduction.h"
#include "dialects/vector/Memory.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/IR/IntegerSet.h"

namespace passfuzz::dialects::affine {

using namespace common;

using Point = SmallVector<Scalar, 8>;

static Point pointOf(Interpreter &in, ValueRange operands) {
  Point point;
  for (Value operand : operands)
    point.push_back(in.scalar(operand));
  return point;
}

/// The least (`mins`) or greatest (`maxs`) result of `map`.
static FailureOr<Scalar> extreme(Interpreter &in, Operation *op, Combiner which,
                                 AffineMap map, ValueRange operands) {
  if (map.getNumResults() == 0)
    return in.unsupported(op, "its map has no results");
  Point point = pointOf(in, operands);
  Scalar result = identityOf(which, ScalarType());
  for (AffineExpr expr : map.getResults()) {
    FailureOr<Scalar> value = evaluate(in, op, expr, point, map.getNumDims());
    if (failed(value))
      return failure();
    result = combine(which, ScalarType(), result, *value);
  }
  return result;
}

static FailureOr<LoopRange> rangeOf(Interpreter &in, Operation *op,
                                    AffineMap lowerMap,
                                    ValueRange lowerOperands,
                                    AffineMap upperMap,
                                    ValueRange upperOperands, int64_t step) {
  FailureOr<Scalar> lower, upper;
  if (failed(lower =
                 extreme(in, op, Combiner::maxs, lowerMap, lowerOperands)) ||
      failed(upper =
                 extreme(in, op, Combiner::mins, upperMap, upperOperands)) ||
      failed(in.concrete(op, *lower)) || failed(in.concrete(op, *upper)))
    return failure();
  return LoopRange{lower->asInt(), upper->asInt(), step};
}

static LogicalResult runFor(Interpreter &in, AffineForOp op) {
  FailureOr<LoopRange> range = rangeOf(
      in, op, op.getLowerBoundMap(), op.getLowerBoundOperands(),
      op.getUpperBoundMap(), op.getUpperBoundOperands(), op.getStepAsInt());
  return failed(range) ? failure()
                       : runSerialLoop(in, op, *range, op.getInits());
}

static LogicalResult runParallel(Interpreter &in, AffineParallelOp op) {
  SmallVector<LoopRange> ranges;
  for (auto [d, step] : llvm::enumerate(op.getSteps())) {
    FailureOr<LoopRange> range =
        rangeOf(in, op, op.getLowerBoundMap(d), op.getLowerBoundsOperands(),
                op.getUpperBoundMap(d), op.getUpperBoundsOperands(), step);
    if (failed(range))
      return failure();
    ranges.push_back(*range);
  }
  SmallVector<Reduction, 0> reductions;
  for (auto [kind, result] : llvm::zip(op.getReductions(), op.getResults())) {
    if (!result.getType().isIntOrIndexOrFloat())
      return in.unsupported(op, "it reduces values that are not scalars");
    auto combiner = Combiner(cast<IntegerAttr>(kind).getInt());
    reductions.emplace_back(combiner, typeOf(result),
                            identityOf(combiner, typeOf(result)));
  }

  auto iteration = [&](ArrayRef<Datum> variables) {
    FailureOr<Data> terms = in.run(op.getRegion(), variables);
    if (failed(terms))
      return failure();
    for (auto [reduction, term] : llvm::zip(reductions, *terms))
      reduction.add(term.scalar());
    return success();
  };
  if (failed(runParallelLoop(in, op, ranges, iteration)))
    return failure();
  for (auto [value, reduction] : llvm::zip(op.getResults(), reductions))
    (void)in.set(Value(value), reduction.result());
  return success();
}

static LogicalResult runIf(Interpreter &in, AffineIfOp op) {
  IntegerSet set = op.getIntegerSet();
  FailureOr<Dims> values =
      evaluateExactly(in, op, set.getConstraints(),
                      pointOf(in, op.getOperands()), set.getNumDims());
  if (failed(values))
    return failure();
  bool inside = true;
  for (auto [value, isEquality] : llvm::zip(*values, set.getEqFlags()))
    inside &= isEquality ? value == 0 : value >= 0;
  return runForResults(in, op,
                       inside ? op.getThenRegion() : op.getElseRegion());
}

template <typename OpT>
static LogicalResult load(Interpreter &in, OpT op) {
  FailureOr<Dims> index =
      applyMap(in, op, op.getMap(), pointOf(in, op.getIndices()));
  if (failed(index))
    return failure();
  const MemRef &view = in.memRef(op.getMemref());
  if (isa<VectorType>(op.getType()))
    return setResult(in, op, vector::loadVector(in, op, view, *index));
  return setResult(in, op, in.memory().load(op, view, *index));
}

template <typename OpT>
static LogicalResult store(Interpreter &in, OpT op) {
  FailureOr<Dims> index =
      applyMap(in, op, op.getMap(), pointOf(in, op.getIndices()));
  if (failed(index))
    return failure();
  const MemRef &view = in.memRef(op.getMemref());
  const Datum &value = in.get(op.getValue());
  return value.isScalar()
             ? in.memory().store(op, view, *index, value.scalar())
             : vector::storeVector(in, op, view, *index, value.tensor());
}

static LogicalResult startTransfer(Interpreter &in, AffineDmaStartOp op) {
  FailureOr<Dims> from, to;
  if (failed(from = applyMap(in, op, op.getSrcMap(),
                             pointOf(in, op.getSrcIndices()))) ||
      failed(to = applyMap(in, op, op.getDstMap(),
                           pointOf(in, op.getDstIndices()))))
    return failure();
  return DirectTransfer{op.getSrcMemRef(),
                        op.getDstMemRef(),
                        *from,
                        *to,
                        op.getNumElements(),
                        op.getStride(),
                        op.getNumElementsPerStride()}
      .run(in, op);
}

/// The basis of a delinearize_index or linearize_index.
static Point basisOf(Interpreter &in, ArrayRef<int64_t> statics,
                     ValueRange dynamics) {
  Point basis;
  auto next = dynamics.begin();
  for (int64_t size : statics)
    basis.push_back(ShapedType::isDynamic(size) ? in.scalar(*next++)
                                                : Scalar::integer(size));
  return basis;
}

static bool isBelow(const Scalar &index, const Scalar &bound) {
  return index.isExact() && bound.isExact() && index.asInt() < bound.asInt();
}

// An outer bound and `disjoint` are hints on which a rewrite may rely, but the
// documentation does not call it undefined to break them: the result is open.

static LogicalResult delinearize(Interpreter &in, AffineDelinearizeIndexOp op) {
  Point basis = basisOf(in, op.getStaticBasis(), op.getDynamicBasis());
  Point digits(op.getNumResults());
  Scalar rest = in.scalar(op.getLinearIndex());
  for (size_t d = digits.size() - 1; d > 0; --d) {
    Scalar size = basis.pop_back_val();
    FailureOr<Scalar> digit, quotient;
    if (failed(digit =
                   applyOperator(in, op, AffineExprKind::Mod, rest, size)) ||
        failed(quotient =
                   applyOperator(in, op, AffineExprKind::FloorDiv, rest, size)))
      return failure();
    digits[d] = *digit;
    rest = *quotient;
  }
  digits[0] = rest;
  bool hintHolds =
      basis.empty() || (rest.asInt() >= 0 && isBelow(rest, basis.front()));
  for (auto [result, digit] : llvm::zip(op.getResults(), digits))
    (void)in.set(Value(result), hintHolds ? digit : digit.opened());
  return success();
}

static LogicalResult linearize(Interpreter &in, AffineLinearizeIndexOp op) {
  Point basis = basisOf(in, op.getStaticBasis(), op.getDynamicBasis());
  Point digits = pointOf(in, op.getMultiIndex());
  if (digits.empty())
    return in.set(op.getResult(), Scalar::integer(0));
  bool hintHolds = !op.getDisjoint() || basis.size() < digits.size() ||
                   isBelow(digits.front(), basis.front());
  Scalar sum = digits.front();
  for (auto [digit, size] :
       llvm::zip(llvm::drop_begin(digits),
                 ArrayRef(basis).take_back(digits.size() - 1))) {
    hintHolds &=
        !op.getDisjoint() || (digit.asInt() >= 0 && isBelow(digit, size));
    Scalar scaled = *applyOperator(in, op, AffineExprKind::Mul, sum, size);
    sum = *applyOperator(in, op, AffineExprKind::Add, scaled, digit);
  }
  return in.set(op.getResult(), hintHolds ? sum : sum.opened());
}

void addAffineOps(Registry &registry) {
  registry.defineYields<AffineYieldOp, AffinePrefetchOp, AffineDmaWaitOp>();
  registry.define<AffineApplyOp>([](Interpreter &in, AffineApplyOp op) {
    AffineMap map = op.getMap();
    return setResult(in, op,
                     evaluate(in, op, map.getResult(0),
                              pointOf(in, op.getOperands()), map.getNumDims()));
  });
  registry.define<AffineMinOp>([](Interpreter &in, AffineMinOp op) {
    return setResult(
        in, op, extreme(in, op, Combiner::mins, op.getMap(), op.getOperands()));
  });
  registry.define<AffineMaxOp>([](Interpreter &in, AffineMaxOp op) {
    return setResult(
        in, op, extreme(in, op, Combiner::maxs, op.getMap(), op.getOperands()));
  });
  registry.define<AffineForOp>(runFor);
  registry.define<AffineParallelOp>(runParallel);
  registry.define<AffineIfOp>(runIf);
  registry.define<AffineLoadOp>(load<AffineLoadOp>);
  registry.define<AffineVectorLoadOp>(load<AffineVectorLoadOp>);
  registry.define<AffineStoreOp>(store<AffineStoreOp>);
  registry.define<AffineVectorStoreOp>(store<AffineVectorStoreOp>);
  registry.define<AffineDmaStartOp>(startTransfer);
  registry.define<AffineDelinearizeIndexOp>(delinearize);
  registry.define<AffineLinearizeIndexOp>(linearize);
}

} // namespace passfuzz::dialects::affine
