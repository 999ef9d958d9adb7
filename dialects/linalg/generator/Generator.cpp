//===- Generator.cpp - Programs of linalg and tensor ops ------------------===//

#include "passfuzz/generators/Generator.h"
#include "dialects/common/Appending.h"
#include "dialects/linalg/generator/TensorWriter.h"
#include "passfuzz/Editing.h"

namespace passfuzz::dialects::tensors {

static LogicalResult write(func::ReturnOp exit, int steps, Policy &policy,
                           Random &random) {
  TensorWriter writer(exit, policy, random);
  // Few ops on large tensors fit the interpreter's limit.
  if (writer.room > 10 * TensorWriter::maxElements)
    steps = std::min(steps, 2);
  for (int i = 0; i < steps; ++i)
    writer.step();
  return writer.finish();
}

static OwningModule writeProgram(MLIRContext &context, Policy &policy,
                                 Random &random) {
  auto [module, entry, exit] = common::EmptyProgram(context);
  while (exit.getNumOperands() == 0)
    (void)write(exit, random.between(2, 7), policy, random);
  edit::removeDeadCode(entry);
  return std::move(module);
}

static std::vector<StringRef> ops(const Registry &registry) {
  std::vector<StringRef> names = opsWrittenBy<TensorWriter>(registry);
  // No tensor here holds indices.
  for (StringRef name : scalars::scalarOps(registry))
    if (!name.starts_with("index."))
      names.push_back(name);
  return names;
}

static int likeness(ModuleOp module) {
  bool hasTensors = llvm::any_of(edit::opsIn(module), [](Operation *op) {
    return llvm::any_of(op->getOperandTypes(), llvm::IsaPred<TensorType>);
  });
  return hasTensors ? 20 : 0;
}

void addGenerator(Registry &registry) {
  registry.add(Generator{"linalg", writeProgram, common::growByAppending<write>,
                         ops, likeness});
}

} // namespace passfuzz::dialects::tensors
