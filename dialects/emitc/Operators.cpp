//===- Operators.cpp - The operators of C ---------------------------------===//

// What C leaves undefined gives poison here, so that an operand which `?:`,
// `&&` or `||` does not evaluate does no harm.

#include "dialects/common/Elementwise.h"
#include "dialects/common/FloatRules.h"
#include "dialects/emitc/Families.h"

#include "mlir/Dialect/EmitC/IR/EmitC.h"

namespace passfuzz::dialects::emitc {

using namespace common;
using namespace mlir::emitc;

std::optional<CType> CType::of(Type type) {
  std::optional<ScalarType> scalar = ScalarType::of(type);
  if (!scalar || isa<ShapedType>(type))
    return std::nullopt;
  return CType{*scalar, !isa<IndexType, SizeTType>(type) &&
                            !type.isUnsignedInteger() && !type.isInteger(1)};
}

namespace {

/// A value with its type. It is not poison.
struct Number {
  Scalar scalar;
  CType type;

  Wide value() const {
    return type.isSigned ? Wide(scalar.asInt())
                         : Wide(type.asUnsigned(scalar.asInt()));
  }
};

/// Evaluates the operators of one op.
struct Evaluator {
  Interpreter &in;
  Operation *op;

  Number convert(const Number &x, CType to) const;
  /// The usual arithmetic conversions.
  void balance(Number &a, Number &b) const;
  /// An unsigned result wraps, and a signed one must fit.
  Number fit(Wide result, CType type) const;
  Number arithmetic(char symbol, Number a, Number b) const;
  Number shift(bool isLeft, Number a, const Number &amount) const;
  Number compare(floats::Orderings accepted, Number a, Number b) const;
};

constexpr CType boolType = {{ScalarType::Integer, 1}, false},
                intType = {{ScalarType::Integer, 32}, true};

} // namespace

static CType promoted(CType type) {
  return !type.isFloat() && type.width < intType.width ? intType : type;
}

static std::string toString(Wide value) {
  return value < 0 ? std::to_string(int64_t(value))
                   : std::to_string(uint64_t(value));
}

Number Evaluator::convert(const Number &x, CType to) const {
  const Scalar &from = x.scalar;
  if (from.isPoison())
    return {from, to};
  if (to.width == 1 && x.type.width != 1)
    return compare({.less = true, .greater = true, .unordered = true}, x,
                   {Scalar::fromBits(0, x.type), x.type});
  if (!x.type.isFloat()) {
    Scalar result =
        !to.isFloat() ? Scalar::integer(to.wrap(x.value()))
        : to.width == 64
            ? Scalar::real(double(x.value()))
            : join(roundResult(Scalar::real(float(x.value())), to),
                   to.width == 32
                       ? Scalar::real(float(x.value()))
                       : roundResult(Scalar::real(double(x.value())), to));
    return {from.isOpen() ? result.opened() : result, to};
  }
  if (to.isFloat())
    return {roundResult(from, to), to};
  double low = std::trunc(from.low()), high = std::trunc(from.high());
  double end = std::ldexp(1, to.width - to.isSigned),
         least = to.isSigned ? -end : 0;
  if (from.isNaN() || high < least || low >= end)
    return {in.poison(op, formatv("{0} does not fit its integer type",
                                  from.str(x.type))),
            to};
  return {low == high && !from.mayBeNaN() ? Scalar::integer(to.wrap(Wide(low)))
                                          : Scalar::openInteger(0),
          to};
}

void Evaluator::balance(Number &a, Number &b) const {
  auto rank = [](CType type) {
    return std::tuple(type.isFloat(), type.width, !type.isSigned);
  };
  CType left = promoted(a.type), right = promoted(b.type),
        common = rank(left) < rank(right) ? right : left;
  a = convert(a, common);
  b = convert(b, common);
}

Number Evaluator::fit(Wide result, CType type) const {
  if (type.isSigned && result != type.wrap(result))
    return {in.poison(op, formatv("it overflows a signed integer of {0} bits",
                                  unsigned(type.width))),
            type};
  return {Scalar::integer(type.wrap(result)), type};
}

Number Evaluator::arithmetic(char symbol, Number a, Number b) const {
  balance(a, b);
  CType type = a.type;
  if (type.isFloat()) {
    auto rule = symbol == '+'   ? floats::add
                : symbol == '-' ? floats::sub
                : symbol == '*' ? floats::mul
                                : floats::div;
    return {roundResult(rule(a.scalar, b.scalar), type), type};
  }
  if (a.scalar.isOpen() || b.scalar.isOpen())
    return {Scalar::openInteger(0), type};
  Wide x = a.value(), y = b.value();
  switch (symbol) {
  case '+':
    return fit(x + y, type);
  case '-':
    return fit(x - y, type);
  case '*':
    return fit(type.isSigned ? x * y : Wide(uint64_t(x) * uint64_t(y)), type);
  case '&':
    return fit(x & y, type);
  case '|':
    return fit(x | y, type);
  case '^':
    return fit(x ^ y, type);
  default:
    if (y == 0)
      return {in.poison(op, "it divides by zero"), type};
    // A remainder is undefined where the quotient is.
    Number quotient = fit(x / y, type);
    return symbol == '/' || quotient.scalar.isPoison() ? quotient
                                                       : fit(x % y, type);
  }
}

Number Evaluator::shift(bool isLeft, Number a, const Number &amount) const {
  a = convert(a, promoted(a.type));
  if (a.scalar.isOpen() || amount.scalar.isOpen())
    return {Scalar::openInteger(0), a.type};
  if (amount.value() < 0 || amount.value() >= a.type.width)
    return {in.poison(op, formatv("shift amount {0} is outside 0..{1}",
                                  toString(amount.value()), a.type.width - 1)),
            a.type};
  if (isLeft && a.value() < 0)
    return {in.poison(op, "it shifts a negative number to the left"), a.type};
  return fit(isLeft ? a.value() << amount.value() : a.value() >> amount.value(),
             a.type);
}

Number Evaluator::compare(floats::Orderings accepted, Number a,
                          Number b) const {
  balance(a, b);
  if (a.type.isFloat())
    return {floats::compare(a.scalar, b.scalar, accepted), boolType};
  Scalar result = Scalar::boolean(a.value() < b.value()    ? accepted.less
                                  : a.value() == b.value() ? accepted.equal
                                                           : accepted.greater);
  return {a.scalar.isOpen() || b.scalar.isOpen() ? result.opened() : result,
          boolType};
}

Scalar isLess(Interpreter &in, Operation *op, CType type, const Scalar &a,
              const Scalar &b) {
  if (a.isPoison() || b.isPoison())
    return a.isPoison() ? a : b;
  return Evaluator{in, op}.compare({.less = true}, {a, type}, {b, type}).scalar;
}

Scalar sum(Interpreter &in, Operation *op, CType type, const Scalar &a,
           const Scalar &b) {
  if (a.isPoison() || b.isPoison())
    return a.isPoison() ? a : b;
  Evaluator c{in, op};
  return c.convert(c.arithmetic('+', {a, type}, {b, type}), type).scalar;
}

LogicalResult setValue(Interpreter &in, Operation *op, const Scalar &value) {
  if (value.isPoison() && in.options().isReference &&
      !isa<ExpressionOp>(op->getParentOp()))
    return in.poisonReached(value, "is the value of a statement");
  return in.set(Value(op->getResult(0)), value);
}

using C = const Evaluator &;
using Numbers = ArrayRef<Number>;
using Operator = Number (*)(C, Numbers);

/// Sets the result of `op` to that of `rule`, as an assignment would. Unless
/// the rule `isLazy`, a poison operand gives poison.
static LogicalResult evaluate(Interpreter &in, Operation *op, Operator rule,
                              bool isLazy = false) {
  Value result = op->getResult(0);
  std::optional<CType> resultType = CType::of(result.getType());
  SmallVector<Number, 3> operands;
  for (Value operand : op->getOperands())
    if (std::optional<CType> type = CType::of(operand.getType()))
      operands.push_back({in.scalar(operand), *type});
  if (!resultType || operands.size() != op->getNumOperands())
    return in.unsupported(op, "it is applied to no number");
  for (const Number &operand : Numbers(operands).take_front(isLazy ? 1 : 3))
    if (operand.scalar.isPoison())
      return setValue(in, op, operand.scalar);
  Evaluator c{in, op};
  return setValue(in, op, c.convert(rule(c, operands), *resultType).scalar);
}

template <char symbol>
static Number binary(C c, Numbers x) {
  return c.arithmetic(symbol, x[0], x[1]);
}

static Number comparison(C c, Numbers x) {
  using enum CmpPredicate;
  CmpPredicate p = cast<CmpOp>(c.op).getPredicate();
  return c.compare({.less = p == ne || p == lt || p == le,
                    .equal = p == eq || p == le || p == ge,
                    .greater = p == ne || p == gt || p == ge,
                    .unordered = p == ne},
                   x[0], x[1]);
}

static Number negation(C c, Numbers x) {
  if (x[0].type.isFloat())
    return {floats::negate(x[0].scalar), x[0].type};
  return c.arithmetic('-', {Scalar(), intType}, x[0]);
}

/// `condition ? a : b`.
static Number choose(C c, const Number &condition, Number a, Number b) {
  Scalar truth = c.convert(condition, boolType).scalar;
  c.balance(a, b);
  if (!truth.isOpen())
    return truth.asBool() ? a : b;
  // That the nominal condition leads to poison says nothing of the true one.
  if (a.scalar.isPoison() || b.scalar.isPoison())
    return {Scalar::fromBits(0, a.type).opened(), a.type};
  return {join(a.scalar, b.scalar), a.type};
}

constexpr std::pair<StringRef, Operator> operators[] = {
    {"emitc.mul", binary<'*'>},
    {"emitc.div", binary<'/'>},
    {"emitc.rem", binary<'%'>},
    {"emitc.bitwise_and", binary<'&'>},
    {"emitc.bitwise_or", binary<'|'>},
    {"emitc.bitwise_xor", binary<'^'>},
    {"emitc.bitwise_left_shift",
     [](C c, Numbers x) { return c.shift(true, x[0], x[1]); }},
    {"emitc.bitwise_right_shift",
     [](C c, Numbers x) { return c.shift(false, x[0], x[1]); }},
    {"emitc.bitwise_not",
     [](C c, Numbers x) {
       return c.arithmetic('^', x[0], {Scalar::integer(-1), intType});
     }},
    {"emitc.logical_not",
     [](C c, Numbers x) {
       return c.compare({.equal = true}, x[0], {Scalar(), intType});
     }},
    {"emitc.unary_minus", negation},
    {"emitc.unary_plus", [](C, Numbers x) { return x[0]; }},
};

constexpr std::pair<StringRef, Operator> lazyOperators[] = {
    {"emitc.conditional",
     [](C c, Numbers x) { return choose(c, x[0], x[1], x[2]); }},
    {"emitc.logical_and",
     [](C c, Numbers x) {
       return choose(c, x[0], c.convert(x[1], boolType),
                     {Scalar::boolean(false), boolType});
     }},
    {"emitc.logical_or",
     [](C c, Numbers x) {
       return choose(c, x[0], {Scalar::boolean(true), boolType},
                     c.convert(x[1], boolType));
     }},
};

static bool givesPointer(Operation *op) {
  return isa<PointerType>(op->getResult(0).getType());
}

void addOperators(Registry &registry) {
  for (auto [name, rule] : operators)
    registry.define(name, [rule](Interpreter &in, Operation *op) {
      return evaluate(in, op, rule);
    });
  for (auto [name, rule] : lazyOperators)
    registry.define(name, [rule](Interpreter &in, Operation *op) {
      return evaluate(in, op, rule, /*isLazy=*/true);
    });
  registry.define<AddOp>([](Interpreter &in, AddOp op) {
    return givesPointer(op) ? movePointer(in, op, /*isBackward=*/false)
                            : evaluate(in, op, binary<'+'>);
  });
  registry.define<SubOp>([](Interpreter &in, SubOp op) {
    return givesPointer(op) ? movePointer(in, op, /*isBackward=*/true)
                            : evaluate(in, op, binary<'-'>);
  });
  registry.define<CastOp>([](Interpreter &in, CastOp op) {
    return givesPointer(op)
               ? castPointer(in, op)
               : evaluate(in, op, [](C, Numbers x) { return x[0]; });
  });
  registry.define<CmpOp>([](Interpreter &in, CmpOp op) {
    return op.getPredicate() == CmpPredicate::three_way
               ? in.unsupported(op, "it gives an ordering of C++")
               : evaluate(in, op, comparison);
  });
}

} // namespace passfuzz::dialects::emitc
