//===- Scalars.h - Arithmetic over a pool of values -------------*- C++ -*-===//

#ifndef PASSFUZZ_GENERATORS_SCALARS_H
#define PASSFUZZ_GENERATORS_SCALARS_H

#include "passfuzz/generators/Policy.h"

#include "mlir/IR/Builders.h"

#include <functional>

namespace passfuzz {

/// Writes arith, math and index ops at a builder's insertion point, on the
/// values that were offered to it. A type here is a signless integer, `index`,
/// a float, or a vector of those. What it writes is defined on tame inputs.
///
/// Each op is a feature of its own name, such as "arith.maximumf". Patterns of
/// several ops are in the families "chain" and "range".
///
///     Scalars scalars(builder, policy, random);
///     scalars.offer(block->getArguments());
///     scalars.compute(type);
///     Value result = scalars.gather(type);
class Scalars {
public:
  Scalars(OpBuilder &builder, Policy &policy, Random &random)
      : builder(builder), policy(policy), random(random) {}

  /// Adds to the pool. The values must dominate all that is written until they
  /// are forgotten.
  void offer(ValueRange values) { llvm::append_range(pool, values); }
  ArrayRef<Value> values() const { return pool; }

  /// Names the present end of the pool, for the calls that look at what came
  /// after it.
  size_t mark() const { return pool.size(); }
  void forget(size_t mark) { pool.truncate(mark); }
  SmallVector<Value> unused(size_t mark = 0) const;

  Type drawIntegerType();
  Type drawFloatType();

  /// Constants are shared, at the start of the function if there is one yet;
  /// but see `constantsInPlace`.
  Value constant(TypedAttr value);
  /// `value`, wrapped or rounded to `type`.
  Value number(Type type, int64_t value);
  /// Small, or a boundary value.
  Value drawConstant(Type type);

  /// A value that is not constant if one can be had; one that nothing uses yet
  /// is preferred. It is seldom `other`.
  Value variable(Type type, Value other = {});
  /// A variable or a constant.
  Value operand(Type type, Value other = {});
  /// An i1, with the shape of `type`, that compares values of `type`.
  Value condition(Type type);

  /// Defined on every value. A scalar may become a vector, but not the reverse.
  Value convert(Value value, Type type);

  /// Writes one recipe, and offers its result.
  Value compute(Type type);
  /// Folds `term` into `state` so that the order of terms shows in the result.
  Value mix(Value state, Value term);
  /// One value that depends on all that is unused since `mark`.
  Value gather(Type type, size_t mark = 0);

  /// The op `name`. Its type defaults to that of its last operand.
  Value create(StringRef name, ValueRange operands, Type type = {});

  /// If set, gives a value from outside the pool, such as an argument, or null.
  std::function<Value(Type)> input;
  /// Whether each constant is written where it is needed instead.
  bool constantsInPlace = false;

  OpBuilder &builder;
  Policy &policy;
  Random &random;

private:
  SmallVector<Value> pool;
};

/// Every op that `Scalars` writes on scalar types.
std::vector<StringRef> scalarOps();

} // namespace passfuzz

#endif // PASSFUZZ_GENERATORS_SCALARS_H
