//===- Recipes.h - Linalg ops that several recipes write --------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_LINALG_RECIPES_H
#define PASSFUZZ_DIALECTS_LINALG_RECIPES_H

#include "dialects/linalg/Families.h"
#include "dialects/linalg/Features.h"
#include "dialects/linalg/generator/TensorWriter.h"

namespace passfuzz::dialects::linalg {

using tensors::TensorWriter;

// Ops on operands from the pool. Their results are not offered yet.
LinalgOp writeContraction(TensorWriter &writer);
LinalgOp writeMatmul(TensorWriter &writer);
LinalgOp writeConvolution(TensorWriter &writer);
LinalgOp writeElementwise(TensorWriter &writer);
LinalgOp writeMovement(TensorWriter &writer);
LinalgOp writeCopy(TensorWriter &writer);
LinalgOp writeTranspose(TensorWriter &writer, Value source);
LinalgOp writeGeneric(TensorWriter &writer);

/// Offers each result of `op`, which has the shape of its output.
void offerResults(TensorWriter &writer, LinalgOp op);

/// The recipe that offers what `write` writes.
template <LinalgOp (*write)(TensorWriter &)>
void offering(TensorWriter &writer) {
  offerResults(writer, write(writer));
}

/// The named op `name`, with the body that its name and types imply.
LinalgOp createNamed(TensorWriter &writer, StringRef name, ValueRange inputs,
                     Value output, ArrayRef<NamedAttribute> attributes = {});

/// `operand`, or at times a type that a named op has to cast it to.
Type drawResultType(TensorWriter &writer, Type operand);
/// `usual`, or at times another type that a named op can cast to `result`.
Type drawOperandType(TensorWriter &writer, Type usual, Type result);
/// At times asks for unsigned casts.
void drawSignedness(TensorWriter &writer, NamedAttrList &attributes);
/// Appends the two zero points of a quantized op.
void addZeroPoints(TensorWriter &writer, SmallVectorImpl<Value> &inputs);

/// Combines two scalars with an associative and commutative op.
Value combine(TensorWriter &writer, Value lhs, Value rhs);

/// The sizes of the loops of an op in index notation, where a letter names a
/// loop.
class LoopSizes {
public:
  int64_t &operator[](char letter) { return sizes[letter]; }
  /// Draws those that `operands` have and that are not set yet. All stay small
  /// enough for the op to have at most `iterations`.
  void draw(TensorWriter &writer, ArrayRef<StringRef> operands,
            int64_t iterations);
  Dims spell(StringRef letters) const;

private:
  /// By letter; 0 where there is none.
  std::array<int64_t, 128> sizes = {};
};

} // namespace passfuzz::dialects::linalg

#endif // PASSFUZZ_DIALECTS_LINALG_RECIPES_H
