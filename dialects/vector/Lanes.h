//===- Lanes.h - What the meanings of vector ops share ----------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_VECTOR_LANES_H
#define PASSFUZZ_DIALECTS_VECTOR_LANES_H

#include "dialects/common/Reduction.h"
#include "dialects/common/Shapes.h"
#include "dialects/vector/Families.h"

namespace passfuzz::dialects::vector {

inline VectorType vectorTypeOf(Value vector) {
  return cast<VectorType>(vector.getType());
}

/// The sizes that the first result of `op` has in this run; none for a scalar.
Dims resultShape(Interpreter &in, Operation *op);

/// Sets the result of `op`, a vector or a scalar, to `lane(index)` at each
/// index, in row-major order.
LogicalResult setLanes(Interpreter &in, Operation *op,
                       function_ref<FailureOr<Scalar>(common::Index)> lane);

/// The vector.mask around `op`, or null. A maskable op applies it by itself.
inline MaskOp maskAround(Operation *op) {
  return dyn_cast<MaskOp>(op->getParentOp());
}

/// The bit that the vector.mask around `op` has for `lane`; set if none is.
Scalar maskBit(Interpreter &in, Operation *op, common::Index lane);

/// `on` or `off`, by a bit that may be open or poison.
Scalar selectLane(const Scalar &bit, const Scalar &on, const Scalar &off);

/// A lane that may hold anything but poison.
inline Scalar anyValue(ScalarType type) {
  return type.isFloat() ? Scalar::openReal(0) : Scalar::openInteger(0);
}

/// Where a write to a memref or a tensor goes. A tensor is copied, and `finish`
/// makes the copy the result of the op.
class Destination {
public:
  static FailureOr<Destination> of(Interpreter &in, Operation *op, Value base);

  LogicalResult store(common::Index index, const Scalar &value);
  LogicalResult finish();

private:
  Destination(Interpreter &in, Operation *op, Value base)
      : in(&in), op(op), base(base) {}

  Interpreter *in;
  Operation *op;
  Value base;
  std::optional<Tensor> copy;
};

/// Fails where `kind` is for floats and `type` is not, or the reverse.
FailureOr<common::Combiner> combinerOf(Interpreter &in, Operation *op,
                                       CombiningKind kind, ScalarType type);

/// A reduction in which a term counts only if its mask bit is set.
class MaskedReduction {
public:
  MaskedReduction(common::Combiner combiner, ScalarType type)
      : combiner(combiner), type(type) {}

  void add(const Scalar &term, const Scalar &bit = Scalar::boolean(true));
  /// Open if no term counts.
  Scalar result() const;

private:
  common::Combiner combiner;
  ScalarType type;
  std::optional<common::Reduction> terms;
  bool isOpen = false;
};

} // namespace passfuzz::dialects::vector

#endif // PASSFUZZ_DIALECTS_VECTOR_LANES_H
