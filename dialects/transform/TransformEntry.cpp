//===- TransformEntry.cpp - What is known about a transform op ------------===//

#include "dialects/transform/TransformEntry.h"

#include "passfuzz/OracleHints.h"

namespace passfuzz::dialects::transform {

void addTransforms(Registry &registry,
                   std::initializer_list<TransformEntry> entries) {
  for (const TransformEntry &entry : entries) {
    registry.add(entry);
    for (const Precondition &condition : entry.preconditions)
      registry.add(
          PassPrecondition{entry.name, condition.rule, nullptr, condition.id});
    if (!entry.write)
      continue;
    PassEntry pass{.name = entry.name,
                   .options = {{withoutHandleChecks}},
                   .rounding = entry.rounding,
                   .dispute = entry.dispute};
    for (const Scenario &scenario : entry.scenarios)
      pass.workloads.push_back(scenario.workload);
    registry.add(std::move(pass));
  }
}

const TransformEntry *findTransform(const Registry &registry, StringRef name) {
  ArrayRef<TransformEntry> entries = registry.all<TransformEntry>();
  const TransformEntry *entry = llvm::find_if(
      entries, [&](const TransformEntry &other) { return other.name == name; });
  return entry == entries.end() ? nullptr : entry;
}

SmallVector<const Precondition *> preconditionsOf(Operation *step) {
  SmallVector<const Precondition *> preconditions;
  step->walk([&](Operation *op) {
    if (const TransformEntry *entry = findTransform(
            Registry::of(op->getContext()), op->getName().getStringRef()))
      llvm::append_range(preconditions,
                         llvm::make_pointer_range(entry->preconditions));
  });
  return preconditions;
}

StringRef findBrokenRule(const Step &step) {
  for (const Precondition *precondition : preconditionsOf(step.op))
    if (precondition->holds && !precondition->holds(step))
      return precondition->rule;
  return "";
}

} // namespace passfuzz::dialects::transform
