//===- IntRange.cpp - Each integer lies in its inferred range -------------===//
//
// A range says nothing of poison: an op with `nsw` may leave out the values
// that it would wrap to. The analysis runs with those of dead code and of
// constants, as in the passes that use it, so their claims are checked too.
//
//===----------------------------------------------------------------------===//

#include "analyses/Analyses.h"
#include "analyses/Support.h"
#include "dialects/common/Features.h"
#include "dialects/vector/Workloads.h"

#include "mlir/Analysis/DataFlow/IntegerRangeAnalysis.h"
#include "mlir/Analysis/DataFlow/Utils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/TypeUtilities.h"

namespace passfuzz::analyses {

using namespace dataflow;
using Predicate = arith::CmpIPredicate;

namespace {

/// One of the four bounds of a range.
struct Edge {
  /// As MLIR's test op calls it.
  StringLiteral name;
  const APInt &(ConstantIntRanges::*bound)() const;
  bool isSigned, isUpper;
  /// Holds of a value that is past it.
  Predicate past;
};

constexpr Edge edges[] = {
    {"smin", &ConstantIntRanges::smin, true, false, Predicate::slt},
    {"smax", &ConstantIntRanges::smax, true, true, Predicate::sgt},
    {"umin", &ConstantIntRanges::umin, false, false, Predicate::ult},
    {"umax", &ConstantIntRanges::umax, false, true, Predicate::ugt}};

struct Inferred {
  /// Nothing if the analysis has seen no value get here.
  std::optional<ConstantIntRanges> range;
  IntegerAttr constant;
};

class RangeClaims : public Claims {
public:
  explicit RangeClaims(ModuleOp module);

  void start(RunView &) override {
    lastStarted = nullptr;
    firstWithoutRange.clear();
  }
  void defined(Value value, RunView &run) override;
  void before(Operation *op, RunView &run) override;

private:
  LogicalResult check(Value value, const Inferred &claim, const APInt &actual,
                      RunView &run);
  FalseClaim outOfRange(Value value, const Edge &edge, const APInt &actual);
  Value findMissingRange() const;
  FalseClaim blame(FalseClaim found) const;

