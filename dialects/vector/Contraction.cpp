//===- Contraction.cpp - Contractions, outer products and fma -------------===//

#include "dialects/common/Elementwise.h"
#include "dialects/common/FloatRules.h"
#include "dialects/vector/VectorWriter.h"
#include "passfuzz/Editing.h"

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

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

namespace {

/// The iterators of a contraction, and those that each operand has.
struct Iterators {
  Axes axes;
  SmallVector<IteratorType> types;
  Dims lhs, rhs, acc;
  /// Only products of a matrix lower with another kind or with mixed types.
  bool isMatrixProduct;

  int64_t add(Axis axis, IteratorType type) {
    axes.push_back(axis);
    types.push_back(type);
    return axes.size() - 1;
  }
  Axes axesOf(ArrayRef<int64_t> operand) const {
    return llvm::map_to_vector<4>(operand, [&](int64_t d) { return axes[d]; });
  }
};

} // namespace

static Iterators drawIterators(VectorWriter &w, ArrayRef<Axis> lhs) {
  enum Role { Free, Batch, Reduced };
  SmallVector<Role> roles(lhs.size(), Free);
  if (w.random.chance(0.35))
    for (Role &role : roles)
      role = w.random.pick({Free, Batch, Batch, Reduced});
  roles[w.random.below(lhs.size())] = Reduced;

  Iterators all;
  all.lhs.resize(lhs.size());
  auto addFromLhs = [&](Role wanted) {
    for (auto [d, role] : llvm::enumerate(roles)) {
      if (role != wanted)
        continue;
      all.lhs[d] = all.add(lhs[d], role == Reduced ? IteratorType::reduction
                                                   : IteratorType::parallel);
      if (role != Free)
        all.rhs.push_back(all.lhs[d]);
      if (role != Reduced)
        all.acc.push_back(all.lhs[d]);
    }
  };
  addFromLhs(Batch);
  addFromLhs(Free);
  int rhsFree = w.random.pick({0, 0, 1, 1, 1, 1, 2});
  for (int count = rhsFree; count > 0; --count) {
    all.acc.push_back(all.add(w.drawAxis(count == 1), IteratorType::parallel));
    all.rhs.push_back(all.acc.back());
  }
  addFromLhs(Reduced);
  w.random.shuffle(all.rhs);
  if (w.random.chance(0.3))
    w.random.shuffle(all.acc);
  all.isMatrixProduct =
      lhs.size() == 2 && llvm::count(roles, Free) == 1 && rhsFree < 2;
  return all;
}

/// A type that `element` promotes to, or itself.
static Type widened(VectorWriter &w, Type element) {
  if (element.isIndex() || element.getIntOrFloatBitWidth() == 64)
    return element;
  if (element.isFloat())
    return element.isF32() ? w.builder.getF64Type() : w.builder.getF32Type();
  return w.builder.getIntegerType(element.getIntOrFloatBitWidth() < 32 ? 32
                                                                       : 64);
}

static Value writeContract(VectorWriter &w, StringRef, Value subject) {
  Iterators all = drawIterators(w, axesOf(subject.getType()));
  Type element = getElementTypeOrSelf(subject), result = element;
  if (element.isIndex() || !w.hasRoomFor(all.axesOf(all.rhs)) ||
      !w.hasRoomFor(all.axesOf(all.acc)) || all.axes.size() > 5 ||
      vectorOf(all.axes, element).getNumElements() > 256)
    return {};
  bool mayBeUnusual = all.isMatrixProduct || w.wantsUnlowered();
  Value rhs = w.valueOf(vectorOf(all.axesOf(all.rhs), element));
  if (w.policy.wants(feature::contractMixed, 0.2)) {
    result = widened(w, element);
    if (!mayBeUnusual || w.random.chance(0.5))
      for (Value *operand : {&subject, &rhs})
        *operand =
            w.scalars.convert(*operand, vectorTypeOf(*operand).clone(result));
  }
  Value acc = w.valueOf(vectorOrScalar(all.axesOf(all.acc), result));
  CombiningKind kind =
      mayBeUnusual && w.policy.wants(feature::contractKind, 0.3)
          ? w.drawKind(result)
          : CombiningKind::ADD;

  MLIRContext *context = subject.getContext();
  SmallVector<AffineMap> maps;
  for (const Dims &operand : {all.lhs, all.rhs, all.acc})
    maps.push_back(AffineMap::getMultiDimMapWithTargets(
        all.axes.size(), SmallVector<unsigned>(operand.begin(), operand.end()),
        context));
  SmallVector<Attribute> iterators;
  for (IteratorType type : all.types)
    iterators.push_back(IteratorTypeAttr::get(context, type));
  return w.perhapsMasked(w.create<ContractionOp>(
      subject, rhs, acc, w.builder.getAffineMapArrayAttr(maps),
      w.builder.getArrayAttr(iterators), kind));
}

static Value writeOuterProduct(VectorWriter &w, StringRef, Value subject) {
  Type element = getElementTypeOrSelf(subject);
  Axes axes = axesOf(subject.getType());
  if (!axes.front().isScalable && w.random.chance(0.75))
    axes.push_back(w.drawAxis(/*last=*/true));
  if (!w.hasRoomFor(axes))
    return {};
  VectorType type = vectorOf(axes, element);
  Value rhs = w.valueOf(vectorOrScalar(ArrayRef(axes).drop_front(), element));
  if (w.random.chance(0.3))
    return w.create<OuterProductOp>(type, subject, rhs, Value());
  Value acc = w.valueOf(type);
  return w.perhapsMasked(
      w.create<OuterProductOp>(type, subject, rhs, acc, w.drawKind(element)));
}

static Value writeFma(VectorWriter &w, StringRef, Value subject) {
  Value factor = w.valueOf(subject.getType());
  return w.create<FMAOp>(subject, factor, w.valueOf(subject.getType()));
}

//===----------------------------------------------------------------------===//
// Editing
//===----------------------------------------------------------------------===//

/// Swaps two dimensions of one operand.
static bool changeMap(ContractionOp op, Mutation &mutation) {
  unsigned operand = mutation.random.below(3);
  auto type = dyn_cast<VectorType>(op->getOperand(operand).getType());
  auto swapped = type ? pickEqualAxes(type, mutation.random) : std::nullopt;
  if (!swapped)
    return false;
  SmallVector<AffineMap, 4> maps = op.getIndexingMapsArray();
  auto order = llvm::to_vector(llvm::seq<unsigned>(type.getRank()));
  std::swap(order[swapped->first], order[swapped->second]);
  maps[operand] = maps[operand].getSubMap(order);
  op.setIndexingMapsAttr(Builder(op).getAffineMapArrayAttr(maps));
  return true;
}

void addContractionOps(Registry &registry) {
  registry.define<ContractionOp>(contract);
  registry.define<OuterProductOp>(outerProduct);
  addFloatRules(registry, {{FMAOp::getOperationName(), fusedOrNot}});
  using types::Numbers;
  constexpr unsigned scalable = Recipe::Dynamic;
  registry.add<Recipe>({
      {feature::vectorContract, 3, writeContract, Numbers, 0, 1, 3},
      {feature::vectorOuterProduct, 1.2, writeOuterProduct, Numbers, scalable,
       1, 1},
      {feature::vectorFma, 0.5, writeFma, types::Floats, scalable},
  });

  registry.model<ContractionOp>().mutateBy(Change::Attribute, changeMap);
}

} // namespace passfuzz::dialects::vector
