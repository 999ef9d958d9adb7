//===- IllFormed.cpp - Invalid ops that verify ----------------------------===//

#include "passfuzz/semantics/IllFormed.h"

#include "passfuzz/OpModel.h"
#include "passfuzz/semantics/Interpreter.h"

namespace passfuzz {

void addUncheckedRule(Registry &registry, ArrayRef<StringRef> ops,
                      UncheckedRule rule) {
  registry.add(rule);
  for (StringRef name : ops) {
    Meaning &meaning = registry.model(name).meaning;
    meaning = [rule, run = std::move(meaning)](Interpreter &in, Operation *op) {
      if (!rule.isBrokenBy(op))
        return run(in, op);
      return in.fail(in.options().isReference ? Fault::Unsupported
                                              : Fault::Undefined,
                     op, rule.complaint);
    };
  }
}

std::optional<std::string> findIllFormed(Operation *root) {
  std::optional<std::string> found;
  for (const auto &rule : Registry::of(root->getContext()).all<UncheckedRule>())
    root->walk([&](Operation *op) {
      if (!found && rule.isBrokenBy(op))
        found = (op->getName().getStringRef() + ": " + rule.complaint).str();
    });
  return found;
}

} // namespace passfuzz
