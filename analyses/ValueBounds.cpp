//===- ValueBounds.cpp - Bounds on indices and sizes hold -----------------===//
//
// The constraint set computes with unbounded integers, and `index` may be as
// narrow as 32 bits. So a run is checked only until an index is poison or needs
// more than those.
//
//===----------------------------------------------------------------------===//

#include "analyses/Analyses.h"
#include "analyses/Support.h"
#include "analyses/algebra/Tree.h"
#include "dialects/common/Features.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"

namespace passfuzz::analyses {

using Constraints = ValueBoundsConstraintSet;
using presburger::BoundType;

namespace {

/// An index, or the size of a dimension of a shaped value.
using Quantity = ValueDimList::value_type;

/// `subject` compares in this way with `map` applied to `operands`.
struct Bound {
  Quantity subject;
  enum Relation : uint8_t { AtMost, AtLeast, Equal, Unequal } relation;
  AffineMap map;
  ValueDimList operands;

  bool operator==(const Bound &) const = default;
};

/// Two slices have no index in common, or are the same.
struct SlicePair {
  OffsetSizeAndStrideOpInterface earlier;
  bool areEquivalent;
};

class BoundClaims : public Claims {
public:
  BoundClaims(ModuleOp module, function_ref<void()> nextQuery);

  void start(RunView &) override { isExact = true; }
  void defined(Value value, RunView &run) override;
  void after(Operation *op, RunView &run) override;

private:
  void add(Bound bound);
  void askForBounds(Quantity subject);
  void askToCompare(Quantity subject, Quantity other);
  void askAboutSlices(ModuleOp module);
  /// Also starts the time of the query that it is for.
  Constraints::Variable variableOf(Quantity quantity) const {
    nextQuery();
    return {OpFoldResult(quantity.first), quantity.second};
  }

