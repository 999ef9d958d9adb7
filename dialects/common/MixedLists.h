//===- MixedLists.h - Lists of numbers and operands -------------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_COMMON_MIXEDLISTS_H
#define PASSFUZZ_DIALECTS_COMMON_MIXEDLISTS_H

#include "passfuzz/DynamicSizes.h"
#include "passfuzz/Editing.h"

#include "mlir/Interfaces/ViewLikeInterface.h"

/// Sizes, offsets and strides are each a list of numbers, in which `kDynamic`
/// stands for the next of some operands.
namespace passfuzz::dialects::common {

/// Makes constant `operands` of those `numbers` that `moves` picks, and gives
/// the list that is left.
inline Dims moveToOperands(ArrayRef<int64_t> numbers,
                           MutableOperandRange operands,
                           function_ref<bool(int64_t)> moves) {
  OpBuilder builder(operands.getOwner());
  Dims left(numbers);
  SmallVector<Value> values;
  auto *next = operands.begin();
  for (int64_t &number : left)
    if (ShapedType::isDynamic(number))
      values.push_back(next++->get());
    else if (moves(number))
      values.push_back(
          edit::makeInteger(builder, builder.getIndexType(),
                            std::exchange(number, ShapedType::kDynamic)));
  operands.assign(values);
  return left;
}

template <typename CastOpT, typename TypeT>
Value writeCast(OpBuilder &builder, Type type, Value value) {
  return isa<TypeT>(type)
             ? CastOpT::create(builder, value.getLoc(), type, value).getResult()
             : Value();
}

/// `DynamicSizes::moveToOperands` for ops that make a shaped value, cut a slice
/// or expand dimensions.
template <typename... OpTs>
void moveSizesToOperands(Operation *any, SizeFilter hides) {
  auto move = [&](auto op) {
    if (!op)
      return;
    if constexpr (requires { op.getDynamicSizesMutable(); })
      moveToOperands(edit::sizesOf(op->getResult(0)),
                     op.getDynamicSizesMutable(), hides);
    else if constexpr (requires { op.getSizesMutable(); })
      op.setStaticSizes(
          moveToOperands(op.getStaticSizes(), op.getSizesMutable(), hides));
    else if constexpr (requires { op.getOutputShapeMutable(); })
      op.setStaticOutputShape(moveToOperands(
          op.getStaticOutputShape(), op.getOutputShapeMutable(), hides));
    else
      moveToOperands(edit::sizesOf(op->getResult(0)),
                     op.getDynamicExtentsMutable(), hides);
  };
  (move(dyn_cast<OpTs>(any)), ...);
}

/// Gives a slice another offset or stride, or takes some of them from operands.
template <typename OpT>
bool changeSlice(OpT op, Mutation &mutation) {
  Random &random = mutation.random;
  bool isStride = random.chance(0.5);
  Dims old(isStride ? op.getStaticStrides() : op.getStaticOffsets()), now = old;
  if (old.empty())
    return false;
  if (random.chance(0.3))
    now = moveToOperands(
        old, isStride ? op.getStridesMutable() : op.getOffsetsMutable(),
        [&](int64_t) { return random.chance(0.6); });
  else if (int64_t &number = now[random.below(now.size())];
           ShapedType::isStatic(number))
    number = edit::nudge(number, random, /*least=*/isStride);
  isStride ? op.setStaticStrides(now) : op.setStaticOffsets(now);
  return now != old;
}

} // namespace passfuzz::dialects::common

#endif // PASSFUZZ_DIALECTS_COMMON_MIXEDLISTS_H
