//===- Subscripts.h - Accesses and their subscript ranges -------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_SUBSCRIPTS_H
#define PASSFUZZ_GENERATORS_SUBSCRIPTS_H

#include "passfuzz/support/Random.h"

#include "mlir/IR/AffineMap.h"

namespace passfuzz::edit {

/// A read or write of a memref or tensor at a list of subscripts.
struct Access {
  /// Nothing if `op` is not one.
  static std::optional<Access> of(Operation *op);

  Operation *op;
  OpOperand *base;
  /// The operands of `map` if there is one, else the subscripts themselves.
  MutableArrayRef<OpOperand> indices;
  /// Null unless `op` is affine.
  AffineMap map;

  void setMap(AffineMap newMap);
};

/// `low..high`, both included.
struct Interval {
  int64_t low, high;
};

/// Bounds on an index for tame inputs, if its definition shows any.
std::optional<Interval> intervalOf(Value index);

/// Brings each subscript that may leave its dimension back inside, changing it
/// as little as possible. Fails if all are inside already.
LogicalResult fitSubscripts(Access access, Random &random);

} // namespace passfuzz::edit

#endif // PASSFUZZ_GENERATORS_SUBSCRIPTS_H