  /// Only while the constructor runs.
  function_ref<void()> nextQuery;
  DominanceInfo dominance;
  DenseMap<Value, std::vector<Bound>> bounds;
  DenseMap<Operation *, std::vector<SlicePair>> slices;
  /// Every index of the run so far is what it would be with unbounded integers.
  bool isExact = true;
};

} // namespace

//===----------------------------------------------------------------------===//
// Asking
//===----------------------------------------------------------------------===//

static SmallVector<Quantity> quantitiesOf(Value value) {
  SmallVector<Quantity> quantities;
  if (value.getType().isIndex())
    quantities.emplace_back(value, std::nullopt);
  if (isa<RankedTensorType, MemRefType>(value.getType()))
    for (auto [dim, size] :
         llvm::enumerate(cast<ShapedType>(value.getType()).getShape()))
      if (ShapedType::isDynamic(size))
        quantities.emplace_back(value, dim);
  return quantities;
}

void BoundClaims::add(Bound bound) {
  std::vector<Bound> &known = bounds[bound.subject.first];
  if (!llvm::is_contained(known, bound))
    known.push_back(std::move(bound));
}

void BoundClaims::askForBounds(Quantity subject) {
  Value value = subject.first;
  Constraints::StopConditionFn atNearest =
      [&](Value other, std::optional<int64_t> dim, Constraints &) {
        return Quantity(other, dim) != subject &&
               isKnownAt(other, value, dominance);
      };
  Constraints::StopConditionFn atArguments =
      [&](Value other, std::optional<int64_t> dim, Constraints &constraints) {
        return isa<FunctionOpInterface>(ownerOf(other)) &&
               atNearest(other, dim, constraints);
      };
  for (auto [type, relation] : {std::pair{BoundType::UB, Bound::AtMost},
                                {BoundType::LB, Bound::AtLeast},
                                {BoundType::EQ, Bound::Equal}}) {
    for (const auto &stop : {atNearest, atArguments})
      if (Bound bound{subject, relation}; succeeded(Constraints::computeBound(
              bound.map, bound.operands, type, variableOf(subject), stop,
              /*closedUB=*/true)))
        add(std::move(bound));
    if (FailureOr<int64_t> constant = Constraints::computeConstantBound(
            type, variableOf(subject), nullptr, /*closedUB=*/true);
        succeeded(constant))
      add({subject, relation,
           AffineMap::getConstantMap(*constant, value.getContext())});
  }
}

void BoundClaims::askToCompare(Quantity subject, Quantity other) {
  auto claim = [&](Bound::Relation relation, int64_t offset) {
    AffineExpr symbol = getAffineSymbolExpr(0, other.first.getContext());
    add({subject, relation, AffineMap::get(0, 1, symbol + offset), {other}});
  };
  auto proves = [&](Constraints::ComparisonOperator comparison) {
    return Constraints::compare(variableOf(subject), comparison,
                                variableOf(other));
  };
  if (proves(Constraints::LE))
    claim(Bound::AtMost, -proves(Constraints::LT));
  if (proves(Constraints::GE))
    claim(Bound::AtLeast, proves(Constraints::GT));
  if (FailureOr<bool> equal =
          Constraints::areEqual(variableOf(subject), variableOf(other));
      succeeded(equal))
    claim(*equal ? Bound::Equal : Bound::Unequal, 0);
  nextQuery();
  if (FailureOr<int64_t> delta = Constraints::computeConstantDelta(
          subject.first, other.first, subject.second, other.second);
      succeeded(delta))
    claim(Bound::Equal, *delta);
}

/// How many of those before it a quantity or a slice is compared with.
constexpr int partners = 2;

void BoundClaims::askAboutSlices(ModuleOp module) {
  SmallVector<OffsetSizeAndStrideOpInterface> earlier;
  module.walk([&](OffsetSizeAndStrideOpInterface op) {
    size_t rank = op.getMixedSizes().size();
    if (op.getMixedOffsets().size() != rank ||
        op.getMixedStrides().size() != rank)
      return;
    int asked = 0;
    for (OffsetSizeAndStrideOpInterface other : llvm::reverse(earlier)) {
      if (other.getMixedSizes().size() != rank ||
          !dominance.properlyDominates(other, op, /*enclosingOpOk=*/false))
        continue;
      nextQuery();
      if (!Constraints::areOverlappingSlices(op.getContext(), other, op)
               .value_or(true))
        slices[op].push_back({other, /*areEquivalent=*/false});
      else if (Constraints::areEquivalentSlices(op.getContext(), other, op)
                   .value_or(false))
        slices[op].push_back({other, /*areEquivalent=*/true});
      if (++asked == partners)
        break;
    }
    earlier.push_back(op);
  });
}

BoundClaims::BoundClaims(ModuleOp module, function_ref<void()> nextQuery)
    : nextQuery(nextQuery) {
  // Each query walks all that its value is made from.
  constexpr size_t mostQuantities = 400;
  SmallVector<Quantity> earlier;
  forEachValue(module, [&](Value value) {
    Operation *owner = ownerOf(value);
    for (Quantity subject : quantitiesOf(value)) {
      // No pass asks about an argument that nothing uses.
      if (earlier.size() == mostQuantities ||
          (isa<BlockArgument>(value) && value.use_empty()))
        return;
      if (isa<ValueBoundsOpInterface, DestinationStyleOpInterface>(owner)) {
        askForBounds(subject);
        if (owner->hasTrait<OpTrait::ConstantLike>())
          continue;
        int asked = 0;
        for (Quantity other : llvm::reverse(earlier))
          if (isKnownAt(other.first, value, dominance) && asked++ < partners)
            askToCompare(subject, other);
      }
      earlier.push_back(subject);
    }
  });
  askAboutSlices(module);
}

//===----------------------------------------------------------------------===//
// Reporting
//===----------------------------------------------------------------------===//

static std::string describe(Quantity quantity) {
  return (quantity.second ? formatv("size {0} of ", *quantity.second).str()
                          : "") +
         describeValue(quantity.first);
}

/// Writes the two sides of `bound` into `copy`, and leaves `builder` after
/// them.
static SmallVector<Value> writeSides(const Bound &bound, const IRMapping &copy,
                                     OpBuilder &builder) {
  Location loc = builder.getUnknownLoc();
  auto write = [&](Quantity quantity) {
    Value value = copy.lookup(quantity.first);
    return quantity.second ? linalg::createOrFoldDimOp(builder, loc, value,
                                                       *quantity.second)
                           : value;
  };
  builder.setInsertionPointAfterValue(copy.lookup(bound.subject.first));
  return {
      write(bound.subject),
      affine::AffineApplyOp::create(
          builder, loc, bound.map, llvm::map_to_vector(bound.operands, write))};
}

static FalseClaim refutationOf(const Bound &bound, int64_t actual,
                               int64_t limit, ArrayRef<int64_t> point) {
  constexpr StringLiteral words[] = {"at most ", "at least ", "", "never "};
  Value value = bound.subject.first;
  FalseClaim found{ownerOf(value),
                   bound.subject.second ? "size bound" : "bound",
                   formatv("{0} is {1}{2}", describe(bound.subject),
                           words[bound.relation], bound.map.getResult(0)),
                   formatv("it is {0}", actual)};
  if (isa<BlockArgument>(value))
    found.kind = "argument " + found.kind;
  unsigned dims = bound.map.getNumDims();
  for (auto [number, operand] : llvm::enumerate(bound.operands)) {
    std::string name = number < dims ? formatv("d{0}", number).str()
                                     : formatv("s{0}", number - dims).str();
    found.claim += formatv("{0} {1} is {2}", number ? " and" : ", where", name,
                           describe(operand));
    found.truth += formatv(" {0} {1} is {2}", number ? "and" : "when", name,
                           point[number]);
  }
  if (bound.relation == Bound::Unequal)
    return found;

  bool isAbove = actual > limit;
  found.show = [=](const IRMapping &copy) {
    OpBuilder builder(value.getContext());
    SmallVector<Value> sides = writeSides(bound, copy, builder);
    writeTestOp(builder, "test.compare", sides, {},
                builder.getNamedAttr(
                    "cmp", builder.getStringAttr(isAbove ? "LE" : "GE")));
    return Demonstration{"func.func(test-affine-reify-value-bounds)",
                         "remark: true"};
  };
  found.expose = [=](const IRMapping &copy) {
    OpBuilder builder(value.getContext());
    SmallVector<Value> sides = writeSides(bound, copy, builder);
    Location loc = builder.getUnknownLoc();
    AffineMap both = builder.getMultiDimIdentityMap(2);
    Value nearer =
        isAbove ? Value(affine::AffineMinOp::create(builder, loc, both, sides))
                : affine::AffineMaxOp::create(builder, loc, both, sides);
    returnWhetherEver(builder, arith::CmpIOp::create(builder, loc,
                                                     arith::CmpIPredicate::ne,
                                                     nearer, sides.front()));
  };
  return found;
}

//===----------------------------------------------------------------------===//
// Checking
//===----------------------------------------------------------------------===//

static std::optional<int64_t> measure(Quantity quantity, RunView &run) {
  if (!quantity.second)
    return run.integer(quantity.first);
  const Datum *datum = run.find(quantity.first);
  if (!datum || !(datum->isTensor() || datum->isMemRef()))
    return std::nullopt;
  return (datum->isTensor() ? datum->tensor().shape
                            : datum->memRef().shape)[*quantity.second];
}

void BoundClaims::defined(Value value, RunView &run) {
  // Its siblings may be in its bounds.
  Operation *op = value.getDefiningOp();
  for (Value sibling : op ? ValueRange(op->getResults())
                          : ValueRange(value.getParentBlock()->getArguments()))
    if (sibling.getType().isIndex())
      isExact &= llvm::isInt<32>(run.integer(sibling).value_or(INT64_MAX));
  auto found = bounds.find(value);
  if (!isExact || found == bounds.end())
    return;

  for (const Bound &bound : found->second) {
    Dims point;
    for (Quantity operand : bound.operands)
      if (std::optional<int64_t> number = measure(operand, run))
        point.push_back(*number);
    std::optional<int64_t> actual = measure(bound.subject, run);
    if (!actual || point.size() != bound.map.getNumInputs())
      continue;
    Number limit =
        evaluate(bound.map.getResult(0), point, bound.map.getNumDims());
    if (!limit.isKnown())
      continue;
    if (bound.relation == Bound::AtMost    ? *actual > limit.value
        : bound.relation == Bound::AtLeast ? *actual < limit.value
        : bound.relation == Bound::Equal   ? *actual != limit.value
                                           : *actual == limit.value)
      return run.refute(refutationOf(bound, *actual, limit.value, point));
    run.hold(&bound, 0, distance(*actual, limit.value));
  }
}

/// The offsets, then the sizes, then the strides.
static std::optional<Dims> measure(OffsetSizeAndStrideOpInterface op,
                                   RunView &run) {
  Dims numbers;
  for (const auto &list :
       {op.getMixedOffsets(), op.getMixedSizes(), op.getMixedStrides()})
    for (OpFoldResult entry : list) {
      std::optional<int64_t> number = isa<Value>(entry)
                                          ? run.integer(cast<Value>(entry))
                                          : getConstantIntValue(entry);
      if (!number)
        return std::nullopt;
      numbers.push_back(*number);
    }
  return numbers;
}

/// The interface defines overlap for ascending slices only.
static bool shareIndex(const Dims &a, const Dims &b) {
  size_t rank = a.size() / 3;
  return llvm::all_of(llvm::seq(rank), [&](size_t d) {
    int64_t strideOfA = a[2 * rank + d], strideOfB = b[2 * rank + d];
    return strideOfA > 0 && strideOfB > 0 && a[rank + d] > 0 &&
           llvm::any_of(llvm::seq(a[rank + d]), [&](int64_t step) {
             int64_t offset = a[d] + step * strideOfA - b[d];
             return offset >= 0 && offset % strideOfB == 0 &&
                    offset / strideOfB < b[rank + d];
           });
  });
}

void BoundClaims::after(Operation *op, RunView &run) {
  auto found = slices.find(op);
  if (!isExact || found == slices.end())
    return;
  std::optional<Dims> own =
      measure(cast<OffsetSizeAndStrideOpInterface>(op), run);
  for (const SlicePair &pair : found->second) {
    std::optional<Dims> other = measure(pair.earlier, run);
    if (!own || !other)
      continue;
    if (pair.areEquivalent ? *own != *other : shareIndex(*own, *other))
      return run.refute(
          {op, pair.areEquivalent ? "equivalence" : "disjointness",
           formatv("the slices of {0} and {1} {2}", describeOp(pair.earlier),
                   describeOp(op),
                   pair.areEquivalent ? "are the same" : "do not overlap"),
           formatv("their offsets, sizes and strides are {0} and {1}",
                   dimsToString(*other), dimsToString(*own)),
           "slices"});
    run.hold(&pair);
  }
}

void addValueBounds(Registry &registry) {
  namespace feature = dialects::feature;
  addAnalysis(
      registry,
      {.name = "value-bounds",
       .ask = [](ModuleOp module,
                 function_ref<void()> nextQuery) -> std::unique_ptr<Claims> {
         return std::make_unique<BoundClaims>(module, nextQuery);
       },
       .workloads =
           {{"affine", {feature::map, feature::expr}, Stage::Source, 2},
            {"affine",
             {feature::scf, feature::carry, feature::bound, feature::map},
             Stage::Source,
             3},
            {"affine", {feature::nest, feature::subscript}, Stage::Scf},
            {"affine", {feature::accessView, feature::sizeDynamic}},
            {"linalg", {feature::dynamic, feature::slice, feature::layout}},
            {"linalg", {feature::dynamic, feature::control, feature::subset}},
            {"parallel", {}, Stage::Source, 0.5},
            {"formula", {}}},
       .believers = {"affine-simplify-min-max",
                     "loop-invariant-subset-hoisting"},
       .enrich =
           [](ModuleOp module, Random &random) {
             constrainOperands(module, random, /*clamps=*/false,
                               llvm::IsaPred<ValueBoundsOpInterface>);
           }});
}

} // namespace passfuzz::analyses
