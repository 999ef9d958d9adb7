//===- Elementwise.cpp - Lifting a scalar rule to an op -------------------===//

#include "dialects/common/ElementRule.h"
#include "dialects/common/FloatRules.h"
#include "dialects/common/Shapes.h"
#include "passfuzz/semantics/OpenPoison.h"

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
  e.in.tolerate(openMayBePoison);
  return result.isPoison() ? Scalar::openInteger(0) : result.opened();
}

Scalar excludeNonFinite(Interpreter &in, Operation *op, ArrayRef<Scalar> values,
                        const Scalar &result) {
  bool noNaN = hasFastMath(op, FastMathFlags::nnan);
  bool noInfinity = hasFastMath(op, FastMathFlags::ninf);
  bool perhaps = false;
  for (const Scalar &x :
       llvm::concat<const Scalar>(values, ArrayRef<Scalar>(result))) {
    if (!x.isFloat())
      continue;
    if (noNaN && x.isNaN())
      return in.poison(op, "a NaN under fastmath<nnan>");
    if (noInfinity && x.isExact() && std::isinf(x.asFloat()))
      return in.poison(op, "an infinity under fastmath<ninf>");
    perhaps |= noNaN && x.mayBeNaN();
    perhaps |= noInfinity && (x.low() == -INFINITY || x.high() == INFINITY);
  }
  if (!perhaps)
    return result;
  in.tolerate(openMayBePoison);
  return result.opened();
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
  result = excludeNonFinite(e.in, e.op, e.all(), result);
  // Reassociation spans many ops, so no bound on one of them is sound.
  bool reassociates =
      e.result.isFloat() && hasFastMath(e.op, FastMathFlags::reassoc);
  return reassociates ? result.opened() : result;
}

const ElementRule *ElementRule::find(const Registry &registry, StringRef name) {
  ArrayRef<ElementRule> rules = registry.all<ElementRule>();
  const ElementRule *found = llvm::find_if(
      rules, [&](const ElementRule &rule) { return rule.name == name; });
  return found == rules.end() ? nullptr : found;
}

void defineByRule(Registry &registry, ElementRule rule) {
  registry.define(rule.name,
                  [apply = rule.apply](Interpreter &in, Operation *op) {
                    return mapElements(in, op, apply);
                  });
  registry.add(std::move(rule));
}

void addIntegerRules(Registry &registry, ArrayRef<NamedRule> rules) {
  for (const NamedRule &entry : rules)
    defineByRule(registry, {entry.name, [rule = entry.rule](const Element &e) {
                              return applyIntegerRule(e, rule);
                            }});
}

void addFloatRules(Registry &registry, ArrayRef<NamedRule> rules) {
  for (const NamedRule &entry : rules)
    defineByRule(registry, {entry.name, [rule = entry.rule](const Element &e) {
                              return applyFloatRule(e, rule);
                            }});
}

} // namespace passfuzz::dialects::common
