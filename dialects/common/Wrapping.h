//===- Wrapping.h - Putting an op under a loop or a branch ------*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_COMMON_WRAPPING_H
#define PASSFUZZ_DIALECTS_COMMON_WRAPPING_H

#include "passfuzz/support/Random.h"

#include "mlir/IR/Builders.h"

namespace passfuzz::dialects::common {

/// The bounds of a loop of one to five trips.
struct FewTrips {
  explicit FewTrips(Random &random)
      : lower(random.pick({0, 0, 1, -1})), upper(lower + random.between(1, 5)),
        step(random.pick({1, 1, 2, 3})) {}

  int64_t lower, upper, step;
};

/// Makes `values` all that `block` yields.
template <typename YieldT>
void setYield(Block &block, ValueRange values) {
  if (block.mightHaveTerminator())
    block.getTerminator()->erase();
  auto builder = OpBuilder::atBlockEnd(&block);
  YieldT::create(builder, block.getParentOp()->getLoc(), values);
}

/// Moves `op` into `wrapper`, whose results take the place of its own. A loop
/// carries `feedback`, and the other side of a branch yields it.
template <typename YieldT>
void moveInto(Operation *wrapper, Operation *op, OpOperand *feedback) {
  Block &body = wrapper->getRegion(0).front();
  op->replaceAllUsesWith(wrapper);
  // In this order, lest an unregistered `op` be taken for the terminator.
  setYield<YieldT>(body, op->getResults());
  op->moveBefore(&body, body.begin());
  if (feedback && wrapper->getNumRegions() == 1)
    feedback->set(body.getArguments().back());
  else if (feedback)
    setYield<YieldT>(wrapper->getRegion(1).front(), feedback->get());
}

/// Replaces `loop`, which has no results, by a nest of the loops that
/// `makeLoop` writes for each of its dimensions.
inline void
replaceByNest(Operation *loop,
              function_ref<Operation *(OpBuilder &, unsigned)> makeLoop) {
  OpBuilder builder(loop);
  Block &body = loop->getRegion(0).front();
  for (BlockArgument variable : body.getArguments()) {
    Block &inner =
        makeLoop(builder, variable.getArgNumber())->getRegion(0).front();
    variable.replaceAllUsesWith(inner.getArgument(0));
    builder.setInsertionPointToStart(&inner);
  }
  builder.getBlock()->getOperations().splice(builder.getInsertionPoint(),
                                             body.getOperations(), body.begin(),
                                             std::prev(body.end()));
  loop->erase();
}

} // namespace passfuzz::dialects::common

#endif // PASSFUZZ_DIALECTS_COMMON_WRAPPING_H
