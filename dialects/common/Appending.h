//===- Appending.h - Generators that add ops before a return ----*- C++ -*-===//

#ifndef PASSFUZZ_DIALECTS_COMMON_APPENDING_H
#define PASSFUZZ_DIALECTS_COMMON_APPENDING_H

#include "dialects/common/Callers.h"
#include "dialects/common/EmptyProgram.h"
#include "passfuzz/Editing.h"

namespace passfuzz::dialects::common {

/// Runs `steps` recipes before `exit`, and returns what they compute. Fails if
/// that is nothing.
using Append = LogicalResult (*)(func::ReturnOp exit, int steps, Policy &policy,
                                 Random &random);

/// A `Generator::write`.
template <Append append>
OwningModule writeByAppending(MLIRContext &context, Policy &policy,
                              Random &random) {
  auto [module, entry, exit] = EmptyProgram(context);
  while (failed(append(exit, random.between(1, 5), policy, random)))
    ;
  // A recipe that declines leaves its operands behind.
  edit::removeDeadCode(entry);
  entry.front().eraseArguments(
      [](BlockArgument argument) { return argument.use_empty(); });
  edit::updateFunctionType(entry);
  return std::move(module);
}

enum class Blocks : bool { One, Any };

/// A `Generator::grow`, for a function with one return.
template <Append append, Blocks blocks = Blocks::One>
LogicalResult growByAppending(func::FuncOp entry, Policy &policy,
                              Random &random) {
  auto exits = entry.getOps<func::ReturnOp>();
  if (!llvm::hasSingleElement(exits) || !hasFreeSignature(entry) ||
      (blocks == Blocks::One && !entry.getBody().hasOneBlock()))
    return failure();
  return append(*exits.begin(), random.between(1, 2), policy, random);
}

} // namespace passfuzz::dialects::common

#endif // PASSFUZZ_DIALECTS_COMMON_APPENDING_H
