//===- Meanings.cpp - What the meanings of most dialects use --------------===//

#include "dialects/common/Meanings.h"

namespace passfuzz::dialects::common {

LogicalResult runForResults(Interpreter &in, Operation *op, Region &region) {
  if (region.empty())
    return success();
  FailureOr<Data> results = in.run(region, {});
  return failed(results) ? failure() : in.set(op->getResults(), *results);
}

LogicalResult forwardOperands(Interpreter &in, Operation *op) {
  return in.set(op->getResults(), in.get(op->getOperands()));
}

} // namespace passfuzz::dialects::common
