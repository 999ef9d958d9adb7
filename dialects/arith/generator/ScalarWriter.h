//===- ScalarWriter.h - Arithmetic over a pool of values --------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_ARITH_GENERATOR_SCALARWRITER_H
#define PASSFUZZ_DIALECTS_ARITH_GENERATOR_SCALARWRITER_H

#include "dialects/common/Features.h"
#include "passfuzz/generators/Recipe.h"

#include <functional>

namespace passfuzz::dialects::scalars {

/// Writes arith, math and index ops at a builder's insertion point, on the
/// values that were offered to it. A type here is a signless integer, `index`,
/// a float, or a vector of those. What it writes is defined on tame inputs.
///
/// Each op is a feature of its own name, such as "arith.maximumf". Patterns of
/// several ops are in the families "chain" and "range".
///
///     ScalarWriter scalars(builder, policy, random);
///     scalars.offer(block->getArguments());
///     scalars.compute(type);
///     Value result = scalars.gather(type);
class ScalarWriter : public ProgramWriter {
public:
  ScalarWriter(OpBuilder &builder, Policy &policy, Random &random)
      : ProgramWriter(policy, random), builder(builder),
        recipes(recipesFor<ScalarWriter, ProgramWriter>(
            Registry::of(builder.getContext()))) {}

  OpBuilder &opBuilder() override { return builder; }
  Value valueOf(Type type) override { return operand(type); }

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

  using ProgramWriter::create;
  /// The op `name`. Its type defaults to that of its last operand.
  Value create(StringRef name, ValueRange operands, Type type = {});

  /// If set, gives a value from outside the pool, such as an argument, or null.
  std::function<Value(Type)> input;
  /// Whether each constant is written where it is needed instead.
  bool constantsInPlace = false;

  OpBuilder &builder;

private:
  SmallVector<const Recipe *, 0> recipes;
  SmallVector<Value> pool;
};

/// Every op that `ScalarWriter` writes on scalar types.
std::vector<StringRef> scalarOps(const Registry &registry);

} // namespace passfuzz::dialects::scalars

#endif // PASSFUZZ_DIALECTS_ARITH_GENERATOR_SCALARWRITER_H
