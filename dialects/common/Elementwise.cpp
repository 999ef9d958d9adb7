//===- Elementwise.cpp - Lifting a scalar rule to an op -------------------===//

#include "dialects/common/Elementwise.h"
#include "dialects/common/FloatRules.h"
#include "dialects/common/Shapes.h"

namespace passfuzz::dialects::common {

using arith::FastMathFlags;

LogicalResult mapElements(Interpreter &in, Operation *op,
                          function_ref<FailureOr<Scalar>(const Element &)> rule,
                          unsigned resultNumber) {
  Value result = op->getResult(resultNumber);
  Element e{in, op, typeOf(op->getOperand(0)), typeOf(result),
            op->getNumOperands()};
  const Datum *data[3] = {};
  const Tensor *shaped = nullptr;
  for (unsigned i = 0; i < e.arity; ++i) {
    data[i] = &in.get(op->getOperand(i));
    if (data[i]->isScalar()) {
      e.operands[i] = data[i]->scalar();
      continue;
    }
    if (data[i]->isMemRef())
      return in.unsupported(op, "it is applied to a memref");
    if (shaped &&
        failed(checkSameShape(in, op, shaped->shape, data[i]->tensor().shape)))
      return failure();
    shaped = &data[i]->tensor();
  }
  if (!shaped) {
    FailureOr<Scalar> value = rule(e);
    return failed(value) ? failure() : in.set(result, *value);
  }

  FailureOr<Tensor> tensor = in.makeTensor(op, e.result, shaped->shape);
  if (failed(tensor))
    return failure();
  for (auto [position, element] : llvm::enumerate(tensor->elements)) {
    for (unsigned i = 0; i < e.arity; ++i)
      if (data[i]->isTensor())
        e.operands[i] = data[i]->tensor().elements[position];
    FailureOr<Scalar> value = rule(e);
    if (failed(value))
      return failure();
    element = *value;
  }
  return in.set(result, std::move(*tensor));
}

static const Scalar *findPoison(const Element &e) {
  for (const Scalar &operand : e.all())
    if (operand.isPoison())
      return &operand;
  return nullptr;
}

Scalar applyIntegerRule(const Element &e, RuleRef rule) {
  if (const Scalar *poison = findPoison(e))
    return *poison;
  Scalar result = rule(e);
  if (llvm::none_of(e.all(), [](const Scalar &x) { return x.isOpen(); }))
    return result;
  // That the nominal operands give poison says nothing of the true ones.
  return result.isPoison() ? Scalar::openInteger(0) : result.opened();
}

/// Under nnan and ninf, a NaN or an infinity among the operands or as the
/// result is poison. A set that only may be one makes the result open.
static Scalar excludeNonFinite(const Element &e, const Scalar &result) {
  bool noNaN = hasFastMath(e.op, FastMathFlags::nnan);
  bool noInfinity = hasFastMath(e.op, FastMathFlags::ninf);
  bool perhaps = false;
  for (const Scalar &x :
       llvm::concat<const Scalar>(e.all(), ArrayRef<Scalar>(result))) {
    if (!x.isFloat())
      continue;
    if (noNaN && x.isNaN())
      return e.poison("a NaN under fastmath<nnan>");
    if (noInfinity && x.isExact() && std::isinf(x.asFloat()))
      return e.poison("an infinity under fastmath<ninf>");
    perhaps |= noNaN && x.mayBeNaN();
    perhaps |= noInfinity && (x.low() == -INFINITY || x.high() == INFINITY);
  }
  return perhaps ? result.opened() : result;
}

Scalar applyFloatRule(const Element &e, RuleRef rule) {
  if (const Scalar *poison = findPoison(e))
    return *poison;
  if (!hasFastMath(e.op, FastMathFlags::fast))
    return rule(e);

  Scalar result = rule(e);
  if (result.isFloat() && hasFastMath(e.op, FastMathFlags::nsz)) {
    Element signless = e;
    for (Scalar &operand : signless.operands)
      if (operand.isFloat())
        operand = withEitherZero(operand);
    result = withEitherZero(join(result, rule(signless)));
  }
  result = excludeNonFinite(e, result);
  // Reassociation spans many ops, so no bound on one of them is sound.
  bool reassociates =
      e.result.isFloat() && hasFastMath(e.op, FastMathFlags::reassoc);
  return reassociates ? result.opened() : result;
}

void addIntegerRules(Registry &registry, ArrayRef<NamedRule> rules) {
  for (const NamedRule &entry : rules)
    registry.define(entry.name,
                    [rule = entry.rule](Interpreter &in, Operation *op) {
                      return mapElements(in, op, [&](const Element &e) {
                        return applyIntegerRule(e, rule);
                      });
                    });
}

void addFloatRules(Registry &registry, ArrayRef<NamedRule> rules) {
  for (const NamedRule &entry : rules)
    registry.define(entry.name,
                    [rule = entry.rule](Interpreter &in, Operation *op) {
                      return mapElements(in, op, [&](const Element &e) {
                        return applyFloatRule(e, rule);
                      });
                    });
}

} // namespace passfuzz::dialects::common
