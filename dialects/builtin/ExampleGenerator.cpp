//===- ExampleGenerator.cpp - Programs of the ops that have no recipe -----===//

#include "dialects/builtin/Families.h"
#include "dialects/common/TextWriter.h"
#include "passfuzz/Editing.h"
#include "passfuzz/generators/OpExamples.h"

namespace passfuzz::dialects::builtin {

using namespace common;

static OwningModule write(MLIRContext &context, Policy &policy,
                          Random &random) {
  OwningModule module = drawExample(context, random);
  auto entry = module->lookupSymbol<func::FuncOp>(entryName);
  if (succeeded(growWithLoops(entry, policy, random)))
    edit::removeDeadCode(entry);
  return module;
}

void addExampleGenerator(Registry &registry) {
  // It lists no ops, so that small programs join those of an example with the
  // others of their dialect.
  registry.add(
      Generator{"examples", write, growWithLoops,
                [](const Registry &) { return std::vector<StringRef>(); }});
}

} // namespace passfuzz::dialects::builtin
