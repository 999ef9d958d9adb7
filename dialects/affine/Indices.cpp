//===- Indices.cpp - Splitting an index, and joining several --------------===//

#include "dialects/affine/Formula.h"
#include "dialects/affine/generator/Expressions.h"
#include "dialects/common/Access.h"

namespace passfuzz::dialects::affine {

using namespace common;
using namespace loops;

//===----------------------------------------------------------------------===//
// Meanings
//===----------------------------------------------------------------------===//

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

/// Poison if the product of `sizes` is not an `index`; lowerings compute it.
static Scalar productOf(Interpreter &in, Operation *op,
                        ArrayRef<Scalar> sizes) {
  Scalar product = Scalar::integer(1);
  for (const Scalar &size : llvm::reverse(sizes))
    product = *applyOperator(in, op, AffineExprKind::Mul, product, size);
  return product;
}

// An outer bound and `disjoint` are hints on which a rewrite may rely, but the
// documentation does not call it undefined to break them: the result is open.

static LogicalResult runDelinearize(Interpreter &in,
                                    AffineDelinearizeIndexOp op) {
  Point basis = basisOf(in, op.getStaticBasis(), op.getDynamicBasis());
  Point digits(op.getNumResults());
  Scalar rest = in.scalar(op.getLinearIndex());
  if (Scalar product = productOf(in, op, basis); product.isPoison())
    rest = product;
  for (const Scalar &size : basis) {
    if (!size.isExact() || size.asInt() > 0)
      continue;
    std::string why =
        formatv("size {0} of the basis is not positive", size.asInt());
    // The op is declared pure, so a pass may move it out of its guard.
    if (in.options().isReference)
      return in.undefined(op, why);
    rest = in.poison(op, why, Fault::Undefined);
  }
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

static LogicalResult runLinearize(Interpreter &in, AffineLinearizeIndexOp op) {
  Point basis = basisOf(in, op.getStaticBasis(), op.getDynamicBasis());
  Point digits = pointOf(in, op.getMultiIndex());
  if (digits.empty())
    return in.set(op.getResult(), Scalar::integer(0));
  bool hintHolds =
      basis.size() < digits.size() ||
      (isBelow(digits.front(), basis.front()) && basis.front().asInt() > 0);
  Scalar sum = digits.front();
  for (auto [digit, size] :
       llvm::zip(llvm::drop_begin(digits),
                 ArrayRef(basis).take_back(digits.size() - 1))) {
    hintHolds &=
        !op.getDisjoint() || (digit.asInt() >= 0 && isBelow(digit, size));
    Scalar scaled = *applyOperator(in, op, AffineExprKind::Mul, sum, size);
    sum = *applyOperator(in, op, AffineExprKind::Add, scaled, digit);
  }
  // A lowering may as well multiply each index by its stride, and add those.
  ArrayRef<Scalar> inner = ArrayRef(basis).take_back(digits.size() - 1);
  Scalar total = Scalar::integer(0);
  for (auto [d, digit] : llvm::enumerate(digits)) {
    Scalar stride = productOf(in, op, inner.drop_front(d));
    total = *applyOperator(
        in, op, AffineExprKind::Add, total,
        *applyOperator(in, op, AffineExprKind::Mul, digit, stride));
  }
  if (total.isPoison())
    sum = total;
  return in.set(op.getResult(), hintHolds ? sum : sum.opened());
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

static Shape drawBasis(LoopWriter &w) {
  Shape basis(w.random.between(2, 3));
  for (int64_t &size : basis)
    size = w.random.pick({1, 2, 3, 4, 4, 5, 6});
  return basis;
}

/// Now and then a size is a value, not an attribute.
static SmallVector<OpFoldResult> asOperands(LoopWriter &w,
                                            ArrayRef<int64_t> basis) {
  SmallVector<OpFoldResult> sizes;
  for (int64_t size : basis)
    sizes.push_back(w.random.chance(0.15) ? OpFoldResult(w.index(size))
                                          : w.builder.getIndexAttr(size));
  return sizes;
}

/// A value in `0..extent - 1`; one that is at hand if there is such.
static Value indexBelow(LoopWriter &w, int64_t extent) {
  for (Value value : llvm::reverse(w.here.indices)) {
    Interval range = *w.indices.rangeOf(value);
    if (value.use_empty() && range.low >= 0 && range.high < extent)
      return value;
  }
  if (!w.here.counters.empty())
    return w.materialize(drawSubscript(w, extent));
  return w.materialize(w.indices.term(w.symbol()) % extent);
}

static ValueRange delinearize(LoopWriter &w, Value linear,
                              ArrayRef<int64_t> basis) {
  bool hasOuterBound = w.random.chance(0.6);
  auto op = w.create<AffineDelinearizeIndexOp>(
      linear, asOperands(w, basis.drop_front(!hasOuterBound)), hasOuterBound);
  for (auto [result, size] : llvm::zip(op.getResults(), basis)) {
    w.indices.assume(result, {0, size - 1});
    w.offerIndex(result);
  }
  return op.getResults();
}

static Value linearize(LoopWriter &w, ValueRange parts,
                       ArrayRef<int64_t> basis) {
  SmallVector<OpFoldResult> sizes =
      asOperands(w, basis.drop_front(w.random.below(2)));
  Value linear = w.create<AffineLinearizeIndexOp>(
      parts, sizes, /*disjoint=*/w.random.chance(0.5));
  w.indices.assume(linear, {0, llvm::product_of(basis) - 1});
  w.offerIndex(linear);
  return linear;
}

/// Splits an index, and may join the parts again in another order.
static bool splitOne(LoopWriter &w) {
  Shape basis = drawBasis(w);
  SmallVector<Value> parts =
      delinearize(w, indexBelow(w, llvm::product_of(basis)), basis);
  if (w.random.chance(0.4)) {
    size_t other = w.random.below(parts.size());
    std::swap(parts[0], parts[other]);
    std::swap(basis[0], basis[other]);
    linearize(w, parts, basis);
  }
  return true;
}

/// Another basis with the same product.
static Shape regroup(LoopWriter &w, Shape basis) {
  if (w.random.chance(0.5))
    w.random.shuffle(basis);
  if (basis.size() > 2 && w.random.chance(0.5))
    basis = {basis[0] * basis[1], basis[2]};
  size_t split = w.random.below(basis.size());
  for (int64_t factor : {2, 3})
    if (basis[split] % factor == 0 && w.random.chance(0.7)) {
      basis[split] /= factor;
      basis.insert(basis.begin() + split + 1, factor);
    }
  return basis;
}

/// Joins indices, and may split the result again on another basis.
static bool joinSome(LoopWriter &w) {
  Shape basis = drawBasis(w);
  SmallVector<Value> parts;
  for (int64_t size : basis)
    parts.push_back(indexBelow(w, size));
  Value linear = linearize(w, parts, basis);
  if (w.random.chance(0.5))
    delinearize(w, linear, regroup(w, basis));
  return true;
}

template <typename OpT>
static bool changeBasis(OpT op, Mutation &mutation) {
  Dims basis(op.getStaticBasis());
  if (basis.empty())
    return false;
  int64_t &size = basis[mutation.random.below(basis.size())];
  if (ShapedType::isDynamic(size))
    return false;
  size = edit::nudge(size, mutation.random, /*least=*/1);
  op.setStaticBasis(basis);
  return true;
}

void addIndexOps(Registry &registry) {
  registry.define<AffineDelinearizeIndexOp>(runDelinearize)
      .mutateBy(Change::Attribute, changeBasis<AffineDelinearizeIndexOp>);
  registry.define<AffineLinearizeIndexOp>(runLinearize)
      .mutateBy(Change::Attribute, changeBasis<AffineLinearizeIndexOp>);

  registry.add<Recipe>({
      {feature::mapDelinearize, 0.25, splitOne},
      {feature::mapLinearize, 0.4, joinSome},
  });
  registry.add(WrittenOps::by<LoopWriter>(
      {"affine.delinearize_index", "affine.linearize_index"}));
}

} // namespace passfuzz::dialects::affine
