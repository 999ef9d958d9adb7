//===- BitCast.cpp - The bits of a vector as other elements ---------------===//

#include "dialects/vector/Lanes.h"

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

void addBitCastOp(Registry &registry) { registry.define<BitCastOp>(bitCast); }

} // namespace passfuzz::dialects::vector
