//===- DynamicSizes.h - Making static sizes dynamic -------------*- C++ -*-===//

#ifndef PASSFUZZ_DYNAMICSIZES_H
#define PASSFUZZ_DYNAMICSIZES_H

#include "passfuzz/support/Basics.h"

#include "mlir/IR/Builders.h"

namespace passfuzz {

/// Says whether a static size is to become dynamic.
using SizeFilter = function_ref<bool(int64_t size)>;

/// What the mutator `hide-sizes` needs of the dialect of a kind of shaped type.
struct DynamicSizes {
  /// `value` as a `type` that differs only in which sizes are static. Null if
  /// the type is of another kind.
  Value (*cast)(OpBuilder &builder, Type type, Value value);
  /// Gives `op` those sizes as operands, if it is one of the dialect's ops that
  /// say how large their result is. It leaves the types as they are.
  void (*moveToOperands)(Operation *op, SizeFilter hides);
};

} // namespace passfuzz

#endif // PASSFUZZ_DYNAMICSIZES_H
