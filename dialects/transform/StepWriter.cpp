//===- StepWriter.cpp - Writing one step of a schedule --------------------===//

#include "dialects/transform/StepWriter.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/StringExtras.h"

#include <numeric>

namespace passfuzz::dialects::transform {

// Rewrites hand the location of an op on to the ops that they make of it.
static Location preferredPlace(MLIRContext *context) {
  return NameLoc::get(StringAttr::get(context, "preferred"));
}

void prefer(Operation *op) { op->setLoc(preferredPlace(op->getContext())); }

Operation *StepWriter::pickOp(function_ref<bool(Operation *)> accept) {
  constexpr double preference = 20;
  Location preferred = preferredPlace(program.getContext());
  SmallVector<Operation *> ops;
  SmallVector<double> weights;
  program.getBody()->walk([&](Operation *op) {
    if ((accept && !accept(op)) || isOpTriviallyDead(op))
      return;
    ops.push_back(op);
    weights.push_back(op->getLoc() == preferred ? preference : 1);
  });
  return ops.empty() ? nullptr : ops[random.weighted(weights)];
}

Operation *StepWriter::pickNamed(StringRef prefixes,
                                 function_ref<bool(Operation *)> accept) {
  return pickOp([&](Operation *op) {
    return llvm::any_of(llvm::split(prefixes, '|'),
                        [&](StringRef prefix) {
                          return op->getName().getStringRef().starts_with(
                              prefix);
                        }) &&
           (!accept || accept(op));
  });
}

LogicalResult StepWriter::line(const Twine &op) {
  text += op.str() + "\n";
  return success();
}

std::string StepWriter::handleOfAll(StringRef opName) {
  std::string all = formatv("%handle{0}", handles++);
  (void)line(all + " = transform.structured.match ops{[\"" + opName +
             "\"]} in %root : (!op) -> !op");
  return all;
}

std::string StepWriter::handle(Operation *op, StringRef type) {
  prefer(op);
  size_t count = 0, place = 0;
  program.walk([&](Operation *other) {
    if (other == op)
      place = count;
    count += other->getName() == op->getName();
  });
  std::string found = handleOfAll(op->getName().getStringRef());
  // With an overflow result, MLIR 22 dies on a mutant that has fewer such ops.
  if (count > 1) {
    (void)line(formatv("{0}s:{1} = transform.split_handle {0} "
                       "{{fail_on_payload_too_small = false} : (!op) -> ({2})",
                       found, count,
                       llvm::join(SmallVector<StringRef>(count, "!op"), ", ")));
    found = formatv("{0}s#{1}", found, place);
  }
  if (type == "!op")
    return found;
  std::string typed = formatv("%handle{0}", handles++);
  (void)line(typed + " = transform.cast " + found + " : !op to " + type);
  return typed;
}

LogicalResult StepWriter::apply(StringRef handle, const Twine &syntax,
                                size_t results) {
  std::string types = llvm::join(SmallVector<StringRef>(results, "!op"), ", ");
  return line(name + " " + handle + " " + syntax + " : (!op) -> " +
              (results == 1 ? types : "(" + types + ")"));
}

LogicalResult StepWriter::apply(Operation *target, const Twine &syntax,
                                size_t results) {
  return target ? apply(handle(target), syntax, results) : failure();
}

LogicalResult StepWriter::applyInPlace(StringRef handle, const Twine &syntax) {
  return line(name + " " + handle + " " + syntax + " : !op");
}

SmallVector<int64_t> StepWriter::permutation(size_t size) {
  SmallVector<int64_t> order(size);
  std::iota(order.begin(), order.end(), 0);
  random.shuffle(order);
  return order;
}

std::string list(ArrayRef<int64_t> numbers) {
  return formatv("[{0:$[, ]}]",
                 llvm::make_range(numbers.begin(), numbers.end()));
}

std::string attributes(ArrayRef<std::string> entries) {
  std::string joined = llvm::join(
      llvm::make_filter_range(
          entries, [](const std::string &entry) { return !entry.empty(); }),
      ", ");
  return joined.empty() ? "" : " {" + joined + "}";
}

std::function<LogicalResult(StepWriter &)>
onOpNamed(StringRef prefixes, size_t results, bool (*accept)(Operation *)) {
  return [=](StepWriter &w) {
    return w.apply(
        w.pickNamed(prefixes,
                    [&](Operation *op) { return !accept || accept(op); }),
        "", results);
  };
}

} // namespace passfuzz::dialects::transform
