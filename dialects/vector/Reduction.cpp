//===- Reduction.cpp - Reductions and scans -------------------------------===//

#include "dialects/common/FloatRules.h"
#include "dialects/vector/Lanes.h"

namespace passfuzz::dialects::vector {

using namespace common;

static LogicalResult reduce(Interpreter &in, ReductionOp op) {
  const Tensor &source = in.tensor(op.getVector());
  FailureOr<Combiner> combiner = combinerOf(in, op, op.getKind(), source.type);
  if (failed(combiner) || failed(in.charge(op, source.size())))
    return failure();
  MaskedReduction reduction(*combiner, source.type);
  if (op.getAcc())
    reduction.add(in.scalar(op.getAcc()));
  (void)forEachIndex(source.shape, [&](Index lane) {
    reduction.add(source.at(lane), maskBit(in, op, lane));
    return success();
  });
  // The bound covers every order, but not what the other flags allow.
  using enum arith::FastMathFlags;
  Scalar result = reduction.result();
  return in.set(op.getResult(),
                hasFastMath(op, nnan | ninf | nsz) ? result.opened() : result);
}

static LogicalResult reduceDims(Interpreter &in, MultiDimReductionOp op) {
  const Tensor &source = in.tensor(op.getSource());
  FailureOr<Combiner> combiner = combinerOf(in, op, op.getKind(), source.type);
  if (failed(combiner) || failed(in.chargeElements(op, source.shape)))
    return failure();
  std::vector<MaskedReduction> reductions;
  for (const Scalar &start : elementsOf(in.get(op.getAcc()))) {
    reductions.emplace_back(*combiner, source.type);
    // With no dimension to reduce, the folder and the lowering give the source.
    if (!op.getReductionDims().empty())
      reductions.back().add(start);
  }
  SmallVector<bool> isReduced = op.getReductionMask();
  (void)forEachIndex(source.shape, [&](Index lane) {
    int64_t position = 0;
    for (int64_t d = 0; d < source.rank(); ++d)
      if (!isReduced[d])
        position = position * source.shape[d] + lane[d];
    reductions[position].add(source.at(lane), maskBit(in, op, lane));
    return success();
  });
  auto next = reductions.begin();
  return setLanes(in, op, [&](Index) { return (next++)->result(); });
}

/// An inclusive scan ignores the initial value. The second result is the last
/// slice of the first, so an exclusive one leaves the last term out of both.
static LogicalResult scan(Interpreter &in, ScanOp op) {
  const Tensor &source = in.tensor(op.getSource());
  const Tensor &initial = in.tensor(op.getInitialValue());
  FailureOr<Combiner> combiner = combinerOf(in, op, op.getKind(), source.type);
  FailureOr<Tensor> prefixes, last;
  if (failed(combiner) || failed(prefixes = updatable(in, op, source)) ||
      failed(last = updatable(in, op, initial)))
    return failure();
  uint64_t dim = op.getReductionDim();
  if (dim >= source.shape.size() ||
      source.size() != initial.size() * source.shape[dim])
    return in.unsupported(op, "its initial value does not match its source");
  (void)forEachIndex(initial.shape, [&](Index rest) {
    Dims lane(rest);
    lane.insert(lane.begin() + dim, 0);
    MaskedReduction reduction(*combiner, source.type);
    Scalar previous = initial.at(rest);
    for (; lane[dim] < source.shape[dim]; ++lane[dim]) {
      reduction.add(op.getInclusive() ? source.at(lane) : previous);
      previous = source.at(lane);
      last->at(rest) = prefixes->at(lane) = reduction.result();
    }
    return success();
  });
  return in.set(op.getResults(), {std::move(*prefixes), std::move(*last)});
}

void addReductionOps(Registry &registry) {
  registry.define<ReductionOp>(reduce);
  registry.define<MultiDimReductionOp>(reduceDims);
  registry.define<ScanOp>(scan);
}

} // namespace passfuzz::dialects::vector
