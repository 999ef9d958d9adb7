//===- Reduction.cpp - Reductions and scans -------------------------------===//

#include "dialects/common/ElementRule.h"
#include "dialects/common/FloatRules.h"
#include "dialects/vector/VectorWriter.h"
#include "passfuzz/Editing.h"
#include "passfuzz/LoweringStep.h"

namespace passfuzz::dialects::vector {

using namespace common;

/// `op`, and the reductions whose terms a pass may regroup with its own: each
/// starts from the next.
static SmallVector<ReductionOp> chainOf(Interpreter &in, ReductionOp op) {
  SmallVector<ReductionOp> chain = {op};
  while (permits(in.options().rounding, Rounding::Reassociated) &&
         op.getAcc() && (op = op.getAcc().getDefiningOp<ReductionOp>()) &&
         op.getKind() == chain.front().getKind())
    chain.push_back(op);
  return chain;
}

static LogicalResult reduce(Interpreter &in, ReductionOp op) {
  ScalarType type = in.tensor(op.getVector()).type;
  FailureOr<Combiner> combiner = combinerOf(in, op, op.getKind(), type);
  if (failed(combiner))
    return failure();
  MaskedReduction reduction(*combiner, type);
  SmallVector<ReductionOp> chain = chainOf(in, op);
  SmallVector<Scalar> promised;
  if (op.getAcc())
    promised.push_back(in.scalar(op.getAcc()));
  if (Value start = chain.back().getAcc())
    reduction.add(in.scalar(start));
  for (ReductionOp link : llvm::reverse(chain)) {
    const Tensor &source = in.tensor(link.getVector());
    if (failed(in.charge(op, source.size())))
      return failure();
    (void)forEachIndex(source.shape, [&](Index lane) {
      Scalar bit = maskBit(in, link, lane);
      reduction.add(source.at(lane), bit);
      if (link == op && bit.isExact() && bit.asBool())
        promised.push_back(source.at(lane));
      return success();
    });
  }
  // The bound covers every order, but not what the other flags allow.
  Scalar result = reduction.result();
  if (result.isFloat() && hasFastMath(op, arith::FastMathFlags::nsz))
    result = withEitherZero(result);
  return in.set(op.getResult(),
                result.isPoison() ? result
                                  : excludeNonFinite(in, op, promised, result));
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

/// No pass lowers a scan.
constexpr StringLiteral lowerScans = R"mlir(
module attributes {transform.with_named_sequence} {
  transform.named_sequence @lower_scans(%root: !transform.any_op {transform.readonly}) {
    %functions = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %functions {
      transform.apply_patterns.vector.lower_scan
    } : !transform.any_op
    transform.yield
  }
}
)mlir";

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

static Value writeReduction(VectorWriter &w, StringRef, Value subject) {
  Type element = getElementTypeOrSelf(subject);
  Value start = w.random.chance(0.5) ? w.valueOf(element) : Value();
  auto op = w.create<ReductionOp>(w.drawKind(element), subject, start);
  return vectorTypeOf(subject).getRank() ? w.perhapsMasked(op) : op;
}

static Value writeReductions(VectorWriter &w, StringRef, Value subject) {
  Type element = getElementTypeOrSelf(subject);
  CombiningKind kind = w.drawKind(element);
  Value total = w.random.chance(0.5) ? w.valueOf(element) : Value();
  // An unrolled loop leaves its first update of a vector of zeros.
  if (w.random.chance(0.4))
    subject = combineLanes(w, subject, w.scalars.number(subject.getType(), 0));
  for (int count = w.random.between(2, 3); count > 0; --count) {
    total = w.perhapsMasked(w.create<ReductionOp>(kind, subject, total));
    subject = w.valueOf(subject.getType());
    if (w.random.chance(0.2))
      kind = w.drawKind(element);
  }
  return total;
}

static Value reduceSomeDims(VectorWriter &w, Value vector, CombiningKind kind) {
  Axes axes = axesOf(vector.getType()), kept;
  SmallVector<bool> isReduced(axes.size());
  if (!w.policy.wants("reduction.of-nothing", 0.04)) {
    for (bool &reduced : isReduced)
      reduced = w.random.chance(0.3);
    isReduced[w.random.below(axes.size())] = true;
  }
  for (auto [axis, reduced] : llvm::zip(axes, isReduced))
    if (!reduced)
      kept.push_back(axis);
  Value start = w.valueOf(vectorOrScalar(kept, getElementTypeOrSelf(vector)));
  return w.perhapsMasked(
      w.create<MultiDimReductionOp>(vector, start, isReduced, kind));
}

static Value writeMultiReduction(VectorWriter &w, StringRef, Value subject) {
  return reduceSomeDims(w, subject, w.drawKind(getElementTypeOrSelf(subject)));
}

/// A vector of `type` that repeats a smaller one along its last axis.
static Value repeatAlongLast(VectorWriter &w, VectorType type) {
  Axes axes = axesOf(type);
  Type element = type.getElementType();
  Value smaller =
      w.valueOf(vectorOrScalar(ArrayRef(axes).drop_back(), element));
  Dims order = llvm::to_vector<6>(llvm::seq(type.getRank()));
  std::ranges::rotate(axes, axes.end() - 1);
  std::ranges::rotate(order, order.begin() + 1);
  return w.create<TransposeOp>(
      w.create<BroadcastOp>(vectorOf(axes, element), smaller), order);
}

static Value writeMultiplyReduce(VectorWriter &w, StringRef, Value subject) {
  // In a vectorized contraction, each factor lacks an axis that the other has.
  Value wider = w.random.chance(0.4)
                    ? w.apply(feature::vectorBroadcast, subject)
                    : Value();
  if (wider)
    subject = wider;
  VectorType type = vectorTypeOf(subject);
  Type element = type.getElementType();
  Value product = w.scalars.create(
      element.isFloat() ? "arith.mulf" : "arith.muli",
      {subject, wider ? repeatAlongLast(w, type) : w.fresh(type)});
  return reduceSomeDims(w, product,
                        w.random.chance(0.8) ? CombiningKind::ADD
                                             : w.drawKind(element));
}

static Value writeScan(VectorWriter &w, StringRef, Value subject) {
  VectorType type = vectorTypeOf(subject);
  int64_t dim = w.random.below(type.getRank());
  Value initial = w.valueOf(VectorType(VectorType::Builder(type).dropDim(dim)));
  CombiningKind kind = w.drawKind(type.getElementType());
  auto op = w.create<ScanOp>(kind, subject, initial, dim, w.random.chance(0.5));
  w.offer(op.getAccumulatedValue());
  return op.getDest();
}

//===----------------------------------------------------------------------===//
// Editing
//===----------------------------------------------------------------------===//

/// For every op of the dialect that has a kind.
static SmallVector<Attribute> kindsOf(Operation *op) {
  using enum CombiningKind;
  if (!isa<ReductionOp, MultiDimReductionOp, ScanOp, ContractionOp,
           OuterProductOp>(op))
    return {};
  SmallVector<CombiningKind> kinds = {ADD, MUL};
  if (getElementTypeOrSelf(op->getResult(0)).isFloat())
    kinds.append({MINNUMF, MAXNUMF, MINIMUMF, MAXIMUMF});
  else
    kinds.append({XOR, AND, OR, MINSI, MAXSI, MINUI, MAXUI});
  return llvm::map_to_vector(kinds, [&](CombiningKind kind) -> Attribute {
    return CombiningKindAttr::get(op->getContext(), kind);
  });
}

static SmallVector<Attribute> inclusivenessOf(Operation *op) {
  if (!isa<ScanOp>(op))
    return {};
  return {BoolAttr::get(op->getContext(), true),
          BoolAttr::get(op->getContext(), false)};
}

void addReductionOps(Registry &registry) {
  registry.define<ReductionOp>(reduce);
  registry.define<MultiDimReductionOp>(reduceDims);
  registry.define<ScanOp>(scan);
  registry.add(LoweringStep::ofSchedule(
      Level::VectorTransfers, "entry-point=lower_scans", lowerScans,
      [](const Contents &c) { return c.has({"vector.scan"}); }));
  using types::Any, types::Numbers;
  constexpr unsigned scalable = Recipe::Dynamic;
  registry.add<Recipe>({
      {feature::vectorReduction, 2.5, writeReduction, Any, scalable, 0, 1},
      {feature::chainReductions, 0.4, writeReductions, Numbers, scalable, 1, 1},
      {feature::vectorMultiReduction, 2.5, writeMultiReduction, Any, scalable,
       1},
      {feature::chainMultiplyReduce, 0.7, writeMultiplyReduce, Numbers,
       scalable, 1},
      {feature::vectorScan, 0.7, writeScan, Numbers, 0, 1},
  });

  registry.add<Setting>({{"kind", kindsOf}, {"inclusive", inclusivenessOf}});
}

} // namespace passfuzz::dialects::vector
