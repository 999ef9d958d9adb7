//===- Elementwise.h - Lifting a scalar rule to an op -----------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_COMMON_ELEMENTWISE_H
#define PASSFUZZ_DIALECTS_COMMON_ELEMENTWISE_H

#include "dialects/common/Meanings.h"

namespace passfuzz::dialects::common {

/// The operands of an elementwise op at one position.
struct Element {
  Interpreter &in;
  Operation *op;
  /// The element types of the first operand and of the result.
  ScalarType type, result;
  unsigned arity;
  Scalar operands[3];

  const Scalar &a() const { return operands[0]; }
  const Scalar &b() const { return operands[1]; }
  const Scalar &c() const { return operands[2]; }
  ArrayRef<Scalar> all() const { return {operands, arity}; }

  // The first two operands as signed and as unsigned integers.
  int64_t x() const { return a().asInt(); }
  int64_t y() const { return b().asInt(); }
  uint64_t ux() const { return type.asUnsigned(x()); }
  uint64_t uy() const { return type.asUnsigned(y()); }

  /// The low bits of `value`, as the result.
  Scalar wrap(int64_t value) const {
    return Scalar::integer(result.wrap(value));
  }
  Scalar poison(const Twine &why) const { return in.poison(op, why); }
};

using Rule = Scalar (*)(const Element &);
using RuleRef = function_ref<Scalar(const Element &)>;

struct NamedRule {
  StringRef name;
  Rule rule;
};

/// Sets one result of `op`, whose operands are scalars or have one shape.
LogicalResult mapElements(Interpreter &in, Operation *op,
                          function_ref<FailureOr<Scalar>(const Element &)> rule,
                          unsigned resultNumber = 0);

/// Applies a rule written for exact integers: a poison operand gives poison,
/// and an open one an open result.
Scalar applyIntegerRule(const Element &e, RuleRef rule);

/// Applies a rule written for sets of floats: a poison operand gives poison,
/// and the op's fastmath flags loosen the result or make it poison.
Scalar applyFloatRule(const Element &e, RuleRef rule);

/// Adds ops of one result through the two functions above.
void addIntegerRules(Registry &registry, ArrayRef<NamedRule> rules);
void addFloatRules(Registry &registry, ArrayRef<NamedRule> rules);

} // namespace passfuzz::dialects::common

#endif // PASSFUZZ_DIALECTS_COMMON_ELEMENTWISE_H
