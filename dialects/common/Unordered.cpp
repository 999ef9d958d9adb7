//===- Unordered.cpp - Updates that come in any order ---------------------===//

#include "dialects/common/Unordered.h"
#include "dialects/common/FloatRules.h"
#include "dialects/common/Shapes.h"

namespace passfuzz::dialects::common {

/// Whether `region` gives the greater of its arguments, or the lesser.
static bool selectsExtremum(Region &region) {
  auto select = region.front()
                    .getTerminator()
                    ->getOperand(0)
                    .getDefiningOp<arith::SelectOp>();
  Operation *test = select ? select.getCondition().getDefiningOp() : nullptr;
  auto areArguments = [&](ValueRange pair) {
    return std::is_permutation(pair.begin(), pair.end(), region.args_begin(),
                               region.args_end());
  };
  if (!isa_and_present<arith::CmpIOp, arith::CmpFOp>(test) ||
      !areArguments(test->getOperands()) ||
      !areArguments(select->getOperands().drop_front()))
    return false;
  StringRef predicate =
      isa<arith::CmpIOp>(test)
          ? arith::stringifyEnum(cast<arith::CmpIOp>(test).getPredicate())
          : arith::stringifyEnum(cast<arith::CmpFOp>(test).getPredicate());
  return llvm::is_contained({"lt", "le", "gt", "ge"}, predicate.drop_front());
}

/// Which of a NaN and a number is selected depends on the order.
static bool mayTie(const Datum &datum) {
  return llvm::any_of(elementsOf(datum), [](const Scalar &element) {
    return element.isFloat() && (!element.isExact() || element.mayBeNaN());
  });
}

RegionReduction::RegionReduction(Region &region, const Datum &first)
    : region(&region), inOrder(first), selects(selectsExtremum(region)) {
  Value partial = region.getArgument(0);
  Recurrence recurrence(partial, region.front().getTerminator()->getOperand(0));
  bool isKnown =
      recurrence.combiner && recurrence.term == region.getArgument(1);
  orderMatters = selects ? mayTie(first) : !isKnown || recurrence.rounds;
  if (isKnown && recurrence.rounds && first.isScalar())
    bound.emplace(*recurrence.combiner, typeOf(partial), first.scalar());
}

LogicalResult RegionReduction::add(Interpreter &in, const Datum &term) {
  FailureOr<Data> next = in.run(*region, {inOrder, term});
  if (failed(next))
    return failure();
  inOrder = next->front();
  hasTerms = true;
  orderMatters |= selects && mayTie(term);
  if (bound)
    bound->add(term.scalar());
  return success();
}

Datum RegionReduction::result() const {
  // Even a sum of no terms may add a partial sum of 0.0.
  if (!hasTerms && !bound)
    return inOrder;
  if (!orderMatters) {
    if (!selects || !elementsOf(inOrder).front().isFloat())
      return inOrder;
    return inOrder.isScalar() ? withEitherZero(inOrder.scalar())
                              : opened(inOrder);
  }
  return bound ? join(inOrder.scalar(), bound->result()) : opened(inOrder);
}

uint8_t atomicKindOf(std::optional<Combiner> combiner) {
  return !combiner || combiner == Combiner::assign ||
                 combiner == Combiner::addf || combiner == Combiner::mulf
             ? Memory::Atomic::inOrder
             : 1 + llvm::to_underlying(*combiner);
}

} // namespace passfuzz::dialects::common
