//===- Reduction.cpp - Combining terms in an unspecified order ------------===//

#include "dialects/common/Reduction.h"
#include "dialects/common/FloatRules.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/StringSwitch.h"

namespace passfuzz::dialects::common {

Scalar combine(Combiner combiner, ScalarType type, const Scalar &partial,
               const Scalar &term) {
  if (combiner == Combiner::assign || term.isPoison())
    return term;
  if (partial.isPoison())
    return partial;
  int64_t x = partial.asInt(), y = term.asInt();
  uint64_t ux = type.asUnsigned(x), uy = type.asUnsigned(y);
  auto integer = [&](int64_t value) {
    Scalar result = Scalar::integer(type.wrap(value));
    return partial.isOpen() || term.isOpen() ? result.opened() : result;
  };
  auto real = [&](const Scalar &value) { return roundResult(value, type); };
  switch (combiner) {
  case Combiner::addf:
    return real(floats::add(partial, term));
  case Combiner::mulf:
    return real(floats::mul(partial, term));
  case Combiner::maximumf:
    return real(floats::max(partial, term, floats::OnNaN::Propagate));
  case Combiner::minimumf:
    return real(floats::min(partial, term, floats::OnNaN::Propagate));
  case Combiner::maxnumf:
    return real(maxNumber(partial, term));
  case Combiner::minnumf:
    return real(minNumber(partial, term));
  case Combiner::addi:
    return integer(ux + uy);
  case Combiner::muli:
    return integer(ux * uy);
  case Combiner::andi:
    return integer(x & y);
  case Combiner::ori:
    return integer(x | y);
  case Combiner::xori:
    return integer(x ^ y);
  case Combiner::maxs:
    return integer(std::max(x, y));
  case Combiner::mins:
    return integer(std::min(x, y));
  case Combiner::maxu:
    return integer(std::max(ux, uy));
  case Combiner::minu:
    return integer(std::min(ux, uy));
  case Combiner::assign:
    break;
  }
  llvm_unreachable("unknown combiner");
}

Scalar identityOf(Combiner combiner, ScalarType type) {
  switch (combiner) {
  case Combiner::addf:
    return Scalar::real(0);
  case Combiner::mulf:
    return Scalar::real(1);
  case Combiner::maximumf:
    return Scalar::real(-INFINITY);
  case Combiner::minimumf:
    return Scalar::real(INFINITY);
  case Combiner::maxnumf:
  case Combiner::minnumf:
    return Scalar::real(NAN);
  case Combiner::addi:
  case Combiner::ori:
  case Combiner::xori:
  case Combiner::maxu:
    return Scalar::integer(0);
  case Combiner::muli:
    return Scalar::integer(type.wrap(1));
  case Combiner::andi:
  case Combiner::minu:
    return Scalar::integer(-1);
  case Combiner::maxs:
    return Scalar::integer(type.least());
  case Combiner::mins:
    return Scalar::integer(type.greatest());
  case Combiner::assign:
    return type.isFloat() ? Scalar::openReal(0) : Scalar::openInteger(0);
  }
  llvm_unreachable("unknown combiner");
}

Reduction::Reduction(Combiner combiner, ScalarType type, const Scalar &first)
    : combiner(combiner), type(type), inOrder(first),
      greatest(combiner == Combiner::mulf ? 1 : 0) {
  measure(first);
}

void Reduction::add(const Scalar &term) {
  inOrder = combine(combiner, type, inOrder, term);
  measure(term);
}

/// The odd integer that a power of two scales to the finite, positive `value`.
static double oddPart(double value) {
  int exponent = 0;
  auto significand = uint64_t(std::ldexp(std::frexp(value, &exponent), 53));
  return double(significand >> llvm::countr_zero(significand));
}

void Reduction::measure(const Scalar &term) {
  ++terms;
  if (term.isPoison() ||
      (combiner != Combiner::addf && combiner != Combiner::mulf))
    return;
  hasNaN |= term.isNaN();
  allExact &= term.isExact();
  if (!isFinite(term)) {
    // An infinity has the same effect wherever it comes, if nothing else
    // overflows or underflows.
    hasUnbounded |= !term.isExact();
    return;
  }
  Scalar size = floats::abs(term);
  if (size.high() == 0)
    return;
  if (combiner == Combiner::addf) {
    greatest += size.high();
    quantum = std::min(quantum, size.high() / oddPart(size.high()));
  } else {
    greatest *= std::max(size.high(), 1.0);
    least *= std::min(size.low(), 1.0);
    significands *= oddPart(size.high());
  }
}

/// Bounds the relative error that `steps` roundings build up.
static double errorOf(int64_t steps, ScalarType type) {
  return 1.01 * std::expm1(double(steps) * floats::ulp(1, type) / 2);
}

// Every order is within one error of the true result, so within two of ours.

Scalar Reduction::sumInAnyOrder() const {
  double error = errorOf(terms - 1, type) * greatest;
  if (!(greatest + error <= type.greatestFinite()))
    return inOrder.opened();
  if (allExact && greatest < std::ldexp(quantum, type.fractionBits() + 1))
    return inOrder;
  return roundResult(floats::widen(inOrder, [&](double) { return 2 * error; }),
                     type);
}

Scalar Reduction::productInAnyOrder() const {
  double error = errorOf(terms - 1, type);
  if (error > 0.25 || !(greatest * (1 + error) <= type.greatestFinite()) ||
      least * (1 - error) < type.leastNormal())
    return inOrder.opened();
  if (allExact && significands < std::ldexp(1, type.fractionBits() + 1))
    return inOrder;
  return roundResult(
      floats::widen(inOrder,
                    [&](double end) { return 3 * error * std::abs(end); }),
      type);
}

Scalar Reduction::result() const {
  if (inOrder.isPoison())
    return inOrder;
  if (combiner == Combiner::assign)
    return terms > 2 ? inOrder.opened() : inOrder;
  if ((combiner != Combiner::addf && combiner != Combiner::mulf) || hasNaN)
    return inOrder;
  if (terms > 2 && hasUnbounded)
    return inOrder.opened();
  if (combiner == Combiner::mulf)
    return terms > 2 ? productInAnyOrder() : inOrder;
  // A partial sum may start from 0.0, which turns a sum of -0.0 into 0.0.
  Scalar sum = terms > 2 ? sumInAnyOrder() : inOrder;
  return mayBeZero(sum) ? join(sum, Scalar::real(0)) : sum;
}

static std::optional<Combiner> combinerOf(Operation *op) {
  return llvm::StringSwitch<std::optional<Combiner>>(
             op->getName().getStringRef())
      .Case("arith.addf", Combiner::addf)
      .Case("arith.mulf", Combiner::mulf)
      .Case("arith.maximumf", Combiner::maximumf)
      .Case("arith.minimumf", Combiner::minimumf)
      .Case("arith.maxnumf", Combiner::maxnumf)
      .Case("arith.minnumf", Combiner::minnumf)
      .Case("arith.addi", Combiner::addi)
      .Case("arith.muli", Combiner::muli)
      .Case("arith.andi", Combiner::andi)
      .Case("arith.ori", Combiner::ori)
      .Case("arith.xori", Combiner::xori)
      .Case("arith.maxsi", Combiner::maxs)
      .Case("arith.minsi", Combiner::mins)
      .Case("arith.maxui", Combiner::maxu)
      .Case("arith.minui", Combiner::minu)
      .Default(std::nullopt);
}

Recurrence::Recurrence(Value carried, Value next) {
  Operation *op = next.getDefiningOp();
  if (!op || carried.use_empty() || op->getBlock() != carried.getParentBlock())
    return;
  rounds = isa<arith::AddFOp, arith::SubFOp, arith::MulFOp, arith::DivFOp,
               math::FmaOp>(op);
  if (!carried.hasOneUse() || *carried.user_begin() != op)
    return;
  if ((combiner = combinerOf(op)))
    term = op->getOperand(op->getOperand(0) == carried ? 1 : 0);
}

Datum opened(const Datum &datum) {
  if (!datum.isTensor())
    return datum.isScalar() ? datum.scalar().opened() : datum;
  Tensor tensor = datum.tensor();
  for (Scalar &element : tensor.elements)
    element = element.opened();
  return tensor;
}

} // namespace passfuzz::dialects::common
