//===- BitCast.cpp - The bits of a vector as other elements ---------------===//

#include "dialects/vector/VectorWriter.h"
#include "passfuzz/OracleHints.h"

#include <numeric>

namespace passfuzz::dialects::vector {

using namespace common;

/// The lanes lie side by side without padding, the first in the lowest bits, as
/// on every little-endian target.
static LogicalResult bitCast(Interpreter &in, BitCastOp op) {
  const Tensor &source = in.tensor(op.getSource());
  ScalarType from = source.type, to = typeOf(op);
  if (from == to)
    return forwardOperands(in, op);
  int64_t next = 0;
  return setLanes(in, op, [&](Index) {
    int64_t first = next++ * to.width;
    uint64_t bits = 0;
    bool isOpen = false;
    for (int64_t lane = first / from.width;
         lane * from.width < first + to.width; ++lane) {
      const Scalar &part = source.elements[lane];
      if (part.isPoison())
        return part;
      // All NaNs are one value, so their bits are open.
      isOpen |= !part.isExact() || part.mayBeNaN();
      int64_t shift = lane * from.width - first;
      bits |=
          shift < 0 ? part.toBits(from) >> -shift : part.toBits(from) << shift;
    }
    Scalar value = Scalar::fromBits(bits, to);
    return isOpen ? value.opened() : value;
  });
}

//===----------------------------------------------------------------------===//
// Recipes
//===----------------------------------------------------------------------===//

/// Null unless a row of `vector` is a modest number of whole `element`s.
static Value castBits(VectorWriter &w, Value vector, Type element) {
  VectorType type = vectorTypeOf(vector);
  Axes axes = axesOf(type);
  int64_t bits =
      ScalarType::of(type)->width * (axes.empty() ? 1 : axes.back().size);
  int64_t lanes = bits / element.getIntOrFloatBitWidth();
  if (bits % element.getIntOrFloatBitWidth() != 0 ||
      lanes > (axes.empty() ? 1 : 16))
    return {};
  if (!axes.empty())
    axes.back().size = lanes;
  return w.create<BitCastOp>(vectorOf(axes, element), vector);
}

static Value writeBitCast(VectorWriter &w, StringRef, Value subject) {
  Builder &b = w.builder;
  Type elements[] = {b.getI4Type(),  b.getI8Type(),  b.getI16Type(),
                     b.getI32Type(), b.getI64Type(), b.getF16Type(),
                     b.getF32Type(), b.getF64Type()};
  w.random.shuffle(elements);
  bool isMask = types::nearest(subject.getType()) == types::I1;
  for (Type element : elements)
    // LLVM's code generator cannot turn a mask into floats.
    if (element != getElementTypeOrSelf(subject) &&
        !(isMask && element.isFloat()))
      if (Value cast = castBits(w, subject, element))
        return cast;
  return {};
}

/// Narrow integers come from bytes or from wide integers, and go back to one of
/// the two.
static Value writeNarrow(VectorWriter &w, StringRef, Value subject) {
  Builder &b = w.builder;
  int64_t width = w.random.pick({4, 4, 4, 2});
  // Only the interpreter judges these, so they are rare unless aimed at.
  if (w.policy.wants("type.odd-width",
                     w.policy.aimsAt(feature::chainNarrow) ? 0.3 : 0.02))
    width = w.random.pick({3, 5, 6});
  Axes axes = axesOf(subject.getType());
  axes.back().size = 8 / std::gcd(width, 8) * w.random.between(1, 2);
  VectorType type = vectorOf(axes, b.getIntegerType(width));
  Type wide = b.getIntegerType(w.random.pick({8, 8, 16, 32, 32, 64}));
  Axes bytes = axes;
  bytes.back().size = axes.back().size * width / 8;

  bool isTruncated = w.random.chance(0.4);
  Value narrow = isTruncated
                     ? w.scalars.convert(w.valueOf(type.clone(wide)), type)
                     : w.create<BitCastOp>(
                           type, w.valueOf(vectorOf(bytes, b.getI8Type())));
  if (isTruncated && w.random.chance(0.7))
    return castBits(w, narrow, b.getI8Type());
  if (axes.size() > 1 && w.random.chance(0.3))
    narrow = w.apply(feature::vectorTranspose, narrow);
  return w.scalars.convert(narrow,
                           vectorTypeOf(narrow).clone(
                               w.random.chance(0.25) ? b.getF32Type() : wide));
}

static bool straddlesBytes(Operation *op) {
  auto isOdd = [](VectorType type) {
    return !type.getElementType().isIndex() &&
           !llvm::isPowerOf2_32(type.getElementTypeBitWidth());
  };
  auto cast = dyn_cast<BitCastOp>(op);
  return cast && (isOdd(cast.getSourceVectorType()) ||
                  isOdd(cast.getResultVectorType()));
}

void addBitCastOp(Registry &registry) {
  registry.add(
      UncompiledOps{"LLVM folds a bitcast wrongly where lanes straddle bytes",
                    straddlesBytes});
  registry.define<BitCastOp>(bitCast);
  registry.add<Recipe>({
      {feature::vectorBitCast, 1.5, writeBitCast, types::Any, Recipe::Dynamic},
      {feature::chainNarrow, 0.6, writeNarrow, types::Any, Recipe::Dynamic, 1,
       2},
  });
}

} // namespace passfuzz::dialects::vector
