//===- SCF.cpp - Structured control flow ----------------------------------===//

#include "dialects/common/Loops.h"
#include "dialects/common/Reduction.h"
#include "dialects/common/Shapes.h"
#include "dialects/scf/Families.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace passfuzz::dialects::scf {

using namespace common;

static LogicalResult runFor(Interpreter &in, ForOp op) {
  FailureOr<Dims> control =
      in.concrete(op, ValueRange(op->getOperands().take_front(3)));
  if (failed(control))
    return failure();
  int64_t lower = (*control)[0], upper = (*control)[1], step = (*control)[2];
  ScalarType type = typeOf(op.getStep());
  if (!op.getUnsignedCmp())
    return runSerialLoop(in, op, {lower, upper, step, type.greatest()},
                         op.getInitArgs());
  if (step < 0)
    return in.undecided(op, "the step is positive only if read as unsigned");
  return runSerialLoop(in, op,
                       {type.asUnsigned(lower), type.asUnsigned(upper), step,
                        type.asUnsigned(-1)},
                       op.getInitArgs());
}

static LogicalResult runIf(Interpreter &in, IfOp op) {
  FailureOr<int64_t> taken = in.concrete(op, in.scalar(op.getCondition()));
  if (failed(taken))
    return failure();
  return runForResults(in, op,
                       *taken ? op.getThenRegion() : op.getElseRegion());
}

static LogicalResult runSwitch(Interpreter &in, IndexSwitchOp op) {
  FailureOr<int64_t> flag = in.concrete(op, in.scalar(op.getArg()));
  if (failed(flag))
    return failure();
  for (auto [value, region] : llvm::zip(op.getCases(), op.getCaseRegions()))
    if (value == *flag)
      return runForResults(in, op, region);
  return runForResults(in, op, op.getDefaultRegion());
}

static LogicalResult runWhile(Interpreter &in, WhileOp op) {
  FailureOr<Data> carried = in.get(op.getInits());
  while (succeeded(carried)) {
    FailureOr<Data> tested = in.run(op.getBefore(), *carried);
    if (failed(tested))
      break;
    FailureOr<int64_t> again = in.concrete(op, tested->front().scalar());
    if (failed(again))
      break;
    ArrayRef<Datum> forwarded = ArrayRef(*tested).drop_front();
    if (!*again)
      return in.set(op.getResults(), forwarded);
    carried = in.run(op.getAfter(), forwarded);
  }
  return failure();
}

FailureOr<SmallVector<LoopRange>> rangesOf(Interpreter &in,
                                           LoopLikeOpInterface op) {
  FailureOr<Dims> lowers, uppers, steps;
  if (failed(lowers = in.concrete(op, ArrayRef(*op.getLoopLowerBounds()))) ||
      failed(uppers = in.concrete(op, ArrayRef(*op.getLoopUpperBounds()))) ||
      failed(steps = in.concrete(op, ArrayRef(*op.getLoopSteps()))))
    return failure();
  SmallVector<LoopRange> ranges;
  for (auto [lower, upper, step] : llvm::zip(*lowers, *uppers, *steps))
    ranges.push_back({lower, upper, step});
  return ranges;
}

namespace {

/// One result of an scf.parallel. Its region runs in the order of the
/// iterations; any other order is as right, so the result is open unless the
/// region is one op whose other orders can be bounded.
class ParallelResult {
public:
  ParallelResult(Region &region, ScalarType type, const Datum &init)
      : region(&region), inOrder(init) {
    Recurrence recurrence(region.getArgument(0),
                          region.front().getTerminator()->getOperand(0));
    bool isKnown =
        recurrence.combiner && recurrence.term == region.getArgument(1);
    orderMatters = !isKnown || recurrence.rounds;
    if (isKnown && recurrence.rounds && init.isScalar())
      bound.emplace(*recurrence.combiner, type, init.scalar());
  }

  LogicalResult add(Interpreter &in, const Datum &term) {
    FailureOr<Data> next = in.run(*region, {inOrder, term});
    if (failed(next))
      return failure();
    inOrder = next->front();
    hasTerms = true;
    if (bound)
      bound->add(term.scalar());
    return success();
  }

  Datum result() const {
    if (!hasTerms || !orderMatters)
      return inOrder;
    return bound ? join(inOrder.scalar(), bound->result()) : opened(inOrder);
  }

private:
  Region *region;
  Datum inOrder;
  bool orderMatters, hasTerms = false;
  std::optional<Reduction> bound;
};

} // namespace

static LogicalResult runParallel(Interpreter &in, ParallelOp op) {
  FailureOr<SmallVector<LoopRange>> ranges = rangesOf(in, op);
  if (failed(ranges))
    return failure();
  SmallVector<ParallelResult, 0> results;
  for (auto [region, init] :
       llvm::zip(op.getBody()->getTerminator()->getRegions(), op.getInitVals()))
    results.emplace_back(region, typeOf(init), in.get(init));

  auto iteration = [&](ArrayRef<Datum> variables) {
    FailureOr<Data> terms = in.run(op.getRegion(), variables);
    if (failed(terms))
      return failure();
    for (auto [result, term] : llvm::zip(results, *terms))
      if (failed(result.add(in, term)))
        return failure();
    return success();
  };
  if (failed(runParallelLoop(in, op, *ranges, iteration)))
    return failure();
  for (auto [value, result] : llvm::zip(op.getResults(), results))
    (void)in.set(Value(value), result.result());
  return success();
}

void addSCFOps(Registry &registry) {
  // What these do is done by the loop that holds them.
  registry.defineYields<YieldOp, ConditionOp, ReduceOp, ReduceReturnOp>();
  registry.define<ForOp>(runFor);
  registry.define<IfOp>(runIf);
  registry.define<IndexSwitchOp>(runSwitch);
  registry.define<WhileOp>(runWhile);
  registry.define<ParallelOp>(runParallel);
  registry.define<ExecuteRegionOp>([](Interpreter &in, ExecuteRegionOp op) {
    return runForResults(in, op, op.getRegion());
  });
}

} // namespace passfuzz::dialects::scf