  DenseMap<Value, Inferred> inferred;
  /// Those of any type that the analyses have left without a state.
  DenseSet<Value> unseen;
  DenseSet<Block *> deadBlocks;
  /// Its operands are what the next value is made from, be that its result, an
  /// argument of a block that it enters, or a result of the op that it leaves.
  Operation *lastStarted = nullptr;
  /// For each value without a range, the first such that it was made from.
  DenseMap<Value, Value> firstWithoutRange;
};

} // namespace

RangeClaims::RangeClaims(ModuleOp module) {
  DataFlowSolver solver;
  // Some folds that the solver tries insert ops, and a point names the next op.
  SmallVector<ProgramPoint *> starts;
  module.walk([&](Block *block) {
    starts.push_back(solver.getProgramPointBefore(block));
  });
  loadBaselineAnalyses(solver);
  solver.load<IntegerRangeAnalysis>();
  if (failed(solver.initializeAndRun(module)))
    return;

  forEachValue(module, [&](Value value) {
    auto *folded = solver.lookupState<Lattice<ConstantValue>>(value);
    bool isSeen = folded && !folded->getValue().isUninitialized();
    if (!isSeen)
      unseen.insert(value);
    Type type = value.getType();
    if (!getElementTypeOrSelf(type).isIntOrIndex() || isa<BaseMemRefType>(type))
      return;
    unsigned width = ConstantIntRanges::getStorageBitwidth(type);
    Inferred &claim = inferred[value];
    if (auto *state = solver.lookupState<IntegerValueRangeLattice>(value);
        state && !state->getValue().isUninitialized()) {
      claim.range = state->getValue().getValue();
      if (claim.range->umin().getBitWidth() != width)
        claim.range = ConstantIntRanges::maxRange(width);
    } else {
      unseen.insert(value);
    }
    if (isSeen)
      if (auto constant = dyn_cast_if_present<IntegerAttr>(
              folded->getValue().getConstantValue());
          constant && constant.getType() == type)
        claim.constant = constant;
  });
  for (ProgramPoint *start : starts)
    if (auto *state = solver.lookupState<Executable>(start);
        !state || !state->isLive())
      deadBlocks.insert(start->getBlock());
}

/// Null if each operand of the last op to start has a range.
Value RangeClaims::findMissingRange() const {
  if (lastStarted)
    for (Value operand : lastStarted->getOperands())
      if (Value first = firstWithoutRange.lookup(operand))
        return first;
  return {};
}

/// A join leaves out a value that has no range, and nothing is inferred from
/// one. The fault is then where the range went missing.
FalseClaim RangeClaims::blame(FalseClaim found) const {
  if (Value missing = findMissingRange()) {
    found.op = ownerOf(missing);
    found.kind = "missing range";
    found.truth += ", since " + describeValue(missing) + " was given no range";
  }
  return found;
}

FalseClaim RangeClaims::outOfRange(Value value, const Edge &edge,
                                   const APInt &actual) {
  const ConstantIntRanges &range = *inferred[value].range;
  auto print = [&](const APInt &number) {
    return llvm::toString(number, 10, edge.isSigned);
  };
  bool isScalar = value.getType().isIntOrIndex();
  FalseClaim found{
      ownerOf(value), isa<OpResult>(value) ? "range" : "argument range",
      formatv("{0}{1} lies in [{2}, {3}] as {4} integer",
              isScalar ? "" : "each element of ", describeValue(value),
              print(edge.isSigned ? range.smin() : range.umin()),
              print(edge.isSigned ? range.smax() : range.umax()),
              edge.isSigned ? "a signed" : "an unsigned"),
      (isScalar ? "it is " : "one is ") + print(actual)};

  APInt bound = (range.*edge.bound)();
  found.show = [=](const IRMapping &copy) {
    Value shown = copy.lookup(value);
    OpBuilder builder = builderAfter(shown);
    writeTestOp(builder, "test.reflect_bounds", shown, shown.getType());
    bool isIndex = getElementTypeOrSelf(shown).isIndex();
    return Demonstration{
        "int-range-optimizations",
        formatv("reflect_bounds.*{0} = {1} :", edge.name,
                llvm::toString(bound, 10, edge.isSigned || isIndex))};
  };
  if (value.getType().isSignlessIntOrIndex())
    found.expose = [=](const IRMapping &copy) {
      Value shown = copy.lookup(value);
      OpBuilder builder = builderAfter(shown);
      Location loc = shown.getLoc();
      Value limit = arith::ConstantOp::create(
          builder, loc, builder.getIntegerAttr(shown.getType(), bound));
      returnWhetherEver(builder, arith::CmpIOp::create(builder, loc, edge.past,
                                                       shown, limit));
    };
  return found;
}

LogicalResult RangeClaims::check(Value value, const Inferred &claim,
                                 const APInt &actual, RunView &run) {
  if (claim.range) {
    auto widest = ConstantIntRanges::maxRange(actual.getBitWidth());
    for (auto [number, edge] : llvm::enumerate(edges)) {
      const APInt &bound = (*claim.range.*edge.bound)();
      if (bound == (widest.*edge.bound)())
        continue;
      if (arith::applyCmpPredicate(edge.past, actual, bound)) {
        run.refute(blame(outOfRange(value, edge, actual)));
        return failure();
      }
      run.hold(&claim, number,
               (edge.isUpper ? bound - actual : actual - bound).getZExtValue());
    }
  }
  if (!claim.constant || claim.constant.getValue() == actual)
    return success();
  run.refute({ownerOf(value), "constant",
              formatv("{0} is always {1}", describeValue(value),
                      claim.constant.getValue().getSExtValue()),
              formatv("it is {0}", actual.getSExtValue())});
  return failure();
}

void RangeClaims::defined(Value value, RunView &run) {
  auto found = inferred.find(value);
  if (unseen.contains(value)) {
    Value earlier = findMissingRange();
    firstWithoutRange.try_emplace(value, earlier ? earlier : value);
  }
  const Datum *datum = found == inferred.end() ? nullptr : run.find(value);
  if (!datum || !(datum->isScalar() || datum->isTensor()))
    return;
  unsigned width = ConstantIntRanges::getStorageBitwidth(value.getType());
  if (!found->second.constant &&
      found->second.range == ConstantIntRanges::maxRange(width))
    return;
  for (const Scalar &element : datum->isScalar()
                                   ? ArrayRef(datum->scalar())
                                   : ArrayRef(datum->tensor().elements))
    if (element.isExact() &&
        failed(check(value, found->second,
                     APInt(64, element.asInt()).trunc(width), run)))
      return;
}

void RangeClaims::before(Operation *op, RunView &run) {
  if (lastStarted && deadBlocks.contains(op->getBlock()))
    run.refute(blame({lastStarted->hasTrait<OpTrait::ReturnLike>()
                          ? lastStarted->getParentOp()
                          : lastStarted,
                      "dead code", describeOp(op) + " never runs", "it does"}));
  lastStarted = op;
}

void addIntRange(Registry &registry) {
  namespace feature = dialects::feature;
  addAnalysis(
      registry,
      {.name = "int-range",
       .ask = [](ModuleOp module,
                 function_ref<void()>) -> std::unique_ptr<Claims> {
         return std::make_unique<RangeClaims>(module);
       },
       .workloads =
           {{"affine",
             {feature::straightIntegers, feature::rangeOperand},
             Stage::Source,
             4},
            {"affine",
             {feature::straightIntegers, feature::range, feature::chainFlagged},
             Stage::Source,
             2},
            {"affine",
             {feature::scf, feature::cf, feature::scalarIntegers,
              feature::rangeOperand},
             Stage::Source,
             3},
            {"affine", {feature::map, feature::expr, feature::nestLoop}},
            {"affine", {feature::nest, feature::subscriptDivided}, Stage::Scf},
            dialects::onVectors(
                {feature::vectorStep, feature::lanesElementwise}),
            {"linalg", {feature::dynamic}, Stage::Source, 0.3},
            {"gpu", {}, Stage::Source, 0.3},
            {"tosa", {}, Stage::Scf, 0.2}},
       .believers = {"int-range-optimizations",
                     "arith-unsigned-when-equivalent",
                     "arith-int-range-narrowing{int-bitwidths-supported=8,16,"
                     "32}"},
       .enrich =
           [](ModuleOp module, Random &random) {
             constrainOperands(module, random, /*clamps=*/true,
                               llvm::IsaPred<InferIntRangeInterface>);
           }});
}

} // namespace passfuzz::analyses
